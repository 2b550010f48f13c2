"""Causes in what the application read: more of it, or laid out badly."""

import math
from collections.abc import Iterator, Sequence
from operator import attrgetter
from statistics import median, median_low

from agents.comparer.spark.causes import PRESSURE, Cause, topics
from agents.comparer.spark.profile import Runs, Table
from agents.comparer.spark.wording import size, times
from agents.comparer.wording import duration, number, roughly

GROWN = 1.8
_FILE_BYTES = 128 << 20
_TEXT_FORMATS = ("csv", "json", "text", "xml", "")


def input_causes(runs: Runs) -> Iterator[Cause]:
    tables = list(runs.paired(lambda profile: profile.tables))
    for table, earlier in tables:
        if earlier or not runs.good:
            yield from _small_files(runs, table, earlier)
            yield from _unsplittable(runs, table, earlier)
        if earlier:
            yield from _lost_pruning(runs, table, earlier)
            yield from _lost_pushdown(runs, table, earlier)
    yield from _growth(runs, [(table, earlier) for table, earlier in tables if earlier])


def described_scan(table: Table) -> str:
    parts = [f"{number(table.rows)} rows", size(table.size) * bool(table.size)]
    parts += [f"{number(table.files)} file{'s' * (table.files != 1)}"] * bool(table.files)
    parts += [f"{number(table.partitions)} partition{'s' * (table.partitions != 1)}"] * bool(table.partitions)
    return f"scan of {table.name} read {', '.join(filter(None, parts))}"


def _start(table: Table) -> float:
    return table.stage.submitted if table.stage else 0


def _growth(runs: Runs, tables: Sequence[tuple[Table, Sequence[Table]]]) -> Iterator[Cause]:
    """In rows; or in bytes, for wider rows and for a scan that has not finished. A small table's growth is no news."""
    for measure, word in ((attrgetter("rows"), number), (attrgetter("size"), size)):
        usual = [median(map(measure, earlier)) for _, earlier in tables]
        highest = sum(max(map(measure, earlier)) for _, earlier in tables)
        total = sum(measure(table) for table, _ in tables)
        if not sum(usual) or total < max(GROWN * sum(usual), 1.4 * highest):
            continue
        (table, earlier), normal = max(zip(tables, usual, strict=True), key=lambda each: measure(each[0][0]) - each[1])
        now, ratio, unit = measure(table), total / sum(usual), " rows" * (word is number)
        spread = f", from {number(table.partitions)} partitions rather than {number(earlier[-1].partitions)}"
        spread *= table.partitions >= GROWN * earlier[-1].partitions > 0
        was_main = normal >= 0.3 * max(usual)
        cores = sum(each.cores for each in runs.application.executors.values() if not each.removed) or 1
        yield Cause(
            "growth",
            table.name,
            f"{runs.job}'s input grew {times(now, normal)}",
            f"It read {word(now)}{unit} of {table.name}, {times(now, normal)} the usual "
            f"{roughly(normal) if unit else size(normal)}{spread}.",
            described_scan(table),
            "data",
            (
                f"Ask whoever supplies {table.name} whether this is meant: a backfill, a replay or duplicates.",
                f"If it is, about {math.ceil(cores * ratio)} cores rather than {cores}, with "
                f"{times(ratio, 1)} the shuffle partitions, would keep the usual time.",
            ),
            (("input", f"{word(now)}{unit}"), ("normally", f"{word(normal)}{unit}")),
            described_scan(earlier[-1]),
            _start(table),
            0.9 if ratio >= 3 else 0.75,
            PRESSURE | (topics("tasks", "join", "broadcast") if was_main else topics("tasks")),
            ("duplicated",),
        )
        return


def _lost_pruning(runs: Runs, table: Table, earlier: Sequence[Table]) -> Iterator[Cause]:
    was, now = earlier[-1].source.partition_filter, table.source.partition_filter
    is_known = any(
        (now, table.source.filter_form) == (each.source.partition_filter, each.source.filter_form) for each in earlier
    )
    usual, usual_files = median(each.partitions for each in earlier), median(each.files for each in earlier)
    unit, count, normal = ("partitions", table.partitions, usual) if usual else ("files", table.files, usual_files)
    # A job that named its partition's folder had no filter to lose.
    was_pruned = (was and not is_known) or (
        not usual and table.partitions > 1 and table.rows >= GROWN * earlier[-1].rows
    )
    if not (was_pruned and count >= GROWN * normal > 0 and table.size >= 1.3 * median(each.size for each in earlier)):
        return
    columns = ", ".join(was) or "the partition column"
    yield Cause(
        "pruning",
        table.name,
        f"{runs.job} lost partition pruning on {table.name}",
        f"The query's partition filter on {columns} {'has changed' if now else 'is gone'}, so it scanned "
        f"{number(count)} {unit} of {table.name} rather than {number(normal)}: {number(table.files)} files and "
        f"{number(table.rows)} rows (normally {number(usual_files)} and {roughly(earlier[-1].rows)}).",
        f"{described_scan(table)}; partition filter: {', '.join(now) or 'none'}",
        "code",
        (
            f"Find the change to the query's filter on {table.name}.",
            f"Filter on {columns} itself, with no OR on another column, so that it prunes again.",
        ),
        ((f"{unit} read", f"{number(normal)} → {number(count)}"),),
        f"{described_scan(earlier[-1])}; partition filter: {', '.join(was) or 'none'}",
        _start(table),
        0.93,
        PRESSURE | {"growth", "small_files", "tasks", "join", "broadcast", "skew", "plan"},
        kind="setting",
    )


def _lost_pushdown(runs: Runs, table: Table, earlier: Sequence[Table]) -> Iterator[Cause]:
    lost = ", ".join(name for name in earlier[-1].source.pushed_filter if name not in table.source.pushed_filter)
    usual = median(each.rows for each in earlier)
    if lost and table.rows >= GROWN * usual and table.size <= 1.3 * median(each.size for each in earlier):
        yield Cause(
            "pruning",
            table.name,
            f"{runs.job} lost filter pushdown on {table.name}",
            f"The filter on {lost} no longer reaches the scan, which read {number(table.rows)} rows "
            f"(normally about {roughly(usual)}).",
            described_scan(table),
            "code",
            (f"Find the change to the query, and test {lost} itself, with no function or cast around it.",),
            before=f"{described_scan(earlier[-1])}; pushed filter: {lost}",
            at=_start(table),
            explains=PRESSURE | {"growth", "plan", "unsplittable"},
            kind="setting",
        )


def _small_files(runs: Runs, table: Table, earlier: Sequence[Table]) -> Iterator[Cause]:
    if table.files < 50 or (each_size := table.size / table.files) > _FILE_BYTES / 16:
        return
    usual = median([each.files for each in earlier] or [0])
    if earlier and (table.files < 4 * usual or each_size > median(each.size for each in earlier) / (usual or 1) / 3):
        return
    if not earlier and (table.files < 1000 or each_size > 1 << 20):
        return
    has_usual_rows = table.rows < GROWN * median([each.rows for each in earlier] or [0])
    wanted = math.ceil(max(usual, table.size / _FILE_BYTES, 1))
    yield Cause(
        "small_files",
        table.name,
        f"{runs.job}'s input came as {number(table.files)} small files",
        f"{table.name} is {number(table.files)} files of about {size(each_size)} each"
        f"{f' (normally {number(usual)} files)' * bool(earlier)}, and each must be listed and opened.",
        described_scan(table),
        "data",
        (
            f"Compact {table.name} into about {wanted} file{'s' * (wanted > 1)}.",
            "Ask its supplier what changed in how it is written.",
        ),
        (("files", f"{number(usual)} → " * bool(earlier) + number(table.files)),),
        described_scan(earlier[-1]) if earlier else "",
        _start(table),
        # Each file's own header and footer make the same rows larger.
        explains=topics("tasks", "gc", "plan", "straggler") | (topics("growth") if has_usual_rows else topics()),
    )


def _top_share(table: Table) -> float:
    return max(table.stage.rows) / sum(table.stage.rows) if table.stage and sum(table.stage.rows) else 0


def _unsplittable(runs: Runs, table: Table, earlier: Sequence[Table]) -> Iterator[Cause]:
    """The log names no file, so this goes by one task reading what several normally share."""
    stage, application = table.stage, runs.application
    if stage is None or not table.files:
        return
    share, longest = _top_share(table), max(stage.seconds, default=0)
    usual = median([_top_share(each) for each in earlier] or [0])
    if earlier:
        is_lumped = share >= min(1.7 * usual, 0.7 + 0.3 * usual) > 0 and usual < 0.85 and share * table.files >= 0.8
    else:
        is_lumped = share * table.size > 4 * _FILE_BYTES
    if not (is_lumped and longest >= 0.5 * application.elapsed(stage) and longest >= 0.1 * application.seconds):
        return
    # With many like files to a task, it is how Spark packs them that has changed.
    if table.files > 2 * len(stage.rows) and share < 2 / len(stage.rows):
        return
    is_text = table.source.format.lower() in _TEXT_FORMATS
    why = "gzip or multi-line text cannot be split" if is_text else "a single row group cannot be split"
    tasks = median_low([len(each.stage.rows) for each in earlier if each.stage] or [0])
    normally = f" Normally {number(tasks)} tasks share it." if tasks else ""
    pieces = math.ceil(max(tasks, table.size / _FILE_BYTES, 2))
    yield Cause(
        "unsplittable",
        table.name,
        f"{runs.job}'s input came as a large unsplittable file",
        f"In stage {stage.id} one task read {share:.0%} of {table.name} ({number(table.files)} {table.source.format} "
        f"file{'s' * (table.files > 1)}, {size(table.size)}) and took {duration(longest)}; probably {why}.{normally}",
        f"{described_scan(table)}, in {len(stage.rows)} task{'s' * (len(stage.rows) > 1)}",
        "data",
        (
            f"Have {table.name} delivered as {pieces} files or more, "
            + ("or uncompressed, as bzip2 or as Parquet." if is_text else "or with smaller row groups."),
            f"Until then, add repartition({pieces}) straight after the read.",
        ),
        (("largest task", f"{number(max(stage.rows))} rows"),),
        f"{described_scan(earlier[-1])}, in {len(earlier[-1].stage.rows)} tasks"
        if earlier and earlier[-1].stage
        else "",
        stage.submitted,
        0.85,
        PRESSURE | {"tasks", "slow_executor"},
    )
