"""Runs every check on an application, and puts the root cause before its effects."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from agents.comparer.runs import as_datetime
from agents.comparer.spark.causes import Cause
from agents.comparer.spark.executors import executor_causes
from agents.comparer.spark.inputs import input_causes
from agents.comparer.spark.memory import memory_causes
from agents.comparer.spark.profile import Runs
from agents.comparer.spark.queries import query_causes
from agents.comparer.spark.settings import setting_causes
from agents.comparer.spark.stages import stage_causes
from agents.comparer.wording import duration
from agents.models import Complaint, Difference
from agents.redaction.masking import redact

STOPPED = re.compile(r"(?i)cancell?ed|was shut down|killed by user|Exit code 143")
_COUNTS = ("tasks", "plan", "growth")
_WORTH_SAYING = 0.45
_UNCOMPARED = 0.55
"""With no good run, whatever is wrong may be so every night."""


def _leading(causes: Sequence[Cause]) -> list[Cause]:
    """Those that no other accounts for, the strongest first. Where two account for each other, the first found."""
    causes = [each for each in causes if each.strength >= _WORTH_SAYING]

    def follows(cause: Cause, other: Cause) -> bool:
        is_mutual = other.topic in cause.explains
        return cause.topic in other.explains and not (is_mutual and causes.index(cause) <= causes.index(other))

    roots = [cause for cause in causes if not any(follows(cause, other) for other in causes)]
    return sorted(roots or causes, key=lambda cause: -cause.strength)


def explained(runs: Runs) -> Iterator[Difference]:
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
    # These show how a setting or a plan did its harm, and only repeat any other cause.
    telling = [each for each in effects if root.topic in ("setting", "plan") or each.topic not in _COUNTS]
    told = [root, *sorted(telling, key=lambda each: (each is not memory, -each.strength))[:2], *roots[1:2]]
    lead = replace(root, summary=" ".join([*(each.summary for each in told), timing(runs)]).strip())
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


def timing(runs: Runs) -> str:
    if not runs.good:
        return "There is no good run to show whether this is usual." * (runs.application.ending == "succeeded")
    if runs.overrun < 0:
        return ""
    verb = {"succeeded": "took", "failed": "ended after"}.get(runs.application.ending, "had no end after")
    return f"The run {verb} {duration(runs.application.seconds)} (normally {duration(runs.usual_seconds)})."


def _lateness(runs: Runs) -> tuple[Complaint, ...]:
    """A run that was stopped, or has not ended, also fails to deliver. One that broke did so for its own reason."""
    if runs.application.ending == "unfinished" or STOPPED.search(runs.application.failure):
        return "slow", "running", "failed", "missing"
    is_late = runs.is_slower and runs.application.ending == "succeeded"
    return ("slow", "running", "missing") if is_late else ("slow", "running")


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
        accounts_for=(*_lateness(runs), *cause.also_accounts_for),
        error_class=cause.error_class,
        is_effect=is_effect,
        culprit=cause.culprit,
        values=tuple((name, redact(value)) for name, value in cause.values),
        next_steps=tuple(map(redact, cause.next_steps)),
        rerun=cause.rerun,
    )
