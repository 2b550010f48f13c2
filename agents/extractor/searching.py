"""Scan tasks that look for particular records, where `fold` reduces them all."""

import hashlib
from collections.abc import Sequence

from agents.extractor.dating import Timeline
from agents.extractor.excerpts import redacted_record
from agents.extractor.folding import Chunk
from agents.extractor.patterns import PatternTable, Sighting
from agents.extractor.periods import Period, Periods
from agents.extractor.records import Alphabet, Records
from agents.extractor.templates import pattern_id, without_frames
from agents.extractor.timestamps import Clock

_MOST_MATCHES_A_CHUNK = 2_000
_RECORDS_EACH_SIDE = 8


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


def around(chunks: Sequence[Chunk], periods: Periods, path_ending: str, opening: str) -> PatternTable:
    """The records on each side of the first one that holds `opening`, unfolded and in their file's order."""
    table, needle = PatternTable(), opening.encode(errors="replace")
    for chunk in chunks:
        table.window_lines += chunk.data.count(b"\n") or 1
        if table.sightings or chunk.period == Period.HEALTHY or not chunk.place[1].endswith(path_ending):
            continue
        records = Records(chunk.data, Alphabet())
        timeline = Timeline(records, Clock(chunk.timezone, periods.anchor), chunk.written)
        starts = list(records.starts())
        middle = next((number for number, start in enumerate(starts) if needle in records.text(start)), None)
        if middle is not None:
            for start in starts[max(0, middle - _RECORDS_EACH_SIDE) : middle + _RECORDS_EACH_SIDE + 1]:
                text, time = without_frames(records.text(start)), timeline.at(start)
                table.add(hashlib.blake2b(text, digest_size=5).hexdigest(), chunk.place, Sighting(text, 1, time, time))
    return table
