"""Decides which runbooks fit, and in what order. A page must share both the fault and the product."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from connectors.runbooks.fit import Fitter
from connectors.runbooks.index import Index, Page
from connectors.runbooks.query import Query
from connectors.runbooks.terms import FAULT, IDENTIFIER, PRODUCT, is_word
from connectors.runbooks.vocabulary import CLOUDS, PLATFORMS

Closeness = Mapping[Page, float]
"""The cosine between each page and the query. It is empty without embeddings."""

_RETIRED = re.compile(
    r"[(\[](?:deprecated|obsolete|retired|superseded|archived)|^(?:deprecated|obsolete|retired)\s*[:-]", re.IGNORECASE
)
_CLOUDS = frozenset(PRODUCT + name for name in CLOUDS)
_PLATFORMS = frozenset(PRODUCT + name for name in PLATFORMS)
_LEAST_SCORE = 0.7
_LEAST_SHARE_OF_BEST = 0.7
_LEAST_SHARE_OF_WORDS = 0.5
_CLOSE_IN_MEANING = 0.4


@dataclass(frozen=True)
class Hit:
    page: Page
    section: int
    score: float


def fitting_incident(index: Index, query: Query, closeness: Closeness) -> list[Hit]:
    fitter, hits = Fitter(index, query), []
    for page in index.pages:
        if by_product := _by_product(page, query):
            fit = fitter.best_section(page)
            score = fit.score * by_product * _by_meaning(page, closeness) * _by_service(page, query)
            # Words scattered through a text show no shared fault.
            if score >= _LEAST_SCORE and (fit.about or fit.quotes):
                hits.append(Hit(page, fit.section, score * _by_standing(page)))
    return _best_first(hits)


def fitting_words(index: Index, query: Query, closeness: Closeness) -> list[Hit]:
    fitter, hits = Fitter(index, query), []
    words = set(filter(is_word, query.weights))
    faults = {term for term in query.weights if term[0] in (FAULT, IDENTIFIER)}
    for page in index.pages:
        has_most_words = len(words & page.terms) > _LEAST_SHARE_OF_WORDS * len(words)
        has_the_fault = any(faults & subject for subject in page.subjects)
        if has_most_words or has_the_fault or closeness.get(page, 0.0) >= _CLOSE_IN_MEANING:
            fit = fitter.best_section(page)
            hits.append(Hit(page, fit.section, fit.score * _by_meaning(page, closeness) + closeness.get(page, 0.0)))
    return _best_first(hits)


def _by_product(page: Page, query: Query) -> float:
    """Oracle's memory runbook is of no use for Spark's, however alike their words."""
    named = page.products_in_title
    if wanted := named - _PLATFORMS or named - _CLOUDS or named:
        if shared := wanted & query.products:
            is_run_elsewhere = bool(named & _PLATFORMS - query.products)
            return 0.85 + 0.35 * len(shared) / len(wanted) - 0.15 * is_run_elsewhere
        # A platform's page may be about an engine that also runs elsewhere.
        if wanted <= _PLATFORMS and (page.products & query.products - _PLATFORMS or not query.products):
            return 0.7
        return 0.0 if query.products else 0.6
    if not page.products:
        return 1.2
    return 1.0 if page.products & query.products else 0.85


def _by_service(page: Page, query: Query) -> float:
    return 1.4 if query.names.intersection(map(str.casefold, page.runbook.services)) else 1.0


def _by_standing(page: Page) -> float:
    return 0.75 if _RETIRED.search(page.runbook.title) else 1.0


def _by_meaning(page: Page, closeness: Closeness) -> float:
    """Above 1 for a page that is close in meaning, and below for one that is not."""
    return 1 + 1.5 * (closeness.get(page, _CLOSE_IN_MEANING) - _CLOSE_IN_MEANING)


def _best_first(hits: Iterable[Hit]) -> list[Hit]:
    ranked = sorted(hits, key=lambda hit: -hit.score)
    return [hit for hit in ranked if hit.score >= _LEAST_SHARE_OF_BEST * ranked[0].score]
