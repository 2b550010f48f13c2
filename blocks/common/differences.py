"""How tonight's run differs from the good ones, for every output. It is plain text, not yet escaped."""

import re
from typing import NamedTuple

from agents.common.wording import counted
from agents.models import Citation, Comparison, Difference, LogPattern, Report
from blocks.common.kit import shortened

SINCE = "Since the last good run"
_STRONG = 0.7
_MOST_LISTED = 3
_MOST_ON_A_PATH = 6


class Contrast(NamedTuple):
    """A line that the verdict cites, and its counterpart in the last good run."""

    tonight: Citation
    before: LogPattern


def contrast(report: Report) -> Contrast | None:
    for citation in report.finding.citations if report.finding else ():
        for comparison in _comparisons(report):
            for difference in comparison.differences:
                if difference.before and _is_cited(difference, citation):
                    return Contrast(citation, difference.before)
    return None


def first_line(record: LogPattern) -> str:
    return record.text.partition("\n")[0]


def good_run(before: LogPattern) -> str:
    when = before.first_seen
    return f"last good run, {when.day} {when:%b}" if when else "last good run"


def lines(report: Report) -> list[str]:
    """The strong differences that the verdict does not tell of, and the way from its job to the ticket's subject."""
    comparisons = [each for each in _comparisons(report) if each.is_named or _bears_the_verdict(each, report)]
    others = [
        f"{f'{shortened(each.job, 50)}: ' if len(comparisons) > 1 else ''}{shortened(one.summary.rstrip('.'), 160)}"
        for each in comparisons
        for one in each.differences
        if one.strength >= _STRONG and not _is_told(one, report) and not _is_echo(one, each, report)
    ]
    more = f"; and {len(others) - _MOST_LISTED} more" if len(others) > _MOST_LISTED else ""
    since = [f"{SINCE}: {'; '.join(others[:_MOST_LISTED])}{more}."] if others else []
    ways = [path(each) for each in comparisons if len(each.path) > 1 and _bears_the_verdict(each, report)]
    return [*since, *ways[:1]]


def path(comparison: Comparison) -> str:
    names = [shortened(name, 50) for name in comparison.path]
    if len(names) > _MOST_ON_A_PATH:
        names[_MOST_ON_A_PATH // 2 : -_MOST_ON_A_PATH // 2] = ["…"]
    return f"Path: {' → '.join(names)}" if len(names) > 1 else ""


def scope(comparison: Comparison) -> str:
    """What was compared, and what could not be."""
    if not comparison.good_runs:
        return f"No earlier good run was found to compare with. {comparison.gap}".strip()
    what = f" {comparison.compared}" if comparison.compared else ""
    result = "" if comparison.differences else " Nothing differs."
    return f"Compared{what} with {counted(comparison.good_runs, 'good run')}.{result} {comparison.gap}".strip()


def _comparisons(report: Report) -> tuple[Comparison, ...]:
    return report.evidence.comparisons if report.evidence else ()


def _is_cited(difference: Difference, citation: Citation) -> bool:
    return (difference.tonight.id, difference.tonight.host) == (citation.record.id, citation.record.host)


def _bears_the_verdict(comparison: Comparison, report: Report) -> bool:
    citations = report.finding.citations if report.finding else ()
    return any(_is_cited(difference, citation) for difference in comparison.differences for citation in citations)


def _is_told(difference: Difference, report: Report) -> bool:
    """That the run failed is no news, and neither is a line that the verdict quotes."""
    if not (finding := report.finding):
        return False
    is_quoted = difference.kind == "new_line" and any(_is_cited(difference, each) for each in finding.citations)
    is_said = difference.label == finding.label or difference.summary.rstrip(".") in finding.explanation
    return difference.kind == "failed" or is_quoted or is_said


def _is_echo(difference: Difference, comparison: Comparison, report: Report) -> bool:
    """A job logs one count in several lines, and the verdict has told of it. Small counts coincide by chance."""
    told = [each for each in comparison.differences if each.kind == "measure" and _is_told(each, report)]
    counts = {dict(each.values).get("tonight", "").replace(",", "") for each in told}
    numbers = re.findall(r"\d{4,}", difference.summary.rpartition("(")[0].replace(",", ""))
    return difference.kind == "measure" and not counts.isdisjoint(numbers)
