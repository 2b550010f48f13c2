"""What is kept of each event. Times are seconds since the epoch, and text is redacted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from agents.comparer.spark.plans import Operator

VERSION = "Spark version"


class Started(NamedTuple):
    id: str
    name: str
    time: float


class Ended(NamedTuple):
    time: float
    exit_code: int


class Configured(NamedTuple):
    settings: Mapping[str, str]


class ExecutorChanged(NamedTuple):
    id: str
    time: float
    host: str = ""
    cores: int = 0
    """0 once it is removed."""
    reason: str = ""


class StageChanged(NamedTuple):
    id: int
    shape: tuple[str, ...]
    submitted: float
    completed: float
    """0 while it runs."""
    failure: str


class TaskStarted(NamedTuple):
    stage: int
    id: int
    time: float


class Task(NamedTuple):
    stage: int
    id: int
    executor: str
    launched: float
    finished: float
    has_succeeded: bool
    failure: str
    gc_seconds: float
    fetch_seconds: float
    spilled: float
    rows_read: float
    bytes_read: float
    rows_fetched: float
    bytes_fetched: float
    rows_written: float


class WorkEnded(NamedTuple):
    """A job or a query."""

    kind: str
    id: int
    time: float
    failure: str


class Planned(NamedTuple):
    query: int
    plan: Operator


class Counted(NamedTuple):
    """Accumulators' totals so far."""

    stage: int | None
    totals: Mapping[int, float]


Fact = (
    Started | Ended | Configured | ExecutorChanged | StageChanged | TaskStarted | Task | WorkEnded | Planned | Counted
)


@dataclass
class Facts:
    facts: list[Fact] = field(default_factory=list)
    damaged: int = 0
