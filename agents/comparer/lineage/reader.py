"""From what a ticket names, upstream to the first run that differs."""

import asyncio
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from agents.common.complaints import OF_OUTPUT
from agents.common.wording import counted
from agents.comparer.lineage.faults import faults_in
from agents.comparer.lineage.graph import Node
from agents.comparer.lineage.history import History
from agents.comparer.lineage.impact import Promise, impact_below
from agents.comparer.lineage.naming import EXACT, LIKELY, LOOSE, Subject, earliest_meant, subject_of
from agents.comparer.lineage.origins import Origin, awaits_its_turn, origins_of
from agents.comparer.lineage.timeline import Timeline, as_run, successes
from agents.comparer.lineage.walks import Walk, upstream
from agents.comparer.readers import Search
from agents.comparer.runs import as_datetime
from agents.models import Comparison, Complaint, Difference, Ending

_CLOCKS_DIFFER = 120
_MOST_ORIGINS = 3
_RIVAL = 0.8
_EFFECT = 0.75
_BY_FIT = {EXACT: 1, LIKELY: 0.97, LOOSE: 0.85}
_RECENT = 26 * 3600
_SURE_TEST = 0.7
_PARTLY = "the lineage upstream is too large to walk whole"
_SILENT = "no job upstream has sent an event since, so events may not be reaching ARIA"


@dataclass
class LineageReader:
    history: History
    promises: Sequence[Promise] = ()
    clock: Callable[[], float] | None = time.time
    """None for a bundle, whose present is when its ticket opened."""
    name: str = "lineage"

    async def compare(self, search: Search) -> Sequence[Comparison]:
        if (subject := await subject_of(search.incident, self.history)) is None:
            return ()
        if search.focus.reporter and search.focus.says_failed and subject.fit == LOOSE:
            return ()  # One stray word is no reason to look past the logs of a job that failed on that host.
        if search.focus.reporter and subject.fit < EXACT:
            # A ticket about a host may mention a table in passing.
            subject = subject._replace(fit=LOOSE)
        since = earliest_meant(search.incident.text, search.anchor)
        deadline = (2 * time.monotonic() + search.deadline) / 3
        return await self.trace(subject, search.anchor, deadline, search.focus.complaints, since)

    async def trace(
        self,
        subject: Subject,
        anchor: float,
        deadline: float,
        complaints: Collection[Complaint] = (),
        since: float | None = None,
    ) -> list[Comparison]:
        """The likeliest origin first, or one comparison that found no difference."""
        walk = await upstream(subject.nodes, self.history, anchor + _CLOCKS_DIFFER, deadline)
        timelines = {key: found for key, runs in walk.runs.items() if (found := Timeline.of(walk.nodes[key], runs))}
        if not timelines:
            return []
        parents = await self._parents(timelines, anchor)
        awaited = {key for key, each in timelines.items() if awaits_its_turn(each, parents, anchor)}

        def find() -> list[Origin]:
            faults = faults_in(walk, timelines, anchor, since)
            kept = [each for each in faults if each.key not in awaited or each.difference.kind != "not_started"]
            return origins_of(kept, walk, parents, complaints, anchor)

        origins = await asyncio.to_thread(find)
        # How long a job took bears on no ticket about its output.
        origins = [each for each in origins if each.fault.difference.kind != "slow" or _is_asked(each, complaints)]
        if not origins:
            sound = self._sound(subject, walk, timelines, complaints, anchor)
            return (
                [] if subject.fit == LOOSE else [sound.model_copy(update={"ending": "unfinished"} if awaited else {})]
            )
        is_silent = len(parents) != 1 or any(not each.last.parent for each in timelines.values())
        is_silent &= len(timelines) > 2 and all(each.overdue(anchor) for each in timelines.values())
        gap = _PARTLY if walk.is_partial else _SILENT if is_silent else ""
        first, *rivals = (
            self._comparison(origin, walk, _BY_FIT[subject.fit] * _standing(origin, origins[0]), gap)
            for origin in origins[:_MOST_ORIGINS]
        )
        if subject.fit == LOOSE and OF_OUTPUT.isdisjoint(complaints):
            return [first.model_copy(update={"is_named": False})]
        job = origins[0].fault.timeline
        impact = await impact_below(
            job.node, self.history, self.promises, _cycle_began(job, anchor), self.clock() if self.clock else anchor
        )
        return [first.model_copy(update={"impact": impact}), *rivals]

    async def _parents(self, timelines: Mapping[str, Timeline], anchor: float) -> dict[str, Timeline]:
        parents = {}
        for parent in {each.last.parent for each in timelines.values() if each.last.parent}:
            runs = await self.history.runs(parent.key, anchor + _CLOCKS_DIFFER)
            if found := Timeline.of(Node(key=parent.key, kind="job", name=parent.name), runs):
                parents[parent.key] = found
        return parents

    def _comparison(self, origin: Origin, walk: Walk, factor: float, gap: str) -> Comparison:
        timeline, found = origin.fault.timeline, origin.fault.difference
        path = _path([timeline.node, *walk.way_back(origin.entry)])
        effects = [each.difference for each in origin.effects if each.difference.kind != "not_started"]
        told = (complaint for each in (origin.fault, *origin.effects) for complaint in each.difference.accounts_for)
        lead = {
            # With nothing upstream to account for a failing test, the rows that fail it are the cause.
            "is_effect": found.is_effect and not (timeline.node.kind == "test" and found.strength >= _SURE_TEST),
            "strength": round(found.strength * factor, 2),
            "accounts_for": tuple(dict.fromkeys(told)),
        }
        run, is_missing = as_run(timeline.last), found.kind == "not_started"
        return Comparison(
            job=timeline.node.name,
            reader=self.name,
            started=None if is_missing else as_datetime(run.start),
            ended=None if is_missing else as_datetime(timeline.last.ended),
            ending="not_started" if is_missing else run.ending,
            last_record=run.last.record,
            good_runs=len(successes(timeline.cycles if is_missing else timeline.cycles[:-1])),
            compared="its schedule, row counts, columns and SQL",
            differences=(found.model_copy(update=lead), *(_as_effect(each, found, factor) for each in effects[:4])),
            path=path,
            gap=gap,
        )

    def _sound(
        self,
        subject: Subject,
        walk: Walk,
        timelines: Mapping[str, Timeline],
        complaints: Collection[Complaint],
        anchor: float,
    ) -> Comparison:
        jobs = [each for each in timelines.values() if each.node.kind == "job"] or list(timelines.values())
        last, counts = as_run(jobs[0].last), sum(len(as_run(each.last).measures) for each in jobs)
        is_recent = jobs[0].schedule is not None or anchor - jobs[0].last.started < _RECENT
        # Sound data says nothing of why a dashboard or a query is down or slow.
        is_beside = not any(node.has_runs for node in subject.nodes) and OF_OUTPUT.isdisjoint(complaints)
        ending: Ending = "succeeded" if is_recent and not (is_beside and complaints) else "unknown"
        if any(each.last.state == "running" for each in jobs):
            ending = "unfinished"
        return Comparison(
            job=jobs[0].node.name,
            reader=self.name,
            started=as_datetime(last.start),
            ended=as_datetime(max(each.last.ended or 0 for each in timelines.values()) or None),
            ending=ending,
            last_record=last.last.record,
            good_runs=min(len(successes(each.cycles[:-1])) for each in jobs),
            compared=f"the {counted(len(jobs), 'job')} that lead to {subject.nodes[0].shown} "
            f"(schedules, {counted(counts, 'row count')}, columns and SQL)",
            path=_path(walk.way_back(jobs[0].node.key)),
            gap=_PARTLY if walk.is_partial else "",
        )


def _is_asked(origin: Origin, complaints: Collection[Complaint]) -> bool:
    found = origin.fault.difference
    return not found.is_effect or any(each in complaints for each in found.accounts_for)


def _standing(origin: Origin, best: Origin) -> float:
    """A rival that fits as well costs confidence, and one that fits less is only listed."""
    if origin is best:
        return 1
    return (
        min(1, _RIVAL * best.fault.difference.strength / origin.fault.difference.strength) * origin.weight / best.weight
    )


def _as_effect(effect: Difference, cause: Difference, factor: float) -> Difference:
    """Whatever its error says, it is not to outrank what caused it."""
    strength = round(min(effect.strength, _EFFECT * cause.strength) * factor, 2)
    return effect.model_copy(update={"is_effect": True, "strength": strength})


def _path(nodes: Sequence[Node]) -> tuple[str, ...]:
    """A model and the table of its name are one step."""
    jobs = {node.name for node in nodes if node.has_runs}
    return tuple(dict.fromkeys(node.shown for node in nodes if node.has_runs or node.shown.split(".")[-1] not in jobs))


def _cycle_began(job: Timeline, now: float) -> float:
    due, began = job.overdue(now), job.cycles[-1][0].started
    return began if due is None or job.schedule is None else now - (now - due) % job.schedule.period
