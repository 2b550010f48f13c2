"""BigQuery's query calls and Cloud Storage's object calls. BigQuery's runs no SQL: it applies the time parameters."""

import json
from contextlib import asynccontextmanager
from datetime import datetime

from aiohttp import web

from connectors.logs.gcp import GcpSource, GcpSourceSettings
from tests.fakes.sources import OPENED, PLANTED, SECRET, misbehaving
from tests.fakes.sources._clouds import closing, query_for, serving

JOB = {"projectId": "acme", "jobId": "job_1", "location": "europe-west1"}


def json_entry(text, time=OPENED, severity="ERROR", cluster="etl-cluster"):
    return {
        "logName": "projects/acme/logs/syslog",
        "resource": {"type": "cloud_dataproc_cluster", "labels": {"cluster_name": cluster}},
        "timestamp": f"{time:%Y-%m-%dT%H:%M:%S.%f}Z",
        "severity": severity,
        "textPayload": text,
    }


@web.middleware
async def _needing_token(request, handler):
    if request.headers.get("Authorization") != f"Bearer {SECRET}":
        return web.json_response({"error": {"code": 401, "status": "UNAUTHENTICATED"}}, status=401)
    return await handler(request)


@asynccontextmanager
async def _source(routes, behaviour, network, setting, sink):
    app = web.Application(middlewares=[misbehaving(behaviour), _needing_token])
    app.add_routes(routes)
    async with serving(app) as url:
        usual = {"type": "gcp", "project": "acme", "access_token": SECRET, "resources": {"etl-*": "archive"}}
        settings = GcpSourceSettings(url=url, **usual, **{setting: {"archive": sink | {"url": url}}})
        async with closing(GcpSource(settings, network)) as source:
            yield source


class BigQuery:
    def __init__(self, entries=(), behaviour="records"):
        self.queries = []
        self._entries, self._behaviour = entries, behaviour

    def source(self, network, table="acme.logs.syslog"):
        path = "/bigquery/v2/projects/acme/queries"
        routes = [web.post(path, self._start), web.get(f"{path}/job_1", self._results)]
        return _source(routes, self._behaviour, network, "bigquery_sinks", {"table": table})

    async def _start(self, request):
        self.queries.append(await request.json())
        if self._behaviour in ("rateLimitExceeded", "accessDenied"):
            return web.json_response({"error": {"code": 403, "errors": [{"reason": self._behaviour}]}}, status=403)
        if self._behaviour in ("empty_page", "endless"):
            return web.json_response({"jobReference": JOB, "jobComplete": False})
        return self._page(0)

    async def _results(self, request):
        if request.query.get("location") != JOB["location"]:
            return web.json_response({"error": {"code": 404, "message": "Not found: Job"}}, status=404)
        if self._behaviour == "endless":
            return web.json_response({"jobReference": JOB, "jobComplete": False})
        return self._page(int(request.query.get("pageToken", 0)))

    def _page(self, first):
        values = {each["name"]: each["parameterValue"]["value"] for each in self.queries[-1]["queryParameters"]}
        start, end = (datetime.fromisoformat(values[name]) for name in ("earliest", "latest"))
        found = [each for each in self._entries if start <= datetime.fromisoformat(each["timestamp"]) <= end]
        rows = [{"f": [{"v": json.dumps({"jsonPayload": None, "labels": None} | each)}]} for each in found]
        page = {"jobReference": JOB, "jobComplete": True, "totalRows": str(len(rows))}
        page |= {"rows": rows[first : first + 2]} if rows else {}
        return web.json_response(page | ({"pageToken": str(first + 2)} if rows[first + 2 :] else {}))


class Storage:
    def __init__(self, entries=(), behaviour="records"):
        self.downloads = []
        self._behaviour = behaviour
        self._objects = {}
        for each in entries:
            name = f"{datetime.fromisoformat(each['timestamp']):syslog/%Y/%m/%d/%H:00:00_%H:59:59_S0.json}"
            self._objects[name] = self._objects.get(name, "") + json.dumps(each) + "\n"

    def source(self, network):
        path = "/storage/v1/b/acme-logs/o"
        routes = [web.get(path, self._list), web.get(path + "/{name}", self._download)]
        return _source(routes, self._behaviour, network, "gcs_sinks", {"bucket": "acme-logs", "logs": ["syslog"]})

    async def _list(self, request):
        if self._behaviour == "empty_page" and "pageToken" not in request.query:
            return web.json_response({"kind": "storage#objects", "nextPageToken": "next"})
        items = [{"name": name} for name in sorted(self._objects) if name.startswith(request.query.get("prefix", ""))]
        return web.json_response({"kind": "storage#objects"} | ({"items": items} if items else {}))

    async def _download(self, request):
        assert request.query["alt"] == "media"
        self.downloads.append(request.match_info["name"])
        return web.Response(text=self._objects[request.match_info["name"]])


@asynccontextmanager
async def sink_stand_in(store, behaviour, network):
    async with store([] if behaviour == "nothing" else [json_entry(PLANTED)], behaviour).source(network) as source:
        yield source, query_for("etl-cluster")
