"""The Spark History Server's listing of applications, and its download of their event logs."""

import io
import zipfile
from contextlib import asynccontextmanager
from datetime import datetime

from aiohttp import web
from aiohttp.test_utils import TestServer

from agents.models import LogQuery, Target
from agents.ports import LogListing
from connectors.logs.spark_history import SparkHistorySettings, SparkHistorySource
from tests.fakes.sources import PLANTED, SECRET, WINDOW, misbehaving
from tests.fakes.spark_events import NOON, EventLog

IMPOSSIBLE = ("empty_page",)  # The API has no paging.


def history_server(logs, behaviour="records", requests=None):
    async def listing(request):
        latest = datetime.fromisoformat(request.query.get("maxDate", "9000-01-01T00:00GMT").replace("GMT", "Z"))
        rows = [
            {"id": log.id, "name": log.name, "attempts": [{"attemptId": "1", "startTimeEpoch": log.start * 1000}]}
            for log in logs[::-1]
            if log.start <= latest.timestamp()
        ]
        return web.json_response(rows[: int(request.query["limit"])])

    async def download(request):
        (log,) = (each for each in logs if each.id == request.match_info["id"])
        if requests is not None:
            requests.append(log.id)
        with zipfile.ZipFile(body := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(f"{log.id}_1", log.data)
        return web.Response(body=body.getvalue()[: -30 if behaviour == "cut" else None])

    app = web.Application(middlewares=[misbehaving(behaviour)])
    app.router.add_get("/api/v1/applications", listing)
    app.router.add_get("/api/v1/applications/{id}/1/logs", download)
    return TestServer(app, shutdown_timeout=0.1)


class _AsLogs(SparkHistorySource):
    """Gives the latest event log as a listing, so that the contract tests can try both requests."""

    def serves(self, host):
        return True

    @asynccontextmanager
    async def open(self, query):
        async with self.applications(NOON) as listed:
            if not listed:
                yield LogListing([])
                return
            async with listed[0].event_log() as files:
                yield LogListing(files)


@asynccontextmanager
async def stand_in(behaviour, network):
    logs = [] if behaviour == "nothing" else [EventLog().stage(error=PLANTED)]
    async with history_server(logs, behaviour) as server:
        settings = SparkHistorySettings(type="spark_history", url=str(server.make_url("")), token=SECRET)
        yield _AsLogs(settings, network), LogQuery(target=Target(name="any"), window=WINDOW)
