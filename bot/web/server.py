"""The HTTP server: the REST API, the webhooks, the dashboard and the metrics."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from aiohttp import web
from aiohttp.http_exceptions import HttpProcessingError
from pydantic import SecretStr

from blocks.envelope.envelope import envelope
from bot.common.errors import SetupError
from bot.settings.config import HttpSettings
from bot.web import dashboard, lineage, metrics
from bot.web.alerts import AlertWebhooks
from bot.web.api.backend import Backend
from bot.web.api.docs_page import add_docs
from bot.web.api.errors import errors_as_json
from bot.web.api.routes import LARGEST_BODY, add_routes, routes_of
from bot.web.api.slack_runner import SlackRunner
from bot.web.auth import bearer, has_token
from bot.web.services import Services
from connectors.servicenow.references import ticket_reference
from storage.repositories.alerts import Alerts
from storage.repositories.lineage import LineageHistory

_LARGEST_WEBHOOK = 64 << 10


def build_app(services: Services) -> web.Application:
    environment, pipeline = (
        services.environment,
        SlackRunner(services.store.posts, services.store.runs, services.store.truths, services.intake),
    )
    backend = Backend(services.store, services.pipeline, services.tickets, pipeline, services.health)
    app = api_app(backend, environment.aria_api_token)
    if token := environment.aria_webhook_token:
        app.router.add_post("/api/v1/webhooks/servicenow", partial(_webhook, services, token))
        AlertWebhooks(Alerts(services.store.database), services.intake, token).add_routes(app)
    if token := environment.aria_lineage_token:
        lineage.add_routes(app, LineageHistory(services.store.database), token)
    dashboard.add_routes(app, services)
    if environment.aria_api_token:
        metrics.add_routes(app, services)
    return app


def api_app(backend: Backend, token: SecretStr | None) -> web.Application:
    """With no token, only health is served."""
    app, routes = web.Application(middlewares=[errors_as_json], client_max_size=LARGEST_BODY), routes_of(backend)
    add_routes(app, routes, token)
    if token:
        add_docs(app, routes)
    return app


async def _webhook(services: Services, token: SecretStr, request: web.Request) -> web.Response:
    """Only the id is taken from the body. The ticket itself is read from ServiceNow."""
    if not has_token(bearer(request), token):
        raise web.HTTPUnauthorized(text="Send the webhook token as `Authorization: Bearer TOKEN`.")
    try:
        body = await request.clone(client_max_size=_LARGEST_WEBHOOK).json()
        reference = ticket_reference(body.get("sys_id") or body.get("number") or body["incident_number"])
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
        reference = None
    if reference is None:
        raise web.HTTPBadRequest(text='The body should be JSON with the ticket\'s "sys_id" or "number".')
    if (incident := await services.tickets.get(reference)) is None:
        raise web.HTTPNotFound(text=f"ServiceNow has no ticket {reference} that ARIA may read.")
    await services.lifecycle.note(incident)
    is_started = incident.is_open and await services.intake.admit(incident, "webhook")
    return web.json_response(envelope(incident.number, {"started": is_started}), status=202)


def _in_brief(record: logging.LogRecord) -> bool:
    """Anyone can send what is not HTTP, and aiohttp would log a traceback that quotes it, token and all."""
    if record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | web.RequestPayloadError):
        record.msg, record.args, record.exc_info = "Refused a request that was not valid HTTP.", (), None
    return True


@asynccontextmanager
async def serving(app: web.Application, settings: HttpSettings) -> AsyncIterator[None]:
    logging.getLogger("aiohttp.server").addFilter(_in_brief)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.host, settings.port).start()
        except OSError as error:
            place = f"{settings.host}:{settings.port}"
            raise SetupError(f"Cannot listen on {place} ({error.strerror}); change http.host or http.port.") from None
        yield
    finally:
        await runner.cleanup()
