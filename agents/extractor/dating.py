"""Gives every record a time: from its own stamp, or else from its neighbours and the file's time."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from agents.extractor.days import Tick, day_numbers
from agents.extractor.lines import clean
from agents.extractor.periods import DAY, HOUR, JITTER_SECONDS
from agents.extractor.records import DATED, DATELESS, Alphabet, Records
from agents.extractor.timestamps import Clock, find_stamp

_STRAY_SHARE = 50
"""Among this many times more dateless stamps, a date at the start of a line is data."""
_STILL_THE_INCIDENT = HOUR / 2
_COPIED_WITHIN = 3 * HOUR


class DatedRecord(NamedTuple):
    time: float | None
    """None if nothing in or about the file dates it."""
    text: bytes
    has_stamp: bool


def dated_records(data: bytes, clock: Clock, written: float | None = None) -> list[DatedRecord]:
    """Give it a file's text up to its end, since dateless stamps are counted back from there.

    `written` is the file's time, if that means anything.
    """
    records = Records(data, Alphabet())
    timeline = Timeline(records, clock, written)
    return [
        DatedRecord(timeline.at(record), records.text(record), records.stamped_line(record) is not None)
        for record in records.starts()
    ]


def is_dateless(data: bytes) -> bool:
    """Whether its last stamps have no date."""
    stamps = list(filter(None, map(find_stamp, clean(data[-16_000:]).split(b"\n")[:0:-1][:40])))
    return 2 * sum(stamp.is_dateless for stamp in stamps) > len(stamps)


def first_time(data: bytes, clock: Clock, written: float | None) -> float | None:
    return Timeline(Records(data, Alphabet()), clock, written).at(0) if data else None


class Timeline:
    """The times of some records, each worked out when it is first asked for."""

    def __init__(self, records: Records, clock: Clock, written: float | None = None) -> None:
        self._records = records
        self._clock = clock
        self._written = written
        self._times: dict[int, float | None] = {}

    def at(self, record: int) -> float | None:
        if record in self._times:
            return self._times[record]
        if (stamp := self._records.stamp_of(record)) and not stamp.is_dateless:
            time = self._clock.read(self._records.line(record), stamp)
        else:
            line = self._records.stamped_line(record)
            time = self._by_neighbours(record) if line is None else self._of_line(line)
        self._times[record] = time
        return time

    def _of_line(self, line: int) -> float | None:
        stamp = self._records.stamp_of(line)
        if stamp and stamp.is_dateless:
            return self._dateless.get(line)
        return self._clock.read(self._records.line(line), stamp)

    def _by_neighbours(self, record: int) -> float | None:
        before, after = self._records.stamped_around(record)
        # A file that was still being written long after the ticket does not say when any one line was.
        written = self._written if (self._written or 0) <= self._clock.near + _STILL_THE_INCIDENT else None
        if before is None:
            return written if after is None else self._of_line(after)
        time = self._of_line(before)
        return max(time, written) if after is None and time and written else time

    @cached_property
    def _dateless(self) -> dict[int, float]:
        """By line."""
        times: dict[int, float] = {}
        for before, ticks, after in self._stretches():
            days = day_numbers(ticks)
            start = self._first_day(before, ticks, days, after)
            for tick, day in zip(ticks, days, strict=True):
                time = self._clock.on_day(start + day, tick.seconds)
                is_astray = before and after and before <= after < time - JITTER_SECONDS
                times[tick.line] = before if before and is_astray else time
        return times

    def _stretches(self) -> Iterator[tuple[float | None, list[Tick], float | None]]:
        """Each run of dateless stamps, between the times of the dated ones on either side."""
        records, marks = self._records, self._records.stamp_kinds
        are_dates_data = marks.count(DATED) * _STRAY_SHARE < marks.count(DATELESS)
        before, ticks = None, []
        for line, mark in enumerate(marks):
            if mark == DATELESS:
                if (seconds := self._clock.time_of_day(records.line(line), records.stamp_of(line))) is not None:
                    ticks.append(Tick(line, seconds, records.line_shapes[line]))
            elif mark == DATED and not are_dates_data and (time := self._of_line(line)):
                if ticks:
                    yield before, ticks, time
                before, ticks = time, []
        if ticks:
            yield before, ticks, None

    def _first_day(self, before: float | None, ticks: list[Tick], days: list[int], after: float | None) -> int:
        clock = self._clock
        if before:
            day = clock.last_day(ticks[0].seconds, before - JITTER_SECONDS) + 1
            if clock.on_day(day, ticks[0].seconds) - before < (DAY if after and after - before < DAY else HOUR):
                return day
        end = ticks[-1].seconds
        if bound := after or self._written_at(end):
            return clock.last_day(end, bound + JITTER_SECONDS) - days[-1]
        # With nothing else to go by, the last day is the one that runs through the ticket or ends soon after it.
        began = ticks[days.index(days[-1])].seconds
        return max(clock.last_day(began, clock.near), clock.last_day(end, clock.near + _COPIED_WITHIN)) - days[-1]

    def _written_at(self, last_stamp: float) -> float | None:
        """The file's time, unless it is long after the ticket and not that of the last stamp."""
        if (written := self._written) is None or written <= self._clock.near + DAY / 2:
            return written
        stamped = self._clock.on_day(self._clock.last_day(last_stamp, written + JITTER_SECONDS), last_stamp)
        return written if written - stamped < JITTER_SECONDS else None
