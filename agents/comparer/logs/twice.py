"""A second run that the job's own log does not hold: another host's, or one that only a server saw."""

from collections.abc import Iterator, Sequence

from agents.comparer.logs.happenings import Stretch
from agents.comparer.logs.log import NOISE, Log
from agents.comparer.logs.reading import quoted
from agents.comparer.logs.ties import JobWords
from agents.comparer.runs import as_datetime
from agents.comparer.schedule import Schedule, second_run
from agents.comparer.wording import clock
from agents.models import Comparison, Difference

_WITH_THE_RUN = 5
_FEWEST_RUNS = 3


def on_another_host(ours: Comparison, schedule: Schedule, others: Sequence[Comparison]) -> Iterator[Difference]:
    """A job that has always run on several hosts is meant to."""
    for other in others:
        is_twin = other.job == ours.job and not other.good_runs and other.ending != "failed"
        if is_twin and ours.started and other.started and other.last_record:
            start, again = ours.started.timestamp(), other.started.timestamp()
            if abs(again - start) < schedule.period / 4:
                places = f"on {ours.host} at {clock(start)} and on {other.host} at {clock(again)} UTC"
                summary = f"It ran {places}. Before, it ran only on {ours.host}."
                related = tuple(filter(None, [ours.last_record]))
                update = {"culprit": other.host, "related": related, "at": other.started}
                yield second_run(ours.job, summary, other.first_record or other.last_record).model_copy(update=update)


def seen_by_a_server(
    ours: Comparison, schedule: Schedule, words: JobWords, logs: Sequence[Log]
) -> Iterator[Difference]:
    """A line of the job's came there once with each earlier run, and never between them. Tonight it came twice."""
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
            if set(usual) == {1} and count == 2 and is_apart and words.is_named_in(log.message(line)):
                summary = f"{log.host} saw it again at {clock(again)} UTC, where it saw each earlier run once: "
                difference = second_run(ours.job, f"{summary}{quoted(log.message(line))}.", log.proof(line).record)
                yield difference.model_copy(update={"culprit": log.host, "at": as_datetime(again)})
                return
