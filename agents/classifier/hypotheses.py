"""Weighs the causes that the evidence shows against each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from agents.extractor.excerpts import quote
from agents.models import Citation, ErrorClass, LogPattern
from agents.signatures.reading import Match, Reading

STRONG = 0.65
PERSISTENT = 10
"""This many repeats are no blip."""
_CORROBORATION = (0.15, 0.08, 0.04)
_OUTWEIGHED_IN_RECORD = 0.6
_PERSISTENT_SYMPTOM = 0.5
_CONSEQUENCE = 0.6
_FIRST_FAULT_BONUS = 1.08
_CLOCKS_DIFFER = timedelta(seconds=3)
_SAME_EPISODE = timedelta(minutes=15)
# What a fault of each class goes on to look like, from further away.
LEADS_TO: dict[ErrorClass, tuple[ErrorClass, ...]] = {
    "oom": ("service_down", "network", "cpu", "code"),
    "disk": ("service_down", "network", "code"),
    "cpu": ("service_down", "network"),
    "quota": ("service_down", "network", "code"),
    "service_down": ("network", "code"),
    "network": ("code",),
    "auth": ("service_down", "network", "code"),
    "config": ("service_down", "network", "code"),
    "db_lock": ("network", "code"),
    "data": ("code",),
}


@dataclass(frozen=True)
class Clue:
    record: LogPattern
    match: Match
    weight: float

    @property
    def citation(self) -> Citation:
        return Citation(record=self.record, quote=quote(self.record.text, self.match.text))


@dataclass(frozen=True)
class Hypothesis:
    error_class: ErrorClass
    clues: tuple[Clue, ...]
    """The weightiest first."""
    score: float

    @property
    def best(self) -> Clue:
        return self.clues[0]

    @property
    def main_clues(self) -> list[Clue]:
        return [clue for clue in self.clues if clue.weight >= 0.7 * self.best.weight]

    @property
    def began(self) -> datetime | None:
        return min((clue.record.first_seen for clue in self.main_clues if clue.record.first_seen), default=None)

    @property
    def is_hearsay(self) -> bool:
        """All of it is what clients said about the far end of a connection."""
        return all(clue.match.signature.remote for clue in self.main_clues)


def weigh(records: Sequence[tuple[LogPattern, Reading]]) -> list[Hypothesis]:
    """One hypothesis for each class that something speaks for, the best first."""
    clues: defaultdict[ErrorClass, list[Clue]] = defaultdict(list)
    for record, reading in records:
        for clue in _clues_in(record, reading):
            clues[clue.match.signature.error_class].append(clue)
    hypotheses = [_hypothesis(error_class, found) for error_class, found in clues.items()]
    weighed = [replace(each, score=each.score * _order_factor(each, hypotheses)) for each in hypotheses]
    return sorted(weighed, key=lambda hypothesis: -hypothesis.score)


def _clues_in(record: LogPattern, reading: Reading) -> Iterator[Clue]:
    classed = [match for match in reading.matches if match.signature.error_class != "unknown"]
    for match in classed:
        weight = match.weight
        if match.signature.role == "symptom" and record.count >= PERSISTENT:
            weight = max(weight, _PERSISTENT_SYMPTOM)
        if match.signature.error_class != classed[0].signature.error_class:
            weight *= _OUTWEIGHED_IN_RECORD
        yield Clue(record, match, weight * record.relevance)


def _hypothesis(error_class: ErrorClass, clues: list[Clue]) -> Hypothesis:
    def order(clue: Clue) -> tuple[float, bool, datetime | None]:
        # Of clues that weigh about the same, the first in time is nearest the origin.
        return -round(clue.weight, 1), clue.record.first_seen is None, clue.record.first_seen

    clues.sort(key=order)
    by_signature: dict[str, float] = {}
    for clue in clues:
        by_signature.setdefault(clue.match.signature.id, clue.weight)
    best, *others = by_signature.values()
    support = sum(share * weight for share, weight in zip(_CORROBORATION, others, strict=False))
    return Hypothesis(error_class, tuple(clues), best + support)


def _order_factor(hypothesis: Hypothesis, all_of_them: Sequence[Hypothesis]) -> float:
    strong = [other for other in all_of_them if other is not hypothesis and other.score >= STRONG]
    if any(_explains(other, hypothesis) for other in strong):
        return _CONSEQUENCE
    began = hypothesis.began
    later = [other.began for other in strong if other.began]
    is_first = began and later and all(_CLOCKS_DIFFER < time - began < _SAME_EPISODE for time in later)
    return _FIRST_FAULT_BONUS if is_first and hypothesis.score >= STRONG else 1.0


def _explains(cause: Hypothesis, effect: Hypothesis) -> bool:
    if cause.score < 0.7 * effect.score:
        return False
    began, followed = cause.began, effect.began
    if cause.error_class == "network" and effect.error_class in ("disk", "service_down"):
        # To a host that has lost its network, every server looks dead and every block missing.
        return effect.is_hearsay and began is not None and followed is not None and began < followed
    if effect.error_class not in LEADS_TO.get(cause.error_class, ()):
        return False
    if began and followed:
        return began <= followed + (timedelta() if cause.is_hearsay else _CLOCKS_DIFFER)
    return cause.score >= effect.score
