"""Keeps the last days of each log while its source is open, within limits, for the comparer to read."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from agents.comparer.logs.jobs import BY_OUTPUT, BY_PART, Place, compare_logs, fit_by_name, may_be_a_job
from agents.comparer.logs.log import Copy
from agents.comparer.logs.names import is_server, log_of, rotation_of
from agents.comparer.logs.tags import tagged_logs
from agents.comparer.readers import Search
from agents.extractor.compression import UnreadableError
from agents.extractor.decoding import HEAD_BYTES, is_seekable, whole_records
from agents.models import Comparison, Incident, Target
from agents.ports import LogFile, LogListing, UpstreamError, Workers
from agents.signatures.catalogue import SiteFiles

_HISTORY_SECONDS = 8.5 * 86_400
_OF_THE_JOB = 3 << 20
_OF_A_WORDY_JOB = 20 << 20
_FEWEST_RUNS = 3.3
_OF_ANOTHER_LOG = 256 << 10
_OF_ALL_OTHERS = 4 << 20
_OF_ALL = 32 << 20
_MOST_FILES_A_LOG = 40
_MOST_LOGS_A_HOST = 30
_SECONDS = 3


@dataclass
class LogHistory:
    incident: Incident
    workers: Workers
    anchor: float
    site_files: SiteFiles = ()
    _copies: dict[Place, list[Copy]] = field(default_factory=dict)
    _bytes: int = 0

    async def keep(self, target: Target, listing: LogListing) -> None:
        """History is a help and no evidence, so what cannot be read in time is done without."""
        logs: defaultdict[Place, list[LogFile]] = defaultdict(list)
        for file in listing.files:
            is_recent = file.modified is None or file.modified.timestamp() > self.anchor - _HISTORY_SECONDS
            if file.size and (is_recent or file.is_baseline):
                logs[file.host, log_of(file.path)].append(file)
        fits = {
            place: fit_by_name(place[1], self._ticket) + any(each.is_failed_run for each in logs[place])
            for place in logs
        }
        chosen = sorted(logs, key=lambda place: (-fits[place], is_server(place[1])))[:_MOST_LOGS_A_HOST]
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS):
                await asyncio.gather(*(self._keep(place, logs[place], fits[place] >= BY_PART) for place in chosen))

    async def compare(self, search: Search) -> Sequence[Comparison]:
        found = [each for each in search.found if each.is_named]
        upstream = " ".join(each.job for each in found if each.path and each.differences)
        known = [each for each in found if each.good_runs and not upstream]
        if any(each.differences for each in known) or not any(
            may_be_a_job(log, copies) for (_, log), copies in self._copies.items()
        ):
            return ()
        about = upstream or self._ticket
        runs = await self.workers.run(compare_logs, self._copies, about, self.anchor, search.focus, self.site_files)
        # A reader of the job's own events knows its counts and times better, but may never have heard of a failure.
        return [each for each in runs if not known or (each.is_named and each.ending == "failed")]

    @property
    def _ticket(self) -> str:
        return f"{self.incident.text[:5_000]} {self.incident.ci}".strip()

    async def _keep(self, place: Place, files: list[LogFile], is_ours: bool) -> None:
        files.sort(key=lambda file: (file.modified.timestamp() if file.modified else 0, file.path), reverse=True)
        files.sort(key=lambda file: (file.is_baseline, rotation_of(file.path)))
        is_ours = is_ours or not self._ticket
        wanted = round(_FEWEST_RUNS * files[0].size) if len(files) > 1 else 2 * _OF_THE_JOB
        room = min(max(_OF_THE_JOB, wanted), _OF_A_WORDY_JOB) if is_ours else _OF_ANOTHER_LOG
        copies: list[Copy] = []
        for file in files[:_MOST_FILES_A_LOG]:
            if room <= 0 or self._bytes > (_OF_ALL if is_ours else _OF_ALL_OTHERS):
                break
            with suppress(UpstreamError, UnreadableError):
                copies.append(copy := await _copy_of(file, room))
                room = room - len(copy.data) if copy.is_whole else 0
                self._bytes += len(copy.data)
                self._copies[place] = copies
        if copies and not is_ours:
            self._keep_tagged(place, copies)

    def _keep_tagged(self, place: Place, copies: list[Copy]) -> None:
        for tag, lines in tagged_logs(copies, lambda tag: fit_by_name(tag, self._ticket) > BY_OUTPUT):
            # A system's log with one tag is the scheduler's, unless the ticket names that tag.
            if not is_server(tag) and (not is_server(place[1]) or fit_by_name(tag, self._ticket) > BY_OUTPUT):
                self._copies.setdefault((place[0], tag), lines)
                if lines == copies:
                    self._copies.pop(place)


async def _copy_of(file: LogFile, most: int) -> Copy:
    """Its last `most` bytes. Raises `UnreadableError` if those lie too deep in a packed file."""
    if file.size > most and is_seekable(await file.read(0, HEAD_BYTES)):
        data, length = await file.read(file.size - most, most), file.size
    else:
        data, length = b"", 0
        async for chunk in whole_records(file):
            data, length = (data + chunk)[-most:], length + len(chunk)
            if length > _OF_A_WORDY_JOB:
                raise UnreadableError("is too long")
    is_whole, written = length <= most, file.modified.timestamp() if file.modified else None
    data = data if is_whole else data.partition(b"\n")[2]
    return Copy(file.path, data, file.timezone, written, is_whole, file.is_baseline, file.is_failed_run)
