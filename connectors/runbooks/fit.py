"""How far a runbook shares a query's fault. Each section is judged alone, so a page gains nothing by its length."""

import re
from dataclasses import dataclass

from connectors.runbooks.index import Index, Page, Part, Terms
from connectors.runbooks.query import Query
from connectors.runbooks.terms import FAULT, IDENTIFIER

_ERROR_CODE = re.compile(r"=[a-z]{3,5}-\d{2,}")
_QUOTES, _HEADING, _CONTEXT, _OTHER_FAULT = 0.7, 0.8, 0.5, 0.7
_IN_PASSING = 0.3
_VAGUE_SUBJECT = 0.7
"""Added to what a title is worth, so that one common word does not make a whole match."""
_WHOLE_MESSAGE = 3.0
_USUAL_SECTION_TERMS = 200


@dataclass(frozen=True)
class Fit:
    """Of one section. The three shares run from 0 to 1."""

    section: int
    about: float
    """The share of its title, a tag or a heading that the query accounts for."""
    quotes: float
    """The share of the error's wording that it holds."""
    tells: float
    """The share of the query's words that it holds."""
    is_of_another_fault: bool

    @property
    def score(self) -> float:
        return (self.about + self.tells) * (_OTHER_FAULT if self.is_of_another_fault else 1) + _QUOTES * self.quotes


class Fitter:
    def __init__(self, index: Index, query: Query) -> None:
        self._worth, self._query = index.worth, query
        self._topics = {term: weight * index.worth(term) for term, weight in query.weights.items() if _is_topic(term)}
        self._faults = {term for term, weight in query.weights.items() if term[0] == FAULT and weight > _IN_PASSING}
        self._whole = max(_WHOLE_MESSAGE, sum(self._topics.values()))
        self._message = min(_WHOLE_MESSAGE, max(1.0, sum(map(index.worth, query.message))))

    def best_section(self, page: Page) -> Fit:
        about = max(map(self._about, page.subjects))
        fits = (self._fit(position, part, page, about) for position, part in enumerate(page.parts))
        return max(fits, key=lambda fit: fit.score)

    def _fit(self, position: int, part: Part, page: Page, about: float) -> Fit:
        named = frozenset[str]().union(*page.subjects, *part.headings)
        held = named | part.text
        quoted = held & self._query.message
        has_the_code = any(map(_ERROR_CODE.fullmatch, quoted))
        faults = {term for term in named if term[0] == FAULT}
        length = max(1.0, len(part.text) / _USUAL_SECTION_TERMS) ** 0.5
        return Fit(
            position,
            about=max([about, *(_HEADING * self._about(heading) for heading in part.headings)]),
            quotes=1.0 if has_the_code else min(1.0, sum(map(self._worth, quoted)) / self._message),
            tells=sum(value for term, value in self._topics.items() if term in held) / self._whole / length,
            is_of_another_fault=bool(faults) and faults.isdisjoint(self._faults),
        )

    def _about(self, subject: Terms) -> float:
        if not (shared := sum(self._topics.get(term, 0.0) for term in subject)):
            return 0.0
        # Of two pages on one fault, the words around it tell the driver's from the executor's.
        for term in subject & self._query.context:
            shared += self._worth(term) * max(0.0, _CONTEXT - self._query.weights.get(term, 0.0))
        return shared / (_VAGUE_SUBJECT + sum(map(self._worth, filter(_is_topic, subject))))


def _is_topic(term: str) -> bool:
    """A word or a mark. Pairs and identifiers would count the same words again."""
    return term[0] == FAULT or not (" " in term or term[0] == IDENTIFIER)
