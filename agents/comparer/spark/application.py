"""One Spark application, built up from the facts in its event log."""

from array import array
from collections import Counter
from dataclasses import dataclass, field

from agents.common.job_names import job_name
from agents.comparer.runs import Proof
from agents.comparer.spark import facts
from agents.comparer.spark.plans import Operator
from agents.models import Ending


def _column() -> "array[float]":
    return array("d")


@dataclass
class Stage:
    """All its attempts. Each array has one entry for each task that succeeded."""

    id: int
    shape: tuple[str, ...] = ()
    submitted: float = 0
    first_launch: float = 0
    completed: float = 0
    failure: str = ""
    seconds: "array[float]" = field(default_factory=_column)
    rows: "array[float]" = field(default_factory=_column)
    sizes: "array[float]" = field(default_factory=_column)
    executors: list[str] = field(default_factory=list)
    unfinished: dict[int, float] = field(default_factory=dict)
    """When each task was launched that has not ended, or was killed."""
    accumulators: set[int] = field(default_factory=set)
    rows_read: float = 0
    rows_fetched: float = 0
    rows_written: float = 0
    spilled: float = 0

    @property
    def is_whole(self) -> bool:
        return bool(self.completed) and not self.failure


@dataclass
class Executor:
    id: str
    host: str = ""
    cores: int = 0
    added: float = 0
    removed: float = 0
    reason: str = ""
    task_seconds: float = 0
    gc_seconds: float = 0
    fetch_seconds: float = 0


@dataclass
class Application:
    host: str
    path: str
    id: str = ""
    name: str = ""
    start: float = 0
    last: float = 0
    """The time of its latest event."""
    ended: facts.Ended | None = None
    settings: dict[str, str] = field(default_factory=dict)
    stages: dict[int, Stage] = field(default_factory=dict)
    executors: dict[str, Executor] = field(default_factory=dict)
    plans: dict[int, Operator] = field(default_factory=dict)
    """Each query's latest."""
    scans: dict[int, Operator] = field(default_factory=dict)
    """From every version of every plan, since adaptive execution drops the parts that turn out empty."""
    totals: dict[int, float] = field(default_factory=dict)
    last_work: dict[str, facts.WorkEnded] = field(default_factory=dict)
    task_failures: Counter[str] = field(default_factory=Counter)
    gaps: list[str] = field(default_factory=list)
    """Each finishes the sentence "Its event log …"."""

    @property
    def job(self) -> str:
        return job_name(self.name) or self.id

    @property
    def seconds(self) -> float:
        return self.last - self.start

    @property
    def failure(self) -> str:
        """Programs catch failures and work past them, so only the last piece of work counts."""
        last = max(self.last_work.values(), key=lambda work: work.time, default=None)
        if last and last.failure:
            return last.failure
        return f"Exit code {self.ended.exit_code}" if self.ended and self.ended.exit_code else ""

    @property
    def ending(self) -> Ending:
        return "failed" if self.failure else "succeeded" if self.ended else "unfinished"

    def proof(self, text: str, time: float = 0) -> Proof:
        return Proof(self.host, self.path, f"{self.id}: {text}", time or self.start)

    def count(self, operator: Operator, metric: str) -> float:
        return self.totals.get(operator.metrics.get(metric, -1), 0)

    def elapsed(self, stage: Stage) -> float:
        """From its first task, since until then it only waited."""
        return max(0, (stage.completed or self.last) - (stage.first_launch or stage.completed or self.last))

    def add(self, fact: facts.Fact) -> None:  # noqa: C901  One branch for each kind of fact.
        match fact:
            case facts.Task():
                self._add_task(fact)
            case facts.TaskStarted():
                stage = self._stage(fact.stage)
                stage.unfinished[fact.id] = fact.time
                stage.first_launch = stage.first_launch or fact.time
            case facts.StageChanged():
                stage = self._stage(fact.id)
                stage.shape, stage.completed, stage.failure = fact.shape, fact.completed, fact.failure
                stage.submitted = stage.submitted or fact.submitted
                self.last = max(self.last, fact.submitted, fact.completed)
            case facts.Counted():
                self.totals.update({key: max(value, self.totals.get(key, 0)) for key, value in fact.totals.items()})
                if fact.stage is not None:
                    self._stage(fact.stage).accumulators.update(fact.totals)
            case facts.Planned():
                self.plans[fact.query] = fact.plan
                self.scans |= {
                    min(each.metrics.values()): each for each in fact.plan.walk() if each.source and each.metrics
                }
            case facts.ExecutorChanged():
                self._change_executor(fact)
            case facts.Configured():
                self.settings.update(fact.settings)
            case facts.WorkEnded():
                # Adaptive execution cancels the jobs that it no longer needs, and those may end last.
                if fact.id >= self.last_work.get(fact.kind, fact).id or (fact.kind == "query" and fact.failure):
                    self.last_work[fact.kind] = fact
            case facts.Started():
                self.id, self.name, self.start = fact
            case facts.Ended():
                self.ended = fact
        self.last = max(self.last, getattr(fact, "time", 0))

    def _stage(self, number: int) -> Stage:
        return self.stages.get(number) or self.stages.setdefault(number, Stage(number))

    def _executor(self, name: str) -> Executor:
        return self.executors.get(name) or self.executors.setdefault(name, Executor(name))

    def _change_executor(self, fact: facts.ExecutorChanged) -> None:
        executor = self._executor(fact.id)
        if fact.cores:
            executor.host, executor.cores, executor.added = fact.host, fact.cores, fact.time
        else:
            executor.removed, executor.reason = fact.time, fact.reason

    def _add_task(self, task: facts.Task) -> None:
        stage, executor = self._stage(task.stage), self._executor(task.executor)
        seconds = max(0, task.finished - task.launched)
        self.last = max(self.last, task.finished)
        stage.first_launch = min(stage.first_launch or task.launched, task.launched)
        stage.spilled += task.spilled
        executor.task_seconds += seconds
        executor.gc_seconds += min(task.gc_seconds, seconds)
        executor.fetch_seconds += task.fetch_seconds
        if task.has_succeeded or task.failure:
            stage.unfinished.pop(task.id, None)
        if task.failure and len(self.task_failures) < 100:
            self.task_failures[task.failure] += 1
        if task.has_succeeded:
            stage.seconds.append(seconds)
            stage.rows.append(task.rows_read + task.rows_fetched)
            stage.sizes.append(task.bytes_read + task.bytes_fetched)
            stage.executors.append(executor.id)
            stage.rows_read += task.rows_read
            stage.rows_fetched += task.rows_fetched
            stage.rows_written += task.rows_written
