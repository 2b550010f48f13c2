"""Elasticsearch's search endpoint, over an index in which `message` is text and the other fields are keywords."""

import re
from contextlib import asynccontextmanager
from fnmatch import fnmatchcase

from aiohttp import web

from bot.sandbox.serving import serve
from connectors.common.network import Network, NetworkSettings
from connectors.logs.elasticsearch import ElasticsearchSettings, ElasticsearchSource
from tests.fakes.sources import SECRET, misbehaving
from tests.fakes.sources._aggregators import QUERY, events_for

IMPOSSIBLE = ("empty_page",)
"""One request gives up to 10,000 records, so there are no pages."""

TESTS = {
    "term": lambda term, wanted: term == wanted["value"].lower(),
    "prefix": lambda term, wanted: term.startswith(wanted["value"].lower()),
    "wildcard": lambda term, wanted: fnmatchcase(term, wanted["value"].lower()),
    "match": lambda term, wanted: term in wanted.split(),
    "range": lambda term, wanted: wanted.get("gte", term) <= term < wanted.get("lt", term + 1),
}


def milliseconds(event):
    return round(event.time.timestamp() * 1000)


def matches(query, event):
    [(kind, body)] = query.items()
    if kind == "bool":
        return (
            all(matches(each, event) for each in body.get("filter", ()))
            and not any(matches(each, event) for each in body.get("must_not", ()))
            and sum(matches(each, event) for each in body.get("should", ())) >= body.get("minimum_should_match", 0)
        )
    terms = {
        "@timestamp": [milliseconds(event)],
        "host.name": [event.host.lower()],
        "message": re.findall(r"\w+(?:\.\w+)*", event.text.lower()),
    }
    if kind == "exists":
        return body["field"] in terms
    [(field, wanted)] = body.items()
    return any(TESTS[kind](term, wanted) for term in terms.get(field, ()))


class Server:
    def __init__(self, events, behaviour="records"):
        self.events = events
        self.requests = []
        self.overrides = {}
        self.fails_when = lambda request_number: False
        self.app = web.Application(middlewares=[misbehaving(behaviour)])
        self.app.router.add_post("/{index}/_search", self.search)

    async def search(self, request):
        body = await request.json()
        self.requests.append(body | {"authorization": request.headers.get("Authorization")})
        if self.fails_when(len(self.requests)):
            return web.json_response({"error": {"type": "search_phase_execution_exception"}, "status": 503}, status=503)
        found = sorted((event for event in self.events if matches(body["query"], event)), key=milliseconds)
        if "sort" in body and body["sort"][0]["@timestamp"]["order"] == "desc":
            found.reverse()
        answer = {
            "took": 3,
            "timed_out": False,
            "_shards": {"total": 4, "successful": 4, "skipped": 0, "failed": 0},
            "hits": {"max_score": None, "hits": [self.hit(event) for event in found[: body["size"]]]},
        }
        return web.json_response(answer | self.overrides)

    def hit(self, event):
        document = {"message": event.text, "log": {"file": {"path": event.path}}}
        return {"_index": "logs-app", "_id": str(id(event)), "_source": document, "sort": [milliseconds(event), 0]}


@asynccontextmanager
async def source_over(server, network=None, **settings):
    async with serve(server.app) as url:
        values = {"type": "elasticsearch", "url": url, "api_key": SECRET} | settings
        source = ElasticsearchSource(ElasticsearchSettings(**values), network or Network(NetworkSettings(attempts=1)))
        try:
            yield source
        finally:
            await source.close()


@asynccontextmanager
async def stand_in(behaviour, network):
    async with source_over(Server(events_for(behaviour), behaviour), network) as source:
        yield source, QUERY
