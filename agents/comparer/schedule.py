"""When a job normally starts, and so whether a run is missing or is one too many."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from agents.comparer.runs import Proof, Run, as_datetime
from agents.comparer.wording import clock, day_and_clock, duration
from agents.models import Difference, LogPattern

_DAY = 86_400
_WEEK = 7 * _DAY


@dataclass(frozen=True)
class Schedule:
    period: float
    starts: tuple[float, ...]
    """Those that kept to it, oldest first."""

    @classmethod
    def of(cls, starts: Sequence[float]) -> "Schedule | None":
        """None unless most runs came a whole number of periods apart."""
        gaps = [later - earlier for earlier, later in pairwise(starts)]
        if len(gaps) == 1 and abs(gaps[0] - _DAY) < 300:
            return cls(_DAY, tuple(starts))
        if len(gaps) < 2 or (period := sorted(gaps)[len(gaps) // 2]) < 30:
            return None
        period = median(gap for gap in gaps if abs(gap - period) <= 0.1 * period)
        slack = cls(period, ()).slack

        def fits(gap: float) -> bool:
            return round(gap / period) > 0 and abs(gap - period * round(gap / period)) <= slack

        kept = [starts[0]] if fits(gaps[0]) or (len(starts) > 2 and fits(starts[2] - starts[0])) else [starts[1]]
        for start in starts:
            if start > kept[-1] and fits(start - kept[-1]):
                kept.append(start)
        return cls(period, tuple(kept)) if len(kept) >= max(3, 0.6 * len(starts)) else None

    @property
    def slack(self) -> float:
        return min(0.2 * self.period, 0.03 * self.period + 120)

    @property
    def rhythm(self) -> str:
        if abs(self.period - _DAY) <= self.slack:
            return f"at about {clock(self.starts[-1])} UTC on each of {len(self.starts)} earlier days"
        return f"every {duration(self.period)}"

    def missed(self, last_start: float, now: float) -> float | None:
        """The first start that is overdue. A slot that was empty in an earlier cycle too, as at weekends, is not."""
        lateness = max(abs(math.remainder(later - earlier, self.period)) for earlier, later in pairwise(self.starts))
        grace = min(self.slack, 120 + 3 * lateness)
        due = self.starts[-1] + self.period
        for _ in range(10_000):
            if due + grace > now:
                break
            if due - self.slack > last_start and not self._is_off(due):
                return due
            due += self.period
        return None

    def _is_off(self, due: float) -> bool:
        earlier = (due - cycle for cycle in (_DAY, _WEEK) if cycle > 1.5 * self.period)
        return any(
            slot > self.starts[0] and all(abs(slot - start) > self.slack for start in self.starts) for slot in earlier
        )


def not_started(last: Run, schedule: Schedule, due: float) -> Difference:
    summary = f"{last.job} did not start when due, at {day_and_clock(due)} UTC. It started {schedule.rhythm}."
    absence = Proof(
        last.first.host, last.first.path, f"No run of {last.job} since {day_and_clock(last.start or due)} UTC", due
    )
    return Difference(
        kind="not_started",
        subject=last.job,
        label=f"{last.job} did not run",
        summary=summary,
        tonight=absence.record,
        before=last.first.record,
        at=as_datetime(due),
        strength=0.9,
        accounts_for=("missing", "too_few", "failed", "slow", "wrong", "running"),
        error_class="config",
        next_steps=(
            f"Check that the scheduler is up, and that {last.job} is still scheduled and not paused.",
            f"Start {last.job} by hand.",
        ),
        rerun="may_help",
    )


def ran_twice(first: Run, again: Run, schedule: Schedule) -> Difference:
    times = " and again at ".join(clock(each.start or 0) for each in (first, again))
    summary = f"It ran at {times} UTC. Before, it ran once, {schedule.rhythm}."
    return second_run(again.job, summary, again.first.record).model_copy(update={"before": first.first.record})


def second_run(job: str, summary: str, proof: LogPattern) -> Difference:
    return Difference(
        kind="ran_twice",
        subject=job,
        label=f"{job} ran twice",
        summary=summary,
        tonight=proof,
        at=proof.first_seen,
        strength=0.9,
        accounts_for=("duplicated", "wrong"),
        error_class="config",
        next_steps=(
            "Remove what the second run added.",
            f"Find what started it: a second entry for {job} in a scheduler, or a person.",
        ),
        rerun="harmful",
    )
