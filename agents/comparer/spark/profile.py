"""An application by its tables, joins and stages, under keys that stay the same from run to run."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import NamedTuple, TypeVar

from agents.comparer.spark.application import Application, Stage
from agents.comparer.spark.plans import BYTES, FETCHED, FILES, PARTITIONS, ROWS, SHUFFLED, Operator, Source

Part = TypeVar("Part")
_NOISE_SECONDS = 3


class Table(NamedTuple):
    """The figures are those of its largest scan."""

    name: str
    source: Source
    rows: float
    files: float
    size: float
    partitions: float
    scans: int
    stage: Stage | None


class Join(NamedTuple):
    keys: str
    strategy: str
    rows_in: float
    """From its larger side."""
    rows_out: float
    broadcast: tuple[str, ...]
    """The tables on that side, if it has one."""
    tables: tuple[str, ...]
    stage: Stage | None


class Profile:
    def __init__(self, application: Application, aliases: Sequence["Profile"] = ()) -> None:
        """A table that has moved takes the name that it has in `aliases`, if its columns say which it is."""
        self.application = application
        self._stage_of = {key: stage for stage in application.stages.values() for key in stage.accumulators}
        sources = {scan.source for scan in application.scans.values() if scan.source}
        own = {source.table for source in sources}
        known = {name: table.source.columns for other in aliases for name, table in other.tables.items()}
        by_columns = {columns: name for name, columns in known.items() if columns and name not in own}
        self._names = {
            each.table: by_columns[each.columns]
            for each in sources
            if each.table not in known and each.columns in by_columns
        }

    @cached_property
    def tables(self) -> dict[str, Table]:
        count, scans = self.application.count, dict[str, list[Table]]()
        for scan in self.application.scans.values():
            rows, files, size, partitions = (count(scan, metric) for metric in (ROWS, FILES, BYTES, PARTITIONS))
            if scan.source and (rows or files or self.application.ending == "succeeded"):
                table = Table(scan.source.table, scan.source, rows, files, size, partitions, 1, self._stage(scan, ROWS))
                scans.setdefault(self._name(scan.source), []).append(table)
        tables = {
            key: max(found, key=lambda each: (each.size, each.rows))._replace(
                scans=sum(each.rows > 0 for each in found)
            )
            for key, found in scans.items()
        }
        # A program that uses no SQL has no plan to name its input.
        reader = max(self.application.stages.values(), key=lambda stage: stage.rows_read, default=None)
        if not tables and reader and reader.rows_read:
            source = Source("the input", "", "")
            tables[source.table] = Table(source.table, source, reader.rows_read, 0, sum(reader.sizes), 0, 1, reader)
        return tables

    @cached_property
    def operators(self) -> list[Operator]:
        """Once each, though a cached or reused part comes again in later plans."""
        every = (operator for plan in self.application.plans.values() for operator in plan.walk())
        return list({tuple(each.metrics.values()) or id(each): each for each in every}.values())

    @cached_property
    def joins(self) -> dict[str, Join]:
        joins = [self._join(operator) for operator in self.operators if operator.is_join]
        return _keyed(joins, lambda join: f"{join.keys} {join.tables}")

    @cached_property
    def stages(self) -> dict[str, Stage]:
        """Ids and names say little, so a stage is known by what it reads and does, and then by its order."""
        inputs: dict[int, set[str]] = {}
        for scan in self.application.scans.values():
            if scan.source and (stage := self._stage(scan, ROWS)):
                inputs.setdefault(stage.id, set()).add(self._name(scan.source))

        def key(stage: Stage) -> str:
            reads = [*sorted(inputs.get(stage.id, ())), *self.shuffle_keys.get(stage.id, ())]
            return str((stage.id in inputs, reads or [each for each in stage.shape if each != "AQEShuffleRead"]))

        return _keyed([stage for _, stage in sorted(self.application.stages.items()) if stage.first_launch], key)

    @cached_property
    def shuffle_keys(self) -> dict[int, tuple[str, ...]]:
        """For each stage, the columns by which its rows were dealt out to its tasks."""
        largest_last = sorted(self.operators, key=lambda each: self.application.count(each, SHUFFLED))
        return {stage.id: each.keys for each in largest_last if (stage := self._stage(each, FETCHED))}

    @cached_property
    def titles(self) -> dict[int, str]:
        titles = {number: f"shuffle by {', '.join(keys)}" for number, keys in self.shuffle_keys.items() if keys}
        titles |= {each.stage.id: f"join on {each.keys}" for each in self.joins.values() if each.stage and each.keys}
        by_size = sorted(self.tables.values(), key=lambda table: table.rows)
        return titles | {table.stage.id: f"read {table.name}" for table in by_size if table.stage}

    def title(self, stage: Stage) -> str:
        return f"stage {stage.id}" + (f" ({self.titles[stage.id]})" if stage.id in self.titles else "")

    def _name(self, source: Source) -> str:
        return self._names.get(source.table, source.table)

    def _stage(self, operator: Operator, metric: str) -> Stage | None:
        return self._stage_of.get(operator.metrics.get(metric, -1))

    def _tables_under(self, operator: Operator) -> tuple[str, ...]:
        return tuple(sorted({self._name(each.source) for each in operator.walk() if each.source}))

    def _join(self, join: Operator) -> Join:
        count = self.application.count
        sides = (
            next(filter(None, (count(each, ROWS) or count(each, SHUFFLED) for each in side.walk())), 0)
            for side in join.children
        )
        broadcast = (
            name
            for side in join.children
            if side.name in ("BroadcastExchange", "ReusedExchange")
            for name in self._tables_under(side)
        )
        return Join(
            ", ".join(join.keys),
            join.name,
            max(sides, default=0),
            count(join, ROWS),
            tuple(broadcast),
            self._tables_under(join),
            self._stage(join, ROWS),
        )


def _keyed(parts: Sequence[Part], key: Callable[[Part], str]) -> dict[str, Part]:
    seen, keyed = Counter[str](), dict[str, Part]()
    for part in parts:
        seen[name := key(part)] += 1
        keyed[f"{name} {seen[name]}"] = part
    return keyed


@dataclass(frozen=True)
class Runs:
    """Tonight's run, and the good ones before it, oldest first. There may be none."""

    tonight: Profile
    good: Sequence[Profile]

    @property
    def application(self) -> Application:
        return self.tonight.application

    @property
    def job(self) -> str:
        return self.application.job

    def usual(self, measure: Callable[[Application], float]) -> float:
        return median([measure(each.application) for each in self.good] or [0])

    def paired(self, parts: Callable[[Profile], Mapping[str, Part]]) -> Iterator[tuple[Part, list[Part]]]:
        """Each of tonight's with its counterparts."""
        earlier = [parts(each) for each in self.good]
        for key, part in parts(self.tonight).items():
            yield part, [each[key] for each in earlier if key in each]

    @cached_property
    def usual_seconds(self) -> float:
        return self.usual(lambda each: each.seconds)

    @property
    def overrun(self) -> float:
        return self.application.seconds - self.usual_seconds

    @cached_property
    def is_slower(self) -> bool:
        """By more than its good runs differ among themselves."""
        times = [each.application.seconds for each in self.good]
        return bool(times) and self.application.seconds > max(
            1.5 * self.usual_seconds, max(times) + max(_NOISE_SECONDS, max(times) - min(times))
        )

    def if_slower(self, strength: float) -> float:
        """For what often changes and does no harm."""
        longest = max((each.application.seconds for each in self.good), default=0)
        if self.is_slower or self.application.ending != "succeeded":
            return strength
        return min(strength, 0.6) if self.application.seconds > max(1.35 * self.usual_seconds, 1.2 * longest) else 0

    def matters(self, seconds: float) -> bool:
        """Whether this much time is a fair part of what is to be explained."""
        return seconds >= max(0.25 * self.overrun, 0.1 * self.application.seconds)
