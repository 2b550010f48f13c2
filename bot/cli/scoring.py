"""How well findings agree with known answers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from agents.models import ErrorClass, Finding, Report
from agents.models.base import Value

_READ_AT_FIRST = 600


class Label(Value):
    case: str
    error_class: ErrorClass
    also_ok: tuple[ErrorClass, ...] = ()
    culprit: str | None = None
    culprit_also_ok: tuple[str, ...] = ()
    key_evidence: tuple[str, ...] = ()
    must_name: tuple[tuple[str, ...], ...] = ()
    """Each fact, as the spellings that count."""
    affected: tuple[str, ...] = ()


@dataclass(frozen=True)
class Result:
    label: Label
    said: ErrorClass
    marks: dict[str, bool]
    """A figure that does not apply to the case is left out."""


def judge(label: Label, report: Report | None) -> Result:
    """A case that could not be triaged counts, as a miss."""
    finding, evidence = (report.finding, report.evidence) if report else (None, None)
    said = finding.error_class if finding else "unknown"
    is_right, is_high = said in (label.error_class, *label.also_ok), finding is not None and finding.band == "high"
    marks = {"accuracy": is_right, "high_share": is_high}
    if is_high:
        marks["high_precision"] = is_right
    if label.key_evidence:
        ranked = evidence.patterns if evidence else ()
        cited = [citation.record for citation in finding.citations] if finding else []
        for figure, records in (("recall", ranked), ("cited", cited)):
            marks[figure] = any(key in record.text for key in label.key_evidence for record in records)
    if label.culprit and report and report.targets and len(report.targets.hosts) > 1:
        marks["culprit"] = finding is not None and finding.culprit in (label.culprit, *label.culprit_also_ok)
    if label.must_name:
        words = _own_words(finding) if finding else ""
        marks["named"] = all(any(spelling.lower() in words for spelling in fact) for fact in label.must_name)
    if label.affected:
        impact = report.advice.impact.model_dump_json() if report and report.advice.impact else ""
        marks["impact"] = all(name in impact for name in label.affected)
    marks["solved"] = all(marks.get(name, True) for name in ("accuracy", "cited", "culprit", "named"))
    if is_high:
        marks["high_solved"] = marks["solved"]
    if "none" not in (label.error_class, *label.also_ok):
        marks["not_calmed"] = said != "none"
    return Result(label, said, marks)


def _own_words(finding: Finding) -> str:
    """As much as a person reads at first. Quoted records and next steps do not count."""
    parts = (finding.label, finding.culprit, *(value for _, value in finding.values), finding.explanation)
    return " ".join(filter(None, parts))[:_READ_AT_FIRST].lower()


def figures(results: Sequence[Result]) -> dict[str, float]:
    by_figure: defaultdict[str, list[bool]] = defaultdict(list)
    by_class: defaultdict[str, list[bool]] = defaultdict(list)
    for result in results:
        by_class[result.label.error_class].append(result.marks["accuracy"])
        for name, mark in result.marks.items():
            by_figure[name].append(mark)
    means = {name: fmean(marks) for name, marks in by_figure.items()}
    return dict(sorted((means | {"macro": fmean(map(fmean, by_class.values()))}).items()))


def confusion(results: Sequence[Result]) -> dict[str, Counter[str]]:
    """For each labelled class, what was said."""
    table: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for result in results:
        table[result.label.error_class][result.said] += 1
    return dict(sorted(table.items()))
