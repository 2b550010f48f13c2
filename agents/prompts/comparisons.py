"""A run against its good ones, as the model is told of it."""

from collections.abc import Iterator
from datetime import datetime

from agents.common.wording import counted
from agents.models import Comparison, Difference
from agents.prompts.citable import CitableRecords

MOST_DIFFERENCES = 8
_MOST_DOWNSTREAM = 20


def stamp(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M:%S}"


def trimmed(comparison: Comparison) -> Comparison:
    """With its strongest differences, still the earliest first."""
    strongest = sorted(comparison.differences, key=lambda each: -each.strength)[:MOST_DIFFERENCES]
    return comparison.model_copy(update={"differences": tuple(filter(strongest.__contains__, comparison.differences))})


def lines_of(comparison: Comparison, records: CitableRecords) -> Iterator[str]:
    end = "ended" if comparison.ending in ("succeeded", "failed") else "last heard from"
    times = {"started": comparison.started, end: comparison.ended, "last good run ended": comparison.last_good}
    facts = [f"{name} {stamp(time)}" for name, time in times.items() if time]
    host = f" on {comparison.host}" if comparison.host else ""
    yield ", ".join([f"{comparison.job}{host}, from {comparison.reader}: {comparison.ending}", *facts])
    if not comparison.is_named:
        yield "The ticket does not name this job."
    if comparison.path:
        yield f"Lineage: {' -> '.join(comparison.path)}"
    if comparison.last_record:
        yield f"Its last record: {records.id_of(comparison.last_record)}"
    if comparison.good_runs:
        found = "" if comparison.differences else " Nothing differed."
        yield f"Compared {comparison.compared or 'it'} with {counted(comparison.good_runs, 'good run')}.{found}"
    else:
        yield "There is no earlier good run to compare it with."
    yield from (_line_of(each, records) for each in trimmed(comparison).differences)
    if (left_out := len(comparison.differences) - MOST_DIFFERENCES) > 0:
        yield f"Weaker differences not shown: {left_out}."
    if comparison.gap:
        yield f"Only a part was read: {comparison.gap.rstrip('.')}."
    if comparison.impact and (names := [each.name for each in comparison.impact.services]):
        more = f" and {len(names) - _MOST_DOWNSTREAM} more" if names[_MOST_DOWNSTREAM:] else ""
        yield f"Downstream: {', '.join(names[:_MOST_DOWNSTREAM])}{more}"


def _line_of(difference: Difference, records: CitableRecords) -> str:
    before = (difference.before,) if difference.before else ()
    proofs = (("tonight", (difference.tonight,)), ("before", before), ("related", difference.related))
    ids = (f"{name}={','.join(map(records.id_of, found))}" for name, found in proofs if found)
    return f"- {difference.kind}, strength {difference.strength:.2f}: {difference.summary} [{' '.join(ids)}]"
