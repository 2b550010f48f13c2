"""Stand-ins for Prometheus and Jaeger. Neither runs PromQL or stores anything; tests/real does that."""

from contextlib import asynccontextmanager
from datetime import datetime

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
        self.app.router.add_get("/api/v3/services", self.services)
        self.app.router.add_get("/api/v3/traces", self.search)

    async def trouble(self, request_number):
        """Tests replace it. What it gives is the reply."""

    async def services(self, request):
        self.headers = request.headers
        names = {_service_of(resource) for trace in self.traces for resource in trace}
        return web.json_response({"services": sorted(names)} if names else {})

    async def search(self, request):
        """As Jaeger 2.21 does, where `/api/traces` is gone."""
        self.requests.append(query := dict(request.query))
        if (reply := await self.trouble(len(self.requests))) is not None:
            return reply
        since, until = (datetime.fromisoformat(query[f"query.startTime{end}"]).timestamp() for end in ("Min", "Max"))
        found = [
            trace
            for trace in self.traces
            if any(
                _service_of(resource) == query["query.serviceName"]
                and since <= int(resource["scopeSpans"][0]["spans"][0]["startTimeUnixNano"]) / 1e9 <= until
                for resource in trace
            )
        ]
        if not found:
            return web.json_response({"error": {"httpCode": 404, "message": "No traces found"}}, status=404)
        resources = [resource for trace in found[-int(query["query.searchDepth"]) :] for resource in trace]
        return web.json_response({"result": {"resourceSpans": resources}})


def _service_of(resource):
    return resource["resource"]["attributes"][0]["value"]["stringValue"]
