"""From a ticket or a reference to one job run."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from agents.models import Incident, LogQuery, Reference, Window
from agents.ports import LogListing, LogSource, UpstreamError
from connectors.common.network import Network
from connectors.logs.databricks.api import Api
from connectors.logs.databricks.failed_run import KIND, FailedRun
from connectors.logs.databricks.settings import DatabricksSettings
from connectors.logs.runs import MOST_FOUND, Gaps, edges, latest_failure, named_in, to_milliseconds

_MOST_JOB_PAGES = 30
_MOST_JOBS_NAMED = 10
_JOB_NAMES_SECONDS = 300


class DatabricksSource(LogSource):
    name = "databricks"
    settings_model = DatabricksSettings

    def __init__(self, settings: DatabricksSettings, network: Network) -> None:
        self._api = Api(settings, network)
        self._jobs: dict[str, list[int]] = {}
        self._list_jobs_at = 0.0
        self._listing_jobs = asyncio.Lock()

    def follows(self, reference: Reference) -> bool:
        return is_run(reference)

    async def find(self, incident: Incident, window: Window) -> Sequence[Reference]:
        jobs = await self._jobs_by_name()
        named = [job for name in named_in(f"{incident.text}\n{incident.ci}", jobs) for job in jobs[name]]
        before = {"start_time_to": to_milliseconds(edges(window)[1])}
        histories = await asyncio.gather(*(self._api.runs(job, before) for job in named[:_MOST_JOBS_NAMED]))
        failures = (latest_failure(runs, window) for runs in histories)
        return [Reference(kind=KIND, value=str(run.run_id)) for run in failures if run][:MOST_FOUND]

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        reference = query.target.reference
        if reference is None or not self.follows(reference):
            raise UpstreamError("rejected", "That is not a Databricks run id.")
        run, is_cut = await self._api.run(int(reference.value))
        gaps = Gaps(["looked at only some of the run's tasks"] if is_cut else [])
        if run and run.has_failed:
            yield await FailedRun(self._api, run, query.target.name, gaps).read()
        else:
            yield LogListing([], query=f"failed tasks of run {reference.value}", left_out=str(gaps))

    async def check(self) -> None:
        await self._api.jobs(most_pages=1)

    async def close(self) -> None:
        await self._api.close()

    async def _jobs_by_name(self) -> dict[str, list[int]]:
        """Kept for a while, because the API cannot search names and a storm of tickets would each list them all."""
        async with self._listing_jobs:
            if time.monotonic() >= self._list_jobs_at:
                jobs, _ = await self._api.jobs(_MOST_JOB_PAGES)
                self._jobs, self._list_jobs_at = {}, time.monotonic() + _JOB_NAMES_SECONDS
                for job in jobs:
                    self._jobs.setdefault(_plain_name(str(job.settings.get("name", ""))), []).append(job.job_id)
        return self._jobs


def is_run(reference: Reference) -> bool:
    is_number = re.fullmatch(r"[1-9][0-9]{0,18}", reference.value)
    return reference.kind == KIND and bool(is_number) and int(reference.value) < 2**63


def _plain_name(name: str) -> str:
    """Bundles put their target in front, as in `[prod] orders`, and tickets leave that out."""
    return re.sub(r"^\[[^\]]*\] *", "", name)
