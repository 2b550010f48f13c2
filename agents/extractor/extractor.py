"""Reads logs through the configured sources, and reduces them to ranked evidence."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial

from agents.common.events import log_event
from agents.common.focus import Focus
from agents.common.metric_names import MetricNames
from agents.extractor.event_logs import without_event_logs
from agents.extractor.folding import fold
from agents.extractor.last_record import last_record_time
from agents.extractor.patterns import PatternTable
from agents.extractor.periods import Periods, baseline_of
from agents.extractor.preparing import prepared
from agents.extractor.ranking import rank
from agents.extractor.scanning import Budget, Scan, Task
from agents.models import Evidence, Incident, LogQuery, Reference, SourceOutcome, Target, Window
from agents.ports import LogListing, LogSource, SignalSource, UpstreamError, Workers
from agents.redaction.masking import redact
from agents.signatures.catalogue import SiteFiles

OnListing = Callable[[Target, LogListing], Awaitable[None]]
"""Is shown a listing after its scan, while its files can still be read."""

_TARGETS_AT_ONCE = 8
_SECONDS_TO_WIND_UP = 3
"""A scan stops this long before the deadline, so that what it has read is not lost to the timeout."""


async def known_hosts(sources: Sequence[LogSource]) -> list[str]:
    """One source that cannot list its hosts does not stop the others."""
    hosts: list[str] = []
    failures = []
    for source in sources:
        try:
            hosts += await source.known_hosts()
        except UpstreamError as error:
            failures.append(error)
    if failures and len(failures) == len(sources):
        raise failures[0]
    return list(dict.fromkeys(hosts))


@dataclass(frozen=True)
class SourceResult:
    """What one source gave for one target."""

    outcome: SourceOutcome
    table: PatternTable = field(default_factory=PatternTable)
    leads: Sequence[Target] = ()


@dataclass(frozen=True)
class Extractor:
    sources: Sequence[LogSource]
    workers: Workers
    site_files: SiteFiles = ()
    budget: Budget = field(default_factory=Budget)
    on_bytes: Callable[[int], None] = lambda count: None
    signal_sources: Sequence[SignalSource] = ()
    metric_names: MetricNames = field(default_factory=MetricNames)

    def sources_for(self, target: Target) -> list[LogSource]:
        reference = target.reference
        return [each for each in self.sources if (each.follows(reference) if reference else each.serves(target.name))]

    def new_deadline(self) -> float:
        """One for all the sources and rounds of a diagnosis, on the monotonic clock."""
        return time.monotonic() + 2 * self.budget.most_seconds

    async def last_record(self, targets: Sequence[Target]) -> datetime | None:
        times, now = [], datetime.now(UTC).timestamp()
        for target in targets:
            for source in self.sources_for(target):
                async with source.open(LogQuery(target=target, window=Window())) as listing:
                    times.append(await last_record_time(listing.files, now, self.workers, self.budget.most_seconds))
        last = max((moment for moment in times if moment is not None), default=None)
        return None if last is None else datetime.fromtimestamp(int(last) + 1, UTC)

    async def find_work(
        self, incident: Incident, window: Window, deadline: float
    ) -> tuple[list[Reference], list[SourceOutcome]]:
        """The work that the ticket names in words, and the sources that could not say."""
        found: list[Reference] = []
        failures: list[SourceOutcome] = []

        async def ask(source: LogSource) -> None:
            try:
                found.extend(await asyncio.wait_for(source.find(incident, window), (deadline - time.monotonic()) / 4))
            except Exception as error:  # noqa: BLE001  One broken source must not cost the others' evidence.
                failures.append(
                    SourceOutcome(
                        source=source.name, host=source.name, status="failed", detail=why_it_failed(source, error)
                    )
                )

        await asyncio.gather(*map(ask, self.sources))
        return found, failures

    async def fetch(
        self,
        query: LogQuery,
        periods: Periods,
        deadline: float,
        task: Task | None = None,
        on_listing: OnListing | None = None,
    ) -> list[SourceResult]:
        """Aggregators first. The platform's own sources are asked only if those have nothing."""
        task = task or partial(fold, site_files=self.site_files)
        sources, results = self.sources_for(query.target), list[SourceResult]()
        if not sources:
            return [
                SourceResult(
                    SourceOutcome(source="none", host=query.target.name, status="failed", detail="No source covers it.")
                )
            ]
        for are_aggregators in (True, False):
            tier = [source for source in sources if source.is_aggregator == are_aggregators]
            if not any(result.outcome.lines for result in results):
                results += await asyncio.gather(
                    *(self._read_source(source, query, periods, deadline, task, on_listing) for source in tier)
                )
        return results

    async def _read_source(
        self,
        source: LogSource,
        query: LogQuery,
        periods: Periods,
        deadline: float,
        task: Task,
        on_listing: OnListing | None,
    ) -> SourceResult:
        began = time.monotonic()
        # An aggregator that hangs must leave time for the fallback.
        seconds = (deadline - began) / (2 if source.is_aggregator else 1)
        budget = replace(
            self.budget, most_seconds=min(self.budget.most_seconds, max(seconds - _SECONDS_TO_WIND_UP, seconds / 2))
        )
        scan, listing = Scan(periods, self.workers, task, budget, self.on_bytes), LogListing(())
        has_event_logs = False
        try:
            async with asyncio.timeout(seconds), source.open(query) as whole:
                files, gaps = await prepared(whole.files, periods.anchor, periods.earliest, budget.most_bytes)
                scan.problems += gaps
                listing = replace(whole, files=await without_event_logs(files))
                has_event_logs = len(listing.files) < len(files)
                await scan.read(listing.files)
                if on_listing:
                    await on_listing(query.target, listing)
        except Exception as error:  # noqa: BLE001  As above.
            scan.problems.insert(0, why_it_failed(source, error))
        lines, length = scan.table.window_lines, query.window.length
        problems = [*scan.problems, *filter(None, [listing.left_out])]
        detail = "; ".join(problems[:3]) + (f"; and {len(problems) - 3} more" if problems[3:] else "")
        outcome = SourceOutcome(
            source=source.name,
            host=query.target.name,
            status=("partial" if lines else "failed") if problems else ("read" if lines or has_event_logs else "empty"),
            detail=redact(detail),
            query=redact(listing.query),
            lines=lines,
            is_aggregator=source.is_aggregator,
            target=query.target,
            log_hosts=tuple(dict.fromkeys(file.host for file in listing.files)),
            run=listing.run and listing.run.model_copy(update={"title": redact(listing.run.title)}),
            has_event_logs=has_event_logs,
        )
        log_event(
            "log_query_completed",
            connector=source.name,
            status=outcome.status,
            duration_ms=round((time.monotonic() - began) * 1000),
            lines_returned=len(scan.table.sightings) + len(scan.table.routine),
            total_scanned=lines,
            window_minutes=length and round(length.total_seconds() / 60),
        )
        return SourceResult(outcome, scan.table, listing.leads)


def why_it_failed(source: LogSource | SignalSource, error: Exception) -> str:
    if isinstance(error, TimeoutError | UpstreamError):
        return redact(str(error)) or "Timed out."
    log_event("source_failed", logging.ERROR, error=error, connector=source.name)
    return f"Reading it failed with {type(error).__name__}."


@dataclass
class Extraction:
    """The reading of one window, to which more targets can be added."""

    extractor: Extractor
    window: Window
    anchor: datetime
    deadline: float
    focus: Focus = field(default_factory=Focus)
    outcomes: list[SourceOutcome] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    leads: list[tuple[str, Target]] = field(default_factory=list)
    """What the platforms said to read next, each with the name of the target that led to it."""
    on_listing: OnListing | None = None
    _table: PatternTable = field(default_factory=PatternTable)

    @property
    def _periods(self) -> Periods:
        return Periods.of(self.window, self.anchor.timestamp())

    async def read(self, targets: Sequence[Target]) -> None:
        slots, baseline = asyncio.Semaphore(_TARGETS_AT_ONCE), baseline_of(self.window)

        async def read_one(target: Target) -> list[SourceOutcome]:
            async with slots:
                query = LogQuery(target=target, window=self.window, baseline=baseline)
                results = await self.extractor.fetch(query, self._periods, self.deadline, on_listing=self.on_listing)
            for result in results:
                self._table.merge(result.table)
                self.leads += [(target.name, lead) for lead in result.leads]
            return [result.outcome for result in results]

        self.targets += targets
        for outcomes in await asyncio.gather(*map(read_one, targets)):
            self.outcomes += outcomes

    async def evidence(self) -> Evidence:
        extractor = self.extractor
        ranked = await extractor.workers.run(rank, self._table, self._periods, self.focus, extractor.site_files)
        # A platform's word that the run failed outranks whatever its logs say.
        ending = "failed" if any(outcome.run for outcome in self.outcomes) else ranked.job_ending
        return ranked.model_copy(update={"outcomes": tuple(self.outcomes), "window": self.window, "job_ending": ending})
