"""Folds chunks of log into patterns. This is the hot path, and in the bot it runs in a worker process.

Whatever is done for every line is done in C. Python runs once for each new shape, and for the few telling records.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from agents.extractor.dating import Timeline
from agents.extractor.patterns import PatternTable, Place, Sighting
from agents.extractor.periods import JITTER_SECONDS, Period, Periods
from agents.extractor.records import DATED, DIGITS, MORE, Alphabet, Records
from agents.extractor.templates import CODE, pattern_id, without_frames
from agents.extractor.timestamps import Clock
from agents.signatures.alarm import may_alarm
from agents.signatures.catalogue import SiteFiles, load_catalogue
from agents.signatures.reading import read_record

_LINES_A_SAMPLE = 400
_SMALLEST_SPLIT = 200
_LONGEST_ROUTINE = 4_000
_MOST_NEW_CALM_SHAPES = 1_500
"""In one chunk. Past this the lines are all different, and only those with an alarming word are worth the time."""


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


class _Knowledge:
    """What this process has learnt about each shape of record."""

    def __init__(self, site_files: SiteFiles) -> None:
        self._catalogue = load_catalogue(site_files)
        self._forget()

    def split(self, data: bytes) -> tuple[Records, Counter[str]]:
        """The records, and how many there are of each shape."""
        if self._alphabet.is_full:
            self._forget()
        records = Records(data, self._alphabet)
        counts = _count(records.shapes)
        position = 0
        for number, shape in enumerate(shape for shape in counts if shape not in self.patterns):
            position = records.shapes.index(shape, position)
            text = records.text(position)
            if number < _MOST_NEW_CALM_SHAPES or may_alarm(text):
                self._examine(shape, text)
                if code := CODE.search(text):
                    self._codes[shape] = (len(text[: code.start()].translate(None, DIGITS)), CODE.findall(text))
        for shape in counts.keys() & self._codes.keys():
            self._tell_codes_apart(shape, records, counts)
        return records, +counts

    def _tell_codes_apart(self, shape: str, records: Records, counts: Counter[str]) -> None:
        """Records of one shape with different exit or error codes get different characters."""
        search_from, usual_codes = self._codes[shape]
        respelt: list[str] = []
        record = -1
        while (record := records.shapes.find(shape, record + 1)) >= 0:
            text = records.text(record)
            if (codes := CODE.findall(text, search_from)) != usual_codes:
                variant = self._alphabet[f"{MORE}{shape}{codes}"]
                if variant not in self.patterns:
                    self._examine(variant, text)
                respelt = respelt or list(records.shapes)
                respelt[record] = variant
                counts.update({variant: 1, shape: -1})
        records.shapes = "".join(respelt) or records.shapes

    def _examine(self, shape: str, text: bytes) -> None:
        text = without_frames(text)
        pattern = self.patterns[shape] = pattern_id(text)
        if pattern not in self.is_telling:
            reading = read_record(text.decode(errors="replace"), self._catalogue)
            self.is_telling[pattern] = bool(reading.weight or reading.milestone)

    def _forget(self) -> None:
        self._alphabet = Alphabet()
        self._codes: dict[str, tuple[int, list[bytes]]] = {}
        """For a shape with codes in it: a place before the first, and those of the record that was examined."""
        self.patterns: dict[str, str] = {}
        self.is_telling: dict[str, bool] = {}
        """Whether a pattern sounds an alarm, or a signature knows it."""


_knowledge_for = cache(_Knowledge)


def fold(chunks: Sequence[Chunk], periods: Periods, site_files: SiteFiles = ()) -> PatternTable:
    table = PatternTable()
    clocks = {zone: Clock(zone, periods.anchor) for zone in {chunk.timezone for chunk in chunks}}
    for chunk in chunks:
        _ChunkFolder(chunk, clocks[chunk.timezone], _knowledge_for(site_files), table).fold(periods)
    return table


def latest_time(data: bytes, clock: Clock) -> float | None:
    records = Records(data, Alphabet())
    dated = [line for line, kind in enumerate(records.stamp_kinds) if kind == DATED][-200:]
    return max(filter(None, (clock.read(records.lines[line], records.stamp_of(line)) for line in dated)), default=None)


def _count(shapes: Sequence[str]) -> Counter[str]:
    counts = Counter(shapes)
    del counts[MORE]
    return counts


def _opening(text: bytes) -> bytes:
    """Cut between words, since redaction would not know half a secret."""
    if len(text) <= _LONGEST_ROUTINE:
        return text
    gap = max(text.rfind(each, 0, _LONGEST_ROUTINE) for each in b' \n",')
    return text[: gap if gap > 0 else _LONGEST_ROUTINE]


class _ChunkFolder:
    def __init__(self, chunk: Chunk, clock: Clock, knowledge: _Knowledge, table: PatternTable) -> None:
        self._chunk = chunk
        self._table = table
        self._knowledge = knowledge
        self._records, self._counts = knowledge.split(chunk.data)
        self._time_of = Timeline(self._records, clock, chunk.written).at

    def fold(self, periods: Periods) -> None:
        shapes = self._records.shapes
        if (period := self._chunk.period) is None:
            self._fold_range(periods, 0, len(shapes), self._counts)
            return
        if period == Period.WINDOW:
            self._table.window_lines += len(shapes)
            self._table.run_files.add(self._chunk.place)
        self._add(period, shapes, 0, self._counts)

    def _fold_range(self, periods: Periods, start: int, end: int, counts: Counter[str]) -> None:
        """Reading a record's time is the slow part, so a range is split only where it crosses a period's edge."""
        if not counts:
            return
        shapes = self._records.shapes[start:end]
        telling = [shape for shape in counts if self._is_telling(shape)]
        spread = range(0, len(shapes), min(_LINES_A_SAMPLE, len(shapes) // 3 + 1))
        sample = [*spread, len(shapes) - 1, *map(shapes.find, telling), *map(shapes.rfind, telling)]
        times = [self._time_of(start + line) for line in sample]
        known = [time for time in times if time is not None]
        period = periods.at(known[0] if known else None)
        is_near_edge = known and periods.splits(min(known) - JITTER_SECONDS, max(known) + JITTER_SECONDS)
        if not is_near_edge and (period == Period.WINDOW or None not in times):
            self._table.window_lines += len(shapes) if period == Period.WINDOW else 0
            self._add(period, shapes, start, counts)
        elif len(shapes) > _SMALLEST_SPLIT and (middle := self._records.end_of((start + end) // 2)) < end:
            for low, high in ((start, middle), (middle, end)):
                self._fold_range(periods, low, high, _count(self._records.shapes[low:high]))
        else:
            self._fold_one_by_one(periods, shapes, start)

    def _fold_one_by_one(self, periods: Periods, shapes: str, start: int) -> None:
        masks: defaultdict[Period | None, list[str]] = defaultdict(lambda: [MORE] * len(shapes))
        period = None
        for line, shape in enumerate(shapes):
            if shape != MORE:
                period = periods.at(self._time_of(start + line))
                masks[period][line] = shape
            self._table.window_lines += period == Period.WINDOW
        for period, mask in masks.items():
            self._add(period, "".join(mask), start, _count(mask))

    def _add(self, period: Period | None, shapes: str, start: int, counts: Counter[str]) -> None:
        if period is None or not counts:
            return
        table, place, patterns = self._table, self._chunk.place, self._knowledge.patterns
        began = self._time_of(start + len(shapes) - len(shapes.lstrip(MORE)))
        if period != Period.WINDOW:
            table.note_baseline(place[0], began if period == Period.BEFORE else None)
            for shape in counts.keys() & patterns.keys():
                table.baseline[period][patterns[shape]] += counts[shape] * self._chunk.stands_for
            return
        table.note_start(place, began)
        for shape, count in counts.items():
            if (pattern := patterns.get(shape)) is None:
                table.unexamined_lines += count
            elif self._knowledge.is_telling[pattern]:
                first, last = start + shapes.find(shape), start + shapes.rfind(shape)
                table.add(pattern, place, Sighting(self._text(first), count, self._time_of(first), self._time_of(last)))
            else:
                table.routine_counts[pattern] += count
                if pattern not in table.routine and (text := self._text(first := start + shapes.find(shape))):
                    table.routine[pattern] = (place, _opening(text), self._time_of(first))

    def _is_telling(self, shape: str) -> bool:
        return self._knowledge.is_telling.get(self._knowledge.patterns.get(shape, ""), False)

    def _text(self, record: int) -> bytes:
        return without_frames(self._records.text(record)).strip(b"\n")
