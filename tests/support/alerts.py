import json
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from functools import partial
from io import BytesIO
from types import SimpleNamespace

import aiohttp
from aiohttp import web
from pydantic import SecretStr

from bot.sandbox.serving import serve
from bot.web.alerts import AlertWebhooks
from bot.web.api.errors import errors_as_json
from storage.drivers.sqlite import SqliteDatabase
from storage.repositories.alerts import Alerts
from tests.support.running import WEBHOOK_TOKEN


def alertmanager_body(host="cdp-worker-03", began=None, ended=None, summary="Executors keep dying"):
    alert = {
        "status": "resolved" if ended else "firing",
        "labels": {"alertname": "ExecutorsLost", "instance": f"{host}:9100", "severity": "critical"},
        "annotations": {"summary": summary},
        "startsAt": (began or datetime.now(UTC)).isoformat(),
        "endsAt": ended.isoformat() if ended else "0001-01-01T00:00:00Z",
        "generatorURL": "http://prometheus.example.com/graph",
    }
    return {"version": "4", "status": alert["status"], "alerts": [alert]}


async def post_alert(url, route, body, authorization=f"Bearer {WEBHOOK_TOKEN}"):
    data = BytesIO(body if isinstance(body, bytes) else json.dumps(body).encode())
    headers = {"Authorization": authorization}
    async with aiohttp.request("POST", f"{url}/api/v1/webhooks/{route}", data=data, headers=headers) as response:
        return response.status, await response.json()


@asynccontextmanager
async def receiving_alerts(folder):
    admitted = {}

    async def admit(incident, origin):
        return admitted.setdefault(incident.number, incident) is incident

    database, app = await SqliteDatabase.open(folder / "aria.db"), web.Application(middlewares=[errors_as_json])
    AlertWebhooks(Alerts(database), SimpleNamespace(admit=admit), SecretStr(WEBHOOK_TOKEN)).add_routes(app)
    async with serve(app) as url:
        yield SimpleNamespace(post=partial(post_alert, url), admitted=admitted)
    await database.close()
