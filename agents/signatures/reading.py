"""What the signatures make of one record."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from agents.signatures.alarm import alarm_of
from agents.signatures.catalogue import Catalogue, Index
from agents.signatures.chain import FRAME, WRAPPER_CODE, Link, links_of, unescaped
from agents.signatures.index import folded
from agents.signatures.schema import Signature
from agents.signatures.speakers import is_foreign

_CAUSE_WEIGHT = {"certain": 1.0, "likely": 0.75, "plausible": 0.68, "hint": 0.4}
_FALLBACK_WEIGHT = {"certain": 0.6, "likely": 0.52, "plausible": 0.45, "hint": 0.28}
_AGREEING_RULE = 0.02
_FALLBACK_ALARM = 0.25
"""One alarming word in a routine line is not enough for a general rule."""
_SYMPTOM_WEIGHT = 0.3
_TELLING_SYMPTOM_WEIGHT = 0.45
_MILESTONES = ("succeeded", "failed", "restored")
_UNRECOGNISED_SHARE = 0.35
_DEEPEST_BONUS = 0.1
_WRAPPER_SHARE = 0.7
"""The most that a wrapper weighs, as a share of the cause beside it."""
_LONG_RECORD = 20_000
_SAYS_NOTHING = re.compile(f"{FRAME.pattern}|{WRAPPER_CODE}", re.MULTILINE)

Hit = tuple[Signature, re.Match[str]]


@dataclass(frozen=True, slots=True)
class Match:
    signature: Signature
    text: str
    start: int
    weight: float


@dataclass(frozen=True, slots=True)
class Reading:
    alarm: float
    matches: tuple[Match, ...] = ()
    """Causes and symptoms, the weightiest first."""
    milestone: Match | None = None

    @property
    def weight(self) -> float:
        return max(self.alarm * _UNRECOGNISED_SHARE, self.matches[0].weight if self.matches else 0.0)

    def marks(self, role: str) -> bool:
        return self.milestone is not None and self.milestone.signature.role == role

    @property
    def cause(self) -> Match | None:
        return next((match for match in self.matches if match.signature.role == "cause"), None)


def read_record(record: str, catalogue: Catalogue) -> Reading:
    return (_read if len(record) > _LONG_RECORD else _read_and_remember)(record, catalogue)


def _read(record: str, catalogue: Catalogue) -> Reading:
    text = unescaped(record)
    alarm = alarm_of(text)
    hits = _hits(text, catalogue, alarm)
    if not hits:
        return Reading(alarm)
    milestone = next(
        (Match(each, text[hit.start() : hit.end()], hit.start(), 0) for each, hit in hits if each.role in _MILESTONES),
        None,
    )
    telling = _without_overruled([(each, hit) for each, hit in hits if each.role in ("cause", "symptom")])
    if harmless := [hit for each, hit in hits if each.role == "harmless"]:
        # Unstamped output can land under a harmless line, and proof in it still counts.
        lines = {text.count("\n", 0, hit.start()) for hit in harmless}
        telling = [
            (each, hit)
            for each, hit in telling
            if each.role == "cause" and each.strength == "certain" and text.count("\n", 0, hit.start()) not in lines
        ]
        alarm = alarm if telling else 0.0
    links = links_of(text)
    found = [
        Match(each, text[hit.start() : hit.end()], hit.start(), _weight(each, _depth(links, hit.start())))
        for each, hit in telling
    ]
    matches = sorted(_one_rule_a_class(_wrappers_lowered(found, links)), key=_weightiest_first)
    return Reading(alarm, tuple(matches), milestone)


_read_and_remember = lru_cache(maxsize=1024)(_read)


def pulled_values(match: Match, record: str) -> dict[str, str]:
    """From the line that matched if they are there, and never from a stack frame."""
    text = FRAME.sub("", unescaped(record))
    own_line = next((line for line in text.split("\n") if match.text.strip().partition("\n")[0] in line), "")
    pull = match.signature.pull
    found = {name: pull([each], own_line) or pull([each], text) for name, each in match.signature.values.items()}
    return {name: value for name, value in found.items() if value}


def _hits(text: str, catalogue: Catalogue, alarm: float) -> list[Hit]:
    lowered = folded(text)
    hits = []
    for signature, hit in _search(lowered, catalogue.index):
        if not is_foreign(catalogue.platforms[signature.id], lowered, hit.start()):
            hits.append((signature, hit))
        elif signature.role == "cause" and signature.strength != "hint":
            # On another product's message, a signature is no more than a rule about wording.
            hits.append((catalogue.cards[signature.error_class], hit))
    if alarm >= _FALLBACK_ALARM:
        hits += _search(folded(_SAYS_NOTHING.sub(lambda hit: " " * len(hit[0]), text)), catalogue.fallback_index)
    return hits


def _search(lowered: str, index: Index) -> list[Hit]:
    hits: dict[str, Hit] = {}
    for phrase, (expression, signature) in index.candidates(lowered):
        start, end = 0, len(lowered)
        if end > _LONG_RECORD and phrase:
            start = max(0, lowered.find(phrase) - 1000)
            end = start + _LONG_RECORD
        hit = signature.regex(expression).search(lowered, start, end)
        if hit and not any(signature.regex(each).search(lowered, start, end) for each in signature.unless):
            known = hits.get(signature.id)
            if known is None or len(hit[0]) > len(known[1][0]):
                hits[signature.id] = (signature, hit)
    return list(hits.values())


def _without_overruled(hits: list[Hit]) -> list[Hit]:
    """A general rule has no say about words that a signature with a class knows, unless it backs up a mere hint."""

    def overrules(specific: Hit, general: Hit) -> bool:
        (known, words), (rule, found) = specific, general
        backs_it_up = known.role == "cause" and known.strength == "hint" and known.error_class == rule.error_class
        overlaps = words.start() < found.end() and found.start() < words.end()
        return overlaps and not known.fallback and known.error_class != "unknown" and not backs_it_up

    return [hit for hit in hits if not (hit[0].fallback and any(overrules(other, hit) for other in hits))]


def _wrappers_lowered(matches: list[Match], links: list[Link]) -> Iterator[Match]:
    """A symptom never beats a cause beside it, and neither does an error that wraps a known cause."""

    def wraps(outer: Match, cause: Match) -> bool:
        known = cause.signature
        if known.role != "cause" or known.error_class == outer.signature.error_class:
            return False
        is_sure = not known.fallback and known.strength != "hint"
        if outer.signature.role == "symptom":
            return is_sure or (not known.fallback and _depth(links, cause.start) > _depth(links, outer.start))
        return is_sure and _depth(links, cause.start) > _depth(links, outer.start)

    for match in matches:
        limits = [_WRAPPER_SHARE * cause.weight for cause in matches if wraps(match, cause)]
        yield replace(match, weight=min(match.weight, max(limits))) if limits else match


def _one_rule_a_class(matches: Iterator[Match]) -> list[Match]:
    """General rules that agree have read the same words, so they are hardly more proof than the best of them."""
    kept: dict[str, Match] = {}
    for match in sorted(matches, key=_weightiest_first):
        key = match.signature.error_class if match.signature.fallback else f"id {match.signature.id}"
        best = kept.get(key)
        kept[key] = replace(best, weight=best.weight + _AGREEING_RULE) if best else match
    return list(kept.values())


def _weightiest_first(match: Match) -> tuple[float, int]:
    return -match.weight, -len(match.text)


def _depth(links: list[Link], position: int) -> float:
    return links[bisect_right(links, position, key=lambda link: link.start) - 1].depth


def _weight(signature: Signature, depth: float) -> float:
    if signature.role == "cause":
        weight = (_FALLBACK_WEIGHT if signature.fallback else _CAUSE_WEIGHT)[signature.strength]
    else:
        is_telling = signature.error_class != "unknown" and signature.strength != "hint"
        weight = _TELLING_SYMPTOM_WEIGHT if is_telling else _SYMPTOM_WEIGHT
    return weight * (1 - _DEEPEST_BONUS * (1 - depth))
