"""Whether another look at an incident may change its card."""

from typing import Literal

from agents.models import Finding, Report
from agents.models.truth import Truth, same_cause
from storage.repositories.runs import Origin

Weight = Literal["news", "same", "less", "rejected", "overruled"]
"""`overruled`: it found something else, but a person has given the cause."""

_BANDS = ("low", "medium", "high")


def weigh(report: Report, origin: Origin, truth: Truth) -> Weight:
    """A look that finds the same, or less, changes nothing, and none brings back what a person has rejected."""
    new, old = report.finding, truth.found.finding
    if (word := truth.judgement_of(new)) and not word.is_right:
        return "rejected"
    if origin == "reopened":
        return "less" if truth.rejection and not _names_a_cause(new) else "news"
    if new is None:
        return "less"
    if truth.rejection:
        return "less" if not _names_a_cause(new) else "overruled" if truth.correction else "news"
    if old is None or not truth.found.final or (truth.found.supplied and not report.supplied):
        return "news"
    if same_cause(new, old) and (truth.judgement or truth.note_of(old)):
        return "same"
    if (report.supplied or origin == "hint") and not truth.judgement:
        # Someone steered this look, so it may also lower the verdict.
        return "news" if _gist(new) != _gist(old) or (truth.found.supplied and new != old) else "same"
    if report.supplied or _rank(new) < _rank(old):
        return "same" if same_cause(new, old) else "less"
    if origin == "second_look":
        return "news" if _rank(new) > _rank(old) else "same"
    is_explained = (old.answered_by, new.answered_by) == ("signatures", "model")
    is_more = _gist(new) != _gist(old) or not same_cause(new, old) or is_explained
    return "news" if is_more or (new.error_class == "unknown" and _proof(new) != _proof(old)) else "same"


def _names_a_cause(finding: Finding | None) -> bool:
    return finding is not None and finding.error_class not in ("none", "unknown")


def _rank(finding: Finding) -> tuple[int, int]:
    """A cause says more than a line that nothing explains, that more than calm, and calm more than no logs."""
    kind = {"unknown": 2 if finding.citations else 0, "none": 1}.get(finding.error_class, 3)
    return kind, _BANDS.index(finding.band)


def _gist(finding: Finding) -> tuple[str, str | None, str]:
    return finding.error_class, finding.culprit, finding.band


def _proof(finding: Finding) -> list[str]:
    return [citation.record.id for citation in finding.citations[:1]]
