"""The webhooks for alerts that have no ticket."""

import asyncio
import base64
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from aiohttp import web
from pydantic import SecretStr, ValidationError

from blocks.envelope.envelope import envelope
from bot.intake.intake import Intake
from bot.web.alert_payloads import Alert, AlertmanagerPayload, DatabricksPayload, PlainPayload
from bot.web.api.errors import bad_request
from bot.web.auth import bearer, has_token
from storage.repositories.alerts import Alerts

LARGEST_ALERT_BODY = 1 << 20
MOST_NEW_AT_ONCE = 100
"""Of one Alertmanager group. The rest are taken when it repeats the group."""

Body = dict[str, Any]


@dataclass(frozen=True)
class AlertWebhooks:
    alerts: Alerts
    intake: Intake
    token: SecretStr

    def add_routes(self, app: web.Application) -> None:
        app.router.add_post("/api/v1/webhooks/alertmanager", partial(self._receive, _from_alertmanager))
        app.router.add_post("/api/v1/webhooks/alert", partial(self._receive, _from_a_job))

    async def _receive(self, read: Callable[[Body], list[Alert]], request: web.Request) -> web.Response:
        if not has_token(bearer(request) or _basic_password(request), self.token):
            raise web.HTTPUnauthorized(
                text="Send the webhook token as `Authorization: Bearer TOKEN`, or as the password of basic auth.",
                headers={"WWW-Authenticate": 'Basic realm="ARIA"'},
            )
        body = await _json_object(request)
        try:
            # Redacting a large group is CPU work, which must not hold up Slack's acknowledgements.
            alerts = await asyncio.to_thread(read, body)
        except ValidationError as error:
            raise bad_request(error) from None
        outcome = await self._take(alerts)
        numbers = [*outcome["started"], *outcome["repeated"], *outcome["resolved"]]
        return web.json_response(envelope(numbers[0] if numbers else None, outcome), status=202)

    async def _take(self, alerts: list[Alert]) -> Body:
        outcome: Body = {"started": [], "repeated": [], "resolved": [], "left_out": 0}
        for alert in sorted(alerts, key=lambda each: each.incident.priority):
            if alert.resolved_at:
                outcome["resolved"] += await self.alerts.resolve(alert.subject, alert.resolved_at)
            elif len(outcome["started"]) >= MOST_NEW_AT_ONCE:
                outcome["left_out"] += 1
            else:
                number = await self.alerts.fire(alert.sender, alert.subject, alert.firing, alert.started_at)
                # A repeat goes on to the intake too, in case ARIA died between the two.
                is_new = await self.intake.admit(alert.incident.model_copy(update={"number": number}), "webhook")
                outcome["started" if is_new else "repeated"].append(number)
        return outcome


def _from_alertmanager(body: Body) -> list[Alert]:
    return AlertmanagerPayload.model_validate(body).read()


def _from_a_job(body: Body) -> list[Alert]:
    if str(body.get("event_type")).startswith("jobs."):
        return DatabricksPayload.model_validate(body).read()
    if "alerts" in body and "title" not in body:
        raise web.HTTPBadRequest(text="This looks like Alertmanager's; send it to /api/v1/webhooks/alertmanager.")
    return PlainPayload.model_validate(body).read()


def _basic_password(request: web.Request) -> str:
    """Databricks can send nothing else. The user name is not looked at."""
    scheme, _, pair = request.headers.get("Authorization", "").partition(" ")
    try:
        return base64.b64decode(pair).decode().partition(":")[2] if scheme.lower() == "basic" else ""
    except ValueError:
        return ""


async def _json_object(request: web.Request) -> Body:
    try:
        body = json.loads(await request.clone(client_max_size=LARGEST_ALERT_BODY).read())
    except web.HTTPRequestEntityTooLarge:
        text = f"The body is over {LARGEST_ALERT_BODY >> 20} MB; send less, or set Alertmanager's max_alerts."
        raise web.HTTPRequestEntityTooLarge(LARGEST_ALERT_BODY, request.content_length or 0, text=text) from None
    except UnicodeDecodeError:
        raise web.HTTPBadRequest(text="The body should be a JSON object in UTF-8, and has other bytes.") from None
    except json.JSONDecodeError as error:
        raise web.HTTPBadRequest(text=f"The body should be a JSON object. {error}.") from None
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise web.HTTPBadRequest(text="The body should be a JSON object.")
    return body
