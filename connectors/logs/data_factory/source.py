"""Reads a failed pipeline run: its activities' errors, where they lead, and how it differs from the last good run."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from agents.common.job_names import jobs_named
from agents.models import Incident, LogQuery, Reference, RunFacts, Target, Window
from agents.ports import LogListing, LogSource, UpstreamError
from connectors.common.network import Network
from connectors.logs.data_factory.api import DataFactorySettings, Factory, FailedActivity, Found, Run
from connectors.logs.records import Record, files_of
from connectors.logs.runs import LOOK_BACK, MOST_FOUND, Gaps, ids_in, work_of
from connectors.logs.search import bounds

_RUN_ID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_PIPELINE = re.compile(r"\w[^<>*#.%&:\\+?/\x00-\x1f]{0,259}")
_HISTORY = timedelta(days=45)
_MOST_ACTIVITIES = 200


class DataFactorySource(LogSource):
    name = "data_factory"
    settings_model = DataFactorySettings

    def __init__(self, settings: DataFactorySettings, network: Network) -> None:
        self._factory = Factory(settings, network)

    def follows(self, reference: Reference) -> bool:
        return is_pipeline_or_run(reference)

    async def find(self, incident: Incident, window: Window) -> Sequence[Reference]:
        """The ticket is matched against the factory's names here, so none of its text is sent."""
        if ids_in(incident, "data_factory_run"):
            return ()
        start, end = bounds(window)
        failed = (await self._factory.runs(start - LOOK_BACK, end, ["Failed"])).items
        if by_id := [run.id for run in failed if run.id.lower() in incident.text.lower()]:
            return [Reference(kind="data_factory_run", value=run_id) for run_id in by_id[:MOST_FOUND]]
        work = {run.pipeline: [Reference(kind="data_factory_pipeline", value=run.pipeline)] for run in failed}
        return work_of(jobs_named(incident, work), work)

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        reference = query.target.reference
        if reference is None or not self.follows(reference):
            raise UpstreamError("rejected", "That is not a Data Factory pipeline or run.")
        if reference.kind == "data_factory_run":
            run, left_out = await self._factory.run(reference.value), ""
        else:
            start, end = bounds(query.window)
            found = await self._factory.runs(start - LOOK_BACK, end, ["Failed"], reference.value, enough=1)
            run, left_out = next(iter(found.items), None), found.left_out
        if run is None:
            yield LogListing((), query=f"failed runs of {reference.value}", left_out=left_out)
        elif run.status == "Succeeded":
            yield LogListing((), query=f"run {run.id} of {run.pipeline}, which succeeded")
        else:
            yield await self._read(run, query.target)

    async def check(self) -> str:
        return await self._factory.check()

    async def close(self) -> None:
        await self._factory.close()

    async def _read(self, run: Run, target: Target) -> LogListing:
        activities = await self._activities(run)
        problems = [*Gaps.about(target.reference), *filter(None, [activities.left_out])]
        records = [Record(each.ended, each.name, f"ERROR {each.error}") for each in activities.items]
        if run.message:
            records.append(
                Record(run.updated, "pipeline", f"ERROR Pipeline {run.pipeline} is {run.status}: {run.message}")
            )
        leads = dict.fromkeys(Target.of(lead) for each in activities.items for lead in each.leads)
        facts = await self._facts(run, problems)
        return LogListing(
            files_of(target.name, records, is_failed_run=True),
            query=f"failed activities of run {run.id} of {run.pipeline}",
            left_out="; ".join(dict.fromkeys(problems)),
            leads=list(leads),
            run=facts,
        )

    async def _activities(self, run: Run) -> Found[FailedActivity]:
        try:
            return await self._factory.failed_activities(run, _MOST_ACTIVITIES)
        except UpstreamError as error:
            if not run.message:
                raise
            return Found([], f"could not read the activities: {error}")

    async def _facts(self, run: Run, problems: list[str]) -> RunFacts:
        async def newest(after: datetime, before: datetime, *statuses: str) -> Run | None:
            try:
                found = await self._factory.runs(after, before, statuses, run.pipeline, enough=1)
            except UpstreamError as error:
                problems.append(f"could not compare with other runs: {error}")
                return None
            return next(iter(found.items), None)

        last_good, active = await asyncio.gather(
            newest(run.started - _HISTORY, run.started, "Succeeded"),
            newest(run.started, max(run.updated, datetime.now(UTC)), "InProgress", "Queued"),
        )
        return RunFacts(
            title=f"pipeline {run.pipeline}",
            seconds=run.seconds,
            last_good_seconds=last_good.seconds if last_good else None,
            is_retrying=active is not None and active.started > run.started,
        )


def is_pipeline_or_run(reference: Reference) -> bool:
    shape = {"data_factory_run": _RUN_ID, "data_factory_pipeline": _PIPELINE}.get(reference.kind)
    return bool(shape and shape.fullmatch(reference.value))
