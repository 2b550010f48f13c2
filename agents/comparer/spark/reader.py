"""Finds the Spark applications that a ticket is about, and their earlier good runs, and compares them."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field

from agents.common.host_names import UNNAMED_HOST
from agents.common.job_names import job_name, jobs_named, names_in
from agents.comparer.readers import Search
from agents.comparer.spark.application import Application
from agents.comparer.spark.comparison import READER, compare_applications
from agents.comparer.spark.event_logs import NO_END, EventLogFolder, Names, read_application
from agents.models import Comparison, Target
from agents.ports import ListedApplication, LogSource, SparkHistory, UpstreamError, Workers

GOOD_RUNS = 4
_MOST_TRIED = 8
_MOST_JOBS = 3
_CLOCKS_DIFFER = 60
_STALE = 20 * 3600
"""A run that ended longer than this before the ticket is last night's, and its good ending says nothing of tonight."""
_ID = re.compile(r"[\w-]{12,}")


@dataclass
class SparkReader:
    workers: Workers
    sources: Sequence[LogSource] = ()
    hosts: Sequence[str] = ()
    """Those that keep the cluster's event logs."""
    handed_over: LogSource | None = None
    """A bundle's event logs."""
    name: str = READER
    _names: Names = field(default_factory=dict)

    async def compare(self, search: Search) -> Sequence[Comparison]:
        # The comparer allows a reader half of what is left, and what was read must not be lost to that.
        deadline, comparisons = time.monotonic() + 0.4 * (search.deadline - time.monotonic()), []
        async with self.listing(search.anchor, search.with_event_logs) as listed:
            for chosen, is_certain in _chosen(listed, search)[:_MOST_JOBS]:
                tonight = await self.read(chosen, deadline)
                if is_certain or tonight.last > search.anchor - _STALE:
                    if _is_running(tonight, search):
                        tonight.last = max(tonight.last, search.anchor)
                    good = await self.good_runs(chosen, listed, deadline)
                    comparison = await self.workers.run(compare_applications, tonight, good)
                    # Spark ends in good order when the program around it fails, so it cannot gainsay a failure.
                    is_denied = comparison.ending == "succeeded" and "failed" in search.focus.complaints
                    comparisons.append(comparison.model_copy(update={"ending": "unknown"} if is_denied else {}))
        return comparisons

    @asynccontextmanager
    async def listing(self, until: float, targets: Iterable[Target]) -> AsyncIterator[list[ListedApplication]]:
        """The latest first. One place that fails matters only if no other has anything."""
        places: list[SparkHistory] = [each for each in self.sources if isinstance(each, SparkHistory)]
        if self.handed_over:
            places.append(
                EventLogFolder(self.handed_over, Target(name=UNNAMED_HOST), self.workers, holds_nothing_else=True)
            )
        for target in dict.fromkeys([*targets, *(Target(name=host) for host in self.hosts)]):
            serving = (each for each in self.sources if not each.is_aggregator and each.serves(target.name))
            places += [EventLogFolder(source, target, self.workers, names=self._names) for source in serving]
        listed, failures = list[ListedApplication](), []
        async with AsyncExitStack() as opened:
            for place in places:
                try:
                    listed += await opened.enter_async_context(place.applications(until + _CLOCKS_DIFFER))
                except UpstreamError as error:
                    failures.append(error)
            if failures and not listed:
                raise failures[0]
            yield sorted(listed, key=lambda each: -each.started)

    async def read(self, listed: ListedApplication, deadline: float) -> Application:
        async with listed.event_log() as files:
            return await read_application(files, self.workers, deadline)

    async def good_runs(
        self, tonight: ListedApplication, listed: Sequence[ListedApplication], deadline: float
    ) -> list[Application]:
        """Oldest first. Baselines are taken at their word, even under another name."""
        alike = [each for each in listed if job_name(each.name) == job_name(tonight.name) and each.id != tonight.id]
        baselines = [each for each in alike if each.is_baseline]
        if not alike and sum(not each.is_baseline for each in listed) == 1:
            baselines = [each for each in listed if each.is_baseline]
        earlier = baselines or [each for each in alike if each.started < tonight.started]
        good: dict[str, Application] = {}
        for each in earlier[:_MOST_TRIED]:
            if len(good) < GOOD_RUNS and each.id not in good and time.monotonic() < deadline:
                with suppress(UpstreamError, TimeoutError):
                    run = await asyncio.wait_for(self.read(each, deadline), deadline - time.monotonic())
                    good |= {each.id: run} if run.ending == "succeeded" and not run.gaps else {}
        return list(good.values())[::-1]


def _is_running(application: Application, search: Search) -> bool:
    """A task that hangs logs nothing, so only the ticket can say how long it has hung."""
    is_open = "running" in search.focus.complaints or application.path.endswith(".inprogress")
    return is_open and search.incident.opened_at is not None and application.gaps == [NO_END]


def _chosen(listed: Sequence[ListedApplication], search: Search) -> list[tuple[ListedApplication, bool]]:
    """One run of each job, and whether it is surely the one meant. An id outranks a name."""
    runs = [each for each in listed if not each.is_baseline]
    in_ticket = set(_ID.findall(search.incident.text)) | {each.value for each in search.incident.references}
    in_logs = {each.value for each in search.references}
    # A shared host's log names every application that ran there, so only the first few are the trail's.
    traced = [each.value for each in search.references if each.kind.endswith("_application")][:_MOST_JOBS]
    names = {job_name(each.name) for each in runs}
    led_to = " ; ".join([*(each.job for each in search.found), *(each.value for each in search.references)])
    named = {name for fit in jobs_named(search.incident, names) or names_in(led_to, names) for name in fit}
    # A rerun after the ticket was opened is not what the ticket is about.
    runs.sort(key=lambda each: each.started > search.anchor + _CLOCKS_DIFFER)
    found = (
        [each for each in runs if each.id in in_ticket]
        or [each for each in runs if each.id in in_logs and job_name(each.name) in named]
        or [each for each in runs if job_name(each.name) in named]
        or [each for each in runs if each.id in in_logs and (each.is_handed_over or each.id in traced)]
        or [each for each in runs if each.is_handed_over][:1]
    )
    latest = {job_name(each.name): each for each in reversed(found)}
    return [(each, each.is_handed_over or each.id in in_ticket) for each in reversed(latest.values())]
