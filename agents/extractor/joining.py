"""Joins the lines that share an id, such as a pid, into who that was. Most of them are calm, and so not evidence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from agents.extractor.folding import Chunk
from agents.extractor.lines import clean
from agents.extractor.patterns import PatternTable, Place, Sighting
from agents.extractor.periods import Period, Periods
from agents.extractor.templates import twin_id
from agents.extractor.timestamps import Clock
from agents.models import Actor, LogPattern
from agents.redaction.masking import redact
from agents.signatures.alarm import alarm_of
from agents.signatures.index import folded
from agents.signatures.schema import Signature, Who

_LONGEST_LINE = 1_000
_EACH_END = 6
_FEW = 3
_LATELY = 1_800
_CLOCKS_DIFFER = 3


@dataclass(frozen=True)
class Question:
    """Who is behind one record."""

    about: str
    who: Who
    kind: Signature
    at: float
    place: Place
    """Where to look. An empty part is any."""
    id: str = ""
    """Empty when the record names nobody, and the answer is among those who were there at the time."""
    ours: tuple[str, ...] = ()
    """The names of the ticket's job, which is not its own obstacle."""


class _Line(NamedTuple):
    time: float
    place: Place
    text: str


@dataclass
class _Life:
    id: str
    facts: dict[str, str] = field(default_factory=dict)
    proof: _Line | None = None
    opened: float | None = None
    closed: float | None = None


def lines_of_actors(chunks: Sequence[Chunk], periods: Periods, question: Question) -> PatternTable:
    """A scan task. A busy server's sessions are forgotten as they end, so what it keeps stays small."""
    table, kind = PatternTable(), question.kind
    kept: defaultdict[str, list[_Line]] = defaultdict(list)
    an_ending: dict[str, list[_Line]] = {}
    for chunk in (chunk for chunk in chunks if chunk.period in (None, Period.WINDOW)):
        table.window_lines += chunk.data.count(b"\n") or 1
        for name, line in _lines_in(chunk, periods, question):
            is_ending, lines = _says(kind, kind.closes, line.text), kept[name]
            if is_ending and _is_calm(line.text):
                an_ending = an_ending or {name: [line]}
            is_whole = is_ending and any(_says(kind, kind.opens, each.text) for each in lines)
            if is_whole and not question.id and line.time <= question.at:
                del kept[name]
            elif is_ending or line.time <= question.at:
                lines.append(line)
                del lines[_EACH_END:-_EACH_END]
    for name, lines in (*an_ending.items(), *kept.items()):
        for line in lines:
            sighting = Sighting(line.text.encode(), 1, line.time, line.time, template=name)
            table.add(twin_id(name, line.text), line.place, sighting)
    return table


def actors_in(table: PatternTable, question: Question) -> tuple[Actor, ...]:
    lines = [
        (each.template, _Line(each.first or 0, place, each.example.decode()))
        for (_, place), each in table.sightings.items()
    ]
    lives = _lives(sorted(lines, key=lambda each: each[1].time), question)
    if question.id:
        gone = question.at - _CLOCKS_DIFFER
        return tuple(_actor([each], 1, question) for each in lives if each.proof and (each.closed or gone) >= gone)
    there = [each for each in lives if each.proof and each.opened and not (each.closed and each.closed <= question.at)]
    there.sort(key=lambda each: each.opened or 0)
    if question.who.find == "latest":
        return tuple(_actor([each], 1, question) for each in there[-1:])
    kind = question.kind
    # Where endings are not logged, everyone who ever came would seem to be there still.
    has_endings = any(_says(kind, kind.closes, it.text) and _is_calm(it.text) for _, it in lines)
    if is_unsure := bool(there[_FEW:]) and not has_endings:
        lately = [each for each in there if (each.opened or 0) >= question.at - _LATELY]
        there = lately if lately[_FEW:] else there
    groups: defaultdict[tuple[str, ...], list[_Life]] = defaultdict(list)
    for life in (each for each in there if each.facts.get("name", "").lower() not in question.ours):
        groups[tuple(life.facts.get(name, "") for name in kind.values if name != "statement")].append(life)
    largest = sorted(groups.values(), key=lambda group: -len(group))[:2]
    actors = [_actor(group, len(there), question) for group in largest if 2 * len(group) > len(largest[0])]
    if is_unsure:
        return tuple(each.model_copy(update={"may_have_left": True}) for each in actors if each.count > _FEW)
    return tuple(actors)


def _lines_in(chunk: Chunk, periods: Periods, question: Question) -> Iterator[tuple[str, _Line]]:
    is_there = all(wanted in ("", given) for wanted, given in zip(question.place, chunk.place, strict=True))
    if not is_there or question.id.encode() not in chunk.data:
        return
    clock, time = Clock(chunk.timezone, periods.anchor), None
    for line in clean(chunk.data).split(b"\n"):
        if question.id.encode() in line:
            text = line.decode(errors="replace")
            text = text if len(text) <= _LONGEST_LINE else text[:_LONGEST_LINE].rpartition(" ")[0]
            name = question.kind.pull(question.kind.match, text)
            # An id that is free text may be a secret, which only the words around it give away.
            name = name if name.isdigit() or not name else question.kind.pull(question.kind.match, redact(text))
            # MariaDB stamps only the first line of each second.
            if name and question.id in ("", name) and (time := clock.read(line) or time) and time >= periods.start:
                yield name, _Line(time, chunk.place, text)


def _is_calm(text: str) -> bool:
    return not alarm_of(text)


def _says(kind: Signature, expression: str, text: str) -> bool:
    return bool(expression and kind.regex(expression).search(folded(text)))


def _lives(lines: Sequence[tuple[str, _Line]], question: Question) -> list[_Life]:
    """Ids are used again, so of each only the last life before the record counts."""
    kind, lives = question.kind, dict[str, _Life]()
    for name, line in lines:
        life, is_ending = lives.setdefault(name, _Life(name)), _says(kind, kind.closes, line.text)
        if life.closed and life.closed < line.time <= question.at and not is_ending:
            life = lives[name] = _Life(name)
        if is_ending and life.closed:
            continue
        if is_ending:
            life.closed = line.time
        elif _says(kind, kind.opens, line.text):
            life.opened = life.opened or line.time
        shown = redact(line.text)
        facts = {fact: value for fact, expression in kind.values.items() if (value := kind.pull([expression], shown))}
        # The line that gives its name says best who it is.
        if not life.proof or next(iter(kind.values), None) in facts.keys() - life.facts.keys():
            life.proof = line._replace(text=shown)
        life.facts |= facts
    return list(lives.values())


def _actor(group: Sequence[_Life], among: int, question: Question) -> Actor:
    first, endings = group[0], [each.closed for each in group]
    time, (host, path), text = first.proof or _Line(0, ("", ""), "")
    seen = datetime.fromtimestamp(time, UTC)
    record = LogPattern(
        id=twin_id(host, text), text=text, host=host, path=redact(path), first_seen=seen, last_seen=seen, relevance=0
    )
    return Actor(
        about=question.about,
        part=question.who.part,
        id=first.id,
        facts=tuple((name, first.facts[name]) for name in question.kind.values if name in first.facts),
        record=record,
        count=len(group),
        among=among,
        since=datetime.fromtimestamp(first.opened, UTC) if first.opened else None,
        until=datetime.fromtimestamp(max(filter(None, endings)), UTC) if all(endings) else None,
    )
