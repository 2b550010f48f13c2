"""Scan tasks that look for particular records, where `fold` reduces them all."""

import hashlib
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial

from agents.extractor.dating import Timeline
from agents.extractor.excerpts import as_spelt, excerpt, redacted_record
from agents.extractor.folding import Chunk
from agents.extractor.patterns import PatternTable, Place, Sighting
from agents.extractor.periods import Period, Periods
from agents.extractor.records import Alphabet, Records
from agents.extractor.templates import pattern_id, without_frames
from agents.extractor.timestamps import Clock
from agents.models import LogPattern
from agents.redaction.masking import redact
from agents.signatures.alarm import alarm_of, level_of

_MOST_MATCHES_A_CHUNK = 2_000
_RECORDS_EACH_SIDE = 8
MOST_LAST = 24
_MOST_FILES = 6
_LONGEST_EARLIER = 300
_ROOM_FOR_LAST = 3_000


def with_words(chunks: Sequence[Chunk], periods: Periods, words: tuple[str, ...]) -> PatternTable:
    """The records in the window that hold every word, in any letter case. Words are never expressions."""
    table, wanted = PatternTable(), [word.lower().encode(errors="replace") for word in words]
    for chunk in (chunk for chunk in chunks if chunk.period in (None, Period.WINDOW)):
        table.window_lines += chunk.data.count(b"\n") or 1
        if not all(map(chunk.data.lower().__contains__, wanted)):
            continue
        records, matches = Records(chunk.data, Alphabet()), 0
        timeline = Timeline(records, Clock(chunk.timezone, periods.anchor), chunk.written)
        for record in records.starts():
            text = records.text(record)
            if not all(map(text.lower().__contains__, wanted)):
                continue
            time = timeline.at(record)
            if chunk.period == Period.WINDOW or periods.at(time) == Period.WINDOW:
                short = without_frames(text)
                shown = short if all(map(short.lower().__contains__, wanted)) else text
                # A hit on what is masked would let someone guess a secret a letter at a time.
                visible = redacted_record(shown.decode(errors="replace"), words).encode().lower()
                if all(map(visible.__contains__, wanted)):
                    table.add(pattern_id(short), chunk.place, Sighting(shown, 1, time, time))
                if (matches := matches + 1) >= _MOST_MATCHES_A_CHUNK:
                    break
    return table


def around(
    chunks: Sequence[Chunk], periods: Periods, record: LogPattern, each_side: int = _RECORDS_EACH_SIDE
) -> PatternTable:
    """A record and those on each side of it, unfolded and in their file's order. Alone, it keeps all its frames."""
    # Redaction and cutting change a record, but not what comes before the first of either.
    opening = re.split(r"\[REDACTED\]| ?…|\n", record.text, maxsplit=1)[0][:200]
    table, needle = PatternTable(), opening.encode(errors="replace")
    path_ending, seen = record.path.rpartition("[REDACTED]")[2], record.first_seen and record.first_seen.timestamp()
    for chunk in chunks:
        table.window_lines += chunk.data.count(b"\n") or 1
        if table.sightings or not chunk.place[1].endswith(path_ending) or needle not in chunk.data:
            continue
        records = Records(chunk.data, Alphabet())
        timeline = Timeline(records, Clock(chunk.timezone, periods.anchor), chunk.written)
        starts = list(records.starts())
        holders = (number for number, start in enumerate(starts) if needle in records.text(start))
        gaps = ((abs((timeline.at(starts[number]) or 0) - seen) if seen else 0, number) for number in holders)
        gap, middle = min(gaps, default=(0, None))
        # A good run's log has the same lines, so only the time can show that it is the one meant.
        if middle is not None and (chunk.period != Period.HEALTHY or (seen and gap < 1)):
            for start in starts[max(0, middle - each_side) : middle + each_side + 1]:
                text = without_frames(records.text(start)) if each_side else records.text(start)
                _add_unfolded(table, chunk, text, timeline.at(start))
    return table


def last_lines(chunks: Sequence[Chunk], periods: Periods, path_part: str) -> PatternTable:
    """Each chunk's last records up to the window's end, unfolded."""
    table = PatternTable()
    for chunk in (chunk for chunk in chunks if chunk.period != Period.HEALTHY):
        table.window_lines += chunk.data.count(b"\n") or 1
        if path_part in redact(chunk.place[1]):
            records = Records(chunk.data, Alphabet())
            timeline = Timeline(records, Clock(chunk.timezone, periods.anchor), chunk.written)
            starts = list(records.starts())
            end = bisect_right(starts, periods.end, key=partial(_time_or_zero, timeline))
            for start in starts[max(0, end - MOST_LAST) : end]:
                _add_unfolded(table, chunk, without_frames(records.text(start)), timeline.at(start))
    return table


def as_found(table: PatternTable, phrases: tuple[str, ...], most: int, limit: int = 600) -> tuple[LogPattern, ...]:
    """A search's results in the order found, with the loudest kept if there are too many."""
    alarms = {key: alarm_of(each.example.decode(errors="replace")) for key, each in table.sightings.items()}
    loudest = set(sorted(alarms, key=lambda key: -alarms[key])[:most])
    return tuple(_record(*key, each, phrases, limit) for key, each in table.sightings.items() if key in loudest)


def latest(table: PatternTable) -> tuple[LogPattern, ...]:
    """The ends of the files that were written last. They share the room, so that a busy one hides no other."""
    by_file: defaultdict[Place, list[tuple[str, Sighting]]] = defaultdict(list)
    for (key, place), sighting in sorted(table.sightings.items(), key=lambda item: item[1].last or 0):
        by_file[place].append((key, sighting))
    places = sorted(by_file, key=lambda place: -(by_file[place][-1][1].last or 0))[:_MOST_FILES]
    ends = ((place, by_file[place][-(MOST_LAST // len(places)) :]) for place in places)
    # The very last may be a whole table, such as a list of sessions.
    limits = (_LONGEST_EARLIER, max(_LONGEST_EARLIER, _ROOM_FOR_LAST // max(len(places), 1)))
    return tuple(_record(key, place, each, (), limits[each is end[-1][1]]) for place, end in ends for key, each in end)


def _time_or_zero(timeline: Timeline, record: int) -> float:
    return timeline.at(record) or 0


def _add_unfolded(table: PatternTable, chunk: Chunk, text: bytes, time: float | None) -> None:
    key = hashlib.blake2b(text, digest_size=5).hexdigest()
    table.add(key, chunk.place, Sighting(text.strip(b"\n"), 1, time, time))


def _record(key: str, place: Place, sighting: Sighting, phrases: tuple[str, ...], limit: int) -> LogPattern:
    text = redacted_record(sighting.example.decode(errors="replace"), phrases)
    first, last = (
        None if time is None else datetime.fromtimestamp(time, UTC) for time in (sighting.first, sighting.last)
    )
    return LogPattern(
        id=key,
        text=excerpt(text, as_spelt(text, phrases), limit),
        host=place[0],
        path=redact(place[1]),
        level=level_of(text),
        first_seen=first,
        last_seen=last,
        count=sighting.count,
        hosts=(place[0],),
    )
