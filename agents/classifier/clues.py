"""The records that signatures know, gathered by the class that each speaks for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from agents.extractor.excerpts import quote
from agents.models import Citation, ErrorClass, LogPattern
from agents.signatures.deepest import deepest_error
from agents.signatures.reading import Match, Reading

PERSISTENT = 10
"""This many repeats are no blip."""
_OUTWEIGHED_IN_RECORD = 0.6
_PERSISTENT_SYMPTOM = 0.5

Records = Sequence[tuple[LogPattern, Reading]]


@dataclass(frozen=True)
class Clue:
    record: LogPattern
    match: Match
    weight: float

    @property
    def citation(self) -> Citation:
        return Citation(record=self.record, quote=quote(self.record.text, self.match.text))


def clues_by_class(records: Records) -> list[list[Clue]]:
    """In each list, the weightiest first."""

    def order(clue: Clue) -> tuple[float, bool, datetime | None]:
        # Of clues that weigh about the same, the first in time is nearest the origin.
        return -round(clue.weight, 1), clue.record.first_seen is None, clue.record.first_seen

    clues: defaultdict[ErrorClass, list[Clue]] = defaultdict(list)
    for record, reading in records:
        for clue in _clues_in(record, reading) if record.relevance else ():
            clues[clue.match.signature.error_class].append(clue)
    return [sorted(found, key=order) for found in clues.values()]


def cite_deepest(record: LogPattern) -> Citation:
    words = max(re.split(": |…", deepest_error(record.text)), key=len)
    return Citation(record=record, quote=quote(record.text, words[:40]))


def main_clues(clues: Sequence[Clue]) -> list[Clue]:
    return [clue for clue in clues if clue.weight >= 0.7 * clues[0].weight]


def _clues_in(record: LogPattern, reading: Reading) -> Iterator[Clue]:
    classed = [match for match in reading.matches if match.signature.error_class != "unknown"]
    for match in classed:
        weight = match.weight
        if match.signature.role == "symptom" and record.count >= PERSISTENT:
            weight = max(weight, _PERSISTENT_SYMPTOM)
        if match.signature.error_class != classed[0].signature.error_class:
            weight *= _OUTWEIGHED_IN_RECORD
        yield Clue(record, match, weight * record.relevance)
