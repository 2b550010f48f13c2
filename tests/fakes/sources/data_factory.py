"""Data Factory's calls for pipeline runs and activity runs."""

from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from aiohttp import web

from connectors.logs.data_factory import DataFactorySettings, DataFactorySource
from tests.fakes.sources import OPENED, PLANTED, misbehaving
from tests.fakes.sources._clouds import Entra, closing, needing_entra_token, query_for_work, serving

SUBSCRIPTION = "11111111-2222-3333-4444-555555555555"
_FACTORIES = f"/subscriptions/{SUBSCRIPTION}/resourceGroups/data/providers/Microsoft.DataFactory/factories"
_FIELDS = {
    "Status": "status",
    "PipelineName": "pipelineName",
    "RunStart": "runStart",
    "ActivityRunEnd": "activityRunEnd",
}


def run_id(number):
    return f"aaaaaaaa-0000-0000-0000-{number:012}"


def _stamp(time):
    return f"{time:%Y-%m-%dT%H:%M:%S.%f}0Z"


def run(number, pipeline="pl_orders", status="Failed", ended=OPENED, seconds=60, message=""):
    return {
        "runId": run_id(number),
        "pipelineName": pipeline,
        "status": status,
        "runStart": _stamp(ended - timedelta(seconds=seconds)),
        "lastUpdated": _stamp(ended),
        "durationInMs": None if status == "InProgress" else seconds * 1000,
        "message": message,
    }


def activity(number, name, message, kind="Copy", status="Failed", output=None):
    return {
        "pipelineRunId": run_id(number),
        "activityName": name,
        "activityType": kind,
        "status": status,
        "activityRunStart": _stamp(OPENED - timedelta(seconds=30)),
        "activityRunEnd": _stamp(OPENED),
        "output": output,
        "error": {"errorCode": "2200", "message": message, "failureType": "UserError", "target": name},
    }


@dataclass
class Factory:
    runs: list = field(default_factory=list)
    activities: list = field(default_factory=list)
    behaviour: str = "records"
    bodies: list = field(default_factory=list)
    reruns: list = field(default_factory=list)

    @asynccontextmanager
    async def running(self, *middlewares):
        """Yields the settings that reach it."""
        guards = [misbehaving(self.behaviour), needing_entra_token, self._resource_manager]
        app = web.Application(middlewares=[*middlewares, *guards])
        base = _FACTORIES + "/{factory}"
        app.router.add_post(base + "/queryPipelineRuns", self._runs)
        app.router.add_get(base + "/pipelineruns/{id}", self._run)
        app.router.add_post(base + "/pipelineruns/{id}/queryActivityruns", self._activities)
        app.router.add_post(base + "/pipelines/{pipeline}/createRun", self._create_run)
        async with Entra().running() as credentials, serving(app) as url:
            yield {"url": url, "subscription_id": SUBSCRIPTION, "resource_group": "data", **credentials}

    @asynccontextmanager
    async def source(self, network, factory="adf-prod"):
        async with self.running() as access:
            settings = DataFactorySettings(type="data_factory", factory=factory, **access)
            async with closing(DataFactorySource(settings, network)) as source:
                yield source

    @web.middleware
    async def _resource_manager(self, request, handler):
        if request.query.get("api-version") != "2018-06-01":
            return web.json_response({"error": {"code": "MissingApiVersionParameter"}}, status=400)
        if request.match_info["factory"] != "adf-prod":
            return web.json_response({"error": {"code": "ResourceNotFound"}}, status=404)
        return await handler(request)

    async def _run(self, request):
        for each in self.runs:
            if each["runId"] == request.match_info["id"]:
                return web.json_response(each)
        return web.json_response({"error": {"code": "PipelineRunNotFound"}}, status=404)

    async def _create_run(self, request):
        self.reruns.append(request.raw_path)
        (old,) = (each for each in self.runs if each["runId"] == request.query["referencePipelineRunId"])
        new = run(900 + len(self.reruns), request.match_info["pipeline"], "InProgress", datetime.now(UTC), seconds=0)
        if request.query.get("isRecovery") == "true":
            new["runGroupId"], old["isLatest"] = old.get("runGroupId", old["runId"]), False
        self.runs.append(new | {"parameters": old.get("parameters")})
        return web.json_response({"runId": new["runId"]})

    async def _runs(self, request):
        if self.behaviour == "no_run_queries":
            return web.json_response({"error": {"code": "AuthorizationFailed"}}, status=403)
        return self._page(await request.json(), self.runs, "lastUpdated")

    async def _activities(self, request):
        if self.behaviour == "no_activity_queries":
            return web.json_response({"error": {"code": "AuthorizationFailed"}}, status=403)
        of_run = [each for each in self.activities if each["pipelineRunId"] == request.match_info["id"]]
        return self._page(await request.json(), of_run, "activityRunEnd")

    def _page(self, body, items, time_field):
        self.bodies.append(body)
        if self.behaviour == "empty_page" and "continuationToken" not in body:
            return web.json_response({"value": [], "continuationToken": "0"})
        after, before = (datetime.fromisoformat(body[name]) for name in ("lastUpdatedAfter", "lastUpdatedBefore"))
        items = [each for each in items if after <= datetime.fromisoformat(each[time_field]) <= before]
        for condition in body["filters"]:
            items = [each for each in items if each[_FIELDS[condition["operand"]]] in condition["values"]]
        (order,) = body["orderBy"]
        items.sort(key=lambda each: each[_FIELDS[order["orderBy"]]], reverse=order["order"] == "DESC")
        first = int(body.get("continuationToken", 0))
        more = {"continuationToken": str(first + 100)} if items[first + 100 :] else {}
        return web.json_response({"value": items[first : first + 100]} | more)


@asynccontextmanager
async def stand_in(behaviour, network):
    factory = Factory([] if behaviour == "nothing" else [run(1)], [activity(1, "copy_orders", PLANTED)], behaviour)
    async with factory.source(network) as source:
        yield source, query_for_work("data_factory_pipeline", "pl_orders")
