"""Folds chunks of log into patterns. This is the hot path, and in the bot it runs in a worker process.

Whatever is done for every line is done in C. Python runs once for each shape in a chunk.
"""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from agents.extractor.dating import Timeline
from agents.extractor.knowledge import UNEXAMINED, Knowledge, knowledge_for
from agents.extractor.patterns import Extent, PatternTable, Place, Sighting
from agents.extractor.periods import JITTER_SECONDS, Period, Periods
from agents.extractor.records import Numbers, Tally
from agents.extractor.recurrence import stretches_of
from agents.extractor.templates import without_frames
from agents.extractor.timestamps import Clock
from agents.signatures.catalogue import SiteFiles

_LINES_A_SAMPLE = 400
_SMALLEST_SPLIT = 60
_LONGEST_ROUTINE = 4_000
_LONGEST_EXTREME = 600
_VARIED = 2_000
_LATER_STARTS = 3
_LATER_ROUNDS = 50


@dataclass(frozen=True)
class Chunk:
    """Whole records of one file."""

    place: Place
    data: bytes
    timezone: str = "UTC"
    period: Period | None = None
    """Set when the source knows what the whole file is, whatever its times."""
    stands_for: int = 1
    """When only a sample of a baseline is read, each chunk counts for those that were skipped."""
    written: float | None = None
    """When its last line was written, if that is known."""
    tracked: frozenset[str] = frozenset()
    """If there are any, all that is wanted is when these patterns were logged."""
    is_hurried: bool = False
    """The scan has met so many different lines that it can afford only those with an alarming word."""


def fold(chunks: Sequence[Chunk], periods: Periods, site_files: SiteFiles = ()) -> PatternTable:
    table = PatternTable()
    clocks = {zone: Clock(zone, periods.anchor) for zone in {chunk.timezone for chunk in chunks}}
    for chunk in chunks:
        folder = _ChunkFolder(chunk, clocks[chunk.timezone], knowledge_for(site_files), table)
        folder.track() if chunk.tracked else folder.fold(periods)
    return table


def _opening(text: bytes, most: int) -> bytes:
    """Cut between words, since redaction would not know half a secret."""
    if len(text) <= most:
        return text
    gap = max(text.rfind(each, 0, most) for each in b' \n",')
    return text[: gap if gap > 0 else most]


class _ChunkFolder:
    def __init__(self, chunk: Chunk, clock: Clock, knowledge: Knowledge, table: PatternTable) -> None:
        self._chunk = chunk
        self._table = table
        self._knowledge = knowledge
        self._records, self._tallies = knowledge.split(chunk.data, chunk.is_hurried)
        table.varied_lines += len(self._tallies) * (len(self._tallies) > _VARIED)
        self._time_of = Timeline(self._records, clock, chunk.written).at
        self._ranges: defaultdict[Period | None, list[tuple[int, int]]] = defaultdict(list)

    def fold(self, periods: Periods) -> None:
        length, period = len(self._records), self._chunk.period
        if period is None and (math.isfinite(periods.start) or math.isfinite(periods.end)):
            self._sort_into_periods(periods, 0, length, self._tallies)
        else:
            self._ranges[period or Period.WINDOW].append((0, length))
        if period == Period.WINDOW:
            self._table.run_files.add(self._chunk.place)
        for period, ranges in self._ranges.items():
            if period is not None and length:
                lines = np.concatenate([np.arange(*each) for each in ranges])
                tallies = self._tallies if len(lines) == length else self._records.tally(lines)
                self._add_window(lines, tallies) if period == Period.WINDOW else self._add_baseline(period, tallies)

    def track(self) -> None:
        for shape, *_ in self._tallies:
            if (pattern := self._knowledge.patterns[shape]) in self._chunk.tracked:
                found = stretches_of(self._records.of_shape(shape), self._time_of)
                self._table.stretches.setdefault(pattern, []).extend(found)

    def _sort_into_periods(self, periods: Periods, start: int, end: int, tallies: Sequence[Tally]) -> None:
        """Reading a record's time is the slow part, so a range is split only where it crosses a period's edge."""
        if not tallies:
            return
        spread = range(start, end, min(_LINES_A_SAMPLE, (end - start) // 3 + 1))
        is_one, period = self._one_period(periods, [tallies[0][2], *spread, end - 1])
        # Each shape is looked at too, so that a rare line is not lost for being out of order.
        if is_one and self._one_period(periods, [line for each in tallies for line in each[2:]]) == (True, period):
            self._ranges[period].append((start, end))
        elif end - start > _SMALLEST_SPLIT and (middle := self._records.end_of((start + end) // 2)) < end:
            for low, high in ((start, middle), (middle, end)):
                self._sort_into_periods(periods, low, high, self._records.tally(np.arange(low, high)))
        else:
            heads = (np.flatnonzero(self._records.codes[start:end]) + start).tolist()
            for head, after in zip(heads, [*heads[1:], end], strict=True):
                ranges = self._ranges[periods.at(self._time_of(head))]
                ranges.append((ranges.pop()[0] if ranges and ranges[-1][1] == head else head, after))

    def _one_period(self, periods: Periods, sample: Sequence[int]) -> tuple[bool, Period | None]:
        times = list(map(self._time_of, sample))
        known = [time for time in times if time is not None]
        period = periods.at(known[0] if known else None)
        is_near_edge = known and periods.splits(min(known) - JITTER_SECONDS, max(known) + JITTER_SECONDS)
        return not is_near_edge and (period == Period.WINDOW or None not in times), period

    def _add_baseline(self, period: Period, tallies: Sequence[Tally]) -> None:
        began = self._time_of(tallies[0][2]) if period == Period.BEFORE else None
        self._table.note_baseline(self._chunk.place[0], began)
        for shape, count, _, _ in tallies:
            self._table.baseline[period][self._knowledge.patterns[shape]] += count * self._chunk.stands_for

    def _add_window(self, lines: Numbers, tallies: Sequence[Tally]) -> None:
        table, place, records = self._table, self._chunk.place, self._records
        table.window_lines += len(lines)
        table.note_start(place, self._time_of(tallies[0][2]))
        for shape, count, first, last in tallies:
            pattern, meaning = self._knowledge.patterns[shape], self._knowledge.meaning(records, first)
            if meaning.is_telling:
                sighting = Sighting(self._text(first), count, self._time_of(first), self._time_of(last), meaning.weight)
                sighting.template = self._knowledge.templates[shape]
                sighting.lines_after = len(records) - records.end_of(last)
                sighting.is_of_earlier_run = self._is_of_earlier_run(last)
                table.add(pattern, place, sighting)
            elif pattern == UNEXAMINED:
                table.unexamined_lines += count
            elif not meaning.is_false_alarm:
                table.routine_counts[pattern] += count
                table.note_routine(pattern, place[0], self._time_of(last))
                if pattern not in table.routine and (text := self._text(first)):
                    table.routine[pattern] = (place, _opening(text, _LONGEST_ROUTINE), self._time_of(first))
        self._add_extents(lines.compress(records.codes.take(lines) != 0))

    def _add_extents(self, heads: Numbers) -> None:
        def line(number: int) -> bytes:
            return _opening(self._records.line(number), _LONGEST_EXTREME)

        extents, templates = self._table.extents, self._knowledge.templates
        for shape, measure, low, low_line, high, high_line in self._knowledge.measures.ranges(self._records, heads):
            if (known := extents.get(key := (templates[shape], measure))) is None:
                extents[key] = Extent(low, line(low_line), high, line(high_line))
            elif low < known.low or high > known.high:
                extents[key] = known.widened(Extent(low, line(low_line), high, line(high_line)))

    def _is_of_earlier_run(self, record: int) -> bool:
        """With no stamp to go by, age shows in how often the program has since started, or gone through its steps."""
        records = self._records
        if records.stamp_of(record) or self._chunk.period is not None or records.stamped_around(record)[1] is not None:
            return False
        repeats = {shape: len(lines) - bisect(lines, record) for shape, lines in self._commonest_calm.items()}
        rounds = sorted(repeats.values(), reverse=True)
        has_restarted = repeats.get(records.shapes[0], 0) >= _LATER_STARTS and sum(rounds[1:2]) >= _LATER_STARTS
        return has_restarted or sum(rounds[1:2]) >= _LATER_ROUNDS or sum(rounds[:1]) >= 20 * _LATER_ROUNDS

    @cached_property
    def _commonest_calm(self) -> dict[str, list[int]]:
        """The records of each of those shapes."""
        records, commonest = self._records, sorted(self._tallies, key=lambda tally: -tally[1])[:20]
        return {
            shape: records.of_shape(shape)
            for shape, count, first, _ in commonest
            if count >= _LATER_STARTS and not self._knowledge.meaning(records, first).weight
        }

    def _text(self, record: int) -> bytes:
        return without_frames(self._records.text(record)).strip(b"\n")
