"""One job's runs, sorted into the nights or hours in which it was due."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from agents.comparer.lineage.graph import Node, short_name
from agents.comparer.lineage.job_runs import Dataset, JobRun
from agents.comparer.runs import Measure, Proof, Run
from agents.comparer.schedule import Schedule
from agents.comparer.wording import number
from agents.models import Ending

_EARLY = 0.25
"""A run that starts up to this share of the period before it is due belongs to that cycle."""
_ENDINGS: dict[str, Ending] = {"succeeded": "succeeded", "running": "unfinished"}

Cycle = Sequence[JobRun]
"""A run, and the retries and reruns before the next was due."""


@dataclass(frozen=True)
class Timeline:
    node: Node
    cycles: Sequence[Cycle]
    schedule: Schedule | None

    @classmethod
    def of(cls, node: Node, given: Sequence[JobRun]) -> "Timeline | None":
        # When dbt stops before its first model, its wrapper sends the run before again, under new ids.
        if not (runs := list({run.started: run for run in given if run.name and run.state != "skipped"}.values())):
            return None
        if (schedule := Schedule.of(_first_attempts(runs))) is None:
            return cls(node, [[run] for run in runs], None)
        cycles = groupby(runs, lambda run: math.floor((run.started - schedule.starts[-1]) / schedule.period + _EARLY))
        return cls(node, [list(cycle) for _, cycle in cycles], schedule)

    @property
    def last(self) -> JobRun:
        return self.cycles[-1][-1]

    @property
    def usual_seconds(self) -> float | None:
        good = successes(self.cycles)
        seconds = [run.ended - run.started for run in good[-10:] if run.ended and run.ended > run.started]
        return median(seconds) if seconds else None

    def overdue(self, now: float) -> float | None:
        return self.schedule.missed(self.last.started, now) if self.schedule else None


def successes(cycles: Sequence[Cycle]) -> list[JobRun]:
    return [cycle[-1] for cycle in cycles if cycle[-1].state == "succeeded"]


def proof(run: JobRun, text: str, time: float | None = None) -> Proof:
    return Proof(run.namespace, "lineage", f"{run.name} {text}", time or run.ended or run.started)


def written(run: JobRun) -> str:
    return ", ".join(short_name(each.name) for each in run.outputs[:2])


def as_run(run: JobRun) -> Run:
    measures = {
        each.key: Measure(short_name(each.name), each.rows, proof(run, f"wrote {_amount(each)}"))
        for each in run.outputs
        if each.rows is not None
    }
    first = proof(run, "started", run.started)
    if run.state == "succeeded":
        last = proof(
            run, f"completed, writing {', '.join(map(_amount, run.outputs[:2]))}" if run.outputs else "completed"
        )
    elif run.state == "running":
        last = first
    else:
        last = proof(run, f"{'failed' if run.state == 'failed' else 'was aborted'}{run.error and ': '}{run.error}")
    return Run(run.name, first, last, _ENDINGS.get(run.state, "failed"), measures=measures)


def _amount(dataset: Dataset) -> str:
    return f"{'' if dataset.rows is None else f'{number(dataset.rows)} rows to '}{short_name(dataset.name)}"


def _first_attempts(runs: Sequence[JobRun]) -> list[float]:
    """A job that needs a retry on most nights still runs nightly."""
    gaps = sorted(later.started - earlier.started for earlier, later in pairwise(runs))
    long_gap = gaps[len(gaps) * 3 // 4] if gaps else 0
    retries = {
        later.id
        for earlier, later in pairwise(runs)
        if earlier.state != "succeeded" and later.started - earlier.started < _EARLY * long_gap
    }
    return [run.started for run in runs if run.id not in retries]
