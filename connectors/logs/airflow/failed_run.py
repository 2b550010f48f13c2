"""The evidence of one DAG run: its failed tasks' logs, and the same tasks in the last good run."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from agents.models import RunFacts, Target
from agents.ports import LogFile, LogListing
from connectors.common.host_globs import is_well_formed
from connectors.logs.airflow.api import MOST_LOG_BYTES, Api, DagRun, TaskInstance, stamp
from connectors.logs.runs import Gaps

MOST_TASKS = 5
_TRIES = 2


@dataclass(frozen=True)
class FailedRun:
    api: Api
    run: DagRun
    target_name: str
    gaps: Gaps

    async def read(self) -> LogListing:
        run, tasks = self.run, await self._failed_tasks()
        query = f"failed tasks of {run.dag_id}, run {run.dag_run_id}"
        if not tasks and run.state != "failed":
            return LogListing([], query=query, left_out=str(self.gaps))
        good_run, is_rerunning, logs = await asyncio.gather(
            self._last_good_run(), self._is_newer_run_going(), asyncio.gather(*map(self._failed_tries, tasks))
        )
        good_tasks = await asyncio.gather(*(self._in_good_run(task, good_run) for task in tasks))
        baselines = await asyncio.gather(*map(self._baseline, tasks, good_tasks))
        hosts = dict.fromkeys(host for task in tasks if (host := _host_of(task)))
        return LogListing(
            [self._states(tasks), *(file for files in (*logs, *baselines) for file in files)],
            query=query,
            left_out=str(self.gaps),
            leads=[Target(name=host) for host in hosts],
            run=_task_facts(tasks, good_tasks[0], is_rerunning) if tasks else _run_facts(run, good_run, is_rerunning),
        )

    async def _failed_tasks(self) -> Sequence[TaskInstance]:
        """The first to fail comes first, and one of each mapped task comes before any task's second."""
        listed = await self.api.failed_tasks(self.run.dag_id, self.run.dag_run_id, {})
        now = datetime.now(UTC)
        tasks = sorted(listed.rows, key=lambda task: (task.state != "failed", task.ended or now))
        first_of = {task.task_id: task for task in reversed(tasks)}
        tasks.sort(key=lambda task: first_of[task.task_id] is not task)
        if len(tasks) > MOST_TASKS or listed.is_cut:
            count = f"{len(tasks)}{' or more' if listed.is_cut else ''}"
            self.gaps.append(f"read {min(len(tasks), MOST_TASKS)} of {count} failed tasks")
        return tasks[:MOST_TASKS]

    def _states(self, tasks: Sequence[TaskInstance]) -> LogFile:
        """Says what happened even when a task died before it logged, or the run timed out with no task failing."""
        lines = [f"Task {task.name} is in state {task.state}, on try {task.try_number}" for task in tasks]
        text = "\n".join(lines) or "The run is in state failed, but none of its tasks is: see the scheduler's log"
        return LogFile.of_text(self.target_name, f"{self.run.dag_run_id}/states", f"{text}\n", is_failed_run=True)

    async def _failed_tries(self, task: TaskInstance) -> list[LogFile]:
        """The try before the last can hold the cause, where the last only trips over what it left."""
        numbers = range(task.last_failed_try, max(task.last_failed_try - _TRIES, 0), -1)
        logs = await asyncio.gather(*(self._log(task, number, self._file_host(task)) for number in numbers))
        return [file for files in logs for file in files]

    async def _baseline(self, task: TaskInstance, good: TaskInstance | None) -> list[LogFile]:
        return await self._log(good, good.try_number, self._file_host(task)) if good else []

    async def _log(self, task: TaskInstance, try_number: int, host: str) -> list[LogFile]:
        is_good = task.state == "success"
        what = f"the last good log of {task.name}" if is_good else f"the log of {task.name}, try {try_number}"
        with self.gaps.unless_read(what):
            if (log := await self.api.log(task, try_number)) is None:
                self.gaps.append(f"Airflow no longer has {what}")
                return []
            text, is_cut = log
            if is_cut:
                self.gaps.append(f"read only the last {MOST_LOG_BYTES >> 20} MB of {what}")
            path = f"{task.dag_id}/{task.dag_run_id}/{task.name}/attempt={try_number}.log"
            return [LogFile.of_text(host, path, text, is_baseline=is_good, is_failed_run=not is_good)]
        return []

    async def _last_good_run(self) -> DagRun | None:
        before = {"start_date_lte": stamp(self.run.started)} if self.run.started else {}
        with self.gaps.unless_read("the last good run"):
            listed = await self.api.runs(self.run.dag_id, {"state": "success", **before}, most=2)
            return next((run for run in listed.rows if run.dag_run_id != self.run.dag_run_id), None)
        return None

    async def _in_good_run(self, task: TaskInstance, good_run: DagRun | None) -> TaskInstance | None:
        with self.gaps.unless_read("the last good run"):
            good = await self.api.same_task(task, good_run) if good_run else None
            return good if good and good.state == "success" else None
        return None

    async def _is_newer_run_going(self) -> bool:
        with self.gaps.unless_read("the runs under way"):
            listed = await self.api.runs(self.run.dag_id, {"state": ["queued", "running"]})
            others = [run for run in listed.rows if run.dag_run_id != self.run.dag_run_id]
            return any(not (run.started and self.run.started) or run.started > self.run.started for run in others)
        return False

    def _file_host(self, task: TaskInstance) -> str:
        return _host_of(task) or self.target_name


def _host_of(task: TaskInstance) -> str | None:
    return task.hostname if task.has_just_failed and task.hostname and is_well_formed(task.hostname) else None


def _task_facts(tasks: Sequence[TaskInstance], good: TaskInstance | None, is_rerunning: bool) -> RunFacts:
    first = tasks[0]
    return RunFacts(
        title=f"task {first.name} of {first.dag_id}",
        seconds=first.seconds if first.has_just_failed else None,
        last_good_seconds=good.seconds if good else None,
        is_retrying=is_rerunning or first.state != "failed",
    )


def _run_facts(run: DagRun, good: DagRun | None, is_rerunning: bool) -> RunFacts:
    return RunFacts(
        title=f"DAG {run.dag_id}",
        seconds=run.seconds,
        last_good_seconds=good.seconds if good else None,
        is_retrying=is_rerunning,
    )
