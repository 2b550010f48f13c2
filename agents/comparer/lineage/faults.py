"""Every difference among the jobs that a walk reached."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from agents.comparer.lineage.changes import changed_columns, changed_sql, overrun, row_counts
from agents.comparer.lineage.endings import failed_test, failure, missed, out_of_turn, repeated, unfinished
from agents.comparer.lineage.timeline import Cycle, Timeline, successes
from agents.comparer.lineage.walks import Walk
from agents.comparer.schedule import Schedule
from agents.comparer.wording import day_and_clock
from agents.models import Difference

_CYCLES_BACK = 3
_FADING = 0.85
"""What each cycle since leaves of a difference's strength."""
_FAR_OFF = 0.8
"""A run with a count this surely wrong is no reference for the next."""
_MOST_CYCLES = 60


@dataclass(frozen=True)
class Fault:
    timeline: Timeline
    difference: Difference

    @property
    def key(self) -> str:
        return self.timeline.node.key


def faults_in(walk: Walk, timelines: Mapping[str, Timeline], now: float, since: float | None) -> Iterator[Fault]:
    """`since` is set when the ticket points at days before the last runs."""
    writers = defaultdict(list)
    for key, timeline in timelines.items():
        for table in walk.feeds[key] if timeline.node.kind == "job" else ():
            writers[table].append(timeline)
    for key, timeline in timelines.items():
        tables = [table for table in walk.feeds[key] if walk.nodes[table].kind == "dataset"]
        if _is_replaced(timeline, [each for table in tables for each in writers[table]], now):
            continue
        readers = [(table, timelines.get(job)) for table in tables for job in walk.feeds[table]]
        queries = [reader.last.sql if reader else "" for _, reader in readers]
        due = _missed_start(timeline, [reader for _, reader in readers if reader], now)
        for found in _of_job(timeline, queries, due, now, since):
            is_checked = found.kind == "ran_twice" and readers
            if not (is_checked and all(_stays_unique(each, timeline, timelines) for _, each in readers)):
                yield Fault(timeline, found)
        for table, reader in readers:
            if reader and reader is not timeline and not (timeline.last.is_test or reader.last.is_test):
                yield from (Fault(*each) for each in out_of_turn(timeline, reader, walk.nodes[table].shown))


def _is_replaced(timeline: Timeline, writers: Sequence[Timeline], now: float) -> bool:
    """By a job of another name, or by a run made by hand."""
    last = timeline.last
    is_idle = last.state != "succeeded" or timeline.overdue(now) is not None
    lately = now - 1.25 * timeline.schedule.period if timeline.schedule else 0
    heirs = (each for each in writers if each.cycles[0][0].started > last.started)
    return is_idle and any(each.last.state == "succeeded" and each.last.started > lately for each in heirs)


def _missed_start(timeline: Timeline, readers: Sequence[Timeline], now: float) -> float | None:
    """A start that jitters is given some grace, which ends when a job that comes after it has run without it."""
    if timeline.node.kind == "test" or not (schedule := timeline.schedule):
        return None
    if (due := timeline.overdue(now)) is not None:
        return due
    due = timeline.overdue(now + schedule.slack)
    peers = (each for each in readers if each.schedule and abs(each.schedule.period - schedule.period) < schedule.slack)
    return due if due and any(each.last.started > due for each in peers) else None


def _stays_unique(reader: Timeline | None, writer: Timeline, timelines: Mapping[str, Timeline]) -> bool:
    """It passes rows on one by one, and a test has since found no two alike."""
    if not (reader and reader.last.sql) or "group by" in reader.last.sql:
        return False
    tables = {dataset.key for dataset in reader.last.outputs}
    tests = (each.last for each in timelines.values() if each.last.is_test and each.last.started > writer.last.started)
    checks = [check for test in tests for each in test.inputs if each.key in tables for check in each.checks]
    return {check.has_passed for check in checks if "unique" in check.name} == {True}


def _of_job(
    timeline: Timeline, readers: Sequence[str], due: float | None, now: float, since: float | None
) -> Iterator[Difference]:
    cycles, schedule = timeline.cycles, timeline.schedule
    if schedule and due is not None:
        yield missed(timeline.last, schedule, due, now)
    asked = sum(cycle[0].started >= since for cycle in cycles) if since else 0
    first = max(0, len(cycles) - min(_MOST_CYCLES, max(_CYCLES_BACK, asked + 1)))
    sound = list(cycles[:first])
    for place, cycle in enumerate(cycles[first:], first):
        found, age = list(_of_cycle(timeline, cycle, sound, readers, now)), len(cycles) - 1 - place
        if age and schedule and since and (gap := _gap(schedule, cycle, cycles[place + 1])) >= since:
            yield _faded(missed(cycle[-1], schedule, gap, now), 1)
        for each in found:
            # An incremental model's first run is unlike all that follow.
            lasts = place > 1 and _still_holds(each, cycle, timeline)
            if not age or lasts or (since and cycle[0].started >= since):
                yield _faded(each, min(age, 2) + (due is not None))
        if len(successes(sound)) < 2 or not any(each.kind == "measure" and each.strength >= _FAR_OFF for each in found):
            sound.append(cycle)


def _of_cycle(
    timeline: Timeline, cycle: Cycle, earlier: Sequence[Cycle], readers: Sequence[str], now: float
) -> Iterator[Difference]:
    run, good = cycle[-1], successes(earlier)
    if run.is_test:
        yield from failed_test(run, earlier)
        if run.state == "failed" and run.error and not any(dataset.checks for dataset in run.inputs):
            yield failure(cycle, earlier).model_copy(update={"is_effect": True})
        return
    if run.state == "running":
        yield from unfinished(run, good, now)
        return
    counts = list(row_counts(run, good)) if run.state == "succeeded" else []
    yield from changed_sql(run, good)
    # The types of an empty file are only guessed.
    if all(dataset.rows != 0 for dataset in run.outputs):
        yield from changed_columns(run, good, readers)
    if run.state != "succeeded":
        yield failure(cycle, earlier)
        return
    twice = list(repeated(cycle, earlier, timeline.schedule)) if timeline.schedule else []
    # A second run that found nothing more to load follows a first that was whole.
    if not twice and not any(each.state == "succeeded" and not any(row_counts(each, good)) for each in cycle[:-1]):
        yield from counts
    yield from (*twice, *overrun(run, good))


def _gap(schedule: Schedule, cycle: Cycle, following: Cycle) -> float:
    """When a run was due between these two, or 0."""
    before = Schedule(schedule.period, tuple(start for start in schedule.starts if start <= cycle[-1].started))
    until = following[0].started - schedule.period / 2
    return (before.missed(cycle[-1].started, until) if len(before.starts) > 1 else None) or 0


def _still_holds(difference: Difference, cycle: Cycle, timeline: Timeline) -> bool:
    """A change of SQL or columns goes on doing harm until it is undone."""
    then, last = cycle[-1], timeline.last
    if difference.kind != "setting":
        return False
    if difference.error_class == "code":
        return not any(changed_sql(last, [then]))
    return [each.columns for each in (*then.inputs, *then.outputs)] == [
        each.columns for each in (*last.inputs, *last.outputs)
    ]


def _faded(difference: Difference, age: int) -> Difference:
    if not age or not difference.at:
        return difference
    when = f" That was on {day_and_clock(difference.at.timestamp())} UTC." * (difference.kind in ("setting", "measure"))
    return difference.model_copy(
        update={"strength": round(difference.strength * _FADING**age, 2), "summary": difference.summary + when}
    )
