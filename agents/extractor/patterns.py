"""The table of patterns that a scan builds up. Its size is bounded, whatever the logs hold."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from agents.extractor.periods import Period
from agents.extractor.recurrence import Stretch

MOST_SIGHTINGS = 20_000
MOST_EXAMPLE_BYTES = 24 << 20
MOST_ROUTINE_PATTERNS = 4_000
MOST_BASELINE_PATTERNS = 40_000
MOST_STATEMENTS = 100_000
MOST_EXTENTS = 20_000
_MERE_WARNING = 0.17

Place = tuple[str, str]
"""A host and a path."""


@dataclass(slots=True)
class Sighting:
    """One pattern in one file, within the window."""

    example: bytes
    count: int
    first: float | None
    last: float | None
    weight: float = 0.0
    template: str = ""
    lines_after: int = 0
    """How many followed the last of it."""
    is_of_earlier_run: bool = False

    def absorb(self, other: "Sighting") -> None:
        self.count += other.count
        self.is_of_earlier_run &= other.is_of_earlier_run
        if other.first is not None and (self.first is None or other.first < self.first):
            self.first, self.example = other.first, other.example
        if other.last is not None and (self.last is None or other.last > self.last):
            self.last, self.lines_after = other.last, other.lines_after


class Extent(NamedTuple):
    """The lowest and the highest of one of a pattern's numbers, each with its line."""

    low: float
    low_line: bytes
    high: float
    high_line: bytes

    def widened(self, other: "Extent") -> "Extent":
        return Extent(*(other if other.low < self.low else self)[:2], *(other if other.high > self.high else self)[2:])


class Statement(NamedTuple):
    """A line that was logged within a span."""

    span_id: str
    time: float
    site: str
    """The place in the code that logged it, if the line says."""
    wording: tuple[str, ...]
    """Its first words, redacted and without values."""
    blames: tuple[str, ...] = ()
    """The services that it names, if it is an error."""


@dataclass
class PatternTable:
    sightings: dict[tuple[str, Place], Sighting] = field(default_factory=dict)
    """The telling patterns, file by file."""
    routine: dict[str, tuple[Place, bytes, float | None]] = field(default_factory=dict)
    """One example of each of the rest, with its place and time."""
    routine_counts: Counter[str] = field(default_factory=Counter)
    routine_last: dict[tuple[str, str], float | None] = field(default_factory=dict)
    """When each was last logged on each host."""
    baseline: dict[Period, Counter[str]] = field(default_factory=lambda: {period: Counter() for period in Period})
    hosts_with_baseline: set[str] = field(default_factory=set)
    run_files: set[Place] = field(default_factory=set)
    """Those that a platform says belong to the run that failed."""
    file_starts: dict[Place, float] = field(default_factory=dict)
    baseline_start: float = math.inf
    """How far back the hours before the window really reach, since logs rotate."""
    statements: list[Statement] = field(default_factory=list)
    window_lines: int = 0
    extents: dict[tuple[str, int], Extent] = field(default_factory=dict)
    """For each template and each of its numbers, within the window."""
    stretches: dict[str, list[Stretch]] = field(default_factory=dict)
    """When each of the causes that predate the window was logged."""
    varied_lines: int = 0
    """In chunks where thousands of lines all differ. Each of those costs what a pattern does."""
    unexamined_lines: int = 0
    dropped_patterns: int = 0
    """Those that there was no room for, and that might have been the cause."""
    _example_bytes: int = 0

    def add(self, pattern_id: str, place: Place, sighting: Sighting) -> None:
        if known := self.sightings.get((pattern_id, place)):
            known.absorb(sighting)
        else:
            self.sightings[pattern_id, place] = sighting
            self._example_bytes += len(sighting.example)

    def note_routine(self, pattern_id: str, host: str, last: float | None) -> None:
        known = self.routine_last.get((pattern_id, host))
        self.routine_last[pattern_id, host] = last if known is None else max(known, last or known)

    def note_start(self, place: Place, time: float | None) -> None:
        if time is not None:
            self.file_starts[place] = min(time, self.file_starts.get(place, time))

    def note_baseline(self, host: str, began: float | None) -> None:
        self.hosts_with_baseline.add(host)
        if began is not None:
            self.baseline_start = min(self.baseline_start, began)

    def merge(self, other: "PatternTable") -> None:
        for (pattern_id, place), sighting in other.sightings.items():
            self.add(pattern_id, place, sighting)
        for place, time in other.file_starts.items():
            self.note_start(place, time)
        for period, counts in other.baseline.items():
            self.baseline[period].update(counts)
            self.baseline[period] = _bounded(self.baseline[period], MOST_BASELINE_PATTERNS)
        self._merge_routine(other)
        self.hosts_with_baseline |= other.hosts_with_baseline
        self.baseline_start = min(self.baseline_start, other.baseline_start)
        self.run_files |= other.run_files
        self.statements += other.statements[: MOST_STATEMENTS - len(self.statements)]
        self.window_lines += other.window_lines
        for key, extent in other.extents.items():
            if (known := self.extents.get(key)) or len(self.extents) < MOST_EXTENTS:
                self.extents[key] = known.widened(extent) if known else extent
        for pattern_id, stretches in other.stretches.items():
            self.stretches.setdefault(pattern_id, []).extend(stretches)
        self.varied_lines += other.varied_lines
        self.unexamined_lines += other.unexamined_lines
        self.dropped_patterns += other.dropped_patterns
        if len(self.sightings) > MOST_SIGHTINGS or self._example_bytes > MOST_EXAMPLE_BYTES:
            self._shrink()

    def _merge_routine(self, other: "PatternTable") -> None:
        if len(self.routine) < MOST_ROUTINE_PATTERNS:
            self.routine.update((key, each) for key, each in other.routine.items() if key not in self.routine)
        for pattern_id in other.routine_counts.keys() & self.routine.keys():
            self.routine_counts[pattern_id] += other.routine_counts[pattern_id]
        for (pattern_id, host), last in other.routine_last.items():
            if pattern_id in self.routine:
                self.note_routine(pattern_id, host, last)

    def _shrink(self) -> None:
        """Keep the weightiest half, and of equals the most frequent."""
        ordered = sorted(self.sightings.items(), key=lambda item: (item[1].weight, item[1].count), reverse=True)
        self.sightings, self._example_bytes = {}, 0
        for (pattern_id, place), sighting in ordered[: MOST_SIGHTINGS // 2]:
            if self._example_bytes + len(sighting.example) <= MOST_EXAMPLE_BYTES // 2:
                self.add(pattern_id, place, sighting)
        self.dropped_patterns += sum(each.weight > _MERE_WARNING and key not in self.sightings for key, each in ordered)


def _bounded(counts: Counter[str], most: int) -> Counter[str]:
    return counts if len(counts) <= most else Counter(dict(counts.most_common(most // 2)))
