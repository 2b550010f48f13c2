"""An application against its good runs: the causes that its checks found, in order, and what any run would show."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from agents.common.wording import counted
from agents.comparer.differences import compare, in_order
from agents.comparer.runs import Measure, Proof, Run, RunStep, as_datetime
from agents.comparer.spark.application import Application
from agents.comparer.spark.causes import Cause
from agents.comparer.spark.executors import executor_causes
from agents.comparer.spark.inputs import input_causes
from agents.comparer.spark.memory import memory_causes
from agents.comparer.spark.profile import Profile, Runs
from agents.comparer.spark.queries import query_causes
from agents.comparer.spark.settings import setting_causes
from agents.comparer.spark.stages import described, stage_causes
from agents.comparer.spark.wording import capital
from agents.comparer.wording import duration, number
from agents.models import Comparison, Complaint, Difference, StageTime
from agents.redaction.masking import redact

READER = "spark"
_STOPPED = re.compile(r"(?i)cancell?ed|was shut down|killed by user|Exit code 143")
_WORTH_SAYING = 0.45
_UNCOMPARED = 0.55
"""With no good run, whatever is wrong may be so every night."""
_CHARTED = 6


def runs_of(tonight: Application, good: Sequence[Application]) -> Runs:
    profile = Profile(tonight)
    return Runs(profile, [Profile(each, [profile]) for each in good])


def compare_applications(tonight: Application, good: Sequence[Application]) -> Comparison:
    runs = runs_of(tonight, good)
    differences = list(_explained(runs))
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


def _leading(causes: Sequence[Cause]) -> list[Cause]:
    """Those that no other accounts for, the strongest first. Where two account for each other, the first found."""
    causes = [each for each in causes if each.strength >= _WORTH_SAYING]

    def follows(cause: Cause, other: Cause) -> bool:
        is_mutual = other.topic in cause.explains
        return cause.topic in other.explains and not (is_mutual and causes.index(cause) <= causes.index(other))

    roots = [cause for cause in causes if not any(follows(cause, other) for other in causes)]
    return sorted(roots or causes, key=lambda cause: -cause.strength)


def _explained(runs: Runs) -> Iterator[Difference]:
    application = runs.application
    found = [
        cause
        for check in (input_causes, query_causes, stage_causes, executor_causes, memory_causes)
        for cause in check(runs)
    ]
    # Fewer partitions also make uneven ones, so skew does not clear a setting that changed their number.
    counts = [each for each in _leading([each for each in found if each.topic != "skew"]) if each.topic == "tasks"]
    causes = [*setting_causes(runs, [*_leading(found), *counts]), *found]
    causes = [each for each in causes if each.strength >= _WORTH_SAYING]
    if not (roots := _leading(causes)):
        return
    root = roots[0]
    follow = root.explains.union(*(each.explains for each in causes if each.topic in root.explains))
    effects = [each for each in causes if each.topic in follow and each not in roots]
    memory = next((each for each in effects if _is_fatal(each)), None)
    # A count of tasks or of operators shows how a setting worked, and adds nothing to any other cause.
    telling = [each for each in effects if root.topic in ("setting", "plan") or each.topic not in ("tasks", "plan")]
    told = [root, *sorted(telling, key=lambda each: (each is not memory, -each.strength))[:2], *roots[1:2]]
    lead = replace(root, summary=" ".join([*(each.summary for each in told), _timing(runs)]).strip())
    if memory:
        lead = replace(
            lead,
            label=f"{root.label}, and it ran out of memory",
            error_class="config" if root.topic == "setting" else "oom",
            values=tuple((dict(memory.values) | dict(root.values)).items()) if root.topic != "setting" else root.values,
            next_steps=root.next_steps if root.topic == "setting" else (*memory.next_steps, *root.next_steps),
            strength=max(root.strength, memory.strength),
            also_accounts_for=memory.also_accounts_for,
        )
    # What did not make the run any longer is a change, but hardly the reason for a ticket about time.
    is_harmless = application.ending == "succeeded" and runs.overrun < 0.1 * runs.usual_seconds
    ceiling = 1 if memory or _is_fatal(root) else _UNCOMPARED if not runs.good else 0.6 if is_harmless else 1
    first = _difference(runs, lead, ceiling, is_effect=root.error_class == "unknown")
    yield first.model_copy(update={"related": tuple(application.proof(each.fact, each.at).record for each in told[1:])})
    for cause in causes:
        if cause is not root:
            yield _difference(runs, cause, 0.6 * first.strength, is_effect=cause not in roots)


def _is_fatal(cause: Cause) -> bool:
    return "failed" in cause.also_accounts_for


def _timing(runs: Runs) -> str:
    if not runs.good:
        return "There is no good run to show whether this is usual." * (runs.application.ending == "succeeded")
    if runs.overrun < 0:
        return ""
    verb = {"succeeded": "took", "failed": "ended after"}.get(runs.application.ending, "had no end after")
    return f"The run {verb} {duration(runs.application.seconds)} (normally {duration(runs.usual_seconds)})."


def _lateness(application: Application) -> tuple[Complaint, ...]:
    """A run that was stopped, or has not ended, also fails to deliver. One that broke did so for its own reason."""
    was_stopped = application.ending == "unfinished" or _STOPPED.search(application.failure)
    return ("slow", "running", "failed", "missing") if was_stopped else ("slow", "running")


def _difference(runs: Runs, cause: Cause, ceiling: float, is_effect: bool) -> Difference:
    return Difference(
        kind=cause.kind,
        subject=redact(cause.subject),
        label=redact(cause.label),
        summary=redact(cause.summary),
        tonight=runs.application.proof(cause.fact, cause.at).record,
        before=runs.good[-1].application.proof(cause.before).record if cause.before else None,
        at=as_datetime(cause.at or runs.application.start),
        strength=round(min(cause.strength, ceiling), 2),
        accounts_for=(*_lateness(runs.application), *cause.also_accounts_for),
        error_class=cause.error_class,
        is_effect=is_effect,
        culprit=cause.culprit,
        values=tuple((name, redact(value)) for name, value in cause.values),
        next_steps=tuple(map(redact, cause.next_steps)),
        rerun=cause.rerun,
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
            label=f"{runs.job} {'was stopped' if _STOPPED.search(application.failure) else 'failed'}",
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
            summary=_timing(runs) + f" For {duration(idle)} no stage was running." * (idle > 0.5 * application.seconds),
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
