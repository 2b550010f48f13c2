"""A runbook's terms, and how much each term says in a library."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from connectors.runbooks.documents import Runbook, Section
from connectors.runbooks.terms import CLASS, FAULT, IDENTIFIER, PRODUCT, says_little, terms_of, without_frames
from connectors.runbooks.vocabulary import BROAD_CLASSES, FAULTS

_ABOUT_OTHERS = re.compile(
    r"\b(?:see also|related (?:runbooks?|pages?|articles?|links)|^related$|not this|when not to|not covered"
    r"|out of scope|not to be confused|look-?alikes?|further (?:information|reading)|^references$)\b",
    re.IGNORECASE,
)
_POINTER = re.compile(
    r"^\W{0,8}(?:\d+\W+)?\[[^\]\n]{0,200}\]\([^)\n]{0,400}\)\W{0,8}$|\]\([^)\n]{0,400}\)|https?://\S+", re.MULTILINE
)
"""A line that is only a link, or a link's address."""
_KIND_WEIGHTS = {FAULT: 2.0, IDENTIFIER: 1.5, CLASS: 1.0, PRODUCT: 0.0}
_BROAD_WEIGHTS = {
    **{CLASS + name: 0.3 for name in BROAD_CLASSES},
    **{FAULT + fault: 1.2 for name in BROAD_CLASSES for fault in FAULTS[name]},
}
_PAIR_WEIGHT = 0.5
_COMMON_WEIGHT = 0.15

Terms = frozenset[str]


@dataclass(frozen=True)
class Part:
    """The terms of a section."""

    headings: tuple[Terms, ...] = ()
    text: Terms = frozenset()


class Page:
    """A runbook and its terms. They are found on first use, since log hints need none."""

    def __init__(self, runbook: Runbook) -> None:
        self.runbook = runbook

    @cached_property
    def subjects(self) -> list[Terms]:
        """Each thing that the page says it is about: its title, its file's name and its tags."""
        name = self.runbook.path.rpartition("/")[2].rpartition(".")[0]
        return [_terms(text) for text in (self.runbook.title, name.replace("_", " "), *self.runbook.tags)]

    @cached_property
    def parts(self) -> list[Part]:
        return [_part(section) for section in self.runbook.sections]

    @cached_property
    def terms(self) -> Terms:
        headings = (heading for part in self.parts for heading in part.headings)
        services = _terms("\n".join(self.runbook.services))
        return services.union(*self.subjects, *headings, *(part.text for part in self.parts))

    @cached_property
    def products(self) -> Terms:
        return frozenset(term for term in self.terms if term[0] == PRODUCT)

    @cached_property
    def products_in_title(self) -> Terms:
        """Tags are left out: they name some of the products that a page serves, and rule out no other."""
        named = _terms(f"{self.runbook.title}\n{self.runbook.path.replace('_', ' ')}")
        return frozenset(term for term in named if term[0] == PRODUCT)


class Index:
    def __init__(self, pages: Sequence[Page]) -> None:
        self.pages = pages
        self._spread = Counter(term for page in pages for term in page.terms)
        self._worth: dict[str, float] = {}

    def worth(self, term: str) -> float:
        if term not in self._worth:
            kind = _BROAD_WEIGHTS.get(term) or _KIND_WEIGHTS.get(term[0], _PAIR_WEIGHT if " " in term else 1.0)
            self._worth[term] = kind * self._rarity(term) * (_COMMON_WEIGHT if says_little(term) else 1.0)
        return self._worth[term]

    def _rarity(self, term: str) -> float:
        """At most 1, whatever the size of the library, so that one threshold serves a small and a large one."""
        size = len(self.pages) + 10
        return math.log(1 + size / max(1, self._spread[term])) / math.log(1 + size)


def _part(section: Section) -> Part:
    """One that points to other runbooks has no terms."""
    if any(map(_ABOUT_OTHERS.search, section.headings)):
        return Part()
    return Part(tuple(map(_terms, section.headings)), _terms(without_frames(_POINTER.sub(" ", section.text))))


def _terms(text: str) -> Terms:
    return frozenset(terms_of(text))
