"""What to look for, from a verdict or from a person's words."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from agents.models import ErrorClass, Finding, Report
from connectors.runbooks.situations import leading_difference, situation_of
from connectors.runbooks.terms import CLASS, FAULT, IDENTIFIER, PRODUCT, is_word, terms_of, without_frames
from connectors.runbooks.vocabulary import FAULTS, GENERAL_FAULTS, IMPLIED_PRODUCTS

_TOP_RECORDS = 5
_LONGEST_TEXT = 1500
_LOGGER = re.compile(
    r"^.{0,90}?\b(?:INFO|WARN(?:ING)?|ERROR|FATAL) +(?:\[[^\]]{0,120}\] +)?[\w.$]{1,120}(?<!Error)(?<!Exception): "
)
_PACKAGE = re.compile(r"\b(?:[a-z][a-z\d_]{0,40}\.){2,12}(?=[A-Z])")
_GENERIC = re.compile(
    r"\b(?:IO|Runtime|Spark|Remote|Execution|Illegal\w+|InvalidOperation|ExitCode|SQL|Py4J\w*)(?:Exception|Error)\b"
)
_CAMEL_CASE = re.compile(r"\b\w*[a-z][A-Z]\w*")
_PLACE = re.compile(r"\b\w{2,12}://\S+|(?:/[\w.=@+-]+){2,}")


@dataclass(frozen=True)
class Query:
    text: str
    """The gist, for a model to embed."""
    weights: Mapping[str, float]
    """How surely each term describes the fault, from 0 to 1."""
    message: frozenset[str] = frozenset()
    """The error's names, and its pairs of neighbouring words."""
    context: frozenset[str] = frozenset()
    """Every word of the ticket and the top records, and other words for the fault."""
    products: frozenset[str] = frozenset()
    """The marks of all that the ticket and the logs speak of."""
    names: frozenset[str] = frozenset()


def query_of_words(words: str) -> Query:
    return Query(words[:_LONGEST_TEXT], _weights([(words, 1.0)]))


def query_of_report(report: Report, finding: Finding) -> Query:
    incident, situation = report.incident, situation_of(report, finding)
    comparison, _ = leading_difference(report, finding) or (None, None)
    patterns = report.evidence.patterns[:_TOP_RECORDS] if report.evidence else ()
    cited = [citation.record for citation in finding.citations]
    quotes = [citation.quote for citation in finding.citations] or [pattern.text for pattern in patterns[:1]]
    # A run that only differs from its good ones cites ordinary lines, and a job's name says nothing of its fault.
    errors = [] if situation else [_message(quote) for quote in quotes]
    is_known = situation or finding.error_class != "unknown"
    verdict = [(finding.label, 1.0), (finding.explanation, 0.4)] if is_known else []
    weights = _weights(
        [
            *((text.replace(comparison.job, "") if comparison else text, weight) for text, weight in verdict),
            *((error, 0.4 if place else 1.0) for place, error in enumerate(errors)),
            *((_message(record.text), 0.3) for record in cited[:1]),
            (incident.short_description, 0.4),
            *((hint.text, 0.6) for hint in report.hints),
        ]
    )
    weights = _with_verdict(weights, finding.error_class, situation)
    around = [
        *(incident.text[:_LONGEST_TEXT], incident.ci, finding.label, finding.culprit or ""),
        report.targets.platform if report.targets else "",
        comparison.reader if comparison else "",
        *(f"{record.host} {record.path} {record.text[:_LONGEST_TEXT]}" for record in (*cited, *patterns)),
    ]
    context = terms_of("\n".join(around))
    products = {term[1:] for term in context if term[0] == PRODUCT}
    products |= {implied for name in products for implied in IMPLIED_PRODUCTS.get(name, ())}
    return Query(
        text="\n".join([finding.label, finding.explanation, *quotes[:1], incident.short_description]),
        weights=weights,
        message=_wording(errors[0]) if errors else frozenset(),
        context=frozenset(filter(is_word, context)) | _other_words_for(weights),
        products=frozenset(PRODUCT + name for name in products),
        names=frozenset(name.casefold() for name in (incident.ci, finding.culprit) if name),
    )


def _with_verdict(given: Mapping[str, float], error_class: ErrorClass, situation: str) -> dict[str, float]:
    """A fault of another class is a figure of speech, as "memory" is in an error about threads."""
    weights = dict(given)
    for other in FAULTS.keys() - {error_class, "unknown"}:
        weights |= {mark: 0.3 * given[mark] for name in FAULTS[other] if (mark := FAULT + name) in given}
        weights.pop(CLASS + other, None)
    if situation:
        weights[FAULT + situation] = 1.0
    elif general := GENERAL_FAULTS.get(error_class):
        weights[FAULT + general] = max(0.7, weights.get(FAULT + general, 0.0))
    return weights if error_class == "unknown" else weights | {CLASS + error_class: 1.0}


def _weights(parts: Iterable[tuple[str, float]]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for text, weight in parts:
        weights |= {term: max(weight, weights.get(term, 0.0)) for term in terms_of(text[:_LONGEST_TEXT])}
    return weights


def _other_words_for(weights: Mapping[str, float]) -> frozenset[str]:
    phrases = (text for faults in FAULTS.values() for name, text in faults.items() if weights.get(FAULT + name) == 1)
    return frozenset(filter(is_word, terms_of("\n".join(phrases))))


def _message(record: str) -> str:
    """Without what says only who logged it and where, which any page about that product shares."""
    text = _LOGGER.sub("", without_frames(record[:_LONGEST_TEXT]))
    return _GENERIC.sub("", _PACKAGE.sub("", _PLACE.sub(" ", text)))


def _wording(error: str) -> frozenset[str]:
    """A name counts once, and not again for each pair of the words in it."""
    names = (term for term in terms_of(error) if term[0] == IDENTIFIER)
    pairs = (term for term in terms_of(_CAMEL_CASE.sub("\n", error)) if term[0].isalnum() and " " in term)
    return frozenset([*names, *pairs])
