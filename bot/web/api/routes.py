"""The one table of routes. Both the router and the OpenAPI document are made from it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, get_args

from aiohttp import web
from pydantic import BaseModel, SecretStr

from blocks.envelope.shapes import AgentKey, Classification, IncidentMetadata, LogResult, Notification, PipelineResult
from bot.observability.run_record import RunRecord
from bot.web.api.agent_routes import AgentRoutes
from bot.web.api.backend import Backend
from bot.web.api.errors import AGENT
from bot.web.api.messages import AgentHealth, RunPage, RunsQuery, RunStatus, ServiceHealth
from bot.web.api.status_routes import StatusRoutes
from bot.web.auth import bearer, has_token

PREFIX = "/api/v1"
LARGEST_BODY = 1 << 20


@dataclass(frozen=True)
class Route:
    """A POST takes a `RunRequest`, and gives its `reply` as the envelope's `data`."""

    method: str
    path: str
    summary: str
    handler: Callable[[web.Request], Awaitable[web.Response]]
    reply: type[BaseModel]
    agent: AgentKey | None = None
    query: type[BaseModel] | None = None

    @property
    def is_open(self) -> bool:
        return self.path.endswith("/health")


def routes_of(backend: Backend) -> list[Route]:
    agents, status = AgentRoutes(backend), StatusRoutes(backend)

    def post(agent: AgentKey | None, summary: str, work: Callable[..., Any], reply: type[BaseModel]) -> Route:
        return Route("POST", f"/{agent or 'pipeline'}/run", summary, partial(agents.answer, work), reply, agent)

    return [
        post("agent1", "Read the ticket and find its hosts", agents.read, IncidentMetadata),
        post("agent2", "Read and rank the logs", agents.extract, LogResult),
        post("agent3", "Name the cause", agents.classify, Classification),
        post("agent4", "Put the verdict on the ticket's card", agents.notify, Notification),
        post(None, "Run every agent", agents.run_pipeline, PipelineResult),
        Route("GET", "/runs", "List runs, newest first", status.runs, RunPage, query=RunsQuery),
        Route("GET", "/runs/{run_id}", "A run's record", status.run, RunRecord),
        Route("GET", "/runs/{run_id}/status", "Where a run has got to, until it ends", status.run_status, RunStatus),
        Route("GET", "/health", "ARIA's health", status.health, ServiceHealth),
        *(
            Route("GET", f"/{key}/health", "One agent's health", partial(status.agent_health, key), AgentHealth, key)
            for key in get_args(AgentKey)
        ),
    ]


def add_routes(app: web.Application, routes: list[Route], token: SecretStr | None) -> None:
    for route in routes:
        if route.is_open or token:
            guarded = partial(_guarded, route, None if route.is_open else token)
            app.router.add_routes([web.route(route.method, PREFIX + route.path, guarded)])


async def _guarded(route: Route, token: SecretStr | None, request: web.Request) -> web.Response:
    if route.agent:
        request[AGENT] = route.agent
    if token and not has_token(bearer(request), token):
        reason = "Send the API token as `Authorization: Bearer TOKEN`."
        raise web.HTTPUnauthorized(text=reason, headers={"WWW-Authenticate": "Bearer"})
    return await route.handler(request)
