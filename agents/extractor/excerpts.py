"""Cuts a long record down to what matters, leaving what is kept verbatim."""

import re
from collections.abc import Sequence

from agents.extractor.templates import CUT_MARK
from agents.redaction.masking import redact
from agents.signatures.alarm import ALARM_WORD
from agents.signatures.index import folded

_MOST_REDACTED = 200_000
_LINK = re.compile(r"Caused by|^[\w.$]+(?:Error|Exception)\b|ORA-\d+", re.MULTILINE)
_ESCAPABLE = re.compile(r"[\"'/\\\n\t<>=&]")
_LINE_BREAK = re.compile(r"\n|(?<!\\)\\+n")
_STAMP_AND_LOGGER = re.compile(r"[^\n]{0,90}?\d\d:\d\d:\d\d[^\n]{0,90}?\b(?=(?:INFO|WARN|ERROR|FATAL|PANIC|LOG)\w*\b)")


def locate(record: str, phrase: str) -> int:
    """Where a phrase stands in a record in which it may be escaped, or -1."""
    position = record.find(phrase)
    return position if position >= 0 else record.find(max(_ESCAPABLE.split(phrase), key=len))


def excerpt(record: str, phrases: Sequence[str], limit: int) -> str:
    """The start, the phrases, the chain of causes from the deepest up, and the end, as far as they fit."""
    if len(record) <= limit:
        return record
    found = [position for phrase in phrases if (position := locate(record, phrase)) >= 0]
    links = [hit.start() for hit in _LINK.finditer(record)][::-1][:12]
    alarms = [] if found or links else [hit.start() for hit in ALARM_WORD.finditer(record.lower())][:4]
    reach = limit // 6
    wanted = [
        (0, reach),
        *((position - reach // 2, position + reach) for position in found[:2] + alarms),
        (len(record) - reach // 2, len(record)),
        *((position, min(position + reach, record.find("\n", position) % (len(record) + 1))) for position in links),
        *((position - reach // 4, position + reach // 2) for position in found[2:]),
        *((0, share * reach) for share in range(2, 6)),
    ]
    kept: list[tuple[int, int]] = []
    for start, end in wanted:
        merged = _merged([*kept, (max(0, start), min(end, len(record)))])
        if sum(stop - begin + 3 for begin, stop in merged) <= limit:
            kept = merged
    return f" {CUT_MARK} ".join(record[start:end] for start, end in kept) + (CUT_MARK * (kept[-1][1] < len(record)))


def redacted_record(record: str, phrases: Sequence[str]) -> str:
    """Of a huge one, only the wide surroundings of what an excerpt could show, so that no cut secret is shown."""
    if len(record) > _MOST_REDACTED:
        record = excerpt(record, as_spelt(record, phrases) or phrases, _MOST_REDACTED)
    return redact(record)


def as_spelt(record: str, phrases: Sequence[str]) -> list[str]:
    """Those that the record holds, in its own letter case."""
    lowered = folded(record)
    return [record[at : at + len(phrase)] for phrase in phrases if (at := lowered.find(phrase.lower())) >= 0]


def quote(record: str, phrase: str = "", limit: int = 260) -> str:
    """The one line that holds the phrase, or else the most alarming one, without its stamp."""
    position = locate(record, phrase) if phrase else -1
    if position < 0:
        hit = next(reversed([*_LINK.finditer(record)]), None) or ALARM_WORD.search(record.lower())
        position = hit.start() if hit else 0
    start = max((hit.end() for hit in _LINE_BREAK.finditer(record, 0, position)), default=0)
    line_break = _LINE_BREAK.search(record, position + min(len(phrase), limit))
    end = line_break.start() if line_break else len(record)
    if (stamp := _STAMP_AND_LOGGER.match(record, start, end)) and stamp.end() <= position:
        start = stamp.end()
    if end - start <= limit:
        return record[start:end].strip()
    begin = max(start, min(position - limit // 3, end - limit))
    begin = begin if begin == start else max(begin, record.find(" ", begin, position) + 1)
    return (
        CUT_MARK * (begin > start) + record[begin : min(end, begin + limit)].strip() + CUT_MARK * (begin + limit < end)
    )


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1] + 20:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
