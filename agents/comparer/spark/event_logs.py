"""Event logs as files: which of them make up one application, and reading them."""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field

from agents.common.wording import counted
from agents.comparer.spark.application import Application
from agents.comparer.spark.events import first_start, read_events
from agents.comparer.spark.facts import Started
from agents.extractor.compression import UnreadableError
from agents.extractor.decoding import whole_records
from agents.extractor.event_logs import event_logs_among, head_of
from agents.models import LogQuery, Target, Window
from agents.ports import ListedApplication, LogFile, LogSource, UpstreamError, Workers
from agents.redaction.masking import redact

NO_END = "has no end: the application is still running, or died, or the log was cut short"
_ROLLED = re.compile(r"(?:^|/)events_(\d{1,9})_([^/.]+)[^/]*$")
_DATABRICKS = re.compile(r"(?:^|/)eventlog(-\d{4}-[\d-]+)?(?:\.gz)?$")
_OTHER_CODEC = re.compile(r"\.(lz4|lzf|snappy)(?:\.inprogress|\.compact)?$")
_HEADS = (64 << 10, 1 << 20)
"""An application's name comes after its class path."""
_AT_ONCE = 8
_MOST_REMEMBERED = 20_000

Names = dict[tuple[str, str], Started]


@dataclass(frozen=True)
class EventLogFolder:
    """The event logs among one target's files."""

    source: LogSource
    target: Target
    workers: Workers
    holds_nothing_else: bool = False
    names: Names = field(default_factory=dict)
    """Those already read, by host and path."""

    @asynccontextmanager
    async def applications(self, until: float) -> AsyncIterator[Sequence[ListedApplication]]:
        slots = asyncio.Semaphore(_AT_ONCE)

        async def listed(files: list[LogFile]) -> ListedApplication | None:
            async with slots:
                started = await self._start_of(files[0])
            is_handed_over = files[0].modified is None or files[0].is_baseline
            if started is None or not (is_handed_over or started.time <= until):
                return None
            return ListedApplication(*started, lambda: nullcontext(files), files[0].is_baseline, is_handed_over)

        async with self.source.open(LogQuery(target=self.target, window=Window())) as listing:
            files = listing.files if self.holds_nothing_else else await event_logs_among(listing.files)
            logs = by_application(files)
            found = [each for each in await asyncio.gather(*map(listed, logs)) if each]
            own = [log[0] for log in logs if not log[0].is_baseline]
            if (
                own
                and all(each.is_baseline for each in found)
                and (own[0].modified is None or _OTHER_CODEC.search(own[0].path))
            ):
                raise UpstreamError("garbled", f"{own[0].path} {_why_unread(own[0])}.")
            yield found

    async def _start_of(self, file: LogFile) -> Started | None:
        key = (file.host, file.path)
        if file.modified and key in self.names:
            return self.names[key]
        for length in () if _OTHER_CODEC.search(file.path) else _HEADS:
            try:
                started = await self.workers.run(first_start, await head_of(file, length))
            except UpstreamError as error:
                if error.failure != "forbidden":
                    raise
                return None  # One user's private log must not hide the others'.
            if started:
                if len(self.names) >= _MOST_REMEMBERED:
                    self.names.clear()
                self.names[key] = started
            if started or file.size <= length:
                return started
        return None


def _why_unread(file: LogFile) -> str:
    if codec := _OTHER_CODEC.search(file.path):
        return f"is compressed with {codec[1]}, which ARIA cannot read; set spark.eventLog.compression.codec=zstd"
    return "does not hold the start of a Spark application"


def by_application(files: Sequence[LogFile]) -> list[list[LogFile]]:
    """Each application's files in order."""
    parts = defaultdict[object, list[tuple[str, LogFile]]](list)
    for file in files:
        folder, _, name = file.path.rpartition("/")
        if not file.size or name.startswith((".", "appstatus_")):
            continue
        if rolled := _ROLLED.search(file.path):
            parts[folder, rolled[2], file.is_baseline].append((rolled[1].zfill(9), file))
        elif dated := _DATABRICKS.search(file.path):
            parts[folder, file.is_baseline].append((dated[1] or "latest", file))
        else:
            parts[file.path, None, file.is_baseline].append(("", file))
    return [[file for _, file in sorted(each, key=lambda part: part[0])] for each in parts.values()]


async def read_application(files: Sequence[LogFile], workers: Workers, deadline: float) -> Application:
    """What it can, with `gaps` to say what it could not."""
    if not (logs := by_application(files)):
        raise UpstreamError("garbled", "The event log is empty.")
    parts = logs[-1]
    application, damaged = Application(parts[0].host, redact(parts[0].path)), 0
    numbers = [int(rolled[1]) for file in parts if (rolled := _ROLLED.search(file.path))]
    if numbers and numbers != list(range(1, len(numbers) + 1)):
        application.gaps.append("lacks some of its rolled files")
    try:
        async with asyncio.timeout(deadline - time.monotonic()):
            for file in parts:
                damaged += await _read_into(application, file, workers)
    except TimeoutError:
        application.gaps.append("was too long to read in time")
    if not application.start:
        raise UpstreamError("garbled", f"{application.path} {next(iter(application.gaps), _why_unread(parts[0]))}.")
    if application.ended is None and not application.gaps:
        application.gaps.append(NO_END)
    elif damaged and application.ended:
        application.gaps.append(f"has {counted(damaged, 'damaged line')}")
    return application


async def _read_into(application: Application, file: LogFile, workers: Workers) -> int:
    damaged = 0
    if _OTHER_CODEC.search(file.path):
        application.gaps.append(_why_unread(file))
        return 0
    try:
        async for chunk in whole_records(file, one_to_a_line=True):
            read = await workers.run(read_events, chunk)
            damaged += read.damaged
            for fact in read.facts:
                application.add(fact)
    except UnreadableError as error:
        application.gaps.append(str(error))
    return damaged
