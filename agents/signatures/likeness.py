"""A guess at the class of an error that nothing matches, from the words that it shares with the signatures.

Each class is the TF-IDF centroid of its signatures' examples, expressions, labels and explanations.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from agents.models import ErrorClass
from agents.signatures.blanks import filled
from agents.signatures.catalogue import Catalogue
from agents.signatures.schema import Signature

_PATH_OR_PACKAGE = re.compile(r"(?<!\S)[^\s/]*/[^\s/]*/\S*|(?<![\w.])(?:[a-z_\d]+\.){2,}(?=[A-Z])")
_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_ENDING = re.compile(r"(?<=\w{3})(?:ation|ing|ion|ed|es|e|s)$")
_REGEX_SYNTAX = re.compile(r"\\.|\[[^\]]*\]|\{[^}]*\}")
_FILLER = frozenset(
    """an and are as at be been by for from has in is it its of on or that the this to was with
    error exception fail failed failure gave giving job task up""".split()  # noqa: SIM905
)
_DAMPING = 0.6
"""Without it, a class would be little more than its few commonest words."""
_LEAST_LIKENESS = 0.6
_LONGEST_READ = 600

Vector = dict[str, float]


@dataclass(frozen=True, slots=True)
class Guess:
    card: Signature
    """The general one for the class."""
    lead: float
    """How far it is ahead of the next class, from 0 to 1."""


def guess(error: str, catalogue: Catalogue) -> Guess | None:
    """None if the error shares too few words with any class. The first call learns the classes."""
    terms = sorted(_terms(error[:_LONGEST_READ]))
    scores = {name: sum(each.get(term, 0) for term in terms) for name, each in _centroids(catalogue).items()}
    (best, likeness), (_, next_likeness) = Counter(scores).most_common(2)
    return Guess(catalogue.cards[best], 1 - next_likeness / likeness) if likeness >= _LEAST_LIKENESS else None


@lru_cache(maxsize=4)
def _centroids(catalogue: Catalogue) -> dict[ErrorClass, Vector]:
    documents = [
        (signature.error_class, _terms(text))
        for signature in catalogue.signatures
        if signature.role == "cause" and signature.error_class in catalogue.cards
        for text in _texts(signature)
    ]
    counts = Counter(term for _, terms in documents for term in terms)
    rarity = {term: math.log(len(documents) / count) for term, count in counts.items()}
    sums: defaultdict[ErrorClass, Vector] = defaultdict(lambda: defaultdict(float))
    for error_class, terms in documents:
        length, total = math.hypot(*map(rarity.__getitem__, terms)), sums[error_class]
        for term in terms:
            total[term] += rarity[term] / length
    centroids = {}
    for error_class, total in sums.items():
        length = math.hypot(*(weight**_DAMPING for weight in total.values()))
        centroids[error_class] = {term: rarity[term] * weight**_DAMPING / length for term, weight in total.items()}
    return centroids


def _texts(signature: Signature) -> Iterator[str]:
    yield from signature.examples
    yield f"{signature.label} {filled(signature.explanation, {})}"
    for expression in signature.match:
        yield _REGEX_SYNTAX.sub(" ", expression)


def _terms(text: str) -> set[str]:
    """Stems and pairs of them. Names such as TableNotFound and TABLE_NOT_FOUND count as their words."""
    words = [stem for word in _WORD.findall(_PATH_OR_PACKAGE.sub(" ", text)) if (stem := _stem(word))]
    return {*words, *map(" ".join, pairwise(words))}


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return "" if word.lower() in _FILLER else _ENDING.sub("", word.lower())
