"""The Log Analytics query API. It runs no KQL: it applies the timespan, the test of level and the closing `top`."""

import re
from contextlib import asynccontextmanager
from datetime import UTC, datetime

from aiohttp import web

from connectors.logs.azure_monitor import AzureMonitorSettings, AzureMonitorSource
from tests.fakes.sources import OPENED, PLANTED, misbehaving
from tests.fakes.sources._clouds import Entra, closing, needing_entra_token, query_for, serving

IMPOSSIBLE = ("empty_page",)
WORKSPACE = "11111111-2222-3333-4444-555555555555"
_COLUMNS = {"TimeGenerated": "datetime", "Level": "string", "Source": "string", "Message": "string"}


def row(message, time=OPENED, level="err"):
    return [f"{time:%Y-%m-%dT%H:%M:%S.%f}0Z", level, "kernel", message]


class Workspace:
    def __init__(self, rows=(), behaviour="records", partial_error=None):
        self.queries = []
        self.entra = Entra()
        self._rows, self._behaviour, self._partial_error = rows, behaviour, partial_error

    @asynccontextmanager
    async def source(self, network, **settings):
        app = web.Application(middlewares=[misbehaving(self._behaviour), needing_entra_token])
        app.router.add_post(f"/v1/workspaces/{WORKSPACE}/query", self._query)
        async with self.entra.running() as credentials, serving(app) as url:
            chosen = AzureMonitorSettings(
                type="azure_monitor", workspace_id=WORKSPACE, url=url, **credentials | settings
            )
            async with closing(AzureMonitorSource(chosen, network)) as source:
                yield source

    async def _query(self, request):
        body = await request.json()
        self.queries.append(kql := body["query"])
        start, end = map(datetime.fromisoformat, body["timespan"].split("/"))
        most, order = re.search(r"\| top (\d+) by TimeGenerated (asc|desc)$", kql).groups()
        rows = [each for each in self._rows if start <= datetime.fromisoformat(each[0]) <= end]
        if "| where Level" in kql:
            tests = re.search(r'Level matches regex "([^"]+)" or Message matches regex "([^"]+)"', kql)
            rows = [each for each in rows if re.search(tests[1], each[1]) or re.search(tests[2], each[3])]
        columns = [{"name": name, "type": kind} for name, kind in _COLUMNS.items()]
        table = {
            "name": "PrimaryResult",
            "columns": columns,
            "rows": sorted(rows, reverse=order == "desc")[: int(most)],
        }
        return web.json_response({"tables": [table]} | ({"error": self._partial_error} if self._partial_error else {}))


@asynccontextmanager
async def stand_in(behaviour, network):
    async with Workspace(
        [] if behaviour == "nothing" else [row(PLANTED), row("up", datetime.now(UTC))], behaviour
    ).source(network) as source:
        yield source, query_for("etl-vm-01")
