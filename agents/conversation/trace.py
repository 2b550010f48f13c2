"""The whole of the failing record. Evidence keeps only a part, so this reads it from the log again."""

import re
from collections.abc import Sequence
from functools import partial

from agents.conversation.asked import Asked
from agents.extractor.dating import Timeline
from agents.extractor.excerpts import excerpt, redacted_record
from agents.extractor.folding import Chunk
from agents.extractor.patterns import PatternTable, Sighting
from agents.extractor.periods import Period, Periods
from agents.extractor.records import Alphabet, Records
from agents.extractor.templates import CUT_MARK, pattern_id, without_frames
from agents.extractor.timestamps import Clock
from agents.models import Answer, LogPattern, LogQuery
from agents.signatures.chain import FRAME

_LONGEST_SHOWN = 7_000


async def trace(asked: Asked) -> Answer:
    finding = asked.finding
    cited = [each.record for each in (*finding.citations, finding.symptom) if each]
    loud = [each for each in asked.evidence.patterns if each.level in ("ERROR", "FATAL") and each.novelty != "usual"]
    if not (records := [*cited, *loud]):
        return Answer(text="I found no error in these logs, so there is no trace.")
    traced = (each for each in records if FRAME.search(each.text) or ("\n" in each.text and CUT_MARK in each.text))
    record = next(traced, records[0])
    whole = await _read_again(record, asked)
    text, place = whole or record.text, f"{record.path} on {record.host}"
    if len(text) > _LONGEST_SHOWN:
        lead = f"It is too long for Slack, so here are its start, its causes and its end. The rest is in {place}."
    elif not whole and CUT_MARK in text:
        lead = f"I could not read {place} again, so this is the part that I kept:"
    else:
        lead = (
            f"{'The' if FRAME.search(text) else 'No stack trace was logged. This is the'} whole record, from {place}:"
        )
    return Answer(text=lead, excerpt=excerpt(text, (), _LONGEST_SHOWN))


async def _read_again(record: LogPattern, asked: Asked) -> str | None:
    readable, extractor, window = asked.log_search.targets_read, asked.extractor, asked.evidence.window
    holders = [each.target for each in asked.evidence.outcomes if record.host in each.log_hosts]
    if not (target := next((each for each in holders if each and each in readable), None)):
        return None
    # Redaction and cutting change a record, but not what comes before the first of either.
    opening = re.split(rf"\[REDACTED\]| ?{CUT_MARK}|\n", record.text, maxsplit=1)[0][:200]
    task = partial(whole_records, opening=opening.encode(errors="replace"))
    periods = Periods.of(window, asked.log_search.anchor.timestamp(), has_baseline=False)
    results = await extractor.fetch(LogQuery(target=target, window=window), periods, extractor.new_deadline(), task)
    found = [
        (key == record.id, sighting.example)
        for result in results
        for (key, (host, _)), sighting in result.table.sightings.items()
        if host == record.host
    ]
    if not found:
        return None
    _, whole = max(found, key=lambda each: each[0])
    return await extractor.workers.run(redacted_record, whole.decode(errors="replace"), ())


def whole_records(chunks: Sequence[Chunk], periods: Periods, opening: bytes) -> PatternTable:
    """A scan task: the records in the window that hold `opening`, with all their frames."""
    table = PatternTable()
    for chunk in (each for each in chunks if each.period in (None, Period.WINDOW) and opening in each.data):
        records = Records(chunk.data, Alphabet())
        timeline = Timeline(records, Clock(chunk.timezone, periods.anchor), chunk.written)
        for start in (each for each in records.starts() if opening in records.text(each)):
            text, time = records.text(start), timeline.at(start)
            table.add(pattern_id(without_frames(text)), chunk.place, Sighting(text, 1, time, time))
    return table
