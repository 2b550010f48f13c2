"""Causes in the queries: a join that multiplies rows, a lost broadcast, and other changes of plan."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from agents.comparer.spark.causes import PRESSURE, Cause, Topic, topics
from agents.comparer.spark.profile import Join, Profile, Runs
from agents.comparer.spark.wording import as_setting, bytes_in, size, times
from agents.comparer.wording import number, roughly

THRESHOLD = "spark.sql.autoBroadcastJoinThreshold"
_STRATEGIES = {"SortMergeJoin": "sort-merge join", "ShuffledHashJoin": "shuffled hash join"}
_NO_EQUALITY = "Give the join an equality on its keys again, with no OR."
_ONE_TASK: frozenset[Topic] = frozenset({"unsplittable", "skew", "broadcast"})
_COSTLY: dict[str, tuple[str, str, frozenset[Topic]]] = {
    "CartesianProduct": ("a cartesian product (cross join)", _NO_EQUALITY, frozenset({"join", "skew"})),
    "BroadcastNestedLoopJoin": ("a nested loop join", _NO_EQUALITY, frozenset({"join", "skew"})),
    "BatchEvalPython": ("a Python UDF", "Use built-in functions in place of the UDF.", frozenset()),
    "ArrowEvalPython": ("a Python UDF", "Use built-in functions in place of the UDF.", frozenset()),
    "Coalesce": ("a coalesce into fewer tasks", "Remove it, or use repartition.", _ONE_TASK),
    "SinglePartition": ("a shuffle into a single partition", "Partition the window or the output by a key.", _ONE_TASK),
    "Generate": ("an explode", "Filter before it, or remove it.", frozenset({"join"})),
}
_PLUMBING = ("AQEShuffleRead", "CustomShuffleReader", "ReusedExchange", "EmptyRelation", "LocalTableScan", "Filter")


def query_causes(runs: Runs) -> Iterator[Cause]:
    for join, earlier in runs.paired(lambda profile: profile.joins):
        yield from _multiplying(runs, join, earlier)
        if earlier and join.strategy in _STRATEGIES and all(each.strategy == "BroadcastHashJoin" for each in earlier):
            yield _lost_broadcast(runs, join, earlier[-1])
    if runs.good:
        yield from _read_again(runs)
        yield from _changed_plan(runs)


def described_join(join: Join) -> str:
    rows = f"took in {number(join.rows_in)} rows and put out {number(join.rows_out)}"
    return f"{join.strategy} on {join.keys or 'no key'} {rows}"


def _multiplying(runs: Runs, join: Join, earlier: Sequence[Join]) -> Iterator[Cause]:
    if not join.rows_in or (runs.good and not earlier):
        return
    usual = median([each.rows_out for each in earlier] or [join.rows_in])
    usual_factor = max([each.rows_out / (each.rows_in or 1) for each in earlier] or [5])
    factor = join.rows_out / join.rows_in
    if factor < max(1.5, 1.8 * usual_factor) or join.rows_out < max(2 * usual, 1000):
        return
    grown = [
        f"{table.name} has {number(table.rows)} rows (normally {roughly(before[-1].rows)})"
        for table, before in runs.paired(lambda profile: profile.tables)
        if before and table.name in join.tables and table.rows > 1.5 * before[-1].rows
    ]
    keys, sides = join.keys or "its condition", " and ".join(join.tables[:3]) or "both sides"
    yield Cause(
        "join",
        f"join on {keys}",
        f"{runs.job}'s join on {keys} multiplies rows",
        f"The join put out {number(join.rows_out)} rows from {number(join.rows_in)}"
        f"{f' (normally about {roughly(usual)})' * bool(earlier)}, so it has duplicate keys on both sides."
        + (f" {'; '.join(grown[:2])}." if grown else ""),
        described_join(join),
        "data",
        (
            f"Count the rows for each {keys} in {sides}, and remove the duplicates.",
            f"Then rerun: tonight's output may count rows {times(factor, usual_factor if earlier else 1)} over.",
        ),
        (("rows out of the join", number(join.rows_out)),),
        described_join(earlier[-1]) if earlier else "",
        join.stage.submitted if join.stage else 0,
        0.92,
        PRESSURE | {"skew", "tasks", "broadcast", "growth"},
        ("duplicated", "wrong"),
    )


def _lost_broadcast(runs: Runs, join: Join, before: Join) -> Cause:
    name = next(iter(before.broadcast), "")
    table, was = runs.tonight.tables.get(name), runs.good[-1].tables.get(name)
    small = table.name if table else "the smaller side"
    limit = bytes_in(runs.application.settings.get(THRESHOLD, "10m")) or 0
    change = (
        f"The join on {join.keys} was a broadcast hash join and is now a {_STRATEGIES[join.strategy]} "
        f"({join.strategy}), which shuffles {number(join.rows_in)} rows."
    )
    cause = Cause(
        "broadcast",
        f"join on {join.keys}",
        f"{runs.job} lost the broadcast of {small}",
        change,
        described_join(join),
        "code",
        (
            "Look for a change to the query, such as a removed broadcast hint, or for lost table statistics.",
            f"Hint broadcast({small}){f', which is {size(table.size)} on disk' if table and table.size else ''}.",
        ),
        (("join", f"{before.strategy} → {join.strategy}"),),
        described_join(before),
        join.stage.submitted if join.stage else 0,
        explains=PRESSURE | {"skew", "tasks", "plan"},
        kind="setting",
    )
    if not (table and was and table.size > max(1.15 * was.size, limit) and limit > 0):
        return cause
    return replace(
        cause,
        summary=f"{small} grew from {size(was.size)} to {size(table.size)}, past {THRESHOLD} ({size(limit)}). {change}",
        error_class="data",
        next_steps=(
            f"Check that {small} is meant to be this large.",
            f"If so, and the driver has the memory, set {THRESHOLD} to {as_setting(1.5 * table.size)}.",
        ),
    )


def _read_again(runs: Runs) -> Iterator[Cause]:
    for table, earlier in runs.paired(lambda profile: profile.tables):
        if earlier and table.scans >= 2 * (usual := max(each.scans for each in earlier)) > 0:
            was_cached = _operators(runs.good[-1])["InMemoryTableScan"] > _operators(runs.tonight)["InMemoryTableScan"]
            yield Cause(
                "plan",
                table.name,
                f"{runs.job} {'lost its cache, and recomputes' if was_cached else 'rereads'} {table.name}",
                f"Its plan has changed: it scans {table.name} {table.scans} times rather than {usual}.",
                f"{table.scans} scans of {table.name}",
                "code",
                ("Find the change to the job's code.", f"Cache what it computes from {table.name}, and reuse that."),
                before=f"{earlier[-1].scans} of {table.name}",
                strength=0.85,
                explains=PRESSURE | {"tasks"},
                kind="setting",
            )
            return


def _operators(profile: Profile) -> Counter[str]:
    return Counter(each.name for each in profile.operators if each.name not in _PLUMBING)


def _changed_plan(runs: Runs) -> Iterator[Cause]:
    now, earlier = _operators(runs.tonight), [_operators(each) for each in runs.good]
    added = [name for name in now if all(now[name] > each[name] for each in earlier)]
    costly = next((name for name in _COSTLY if name in added), None)
    if not (costly or (added and runs.is_slower)):
        return
    what, step, explains = _COSTLY.get(
        costly or "", (", ".join(added[:4]), "Undo it, or allow for the time.", frozenset())
    )
    more = ", ".join(f"{now[name] - earlier[-1][name]} more {name}" for name in added[:4])
    yield Cause(
        "plan",
        costly or added[0],
        f"{runs.job}'s query plan changed: it now has {what}",
        f"The plan has {more} than in good runs.",
        f"the plan has {', '.join(f'{now[name]} {name}' for name in added[:6])}",
        "code",
        ("Find the change to the job's code.", step),
        before=f"the plan has {', '.join(f'{earlier[-1][name]} {name}' for name in added[:6])}",
        strength=0.85 if costly else 0.6,
        explains=PRESSURE | topics("tasks") | explains if costly else topics("tasks"),
        kind="setting",
    )
