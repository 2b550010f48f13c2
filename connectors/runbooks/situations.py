"""What a verdict is about when it comes from a difference between runs, and not from an error."""

from agents.models import Comparison, Difference, Finding, Report

_OF_THE_JOB = ("data", "config", "code", "unknown")
"""These classes say too little about a run that raised no error."""
_BY_KIND = {"not_started": "not_run", "ran_twice": "ran_twice", "stopped": "stopped"}


def leading_difference(report: Report, finding: Finding) -> tuple[Comparison, Difference] | None:
    """A model words its own label, so its verdict is known by its class and its first citation."""
    comparisons = report.evidence.comparisons if report.evidence else ()
    differences = [(comparison, each) for comparison in comparisons for each in comparison.differences]
    first = [(finding.error_class, citation.record.id) for citation in finding.citations[:1]]
    named = (pair for pair in differences if finding.label.startswith(pair[1].label))
    cited = (pair for pair in differences if (pair[1].error_class, pair[1].tonight.id) in first)
    return next(named, None) or (next(cited, None) if finding.answered_by == "model" else None)


def situation_of(report: Report, finding: Finding) -> str:
    """The name of a shipped runbook and of a fault in the vocabulary. It is empty where the error class says more."""
    if not (leading := leading_difference(report, finding)):
        return ""
    comparison, difference = leading
    if difference.kind == "failed":
        return ""
    if comparison.reader == "spark" and comparison.ending != "failed":
        return "slow"
    if finding.error_class not in _OF_THE_JOB:
        # The class of a run that only stopped, or lost its cache, is a guess that no service's log bears out.
        if finding.error_class != "service_down" or difference.kind == "new_line":
            return ""
    elif difference.kind == "setting":
        return "" if finding.error_class == "data" else "changed"
    if difference.kind in _BY_KIND:
        return _BY_KIND[difference.kind]
    is_slow = "slow" in difference.accounts_for and (comparison.reader == "spark" or difference.kind == "slow")
    return "slow" if is_slow else "" if comparison.ending == "failed" else "wrong_output"
