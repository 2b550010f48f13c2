"""Dataproc's jobs in one region, and the staging bucket that holds their drivers' output."""

from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from aiohttp import web

from tests.fakes.sources import OPENED
from tests.fakes.sources._clouds import serving
from tests.fakes.sources.gcp import Logging, entry

REGION = "europe-west1"


@dataclass
class Dataproc:
    jobs: list = field(default_factory=list)
    objects: dict = field(default_factory=dict)
    denied: str = ""
    """The start of the paths that the account may not use."""

    def add_job(self, job_id, output, state="ERROR", minutes=-10, cluster="etl-cluster", main="orders_daily.py"):
        started, ended = (f"{OPENED + timedelta(minutes=minutes + more):%Y-%m-%dT%H:%M:%S}.5Z" for more in (0, 2))
        prefix = f"google-cloud-dataproc-metainfo/1/jobs/{job_id}/driveroutput"
        self.jobs.append(
            {
                "reference": {"projectId": "acme", "jobId": job_id},
                "placement": {"clusterName": cluster},
                "pysparkJob": {"mainPythonFileUri": f"gs://code/{main}"},
                "status": {
                    "state": state,
                    "details": "Google Cloud Dataproc Agent reports job failure.",
                    "stateStartTime": ended,
                },
                "statusHistory": [{"state": "PENDING", "stateStartTime": started}],
                "driverOutputResourceUri": f"gs://staging/{prefix}",
            }
        )
        parts = (output[:9], output[9:], "")
        self.objects |= {f"{prefix}.{number:09}": part.encode() for number, part in enumerate(parts)}

    @asynccontextmanager
    async def source(self, network, **settings):
        """The region is not set, so it has to be learnt from a cluster's entry."""
        jobs, app = f"/v1/projects/acme/regions/{REGION}/jobs", web.Application(middlewares=[self._guard])
        app.add_routes([web.get(jobs, self._list_jobs), web.get(jobs + "/{id}", self._get_job)])
        app.add_routes(
            [web.get("/storage/v1/b/staging/o", self._list), web.get("/storage/v1/b/staging/o/{name}", self._get)]
        )
        resource = {"type": "cloud_dataproc_cluster", "labels": {"region": REGION}}
        logging = Logging([entry("heartbeat", datetime.now(UTC), "INFO", resource=resource)])
        async with (
            serving(app) as url,
            logging.source(network, dataproc={"url": url, "storage_url": url}, **settings) as source,
        ):
            yield source

    @web.middleware
    async def _guard(self, request, handler):
        if self.denied and request.path.startswith(self.denied):
            return web.json_response({"error": {"code": 403, "status": "PERMISSION_DENIED"}}, status=403)
        return await handler(request)

    async def _list_jobs(self, request):
        return web.json_response({"jobs": self.jobs} if self.jobs else {})

    async def _get_job(self, request):
        found = [job for job in self.jobs if job["reference"]["jobId"] == request.match_info["id"]]
        return web.json_response(found[0]) if found else web.json_response({"error": {"code": 404}}, status=404)

    async def _list(self, request):
        names = [name for name in self.objects if name.startswith(request.query["prefix"])]
        return web.json_response({"items": [{"name": name, "size": str(len(self.objects[name]))} for name in names]})

    async def _get(self, request):
        return web.Response(status=206, body=self.objects[request.match_info["name"]][request.http_range])
