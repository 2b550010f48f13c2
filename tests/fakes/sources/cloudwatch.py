"""CloudWatch Logs, Glue, EMR and S3 at one address, in the wire formats that boto3 speaks."""

import json
import shlex
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from aiohttp import web

from connectors.logs.cloudwatch import CloudWatchSettings, CloudWatchSource
from tests.fakes.sources import OPENED, PLANTED, SECRET, misbehaving
from tests.fakes.sources._clouds import closing, query_for, serving

CREDENTIALS = {"region": "eu-west-1", "access_key_id": "dummy-key-id", "secret_access_key": SECRET}


def event(message, time=OPENED, stream="stream-1"):
    return {"message": message, "timestamp": int(time.timestamp() * 1000), "logStreamName": stream}


def job_run(run_id, state="FAILED", minutes=0, job="orders", **fields):
    ended = OPENED.timestamp() + minutes * 60
    return {"Id": run_id, "JobName": job, "JobRunState": state, "StartedOn": ended - 99, "CompletedOn": ended} | fields


def cluster(cluster_id, name="etl", state="WAITING", minutes=-150, **reason):
    times = {"CreationDateTime": OPENED.timestamp() + minutes * 60}
    times |= {} if state == "WAITING" else {"EndDateTime": times["CreationDateTime"] + 300}
    status = {"State": state, "StateChangeReason": reason, "Timeline": times}
    return {"Id": cluster_id, "Name": name, "LogUri": "s3n://logs/emr/", "Status": status}


class ServiceError(Exception):
    """Its argument is AWS's error code."""


@dataclass
class Account:
    groups: dict = field(default_factory=dict)
    job_runs: list = field(default_factory=list)
    clusters: list = field(default_factory=list)
    steps: list = field(default_factory=list)
    objects: dict = field(default_factory=dict)
    denied: tuple = ()
    """Operations and log groups that the account may not use."""
    behaviour: str = "records"
    calls: list = field(default_factory=list)

    @asynccontextmanager
    async def source(self, network, **settings):
        # AWS says these two with an HTTP 400 of its own.
        shared = "records" if self.behaviour in ("refused", "rate_limited") else self.behaviour
        app = web.Application(middlewares=[misbehaving(shared)])
        app.add_routes([web.post("/", self._call), web.get("/logs", self._list), web.get("/logs/{key:.+}", self._get)])
        async with serving(app) as url:
            chosen = CloudWatchSettings(type="cloudwatch", url=url, **CREDENTIALS, **settings)
            async with closing(CloudWatchSource(chosen, network)) as source:
                yield source

    async def _call(self, request):
        operation, body = request.headers["X-Amz-Target"].partition(".")[2], json.loads(await request.read())
        self.calls.append((operation, body))
        try:
            if self.behaviour == "refused" or "Credential=dummy-key-id/" not in request.headers["Authorization"]:
                raise ServiceError("UnrecognizedClientException")
            if self.behaviour == "rate_limited":
                raise ServiceError("ThrottlingException")
            if operation in self.denied or body.get("logGroupName") in self.denied:
                raise ServiceError("AccessDeniedException")
            status, answer = 200, self._answer(operation, body)
        except ServiceError as fault:
            status, answer = 400, {"__type": str(fault), "message": "The request failed."}
        return web.json_response(answer, status=status, content_type="application/x-amz-json-1.1")

    def _answer(self, operation, body):
        return {
            "FilterLogEvents": lambda: self._events(body),
            "DescribeLogGroups": lambda: {
                "logGroups": [
                    {"logGroupName": name}
                    for name in self.groups
                    if name.startswith(body.get("logGroupNamePrefix", ""))
                ]
            },
            "ListJobs": lambda: {"JobNames": sorted({each["JobName"] for each in self.job_runs})},
            "GetJobRun": lambda: {"JobRun": next(each for each in self.job_runs if each["Id"] == body["RunId"])},
            "GetJobRuns": lambda: {"JobRuns": [each for each in self.job_runs if each["JobName"] == body["JobName"]]},
            "ListClusters": lambda: {
                "Clusters": [
                    each
                    for each in self.clusters
                    if each["Status"]["State"] in body.get("ClusterStates", [each["Status"]["State"]])
                ]
            },
            "DescribeCluster": lambda: {
                "Cluster": next(each for each in self.clusters if each["Id"] == body["ClusterId"])
            },
            "DescribeStep": lambda: {"Step": next(each for each in self.steps if each["Id"] == body["StepId"])},
            "ListSteps": lambda: {
                "Steps": [each for each in self.steps if each["Status"]["State"] in body["StepStates"]]
            },
        }[operation]()

    def _events(self, body):
        if body["logGroupName"] not in self.groups:
            raise ServiceError("ResourceNotFoundException")
        if self.behaviour == "empty_page" and "nextToken" not in body:
            return {"events": [], "nextToken": "0"}
        terms = [term.removeprefix("?") for term in shlex.split(body.get("filterPattern", ""))] or [""]
        found = [
            each | {"eventId": str(number)}
            for number, each in enumerate(self.groups[body["logGroupName"]])
            if body["startTime"] <= each["timestamp"] <= body["endTime"]
            and each["logStreamName"].startswith(body.get("logStreamNamePrefix", ""))
            and any(term in each["message"] for term in terms)
        ]
        found = sorted(found, key=lambda each: each["timestamp"])[:: 1 if body.get("startFromHead", True) else -1]
        first = int(body.get("nextToken", 0))
        end = first + body["limit"]
        return {"events": found[first:end]} | ({"nextToken": str(end)} if found[end:] else {})

    async def _list(self, request):
        if "ListObjectsV2" in self.denied:
            return web.Response(status=403, text="<Error><Code>AccessDenied</Code></Error>")
        contents = "".join(
            f"<Contents><Key>{key}</Key><Size>{len(data)}</Size></Contents>"
            for key, data in sorted(self.objects.items())
            if key.startswith(request.query["prefix"])
        )
        return web.Response(text=f"<ListBucketResult><IsTruncated>false</IsTruncated>{contents}</ListBucketResult>")

    async def _get(self, request):
        return web.Response(status=206, body=self.objects[request.match_info["key"]][request.http_range])


@asynccontextmanager
async def stand_in(behaviour, network):
    account = Account(
        {"/aws/lambda/load-orders": [] if behaviour == "nothing" else [event(PLANTED)]}, behaviour=behaviour
    )
    async with account.source(network, resources={"load-*": "lambda"}, emr=False) as source:
        yield source, query_for("load-orders")
