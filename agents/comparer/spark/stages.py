"""Causes within stages: skew, spill, and far more or fewer tasks."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median, median_low

from agents.comparer.spark.application import Application, Stage
from agents.comparer.spark.causes import PRESSURE, Cause, topics
from agents.comparer.spark.profile import Runs
from agents.comparer.spark.wording import capital, size
from agents.comparer.wording import duration, number

_UNEVEN = 3
_PARTITION_BYTES = 128 << 20


def stage_causes(runs: Runs) -> Iterator[Cause]:
    stages = sorted(runs.paired(lambda profile: profile.stages), key=lambda each: -runs.application.elapsed(each[0]))
    for check in (_skew, _straggler, _task_count):
        found = (cause for stage, earlier in stages[:20] if (cause := check(runs, stage, earlier)))
        if cause := next(found, None):
            yield cause
    yield from _spill(runs)


def described(stage: Stage) -> str:
    tasks = f"stage {stage.id} finished {number(len(stage.seconds))} task{'s' * (len(stage.seconds) != 1)}"
    if not stage.seconds:
        return tasks
    return (
        f"{tasks}; rows per task: median {number(median(stage.rows))}, most {number(max(stage.rows))}; "
        f"time per task: median {duration(median(stage.seconds))}, longest {duration(max(stage.seconds))}"
    )


def _others(values: Sequence[float]) -> float:
    """The median of all but the largest."""
    return median(sorted(values)[:-1] or [0])


def _top_shares(stages: Sequence[Sequence[float]]) -> list[float]:
    """Adaptive execution may merge a stage's partitions into so few that their shares say nothing."""
    return [max(each) / math.fsum(each) for each in stages if len(each) > 2 and any(each)]


def _is_newly_skewed(values: Sequence[float], earlier: Sequence[Sequence[float]]) -> bool:
    if len(values) < 2 or max(values) < max(_UNEVEN * _others(values), 1000):
        return False
    if shares := _top_shares(earlier):
        share, usual = max(values) / sum(values), max(shares)
        return share >= min(1.6 * usual, usual + 0.3)
    usual = max((max(each) / max(_others(each), 1) for each in earlier if len(each) > 1), default=1)
    return (
        max(values) >= 2 * usual * _others(values)
        and max(values) >= max(map(max, filter(None, earlier)), default=0) / 2
    )


def _skew(runs: Runs, stage: Stage, earlier: Sequence[Stage]) -> Cause | None:
    if stage.rows_fetched <= stage.rows_read:
        return None
    if _is_newly_skewed(stage.rows, [each.rows for each in earlier]):
        values, unit, word, usual = stage.rows, "rows", number, [each.rows for each in earlier]
    elif _is_newly_skewed(stage.sizes, [each.sizes for each in earlier]):
        values, unit, word, usual = stage.sizes, "bytes", size, [each.sizes for each in earlier]
    else:
        return None
    top, took = max(zip(values, stage.seconds, strict=True))
    if took < max(1.5 * _others(stage.seconds), 0.1 * runs.application.seconds):
        return None
    shares, others = _top_shares(usual), _others(values)
    keys = ", ".join(runs.tonight.shuffle_keys.get(stage.id, ()))
    pieces = min(math.ceil(top / max(others, sum(values) / 200)), 200)
    is_the_growth = bool(shares) and top - median(map(max, filter(None, usual))) > 0.7 * (
        sum(values) - median(map(sum, usual))
    )
    return Cause(
        "skew",
        f"stage {stage.id}",
        f"{runs.job} has data skew in stage {stage.id}{f': a hot key in {keys}' * bool(keys)}",
        f"Stage {stage.id} is skewed: one task read {top / sum(values):.0%} of the {unit} ({word(top)}, against "
        f"a median of {word(median(values) if len(values) > 2 else others)}) and took {duration(took)}, "
        f"against {duration(_others(stage.seconds))}."
        + (f" Normally the largest reads {median(shares):.0%}." if shares else ""),
        described(stage),
        "data",
        (
            f"Count tonight's rows by {keys or 'the shuffle key'} to find the hot value, often a null or a default.",
            f"Filter it out, handle it apart, or salt it over about {pieces} tasks. More executors will not help.",
        ),
        before=described(earlier[-1]) if earlier else "",
        at=stage.submitted,
        strength=0.91 if shares else 0.78,
        explains=PRESSURE | topics("slow_executor", "tasks") | (topics("growth") if is_the_growth else topics()),
    )


def _straggler(runs: Runs, stage: Stage, earlier: Sequence[Stage]) -> Cause | None:
    """A task reports its rows when it ends, so one that has not is judged by what is left."""
    if stage.is_whole or len(stage.seconds) < 3 or not 0 < len(stage.unfinished) <= 1 + len(stage.seconds) // 10:
        return None
    running = (stage.completed or runs.application.last) - min(stage.unfinished.values())
    longest = max(max(each.seconds, default=0) for each in (stage, *earlier))
    if running < 3 * longest or not runs.matters(running):
        return None
    left = median([sum(each.rows) for each in earlier] or [0]) - sum(stage.rows)
    count = len(stage.unfinished)
    cause = Cause(
        "straggler",
        f"stage {stage.id}",
        f"{runs.job} is held up by a straggler in stage {stage.id}",
        f"{capital(runs.tonight.title(stage))}: {count} task{'s' * (count > 1)} had not finished after "
        f"{duration(running)}; the others took a median of {duration(median(stage.seconds))}.",
        f"{described(stage)}; {count} unfinished",
        "unknown",
        ("Take a thread dump of that task's executor, from the Spark UI.",),
        before=described(earlier[-1]) if earlier else "",
        at=stage.submitted,
        strength=0.6,
        rerun="unknown",
    )
    if not stage.rows_fetched or left < _UNEVEN * count * median(stage.rows):
        return cause
    keys = ", ".join(runs.tonight.shuffle_keys.get(stage.id, ())) or "the shuffle key"
    return replace(
        cause,
        topic="skew",
        label=f"{runs.job} probably has data skew in stage {stage.id}",
        summary=f"{cause.summary} By the usual total, about {number(left)} rows are left for it.",
        error_class="data",
        next_steps=(f"Count tonight's rows by {keys} to find the hot key, and filter or salt it.", *cause.next_steps),
        strength=0.7,
        explains=PRESSURE,
    )


def _task_count(runs: Runs, stage: Stage, earlier: Sequence[Stage]) -> Cause | None:
    if (
        not (earlier and stage.is_whole and stage.seconds)
        or runs.application.elapsed(stage) < 0.1 * runs.application.seconds
    ):
        return None
    count, counts = len(stage.seconds), [len(each.seconds) for each in earlier]
    is_more = count >= max(3 * max(counts), max(counts) + 20)
    if not (is_more or count <= min(counts) / 2):
        return None
    usual = number(median_low(counts))
    return Cause(
        "tasks",
        f"stage {stage.id}",
        f"{runs.job} ran stage {stage.id} in too {'many' if is_more else 'few'} tasks",
        f"{capital(runs.tonight.title(stage))} ran {number(count)} task{'s' * (count > 1)} rather than {usual}, "
        f"with a median of {number(median(stage.rows))} rows each.",
        described(stage),
        "code",
        (f"Look for a changed repartition or coalesce in the job, and go back to about {usual} partitions.",),
        before=described(earlier[-1]),
        at=stage.submitted,
        strength=runs.if_slower(0.65),
        explains=frozenset() if is_more else PRESSURE,
    )


def _spilled(application: Application) -> float:
    return sum(stage.spilled for stage in application.stages.values())


def _spill(runs: Runs) -> Iterator[Cause]:
    total, usual = _spilled(runs.application), runs.usual(_spilled)
    if total <= 3 * usual:
        return
    stage = max(runs.application.stages.values(), key=lambda each: each.spilled)
    if stage.spilled < 0.1 * sum(stage.sizes) or runs.application.elapsed(stage) < 0.1 * runs.application.seconds:
        return
    tasks = max(len(stage.seconds), 1)
    wanted = max(2 * tasks, math.ceil((sum(stage.sizes) + stage.spilled) / _PARTITION_BYTES))
    yield Cause(
        "spill",
        f"stage {stage.id}",
        f"{runs.job} spilled to disk in stage {stage.id}, for lack of memory",
        f"{capital(runs.tonight.title(stage))} spilled {size(stage.spilled)} to disk"
        + (f" (normally {size(usual) if usual else 'nothing'} spills)." if runs.good else "."),
        f"stage {stage.id} spilled {size(stage.spilled)} to disk in {tasks} tasks",
        "oom",
        (f"Run that stage in about {wanted} partitions rather than {tasks}, or give each task twice the memory.",),
        before=f"spilled {size(_spilled(runs.good[-1].application))} in all" if runs.good else "",
        at=stage.submitted,
        strength=0.68,
        explains=frozenset({"gc"}),
    )
