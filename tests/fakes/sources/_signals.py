"""Stand-ins for Prometheus and Jaeger. Neither runs PromQL or stores anything; tests/real does that."""

from contextlib import asynccontextmanager

from aiohttp import web

from bot.sandbox.serving import serve
from connectors.common.network import Network, NetworkSettings
from connectors.registry import source_class
from tests.fakes.sources import misbehaving


@asynccontextmanager
async def source_of(source_type, url, network=None, **settings):
    found = source_class(source_type)
    checked = found.settings_model(type=source_type, url=url, **settings)
    source = found(checked, Network(network or NetworkSettings(attempts=1)))
    try:
        yield source
    finally:
        await source.close()


class Server:
    def __init__(self, behaviour):
        self.requests = []
        self.headers = {}
        self.app = web.Application(middlewares=[misbehaving(behaviour)])

    @asynccontextmanager
    async def source(self, network=None, **settings):
        async with serve(self.app) as url, source_of(self.type, url, network, **settings) as source:
            yield source


class Prometheus(Server):
    type = "prometheus"

    def __init__(self, answers=None, behaviour="records"):
        """`answers` holds a list of results, or a status and a whole body, by a word of the query."""
        super().__init__(behaviour)
        self.answers = answers or {}
        self.app.router.add_post("/api/v1/query_range", self.query_range)

    async def query_range(self, request):
        self.requests.append(form := dict(await request.post()))
        self.headers = request.headers
        answer = next((answer for word, answer in self.answers.items() if word in form["query"]), [])
        status, body = answer if isinstance(answer, tuple) else (200, matrix(answer))
        return web.json_response(body, status=status)


def matrix(results):
    return {"status": "success", "data": {"resultType": "matrix", "result": results}}


class Jaeger(Server):
    type = "jaeger"

    def __init__(self, traces=(), behaviour="records"):
        super().__init__(behaviour)
        self.traces = traces
        self.app.router.add_get("/api/services", self.services)
        self.app.router.add_get("/api/traces", self.search)

    async def trouble(self, request_number):
        """Tests replace it. What it gives is the reply."""

    async def services(self, request):
        self.headers = request.headers
        names = {process["serviceName"] for trace in self.traces for process in trace["processes"].values()}
        return web.json_response({"data": sorted(names) or None, "errors": None})

    async def search(self, request):
        self.requests.append(query := dict(request.query))
        if (reply := await self.trouble(len(self.requests))) is not None:
            return reply
        found = [
            trace
            for trace in self.traces
            if any(
                trace["processes"][span["processID"]]["serviceName"] == query["service"]
                and int(query["start"]) <= span["startTime"] <= int(query["end"])
                for span in trace["spans"]
            )
        ]
        return web.json_response({"data": found[-int(query["limit"]) :], "errors": None})
