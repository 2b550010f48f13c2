"""An application against its good runs: the causes that its checks found, in order, and what any run would show."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from agents.common.wording import counted
from agents.comparer.differences import compare, in_order
from agents.comparer.runs import Measure, Proof, Run, RunStep, as_datetime
from agents.comparer.spark.application import Application
from agents.comparer.spark.profile import Profile, Runs
from agents.comparer.spark.ranking import STOPPED, explained, timing
from agents.comparer.spark.stages import described
from agents.comparer.spark.wording import capital
from agents.comparer.wording import duration, number
from agents.models import Comparison, Difference, StageTime
from agents.redaction.masking import redact

READER = "spark"
_CHARTED = 6


def runs_of(tonight: Application, good: Sequence[Application]) -> Runs:
    profile = Profile(tonight)
    return Runs(profile, [Profile(each, [profile]) for each in good])


def compare_applications(tonight: Application, good: Sequence[Application]) -> Comparison:
    runs = runs_of(tonight, good)
    differences = list(explained(runs))
    differences += _general(runs, is_explained=bool(differences))
    return Comparison(
        job=tonight.job,
        reader=READER,
        started=as_datetime(tonight.start),
        ended=as_datetime(tonight.last) if tonight.ended else None,
        ending="unknown" if _ended_early(runs) else tonight.ending,
        last_record=_last(tonight).record,
        good_runs=len(good),
        compared=f"its {counted(len(runs.tonight.stages), 'stage')}, input, plan, settings and executors",
        differences=in_order(differences),
        gap=f"The event log of {tonight.id} {' and '.join(tonight.gaps[:3])}." if tonight.gaps else "",
        stages=_stage_times(runs),
    )


def _ended_early(runs: Runs) -> bool:
    """As when the driver's own code fails between two queries."""
    fewest = min((len(each.application.plans) or len(each.stages) for each in runs.good), default=0)
    return runs.application.ending == "succeeded" and (len(runs.application.plans) or len(runs.tonight.stages)) < fewest


def _last(application: Application) -> Proof:
    took = duration(application.seconds)
    text = {"succeeded": f"ended well after {took}", "failed": f"failed after {took}: {application.failure}"}
    return application.proof(
        f"{application.name} {text.get(application.ending, f'has no end after {took}')}", application.last
    )


def as_run(profile: Profile) -> Run:
    application, measures = profile.application, {}
    if application.ending == "succeeded":
        rows = {key: (f"rows read from {redact(table.name)}", table.rows) for key, table in profile.tables.items()}
        rows[""] = ("rows written", sum(stage.rows_written for stage in application.stages.values()))
        for key, (name, count) in rows.items():
            measures[key] = Measure(name, count, application.proof(f"{name}: {number(count)}"))
    steps = {
        key: RunStep(
            redact(profile.title(stage)),
            application.elapsed(stage),
            application.proof(described(stage), stage.submitted),
        )
        for key, stage in profile.stages.items()
    }
    return Run(application.job, application.proof("started"), _last(application), application.ending, steps, measures)


def _general(runs: Runs, is_explained: bool) -> Iterator[Difference]:
    """What any run can show: counts out of range, slow steps, and a bad ending."""
    application = runs.application
    tonight, good = as_run(runs.tonight), [as_run(each) for each in runs.good]
    last_counts = {key: each.value for run in good for key, each in run.measures.items()}
    # Volumes drift, even when a few good runs happen to agree.
    moved = {
        key: each for key, each in tonight.measures.items() if not 0.8 < each.value / (last_counts.get(key) or 1) < 1.25
    }
    found = compare(replace(tonight, measures=moved), good)
    for each in found:
        if each.kind == "measure" and not is_explained:
            # Growth that would slow the run has been looked for, and weighed against the rest of the input.
            complaints = tuple(name for name in each.accounts_for if name not in ("slow", "running"))
            yield each.model_copy(update={"accounts_for": complaints})
    slow = sorted((each for each in found if each.kind == "slow"), key=lambda each: -each.strength)
    if runs.is_slower:
        yield from (
            each.model_copy(update={"summary": capital(each.summary), "strength": min(each.strength, 0.6)})
            for each in slow[:2]
        )
    last = _last(application).record
    common = {"subject": runs.job, "tonight": last, "at": last.first_seen}
    if application.ending == "failed":
        yield Difference(
            kind="failed",
            label=f"{runs.job} {'was stopped' if STOPPED.search(application.failure) else 'failed'}",
            summary=f"It ended after {duration(application.seconds)} with: {application.failure[:300]}",
            accounts_for=("failed", "missing"),
            strength=0.55 if is_explained else 0.6,
            is_effect=True,
            **common,
        )
    elif runs.is_slower and not (slow or is_explained):
        idle = application.seconds - sum(map(application.elapsed, application.stages.values()))
        yield Difference(
            kind="slow",
            label=f"{runs.job} was slow, with its usual input, plan and settings",
            summary=timing(runs) + f" For {duration(idle)} no stage was running." * (idle > 0.5 * application.seconds),
            accounts_for=("slow", "running"),
            strength=0.5,
            is_effect=True,
            next_steps=("Read the driver's log for that time, and look at the load on its hosts.",),
            **common,
        )


def _stage_times(runs: Runs) -> tuple[StageTime, ...]:
    tonight, last = runs.tonight, runs.good[-1] if runs.good else None
    longest = sorted(tonight.stages.items(), key=lambda each: -runs.application.elapsed(each[1]))[:_CHARTED]
    longest = [each for each in longest if runs.application.elapsed(each[1]) >= 0.01 * runs.application.seconds]
    return tuple(
        StageTime(
            name=redact(tonight.title(stage)),
            seconds=round(runs.application.elapsed(stage), 2),
            before=round(last.application.elapsed(last.stages[key]), 2) if last and key in last.stages else None,
        )
        for key, stage in sorted(longest, key=lambda each: each[1].id)
    )
