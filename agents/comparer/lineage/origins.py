"""Which of the differences came first, and which only follow from another upstream."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from agents.comparer.lineage.endings import failure, missed, unfinished
from agents.comparer.lineage.faults import Fault
from agents.comparer.lineage.timeline import Timeline, successes
from agents.comparer.lineage.walks import Walk
from agents.models import Complaint

_WEAKEST = 0.4
_SURE = 0.65
"""A weaker difference explains no failure downstream."""
_MOST_FAULTS = 200
_UNASKED = 0.4
_DUPLICATES = re.compile(r"(?i)duplicat|uniq|primary key|more than one row|multiple (?:source )?rows")
_TOO_LITTLE = re.compile(r"(?i)zero|empty|null|\bno (?:rows|data|records)|too few|expected|missing|not (?:found|exist)")
_NOT_THE_DATA = re.compile(r"(?i)\b40[13]\b|denied|unauthori|password|refused|timed? ?out|memory|no space|quota|\block")


@dataclass(frozen=True)
class Origin:
    fault: Fault
    effects: Sequence[Fault]
    entry: str
    """The node of the walk where it takes hold: its own job, or one that this job should have started."""
    weight: float


def origins_of(
    faults: Sequence[Fault], walk: Walk, parents: Mapping[str, Timeline], complaints: Collection[Complaint], now: float
) -> list[Origin]:
    """The likeliest first."""
    below = cache(walk.below)
    faults = sorted((each for each in faults if each.difference.strength >= _WEAKEST), key=_order)[:_MOST_FAULTS]

    def explains(cause: Fault, effect: Fault) -> bool:
        if cause.key == effect.key:
            return cause.difference.kind == "setting" and effect.difference.kind in ("failed", "measure", "slow")
        if effect.key not in below(cause.key) or (cause.key in below(effect.key) and _order(effect) < _order(cause)):
            return False
        return _could_cause(cause, effect)

    def weight(fault: Fault, effects: Sequence[Fault]) -> float:
        found = fault.difference
        told = {complaint for each in (fault, *effects) for complaint in each.difference.accounts_for}
        fit = 1 if told.intersection(complaints) or (not complaints and not found.is_effect) else _UNASKED
        return fit * found.strength * (0.6 if found.is_effect else 1) + 0.03 * min(3, len(effects))

    origins = []
    for fault in faults:
        if not any(explains(other, fault) for other in faults if other is not fault):
            root = _parents_fault(fault, parents, now) or fault
            effects = [each for each in faults if each is not fault and explains(fault, each)]
            origins.append(Origin(root, effects, fault.key, weight(root, effects)))
    best: dict[tuple[str, str, str], Origin] = {}
    for origin in sorted(origins, key=lambda each: -each.weight):
        best.setdefault((origin.fault.key, origin.fault.difference.kind, origin.fault.difference.subject), origin)
    return list(best.values())


def awaits_its_turn(job: Timeline, parents: Mapping[str, Timeline], now: float) -> bool:
    """What starts it is at work, and within its usual time."""
    parent = parents.get(job.last.parent.key) if job.last.parent else None
    if not (parent and parent.last.state == "running" and parent.last.started > job.last.started):
        return False
    return not any(unfinished(parent.last, successes(parent.cycles), now))


def _order(fault: Fault) -> tuple[float, str]:
    return fault.difference.at.timestamp() if fault.difference.at else 0, fault.key


def _could_cause(cause: Fault, effect: Fault) -> bool:
    first, then, error = cause.difference, effect.difference, effect.timeline.last.error
    holds_back = first.kind in ("failed", "stopped", "not_started")
    is_surplus = first.kind == "ran_twice" or (first.kind == "measure" and "duplicated" in first.accounts_for)
    if then.kind == "not_started":
        return holds_back and (first.strength >= _SURE or first.kind == "not_started")
    if then.kind == "setting":
        return then.error_class == "data" and first.kind == "setting"
    if then.kind == "ran_twice":
        return first.kind == "ran_twice"
    if first.is_effect:
        return first.kind == then.kind or (holds_back and then.kind == "measure")
    if effect.timeline.node.kind == "test":
        return first.kind == "setting" or is_surplus == bool(_DUPLICATES.search(then.subject))
    if then.kind == "failed":
        if is_surplus:
            return bool(_DUPLICATES.search(error))
        if first.kind == "measure":
            return first.strength >= _SURE and bool(_TOO_LITTLE.search(error))
        return first.strength >= _SURE and not _NOT_THE_DATA.search(error)
    if then.kind == "measure" and first.kind != "setting":
        return ("duplicated" in then.accounts_for) == ("duplicated" in first.accounts_for)
    return then.kind == "measure" or then.is_effect or holds_back


def _parents_fault(fault: Fault, parents: Mapping[str, Timeline], now: float) -> Fault | None:
    """A job that did not run, because what starts it did not run, broke off or is still busy, or left it out."""
    own, due = fault.timeline, fault.difference.at
    parent = parents.get(own.last.parent.key) if own.last.parent else None
    if not (fault.difference.kind == "not_started" and parent and due and own.schedule):
        return None
    if parent.schedule and (overdue := parent.overdue(now)) is not None:
        return Fault(parent, missed(parent.last, parent.schedule, overdue, now))
    if parent.last.started <= own.last.started:
        return None
    if parent.last.state == "running":
        return next((Fault(parent, each) for each in unfinished(parent.last, successes(parent.cycles), now)), None)
    if parent.last.state != "succeeded":
        return Fault(parent, failure(parent.cycles[-1], parent.cycles[:-1]))
    update = {
        "label": f"{own.node.name} was left out of {parent.node.name}",
        "summary": f"{fault.difference.summary} {parent.node.name} succeeded without it.",
        "error_class": "config",
        "next_steps": (f"See why {parent.node.name} skips it: a selector, a condition, or it was switched off.",),
    }
    return Fault(own, fault.difference.model_copy(update=update))
