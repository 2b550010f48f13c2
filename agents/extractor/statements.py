"""A scan task that finds the lines logged within known spans, and tells which statement in the code wrote each."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache

from agents.common.host_names import hosts_named
from agents.extractor.folding import Chunk
from agents.extractor.lines import clean
from agents.extractor.patterns import PatternTable, Statement
from agents.extractor.periods import Periods
from agents.extractor.timestamps import Clock, find_stamp
from agents.redaction.masking import redact
from agents.signatures.alarm import level_of

_SPAN_ID = re.compile(rb"\b[0-9a-f]{16}\b")
_MESSAGE_FIELDS = ("message", "msg", "log", "body", "event")
_QUOTED_MESSAGE = re.compile(r'\b(?:msg|message)="([^"]*)')
_SITE = re.compile(r"\b[A-Za-z][\w.$/]*[A-Za-z][#:]\d{1,5}\b")
_PAIR_OR_NUMBER = re.compile(r"""(?<![\w.-])(?:[\w.-]+=(?:"[^"]*"|[^\s,\]]*)|[\w-]*\d[\w-]*)""")
_WORD = re.compile(r"([^\W\d][\w.]*)(: ?| ?[({])?")
_LONGEST_READ = 300
_LONGEST_ERROR = 2_000
_FEWEST_WORDS, _MOST_WORDS = 3, 10


def within_spans(
    chunks: Sequence[Chunk], periods: Periods, span_ids: frozenset[str], services: frozenset[str]
) -> PatternTable:
    """A line belongs to the span whose id it holds, wherever in the line that stands."""
    table = PatternTable()
    for chunk in chunks:
        clock = Clock(chunk.timezone, periods.anchor)
        for line in clean(chunk.data).split(b"\n"):
            table.window_lines += 1
            ids = (hit[0].decode() for hit in _SPAN_ID.finditer(line))
            if (span_id := next((each for each in ids if each in span_ids), None)) and (time := clock.read(line)):
                table.statements.append(_statement(line.decode(errors="replace"), span_id, time, services))
    return table


def _statement(line: str, span_id: str, time: float, services: frozenset[str]) -> Statement:
    """The ids come before the message or after it."""
    message = _message(line)
    before, found, after = message.partition(span_id)
    site = _SITE.search(before, 0, _LONGEST_READ) if found else None
    wording = _words(after[:_LONGEST_READ]) or _words(_unstamped(before[:_LONGEST_READ]))
    is_error = level_of(line) in ("ERROR", "FATAL")
    blames = tuple(hosts_named(message[:_LONGEST_ERROR], services)) if is_error else ()
    return Statement(span_id, time, site[0] if site else "", wording, blames)


def _message(line: str) -> str:
    if line.startswith("{"):
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError):
            return line
        return next((fields[name] for name in _MESSAGE_FIELDS if isinstance(fields.get(name), str)), line)
    quoted = _QUOTED_MESSAGE.search(line)
    return quoted[1] if quoted else line


def _unstamped(text: str) -> str:
    data = text.encode(errors="replace")
    stamp = find_stamp(data)
    return (data[: stamp.start] + data[stamp.end :]).decode(errors="replace") if stamp else text


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[str, ...]:
    """Up to where the values start. Redaction knows a secret by what stands around it, so it comes first."""
    words: list[str] = []
    for word in _WORD.finditer(_PAIR_OR_NUMBER.sub(" ", redact(text))):
        words.append(word[1].rstrip("."))
        if len(words) == _MOST_WORDS or (word[2] and len(words) >= _FEWEST_WORDS):
            break
    return tuple(words)
