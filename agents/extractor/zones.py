"""Works out the zone of stamps that name none.

A file's time and its last stamp are one moment on one clock, so they differ by the zone's offset. A copy has lost its
time; then the host's stamps that do name a zone, or a failure that seems to follow its own ticket, may tell.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from agents.extractor.dating import dated_records
from agents.extractor.decoding import HEAD_BYTES, is_seekable
from agents.extractor.lines import clean
from agents.extractor.periods import DAY, HOUR
from agents.extractor.rotation import log_of
from agents.extractor.timestamps import Clock, find_stamp, stamp_match, stamped_zone, zone_named
from agents.ports import LogFile, UpstreamError
from agents.signatures.alarm import alarm_of

_OFFSETS = [hours * HOUR for hours in (*range(-11, 15), -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 9.5, 10.5)]
_TAIL_BYTES = 8 << 10
_LONG_TAIL_BYTES = 256 << 10
_LAST_LINES = 100
_CLOCK_SECONDS = 2
_WRITE_LAG = 30
_LAG_WHEN_AHEAD = 300
"""No line is written before its own stamp, so a stamp that is ahead of the file's time needs less proof."""
_TICKET_LAG = 1200
_LOUD = 0.5


@dataclass(frozen=True)
class _Ending:
    """A file's last stamp."""

    file: LogFile
    time: float
    """As if it were in UTC, unless it names its zone."""
    named_offset: float | None
    is_dateless: bool


async def with_zones(files: Sequence[LogFile], sample: Sequence[LogFile], near: float) -> list[LogFile]:
    """Sets `timezone` where the `sample` of these files shows it. Programs on one host may differ, so a log's own
    evidence comes before its host's."""
    by_host: defaultdict[str, list[_Ending]] = defaultdict(list)
    for ending in filter(None, await asyncio.gather(*(_ending_of(file, near) for file in sample))):
        by_host[ending.file.host].append(ending)
    of_log: dict[tuple[str, str], float] = {}
    of_host: dict[str, float] = {}
    for host, endings in by_host.items():
        found = _by_file_times(endings)
        if len(offsets := set(found.values())) == 1:
            of_host[host] = offsets.pop()
        elif not found and all(each.file.timezone == "UTC" for each in endings):
            found = _by_named_zones(endings, near) or await _by_ticket(endings, near)
        of_log |= found
    if not of_log:
        return list(files)
    return [
        _with_offset(file, of_log.get(log_of(file.host, file.path), of_host.get(file.host)), near) for file in files
    ]


def _with_offset(file: LogFile, offset: float | None, near: float) -> LogFile:
    """A configured zone that agrees is kept, since it knows about daylight saving."""
    if offset is None:
        return file
    zone, times = zone_named(file.timezone), (near, file.modified.timestamp() if file.modified else near)
    if any(
        (shift := datetime.fromtimestamp(at, zone).utcoffset()) is not None and shift.total_seconds() == offset
        for at in times
    ):
        return file
    hours, minutes = divmod(int(abs(offset)) // 60, 60)
    return replace(file, timezone=f"{'-' if offset < 0 else '+'}{hours:02}:{minutes:02}" if offset else "UTC")


async def _tail(file: LogFile, length: int) -> bytes:
    try:
        if file.is_baseline or not is_seekable(await file.read(0, min(HEAD_BYTES, file.size))):
            return b""
        tail = await file.read(max(0, file.size - length), min(length, file.size))
    except UpstreamError:
        return b""
    return clean(tail if file.size <= length else tail.partition(b"\n")[2])


async def _ending_of(file: LogFile, near: float) -> _Ending | None:
    clock = Clock("UTC", file.modified.timestamp() if file.modified else near)
    for line in reversed((await _tail(file, _TAIL_BYTES)).rsplit(b"\n", _LAST_LINES)[-_LAST_LINES:]):
        if (stamp := find_stamp(line)) is None or (hit := stamp_match(line, stamp)) is None:
            continue
        if stamp.is_dateless and (seconds := clock.time_of_day(line, stamp)) is not None:
            return _Ending(
                file, clock.on_day(clock.last_day(seconds, clock.near + DAY / 2 + HOUR), seconds), None, True
            )
        if (time := clock.read(line, stamp)) is not None:
            parts = hit.groupdict()
            zone = stamped_zone(b"Z" if "epoch" in parts else parts.get("zone"))
            named = zone.utcoffset(None) if zone else None
            return _Ending(file, time, None if named is None else named.total_seconds(), False)
    return None


def _by_file_times(endings: Iterable[_Ending]) -> dict[tuple[str, str], float]:
    """Of a log's files, the newest speaks."""
    written = [(each.file.modified.timestamp(), each) for each in endings if each.file.modified]
    offsets = [_offset_between(ending, time) for time, ending in written]
    # Files that share a time with one that was not written then were all copied or touched at that time.
    copied = [time for (time, _), offset in zip(written, offsets, strict=True) if offset is None]
    return {
        log_of(ending.file.host, ending.file.path): offset
        for (time, ending), offset in sorted(zip(written, offsets, strict=True), key=lambda each: each[0][0])
        if offset is not None and ending.named_offset is None
        if offset >= 0 or not any(abs(time - other) <= _CLOCK_SECONDS for other in copied)
    }


def _offset_between(ending: _Ending, written: float) -> float | None:
    for offset in _OFFSETS if ending.named_offset is None else [0.0]:
        most_lag = _LAG_WHEN_AHEAD if offset > 0 and not ending.is_dateless else _WRITE_LAG
        if -_CLOCK_SECONDS <= written - (ending.time - offset) <= most_lag:
            return offset
    return None


def _by_named_zones(endings: Sequence[_Ending], near: float) -> dict[tuple[str, str], float]:
    """Many programs write UTC wherever they run, so that names no host's zone, and a log may be in either."""
    if len(named := {each.named_offset for each in endings if each.named_offset}) != 1:
        return {}
    offset, marks = named.pop(), [near, *(each.time for each in endings if each.named_offset is not None)]
    last: dict[tuple[str, str], float] = {}
    for each in sorted((each for each in endings if each.named_offset is None), key=lambda each: each.time):
        last[log_of(each.file.host, each.file.path)] = each.time

    def is_in_utc(time: float) -> bool:
        as_utc, as_local = (min(abs(moment - mark) for mark in marks) for moment in (time, time - offset))
        return as_utc < min(as_local, _TICKET_LAG * 1.5)

    return {log: 0.0 if is_in_utc(time) else offset for log, time in last.items()}


async def _by_ticket(endings: Sequence[_Ending], near: float) -> dict[tuple[str, str], float]:
    """The host's logs stop at a failure that comes whole hours after the ticket, and hold none that led to it.

    Logs that stop hours before a ticket show nothing of the kind: the job may well have stopped then.
    """
    zoneless = [each for each in endings if each.named_offset is None and not each.is_dateless]
    if not zoneless or (end := max(each.time for each in zoneless)) < near + HOUR / 2 - _TICKET_LAG / 2:
        return {}
    failures: list[float] = []
    for each in (each for each in zoneless if each.time > near - HOUR / 2):
        tail = await _tail(each.file, _LONG_TAIL_BYTES)
        records = [record for record in dated_records(tail, Clock("UTC", near)) if record.time]
        if each.file.size > _LONG_TAIL_BYTES and not (records and (records[0].time or 0) < near - HOUR / 2):
            return {}
        recent = (record for record in records if (record.time or 0) > near - HOUR / 2)
        failures += (time or 0 for time, text, _ in recent if alarm_of(text.decode(errors="replace")) >= _LOUD)
    fitting = [
        offset
        for offset in _OFFSETS
        if failures and near - _TICKET_LAG <= min(failures) - offset <= near and end - offset <= near + _TICKET_LAG / 2
    ]
    if len(fitting) != 1 or fitting[0] <= 0:
        return {}
    return {log_of(each.file.host, each.file.path): fitting[0] for each in zoneless}
