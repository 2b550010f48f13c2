"""Dataproc's jobs, and their drivers' output, which is in a bucket and by default not in Cloud Logging."""

import re
from datetime import datetime
from http import HTTPStatus
from typing import Any, NamedTuple

from agents.common.job_names import job_name
from connectors.common.clouds.gcp import GcpSignIn
from connectors.common.http import HttpClient, reading_reply, segment
from connectors.common.network import Network
from connectors.logs.gcp.settings import GcpSourceSettings

MOST_OUTPUT_BYTES = 4 << 20
_SERVICE = "Dataproc"
_MOST_PAGES = 3
_MADE_UP_END = re.compile(r"[_-](?:[0-9a-f]{8}(?:[0-9a-f-]{24,28})?|\d+)$")


class Job(NamedTuple):
    id: str
    region: str
    cluster: str
    program: str
    """Its main class or file."""
    state: str
    details: str
    started: datetime
    ended: datetime | None
    output_uri: str

    @classmethod
    def of(cls, region: str, job: Any) -> "Job":
        status = job["status"]
        work: dict[str, Any] = next((job[key] for key in job if key.endswith("Job")), {})
        times = [datetime.fromisoformat(each["stateStartTime"]) for each in (*job.get("statusHistory", ()), status)]
        main = next((work[key] for key in work if key.startswith("main")), "")
        return cls(
            id=job["reference"]["jobId"],
            region=region,
            cluster=job["placement"]["clusterName"],
            program=main.rpartition("/")[2],
            state=status["state"],
            details=status.get("details", ""),
            started=times[0],
            ended=times[-1] if status["state"] in ("DONE", "ERROR", "CANCELLED") else None,
            output_uri=job.get("driverOutputResourceUri", ""),
        )

    @property
    def names(self) -> set[str]:
        """What its runs share: its program, and its id less the part that makes it unique."""
        return {job_name(_MADE_UP_END.sub("", self.id)), job_name(self.program)} - {""}

    @property
    def seconds(self) -> float | None:
        return (self.ended - self.started).total_seconds() if self.ended else None

    @property
    def has_succeeded(self) -> bool:
        return self.state == "DONE"

    @property
    def has_failed(self) -> bool:
        return self.state in ("ERROR", "ATTEMPT_FAILURE", "CANCELLED")

    @property
    def was_stopped(self) -> bool:
        return self.state == "CANCELLED"


class DataprocApi:
    def __init__(self, settings: GcpSourceSettings, network: Network, sign_in: GcpSignIn) -> None:
        self._settings = settings
        self._network = network
        self._sign_in = sign_in
        self._storage = HttpClient("Cloud Storage", settings.dataproc.storage_url, network, sign_in.headers)
        self._clients: dict[str, HttpClient] = {}

    async def jobs(self, region: str, since: datetime) -> list[Job]:
        """Newest first, back to that time or as far as a few pages go."""
        jobs: list[Job] = []
        params = {"pageSize": "200"}
        for _ in range(_MOST_PAGES):
            reply = await self._http(region).request("GET", self._path(region), params=params)
            with reading_reply(_SERVICE):
                page = reply.json()
                jobs += (Job.of(region, job) for job in page.get("jobs", ()))
            if not page.get("nextPageToken") or (jobs and jobs[-1].started < since < jobs[0].started):
                break
            params["pageToken"] = str(page["nextPageToken"])
        return sorted(jobs, key=lambda job: job.started, reverse=True)

    async def job(self, region: str, job_id: str) -> Job | None:
        reply = await self._http(region).request("GET", f"{self._path(region)}/{segment(job_id)}", accept=(404,))
        with reading_reply(_SERVICE):
            return None if reply.status == HTTPStatus.NOT_FOUND else Job.of(region, reply.json())

    async def output(self, job: Job) -> tuple[bytes, bool]:
        """Its end, and whether there was more. It is kept in numbered parts, of which the last is often empty."""
        bucket, _, prefix = job.output_uri.removeprefix("gs://").partition("/")
        objects = f"/storage/v1/b/{segment(bucket)}/o"
        reply = await self._storage.request("GET", objects, params={"prefix": prefix, "fields": "items(name,size)"})
        with reading_reply("Cloud Storage"):
            parts = sorted((item["name"], int(item["size"])) for item in reply.json().get("items", ()))
        text = b""
        for name, size in reversed(parts):
            if room := min(size, MOST_OUTPUT_BYTES - len(text)):
                path, end = f"{objects}/{segment(name)}", {"Range": f"bytes=-{room}"}
                text = (await self._storage.request("GET", path, params={"alt": "media"}, headers=end)).body + text
        return text, sum(size for _, size in parts) > MOST_OUTPUT_BYTES

    async def close(self) -> None:
        for client in (self._storage, *self._clients.values()):
            await client.close()

    def _path(self, region: str) -> str:
        return f"/v1/projects/{segment(self._settings.project)}/regions/{region}/jobs"

    def _http(self, region: str) -> HttpClient:
        host = "dataproc" if region == "global" else f"{region}-dataproc"
        url = self._settings.dataproc.url or f"https://{host}.googleapis.com"
        return self._clients.setdefault(url, HttpClient(_SERVICE, url, self._network, self._sign_in.headers))
