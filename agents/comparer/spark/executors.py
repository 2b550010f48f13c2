"""Causes in the executors: none to be had, too few, lost, one slow, or busy collecting garbage."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from statistics import median
from typing import NamedTuple

from agents.comparer.spark.application import Application, Executor
from agents.comparer.spark.causes import Cause
from agents.comparer.spark.memory import OUT_OF_MEMORY, heap_of
from agents.comparer.spark.profile import Runs
from agents.comparer.spark.wording import as_setting, times
from agents.comparer.wording import duration

_PLANNED = re.compile(r"(?i)killed by driver|idle|scale down|shut ?down|finished")
_SLOWER = 2.5


def executor_causes(runs: Runs) -> Iterator[Cause]:
    for check in (_waiting, _fewer_cores, _lost, _slow_executor, _garbage):
        yield from check(runs)


def waited(application: Application) -> float:
    """The time for which it had nothing running, and either no executor yet or a stage ready to run."""
    first = min((each.added for each in application.executors.values() if each.added), default=application.last)
    stages = [each for each in application.stages.values() if each.submitted]
    # A driver may work alone for long before it wants an executor, unless it is made to wait for one.
    is_held = not stages or min(each.submitted for each in stages) - first >= 0
    changes = [(application.start, 1, 0), (max(first, application.start), -1, 0)] if is_held else []
    for stage in stages:
        end = stage.completed or application.last
        changes += [(stage.submitted, 1, 0), (min(stage.first_launch or end, end), -1, 1), (end, 0, -1)]
    total, ready, running, before = 0.0, 0, 0, application.start
    for time, more_ready, more_running in sorted(changes):
        total += time - before if ready and not running else 0
        ready, running, before = ready + more_ready, running + more_running, time
    return total


def _waiting(runs: Runs) -> Iterator[Cause]:
    seconds, usual = waited(runs.application), runs.usual(waited)
    if seconds < max(2 * usual, usual + 3) or not runs.matters(seconds - usual) or seconds - usual < 0.4 * runs.overrun:
        return
    queue = runs.application.settings.get("spark.yarn.queue")
    place = f"the queue {queue}" if queue else "the cluster"
    yield Cause(
        "waiting",
        "executors",
        f"{runs.job} waited {duration(seconds)} for executors",
        f"For {duration(seconds)} of its {duration(runs.application.seconds)} it was waiting for the cluster to give "
        f"it resources, with no task running{f' (normally {duration(usual)})' * bool(runs.good)}.",
        f"no executor for {duration(seconds)}",
        "quota",
        (
            f"See what else held {place} then, or whether nodes were slow to start.",
            f"Reserve {max(peak_cores(runs.application), 1)} cores for {runs.job}, or move it or the other work.",
        ),
        before=f"no executor for {duration(waited(runs.good[-1].application))}" if runs.good else "",
        strength=runs.if_slower(0.9 if seconds - usual >= 0.6 * runs.overrun else 0.62),
        explains=frozenset({"cores"}),
        rerun="may_help",
    )


def peak_cores(application: Application) -> int:
    changes = [(each.added, each.cores) for each in application.executors.values()]
    changes += [(each.removed, -each.cores) for each in application.executors.values() if each.removed]
    return max(accumulate(change for _, change in sorted(changes)), default=0)


def _fewer_cores(runs: Runs) -> Iterator[Cause]:
    cores, usual = peak_cores(runs.application), runs.usual(peak_cores)
    if runs.good and 0 < cores <= 0.7 * min(peak_cores(each.application) for each in runs.good):
        yield Cause(
            "cores",
            "executors",
            f"{runs.job} got fewer executor cores than usual",
            f"Its executors had {cores} core{'s' * (cores > 1)} at most, rather than {usual:.0f}.",
            f"executor cores at most: {cores}",
            "quota",
            (f"See what else held the cluster, or which nodes are out; {runs.job} needs {usual:.0f} cores.",),
            before=f"executor cores at most: {peak_cores(runs.good[-1].application)}",
            strength=runs.if_slower(0.8),
            explains=frozenset({"tasks", "unsplittable"}),
            rerun="may_help",
        )


def _lost_in(application: Application) -> list[Executor]:
    busy_until = max((each.completed or application.last for each in application.stages.values()), default=0)
    gone = (each for each in application.executors.values() if 0 < each.removed <= busy_until)
    return [each for each in gone if not _PLANNED.search(each.reason) and not OUT_OF_MEMORY.search(each.reason)]


def _lost(runs: Runs) -> Iterator[Cause]:
    lost = _lost_in(runs.application)
    if len(lost) > 2 * runs.usual(lambda each: len(_lost_in(each))):
        hosts = sorted({each.host for each in lost})
        yield Cause(
            "lost_executors",
            "executors",
            f"{runs.job} lost {len(lost)} executor{'s' * (len(lost) > 1)}",
            f"Executor {lost[0].id} on {lost[0].host} was the first to be lost, and its work had to be done again.",
            f"executor {lost[0].id} on {lost[0].host} removed: {lost[0].reason}",
            "service_down",
            (f"Read that executor's log, and the system log of {', '.join(hosts[:3])}.",),
            at=lost[0].removed,
            strength=runs.if_slower(0.6),
            explains=frozenset({"cores", "waiting", "tasks", "straggler"}),
            rerun="may_help",
        )


class _Laggard(NamedTuple):
    executor: Executor
    stage: int
    seconds: float
    others: float
    lost: float


def _laggards(application: Application) -> Iterator[_Laggard]:
    """Each executor's typical task against the others', in the same stage and for as many rows."""
    for stage in application.stages.values():
        tasks = defaultdict(list)
        for name, seconds, rows in zip(stage.executors, stage.seconds, stage.rows, strict=True):
            tasks[name].append((seconds, rows))
        typical = {name: tuple(map(median, zip(*own, strict=True))) for name, own in tasks.items()}
        if len(typical) < 2:
            continue
        name = max(typical, key=lambda each: typical[each][0])
        seconds, rows = typical.pop(name)
        others, other_rows = map(median, zip(*typical.values(), strict=True))
        # An executor's first task also loads its classes.
        is_warm = len(tasks[name]) > 1 or seconds > others + 30
        if is_warm and seconds >= _SLOWER * others * max(1, (rows + 1) / (other_rows + 1)):
            lost = min((seconds - others) * len(tasks[name]), application.elapsed(stage))
            yield _Laggard(application.executors[name], stage.id, seconds, others, lost)


def _slow_executor(runs: Runs) -> Iterator[Cause]:
    laggards, lost = list(_laggards(runs.application)), defaultdict[str, float](float)
    for each in laggards:
        lost[each.executor.id] += each.lost
    if not laggards:
        return
    worst = max(laggards, key=lambda each: (lost[each.executor.id], each.lost))
    executor, usual = worst.executor, runs.usual(lambda each: sum(laggard.lost for laggard in _laggards(each)))
    if lost[executor.id] - usual < 0.1 * runs.application.seconds:
        return
    busy = executor.task_seconds or 1
    is_network, is_garbage = executor.fetch_seconds > 0.5 * busy, executor.gc_seconds > 0.3 * busy
    why = " Most of that was waiting for shuffle data." * is_network + " It was collecting garbage (GC)." * is_garbage
    is_only_host = len({each.host for each in runs.application.executors.values()}) == 1
    yield Cause(
        "slow_executor",
        f"executor {executor.id}",
        f"{runs.job} was held up by one slow executor: executor {executor.id} on {executor.host}",
        f"In stage {worst.stage} its tasks took {duration(worst.seconds)} each, {times(worst.seconds, worst.others)} "
        f"the others' {duration(worst.others)}, for no more rows.{why}",
        f"stage {worst.stage}: median task {duration(worst.seconds)} on executor {executor.id} ({executor.host}), "
        f"{duration(worst.others)} on the others",
        "network" if is_network else "oom" if is_garbage else "cpu",
        (
            f"Check the load, disks and network of {executor.host}, and take it out of the cluster if it is at fault.",
            "Set spark.speculation=true, so that slow tasks are tried again elsewhere.",
        ),
        at=runs.application.stages[worst.stage].submitted,
        strength=0.85 if runs.matters(lost[executor.id] - usual) else 0.5,
        explains=frozenset({"gc", "straggler"}),
        culprit="" if is_only_host else executor.host,
        rerun="may_help",
    )


def _garbage_share(application: Application) -> float:
    executors = application.executors.values()
    return sum(each.gc_seconds for each in executors) / (sum(each.task_seconds for each in executors) or 1)


def _garbage(runs: Runs) -> Iterator[Cause]:
    share, usual = _garbage_share(runs.application), runs.usual(_garbage_share)
    if share < max(0.2, 2 * usual, usual + 0.15):
        return
    name, value, heap = heap_of(runs.application)
    yield Cause(
        "gc",
        name,
        f"{runs.job} is short of heap, and spends its time in garbage collection",
        f"GC took {share:.0%} of task time{f' (normally {usual:.0%})' * bool(runs.good)}, with {name} at {value}.",
        f"GC took {share:.0%} of task time",
        "oom",
        (
            f"Raise {name} from {value} to {as_setting(2 * heap)}.",
            "Look for what fills the heap: cached data, a large broadcast or a leak.",
        ),
        ((name, value),),
        f"GC took {_garbage_share(runs.good[-1].application):.0%} of task time" if runs.good else "",
        strength=0.8 if share > 0.5 else runs.if_slower(0.8),
    )
