"""Health and run history. None of these calls an outside system."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version

from aiohttp import web
from pydantic import BaseModel, ValidationError

from blocks.envelope.shapes import AgentKey
from bot.observability.run_record import AGENT_KEYS, current_agent, run_record
from bot.web.api.backend import Backend
from bot.web.api.errors import bad_request
from bot.web.api.messages import AgentHealth, Readiness, RunPage, RunsQuery, RunStatus, ServiceHealth
from storage.repositories.run_search import RunFilter
from storage.repositories.runs import Run


@cache
def release() -> str:
    return version("aria-incident-bot")


@dataclass(frozen=True)
class StatusRoutes:
    backend: Backend

    async def health(self, request: web.Request) -> web.Response:
        agents = self._readiness()
        if faults := await self.backend.vitals.faults():
            error = " ".join(faults)
            return _reply(ServiceHealth(status="unhealthy", version=release(), agents=agents, error=error), 503)
        is_ok = "degraded" not in agents.values()
        return _reply(ServiceHealth(status="ok" if is_ok else "degraded", version=release(), agents=agents, error=None))

    async def agent_health(self, agent: AgentKey, request: web.Request) -> web.Response:
        backend, pipeline = self.backend, self.backend.pipeline
        models = {
            "agent1": pipeline.reader.model,
            "agent3": pipeline.investigator.model if pipeline.investigator else None,
        }
        connectors = {
            "agent1": "servicenow" if backend.tickets else None,
            "agent2": ", ".join(dict.fromkeys(source.name for source in pipeline.extractor.sources)) or None,
            "agent4": backend.runner.channel,
        }
        is_remote = agent in {AGENT_KEYS.get(stage) for stage in pipeline.remote}
        model = None if is_remote else models.get(agent)
        return _reply(
            AgentHealth(
                agent=agent,
                status=self._readiness().get(agent, "degraded"),
                llm_model=model.name if model else None,
                connector="remote" if is_remote else connectors.get(agent),
            )
        )

    async def runs(self, request: web.Request) -> web.Response:
        given = dict(request.query)
        # An offset's plus sign that nobody escaped arrives as a space.
        given |= {name: re.sub(r"(T[\d:.]+) ", r"\1+", given[name][:64]) for name in ("from", "to") if name in given}
        try:
            query = RunsQuery.model_validate(given)
        except ValidationError as error:
            raise bad_request(error) from None
        wanted = RunFilter(since=query.since, until=query.until, status=query.status, error_class=query.error_class)
        page, total = await self.backend.store.run_search.runs(wanted, query.limit, query.offset)
        return _reply(RunPage(runs=tuple(run_record(*each) for each in page), total=total))

    async def run(self, request: web.Request) -> web.Response:
        run = await self._run(request)
        return _reply(run_record(run, await self.backend.store.truths.of_run(run.run_id)))

    async def run_status(self, request: web.Request) -> web.Response:
        run = await self._run(request)
        if run.status != "running":
            raise web.HTTPNotFound(text=f"That run has ended; its record is at /api/v1/runs/{run.run_id}.")
        elapsed_ms = round((datetime.now(UTC) - run.started_at).total_seconds() * 1000)
        return _reply(RunStatus(run_id=run.run_id, current_agent=current_agent(run), elapsed_ms=elapsed_ms))

    async def _run(self, request: web.Request) -> Run:
        run_id = request.match_info["run_id"]
        run = await self.backend.store.runs.get(run_id) if re.fullmatch(r"[\w-]{1,64}", run_id, re.ASCII) else None
        if run is None:
            raise web.HTTPNotFound(text="There is no run with that id.")
        return run

    def _readiness(self) -> dict[str, Readiness]:
        return {name: "ready" if is_ready else "degraded" for name, is_ready in self.backend.vitals.readiness().items()}


def _reply(body: BaseModel, status: int = 200) -> web.Response:
    return web.json_response(text=body.model_dump_json(), status=status)
