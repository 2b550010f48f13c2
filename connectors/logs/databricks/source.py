"""From a ticket or a reference to one run of a job or a pipeline."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from agents.common.job_names import job_name, jobs_named
from agents.models import Incident, LogQuery, Reference, Window
from agents.ports import LogListing, LogSource, UpstreamError
from connectors.common.network import Network
from connectors.logs.databricks.api import Api
from connectors.logs.databricks.failed_run import KIND, FailedRun
from connectors.logs.databricks.pipelines import UPDATE, read_update
from connectors.logs.databricks.settings import DatabricksSettings
from connectors.logs.databricks.shapes import Run
from connectors.logs.name_lists import NameList
from connectors.logs.runs import LOOK_BACK, Gaps, edges, ids_in, latest_failure, to_milliseconds, work_of

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_MOST_NAMED = 10
_MOST_SUBMITTED_PAGES = 8


class DatabricksSource(LogSource):
    name = "databricks"
    settings_model = DatabricksSettings

    def __init__(self, settings: DatabricksSettings, network: Network) -> None:
        self._api = Api(settings, network)
        self._jobs = NameList(self._api.jobs)
        self._pipelines = NameList(self._api.pipelines)

    def follows(self, reference: Reference) -> bool:
        is_update = reference.kind == UPDATE and all(map(_UUID.fullmatch, (reference.value, reference.within)))
        return is_update or is_run(reference)

    async def find(self, incident: Incident, window: Window) -> Sequence[Reference]:
        if await self._gives_an_id(incident):
            return ()
        jobs, pipelines, submitted = await asyncio.gather(
            self._jobs_by_name(incident), self._pipelines_by_name(), self._submitted_by_name(window)
        )
        fits = jobs_named(incident, [*jobs, *pipelines, *submitted])

        async def failures(name: str) -> list[Reference]:
            end = edges(window)[1]
            before = {"start_time_to": to_milliseconds(end)}
            histories = [await self._api.runs(job, before) for job in jobs.get(name, [])[:_MOST_NAMED]]
            runs = (latest_failure(history, window) for history in (*histories, submitted.get(name, [])))
            found = [Reference(kind=KIND, value=str(run.run_id)) for run in runs if run]
            # A job that runs a pipeline often has its name, and gives its events too.
            for pipeline in [] if found else pipelines.get(name, [])[:_MOST_NAMED]:
                updates = [each for each in await self._api.updates(pipeline) if each.created <= end]
                if update := latest_failure(updates, window):
                    found.append(Reference(kind=UPDATE, value=update.update_id, within=pipeline))
            return found

        names = [name for fit in fits for name in fit][:_MOST_NAMED]
        return work_of(fits, dict(zip(names, await asyncio.gather(*map(failures, names)), strict=True)))

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        reference, gaps = query.target.reference, Gaps.about(query.target.reference)
        if reference is None or not self.follows(reference):
            raise UpstreamError("rejected", "That is not a Databricks run id.")
        if reference.kind == UPDATE:
            yield await read_update(self._api, reference, query.target.name, gaps)
            return
        run, is_cut = await self._api.run(int(reference.value))
        gaps += ["looked at only some of the run's tasks"] if is_cut else []
        if run and run.has_failed:
            yield await FailedRun(self._api, run, query.target.name, gaps).read()
        else:
            yield LogListing([], query=f"failed tasks of run {reference.value}", left_out=str(gaps))

    async def check(self) -> str:
        return await self._api.check()

    async def close(self) -> None:
        await self._api.close()

    async def _gives_an_id(self, incident: Incident) -> bool:
        """Other schedulers number their runs too, so a number counts only if the workspace knows it."""
        for reference in list(filter(self.follows, ids_in(incident, KIND, UPDATE)))[:_MOST_NAMED]:
            if reference.kind == UPDATE or (await self._api.run(int(reference.value)))[0]:
                return True
        return False

    async def _jobs_by_name(self, incident: Incident) -> dict[str, list[int]]:
        """While the list is not whole, the words that look like a name are also asked for as they are spelt."""
        jobs = await self._jobs.ids_by_name()
        if not self._jobs.is_whole:
            spelt = [incident.ci, *re.findall(r"\b[A-Za-z]\w*(?:[_-]\w+)+", incident.text[:5000])]
            names = [name for name in dict.fromkeys(spelt) if name and name not in jobs][:_MOST_NAMED]
            for found, _ in await asyncio.gather(*(self._api.jobs(name=name) for name in names)):
                for name, job in found:
                    jobs[name] = list({*jobs.get(name, ()), job})
        return jobs

    async def _pipelines_by_name(self) -> dict[str, list[str]]:
        with suppress(UpstreamError):  # A workspace may have none of this API, and its jobs can still be found.
            return await self._pipelines.ids_by_name()
        return {}

    async def _submitted_by_name(self, window: Window) -> dict[str, list[Run]]:
        """Airflow and Data Factory submit runs that belong to no job."""
        start, end = edges(window)
        times = {"start_time_from": to_milliseconds(start - LOOK_BACK), "start_time_to": to_milliseconds(end)}
        runs: dict[str, list[Run]] = {}
        for run in await self._api.runs(None, times, _MOST_SUBMITTED_PAGES):
            runs.setdefault(job_name(run.run_name), []).append(run)
        return runs


def is_run(reference: Reference) -> bool:
    is_number = re.fullmatch(r"[1-9][0-9]{0,18}", reference.value)
    return reference.kind == KIND and bool(is_number) and int(reference.value) < 2**63
