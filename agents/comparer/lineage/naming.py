"""Which jobs, tables, tests or dashboards a ticket is about, and how far back it points."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from agents.comparer.lineage.graph import Node
from agents.comparer.lineage.history import History
from agents.comparer.lineage.spellings import KINDS, MOST_WORDS, cores, full_names, words_of
from agents.models import Incident

EXACT, LIKELY, LOOSE = 3, 2, 1
_LONGEST_TEXT = 2_000
_MOST_NAMED = 12
_TERM = re.compile(r"\w+(?:-\w+)*")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"({'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_COUNTS = {"two": 2, "couple of": 2, "three": 3, "four": 4, "few": 4, "five": 5, "six": 6, "several": 6}
_FURTHEST_DAYS = 14


class Subject(NamedTuple):
    nodes: tuple[Node, ...]
    fit: int
    """`EXACT` by its name, `LIKELY` in people's words, or `LOOSE` by one word that might mean anything."""


class _Phrase(NamedTuple):
    words: tuple[str, ...]
    is_identifier: bool
    has_kind: bool
    """As in "occupancy dashboard"."""
    place: int
    """The higher, the more it is what the ticket is about."""
    terms: range


async def subject_of(incident: Incident, history: History) -> Subject | None:
    phrases = [
        *_phrases(incident.ci, 2),
        *_phrases(incident.short_description, 1),
        *_phrases(incident.description, 0),
    ]
    known = await history.named({"".join(phrase.words) for phrase in phrases})
    hits = [(phrase, node) for phrase in phrases for node in known.get("".join(phrase.words), ())]
    fits = [(_fit(phrase, node), phrase, node) for phrase, node in hits]
    ranked = [
        ((fit > LOOSE, phrase.place > 0, fit), node)
        for fit, phrase, node in fits
        if fit and not any(fit <= other and _is_within(phrase, longer) for other, longer, _ in fits)
    ]
    if not ranked:
        return None
    best = max(rank for rank, _ in ranked)
    # What the description spells out counts beside a title that is only in people's words.
    chosen = (node for rank, node in ranked if rank == best or rank[2] > best[2])
    return Subject(tuple({node.key: node for node in chosen}.values())[:_MOST_NAMED], best[2])


def _phrases(text: str, place: int) -> Iterator[_Phrase]:
    """Part of an identifier is none: `orders_v2` does not name `orders`."""
    text = text[:_LONGEST_TEXT]
    found = list(_TERM.finditer(text))
    terms = [words_of(term[0]) for term in found]
    for start in range(len(terms)):
        for end in range(start + 1, min(start + MOST_WORDS, len(terms)) + 1):
            written = text[found[start].start() : found[end - 1].end()]
            is_identifier = bool(re.fullmatch(r"\S*[_.]\S*", written)) or (place == 2 and written == text)
            has_kind = any(word in KINDS for term in terms[end : end + 1] for word in term)
            # The "s" of "today's" is an empty word, which must not make one word count as two.
            words = tuple(word for term in terms[start:end] for word in term if word)
            yield _Phrase(words, is_identifier, has_kind, place, range(start, end))


def _fit(phrase: _Phrase, node: Node) -> int:
    said, is_long = "".join(phrase.words), len(phrase.words) > 1
    if node.has_runs or any(said == "".join(words_of(name)) for name in full_names(node)):
        return EXACT if is_long or phrase.is_identifier else LIKELY if phrase.has_kind else LOOSE
    if phrase.is_identifier and not any(said == "".join(core) for core in cores(node)):
        return 0
    return LIKELY if is_long or phrase.has_kind else LOOSE


def _is_within(phrase: _Phrase, longer: _Phrase) -> bool:
    return phrase.place == longer.place and set(phrase.terms) < set(longer.terms)


def earliest_meant(text: str, opened: float) -> float | None:
    """The start of the earliest day that the text points to, if that is before yesterday."""
    today = datetime.fromtimestamp(opened, UTC).date()
    days = [day for day in _days_in(text[:_LONGEST_TEXT].lower(), today) if 1 < (today - day).days <= _FURTHEST_DAYS]
    return datetime.combine(min(days), time(), UTC).timestamp() if days else None


def _days_in(text: str, today: date) -> Iterator[date]:
    numbered = [(int(month), int(day)) for month, day in re.findall(r"\b20\d\d-(\d\d)-(\d\d)", text)]
    named = re.findall(rf"\b{_MONTH} (\d\d?)(?:st|nd|rd|th)?\b", text)
    named += [(month, day) for day, month in re.findall(rf"\b(\d\d?)(?:st|nd|rd|th)? (?:of )?{_MONTH}\b", text)]
    for month, day in (*numbered, *((_MONTHS.index(month) + 1, int(day)) for month, day in named)):
        with suppress(ValueError):
            yield date(today.year - (month > today.month), month, day)
    for weekday, name in enumerate(_WEEKDAYS):
        if re.search(rf"\b{name}\b", text):
            yield today - timedelta((today.weekday() - weekday) % 7)
    for count in re.findall(rf"\b(\d\d?|{'|'.join(_COUNTS)}) (?:days|nights)\b", text):
        yield today - timedelta(_COUNTS.get(count) or int(count))
