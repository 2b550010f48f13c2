"""Finds and reads a failed job on the Dataproc clusters that `resources` allows."""

import re
import time
from collections.abc import Sequence
from datetime import UTC, datetime

from agents.common.job_names import Fit, is_distinct, jobs_named
from agents.common.references import platform_of
from agents.models import Incident, Reference, RunFacts, Target, Window
from agents.ports import LogFile, LogListing, UpstreamError
from connectors.logs.gcp.cloud_logging import CloudLogging
from connectors.logs.gcp.dataproc_api import MOST_OUTPUT_BYTES, DataprocApi, Job
from connectors.logs.gcp.settings import REGION
from connectors.logs.resources import Resources
from connectors.logs.runs import LOOK_BACK, MOST_FOUND, Gaps, edges, ids_in, latest_failure, work_of

KIND = "dataproc_job"
_JOB_ID = re.compile(r"\w[\w-]{0,99}", re.ASCII)
_REGIONS_SECONDS = 600


class Dataproc:
    def __init__(self, api: DataprocApi, logging: CloudLogging, resources: Resources, regions: Sequence[str]) -> None:
        self._api = api
        self._logging = logging
        self._resources = resources
        self._regions = regions
        self._learn_regions_at = float("inf") if regions else 0.0
        self.gap = ""
        """Why the jobs could not be listed when they were last asked for. It matters only where a cluster is read."""

    def follows(self, reference: Reference) -> bool:
        return reference.kind == KIND and bool(_JOB_ID.fullmatch(reference.value))

    async def find(self, incident: Incident, window: Window, clusters: Sequence[Fit]) -> list[Reference]:
        """By the job's id, by its name, or else as the latest failure on a cluster that the ticket names."""
        if ids_in(incident, KIND):
            return []
        start, end = edges(window)
        try:
            jobs, self.gap = [job for job in await self._jobs(start - LOOK_BACK) if job.started <= end], ""
        except UpstreamError as error:
            self.gap = f"read no job's output: {str(error).rstrip('.')}"
            if platform_of(incident.text) == "gcp" and not clusters:
                raise
            return []
        words = set(re.findall(r"[\w-]+", incident.text))
        if by_id := [job for job in jobs if job.id in words and re.search(r"\d", job.id)]:
            return [Reference(kind=KIND, value=job.id) for job in by_id[:MOST_FOUND]]
        names = {name for job in jobs for name in job.names if is_distinct(name, incident)}
        fits = jobs_named(incident, names) or clusters
        runs = {name: [job for job in jobs if name in (*job.names, job.cluster)] for fit in fits for name in fit}
        failures = {name: failure for name, alike in runs.items() if (failure := latest_failure(alike, window))}
        return work_of(fits, {name: [Reference(kind=KIND, value=job.id)] for name, job in failures.items()})

    async def read(self, reference: Reference, host: str) -> LogListing:
        query, gaps = f"driver output of Dataproc job {reference.value}", Gaps.about(reference)
        found = [await self._api.job(region, reference.value) for region in await self._known_regions()]
        if (job := next((job for job in found if job and self._is_allowed(job) and job.has_failed), None)) is None:
            return LogListing([], query)
        said = ": ".join(filter(None, [f"ERROR Dataproc job {job.id} is in state {job.state}", job.details]))
        files = [LogFile.of_records(host, "status", [(job.ended or datetime.now(UTC), said)], is_failed_run=True)]
        try:
            text, is_cut = await self._api.output(job) if job.output_uri else (b"", False)
        except UpstreamError as error:
            role = " Give it roles/storage.objectViewer on the cluster's staging bucket." * (
                error.failure == "forbidden"
            )
            gaps.append(f"could not read the driver's output: {error}{role}")
        else:
            files += [LogFile.of_text(host, "driveroutput", text, is_failed_run=True)] if text else []
            gaps += [f"read only the last {MOST_OUTPUT_BYTES >> 20} MB of the driver's output"] if is_cut else []
        facts = RunFacts(title=f"Dataproc job {job.id} on {job.cluster}", seconds=job.seconds)
        return LogListing(files, query, str(gaps), [Target(name=job.cluster)], facts)

    async def check(self) -> str:
        if not (regions := await self._known_regions()):
            return "no Dataproc cluster has logged in the last day, so set `dataproc.regions`"
        jobs = [job for job in await self._jobs(datetime.now(UTC) - LOOK_BACK) if job.output_uri and job.ended]
        if not jobs:
            return f"Dataproc has no finished job in {', '.join(regions)}"
        return f"Dataproc job {jobs[0].id} has {len((await self._api.output(jobs[0]))[0]):,} bytes of output"

    async def close(self) -> None:
        await self._api.close()

    def _is_allowed(self, job: Job) -> bool:
        return self._resources.service_of(job.cluster) == "dataproc"

    async def _jobs(self, since: datetime) -> list[Job]:
        regions = await self._known_regions()
        try:
            jobs = [job for region in regions for job in await self._api.jobs(region, since)]
        except UpstreamError as error:
            if error.failure == "forbidden":
                raise UpstreamError(
                    "forbidden", f"{str(error).rstrip('.')}; listing jobs takes roles/dataproc.viewer."
                ) from None
            raise
        return sorted(filter(self._is_allowed, jobs), key=lambda job: job.started, reverse=True)

    async def _known_regions(self) -> Sequence[str]:
        if time.monotonic() >= self._learn_regions_at:
            seen = await self._logging.label_values("cloud_dataproc_cluster", "region")
            self._regions = sorted({*self._regions, *(region for region in seen if re.fullmatch(REGION, region))})
            self._learn_regions_at = time.monotonic() + _REGIONS_SECONDS
        return self._regions
