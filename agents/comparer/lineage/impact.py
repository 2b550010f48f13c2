"""Who is hit downstream of an origin, and by when it must be restarted."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, time, timedelta
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple
from zoneinfo import ZoneInfo

from agents.common.job_names import same_name
from agents.comparer.lineage.graph import Node
from agents.comparer.lineage.history import History
from agents.comparer.lineage.spellings import full_names
from agents.comparer.lineage.timeline import Timeline
from agents.comparer.lineage.walks import Walk, downstream
from agents.models import Affected, Deadline, Impact

MOST_EXPOSURES = 100


class Promise(NamedTuple):
    """When a dataset or an exposure is due, as the site set it."""

    name: str
    at: time
    zone: str
    weekdays: frozenset[int] = frozenset(range(7))

    def first_after(self, moment: float) -> datetime:
        zone = ZoneInfo(self.zone)
        days = (datetime.fromtimestamp(moment, zone).date() + timedelta(ahead) for ahead in range(8))
        dues = (datetime.combine(day, self.at, zone) for day in days if day.weekday() in self.weekdays)
        return next(due for due in dues if due.timestamp() > moment).astimezone(UTC)


async def impact_below(
    origin: Node, history: History, promises: Sequence[Promise], cycle_began: float, now: float
) -> Impact:
    """`cycle_began` is when the run that should have met the deadline started, or was due to."""
    started = [node for _, node in await history.feeding([origin.key], 1_000) if node.kind == "job" and origin.has_runs]
    walk = await downstream([origin, *started], history)
    exposures = [node for node in walk.nodes.values() if node.kind == "exposure"]
    deadlines = []
    for promise, node in _promised(walk, promises):
        due, seconds = promise.first_after(cycle_began), await _seconds_to(node.key, walk, history, now)
        restart_by = None if seconds is None else (due - timedelta(seconds=seconds)).replace(second=0, microsecond=0)
        late = round(now + (seconds or 0) - due.timestamp())
        deadlines.append(
            Deadline(
                name=promise.name, due=due, timezone=promise.zone, restart_by=restart_by, seconds_late=max(0, late)
            )
        )
    return Impact(
        services=tuple(Affected(name=node.name, owner=node.owner) for node in exposures[:MOST_EXPOSURES]),
        is_partial=walk.is_partial or len(exposures) > MOST_EXPOSURES,
        deadlines=tuple(sorted(deadlines, key=lambda each: each.restart_by or each.due)),
    )


def _promised(walk: Walk, promises: Sequence[Promise]) -> Iterator[tuple[Promise, Node]]:
    """Of namesakes, such as raw.orders and marts.orders, the furthest is the one that people wait for."""
    held = [node for node in reversed(walk.nodes.values()) if not node.has_runs] if promises else []
    for promise in promises:
        if node := next((each for each in held if any(same_name(promise.name, n) for n in full_names(each))), None):
            yield promise, node


async def _seconds_to(target: str, walk: Walk, history: History, now: float) -> float | None:
    """The longest way there, by each job's usual duration. None if one of them has never succeeded."""
    sources: dict[str, set[str]] = {}
    for key, fed in walk.feeds.items():
        for each in fed:
            sources.setdefault(each, set()).add(key)
    needed, waiting = dict[str, set[str]](), [target]
    while waiting:
        if (key := waiting.pop()) not in needed:
            needed[key] = sources.get(key, set())
            waiting += needed[key]
    costs: dict[str, tuple[str, float]] = {}
    for key in (key for key in needed if walk.nodes[key].has_runs):
        if (cost := await _cost(walk.nodes[key], history, now)) is None:
            return None
        costs[key] = cost
    ways: dict[str, Mapping[str, float]] = {}
    for key in _in_order(needed):
        way = max((ways[each] for each in needed[key] if each in ways), key=lambda each: sum(each.values()), default={})
        ways[key] = {**way, **dict([costs[key]] if key in costs else [])}
    return sum(ways[target].values())


async def _cost(node: Node, history: History, now: float) -> tuple[str, float] | None:
    """What has to run for this job to, and how long that takes. Models run as one `dbt build`, which counts once."""
    timeline = Timeline.of(node, await history.runs(node.key, now))
    if timeline and timeline.last.dbt_node and (parent := timeline.last.parent):
        whole = Timeline.of(node, await history.runs(parent.key, now))
        if whole and whole.usual_seconds is not None:
            return parent.key, whole.usual_seconds
    return (node.key, timeline.usual_seconds) if timeline and timeline.usual_seconds is not None else None


def _in_order(sources: dict[str, set[str]]) -> list[str]:
    """A job that reads what it writes runs once all the same."""
    while True:
        try:
            return list(TopologicalSorter(sources).static_order())
        except CycleError as error:
            circle = error.args[1]
            sources[circle[1]] = sources[circle[1]] - {circle[0]}
