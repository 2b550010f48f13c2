"""A bundle's metrics/ and traces/, and those of its baseline/."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from agents.models import Series, SignalQuery, Span
from agents.ports import SignalSource
from bot.bundles.tables import Table
from bot.common.errors import SetupError
from connectors.common.folders import walk

_ENDINGS = tuple(kind + packed for kind in (".csv", ".tsv") for packed in ("", ".gz", ".bz2", ".xz", ".zst"))
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
_YES, _NO = ("true", "1", "yes", "error"), ("", "false", "0", "no", "ok")

Readings = dict[tuple[str, str], dict[float, float]]
"""For each entity and metric, the value at each time."""


@dataclass
class CopiedSignals(SignalSource):
    """It gives every entity, whichever were asked for."""

    readings: Readings
    healthy_readings: Readings
    traces: Sequence[Sequence[Span]]
    healthy_traces: Sequence[Sequence[Span]]
    name: str = "files"

    async def series(self, query: SignalQuery) -> Sequence[Series]:
        start, end = _bounds(query)
        found = {
            key: {time: value for time, value in points.items() if start <= time <= end}
            for key, points in self.readings.items()
        }
        for key, points in self.healthy_readings.items() if query.is_baseline else ():
            found[key] = found.get(key, {}) | points
        return [Series(*key, *zip(*sorted(points.items()), strict=True)) for key, points in found.items() if points]

    async def spans(self, query: SignalQuery) -> Sequence[Span]:
        start, end = _bounds(query)
        within = [trace for trace in self.traces if start <= min(span.start for span in trace) <= end]
        return [span for trace in (*within, *(self.healthy_traces if query.is_baseline else ())) for span in trace]

    async def check(self) -> None:
        return None


def open_signals(bundle: Path) -> CopiedSignals | None:
    """Everything is read now, so that a bad file is an error and not a gap."""
    readings, traces, baseline = read_metrics(bundle / "metrics"), read_traces(bundle / "traces"), bundle / "baseline"
    if not (readings or traces):
        return None
    return CopiedSignals(readings, read_metrics(baseline / "metrics"), traces, read_traces(baseline / "traces"))


def read_metrics(folder: Path) -> Readings:
    """Of two readings at one time, as from two replicas, the higher is kept."""
    readings: Readings = defaultdict(dict)
    for path in _tables_in(folder):
        table = Table(path, ("timestamp", "entity", "metric", "value"))
        columns = table.times("timestamp"), table.names("entity"), table.names("metric"), table.numbers("value")
        for time, entity, metric, value in zip(*columns, strict=True):
            if value is not None:
                points = readings[entity, metric]
                points[time] = max(value, points.get(time, value))
    return dict(readings)


def read_traces(folder: Path) -> list[list[Span]]:
    traces = defaultdict(list)
    for path in _tables_in(folder):
        names = ("trace_id", "span_id", "parent_id", "service", "operation", "start", "duration_ms")
        table = Table(path, names, optional=["error"])
        columns = zip(
            _ids(table, "trace_id"),
            _ids(table, "span_id"),
            _ids(table, "parent_id"),
            table.names("service"),
            table.texts("operation", may_be_empty=True),
            table.times("start"),
            _durations(table),
            _errors(table),
            strict=True,
        )
        for row in columns:
            traces[row[0]].append(Span(*row))
    return list(traces.values())


def _ids(table: Table, column: str) -> list[str]:
    ids = [cell.lower() for cell in table.texts(column, may_be_empty=column == "parent_id")]
    if rounded := next((each for each in ids if "e+" in each), None):
        raise table.error_at(ids.index(rounded), f"a spreadsheet has rounded {column}; import that column as text")
    return ids


def _durations(table: Table) -> Iterator[float]:
    for index, duration in enumerate(table.numbers("duration_ms")):
        if duration is None or duration < 0:
            raise table.error_at(index, "duration_ms should be a number, zero or more")
        yield duration


def _errors(table: Table) -> Iterator[bool]:
    for index, cell in enumerate(table.texts("error", may_be_empty=True)):
        if cell.lower() not in _YES + _NO:
            raise table.error_at(index, "error should be true, false or empty")
        yield cell.lower() in _YES


def _tables_in(folder: Path) -> list[Path]:
    # Excel keeps a lock file, named ~$..., beside one that is open.
    paths = sorted(Path(each.path) for each in walk(folder, []) if each.is_file() and not each.name.startswith("~$"))
    tables = [path for path in paths if path.name.lower().endswith(_ENDINGS)]
    if not tables and (workbook := next((path for path in paths if path.suffix.lower() in _WORKBOOKS), None)):
        raise SetupError(f"{workbook} is a workbook; save it as CSV.")
    return tables


def _bounds(query: SignalQuery) -> tuple[float, float]:
    start, end = query.window.start, query.window.end
    return start.timestamp() if start else -math.inf, end.timestamp() if end else math.inf
