"""A second run that the job's own log does not hold: another host's, or one that only a server saw."""

from collections.abc import Iterator, Sequence

from agents.comparer.logs.happenings import Stretch
from agents.comparer.logs.job import JobLog
from agents.comparer.logs.log import NOISE, Log
from agents.comparer.logs.reading import quoted
from agents.comparer.runs import as_datetime
from agents.comparer.schedule import second_run
from agents.comparer.wording import clock
from agents.models import Comparison, Difference
from agents.redaction.masking import redact

_WITH_THE_RUN = 5
_FEWEST_RUNS = 3


def in_another_log(job: JobLog, ours: Comparison, logs: Sequence[Log]) -> Iterator[Difference]:
    """One that is new, and in the job's own words. A job that has always run in several places is meant to."""
    if not (job.schedule and ours.started):
        return
    own, start = {line.words for line in job.log.lines.values()}, ours.started.timestamp()
    for log in logs:
        is_alike = sum(line.words in own for line in log.lines.values()) >= max(_FEWEST_RUNS, 0.7 * len(log.lines))
        if is_alike and (log.time(0) or 0) > max(start - _FEWEST_RUNS * job.schedule.period, job.schedule.starts[1]):
            slot = Stretch(log, start - job.schedule.period / 4, start + job.schedule.period / 4)
            if slot.start < slot.end:
                proof, is_apart = log.proof(slot.start), log.host != ours.host
                here, there = (f"on {ours.host}", f"on {log.host}") if is_apart else ("here", f"as {proof.path}")
                summary = f"It ran {here} at {clock(start)} and {there} at {clock(proof.time or 0)} UTC."
                difference = second_run(ours.job, redact(f"{summary} Before, it ran only {here}."), proof.record)
                yield difference.model_copy(update={"culprit": log.host})


def seen_by_a_server(job: JobLog, ours: Comparison, logs: Sequence[Log]) -> Iterator[Difference]:
    """A line of the job's came there once with each earlier run, and never between them. Tonight it came twice."""
    if (schedule := job.schedule) is None:
        return
    *earlier, start = schedule.starts[-_FEWEST_RUNS - 1 :]
    if len(earlier) < _FEWEST_RUNS or not ours.started or ours.started.timestamp() != start:
        return
    for log in logs:
        *before, tonight = (
            Stretch(log, time - _WITH_THE_RUN, time + schedule.period - schedule.slack) for time in (*earlier, start)
        )
        for character in dict.fromkeys(log.text[tonight.start : tonight.end].replace(NOISE, "")):
            *usual, count = (log.text.count(character, each.start, each.end) for each in (*before, tonight))
            line = log.text.rindex(character, 0, tonight.end)
            again, first = log.time(line) or 0, log.time(log.text.index(character, tonight.start)) or 0
            is_apart = again > (ours.ended or ours.started).timestamp() + _WITH_THE_RUN >= first
            if set(usual) == {1} and count == 2 and is_apart and job.words.is_named_in(log.message(line)):
                summary = f"{log.host} saw it again at {clock(again)} UTC, where it saw each earlier run once: "
                difference = second_run(ours.job, f"{summary}{quoted(log.message(line))}.", log.proof(line).record)
                yield difference.model_copy(update={"culprit": log.host, "at": as_datetime(again)})
                return
