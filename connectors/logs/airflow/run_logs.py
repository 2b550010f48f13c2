"""The evidence of one DAG run: its failed tasks' logs or, if none failed, its others', and theirs in good runs."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from agents.models import RunFacts, Target
from agents.ports import LogFile, LogListing
from connectors.common.host_globs import is_well_formed
from connectors.logs.airflow.api import MOST_LOG_BYTES, Api, DagRun, TaskInstance, stamp
from connectors.logs.runs import GOOD_RUNS, Gaps

MOST_TASKS = 5
MOST_UNFAILED_TASKS = 8
_TRIES = 2

Tasks = Mapping[str, TaskInstance]


@dataclass(frozen=True)
class RunLogs:
    api: Api
    run: DagRun
    target_name: str
    gaps: Gaps

    async def read(self) -> LogListing:
        run, tasks = self.run, await self._failed_tasks()
        if not tasks and run.state != "failed":
            return await self._read_unfailed()
        good_runs, is_rerunning, logs = await asyncio.gather(
            self._good_runs(), self._is_newer_run_going(), asyncio.gather(*map(self._failed_tries, tasks))
        )
        good_tasks, baselines = await self._baselines(tasks, good_runs)
        hosts = dict.fromkeys(host for task in tasks if (host := _host_of(task)))
        return LogListing(
            [self._states(tasks), *(file for files in logs for file in files), *baselines],
            query=f"failed tasks of {run.dag_id}, run {run.dag_run_id}",
            left_out=str(self.gaps),
            leads=[Target(name=host) for host in hosts],
            run=_task_facts(tasks, good_tasks.get(tasks[0].name), is_rerunning)
            if tasks
            else _run_facts(run, next(iter(good_runs), None), is_rerunning),
        )

    async def _read_unfailed(self) -> LogListing:
        """A run that loads no rows succeeds, and one that hangs has not failed yet. The busiest tasks come first."""
        run = self.run
        listed = await self.api.tasks(run.dag_id, run.dag_run_id, {"state": ["success", "running", "deferred"]})
        tasks = [task for task in listed.rows if task.try_number]
        tasks.sort(key=lambda task: (task.state == "success", task.map_index > 0, -(task.seconds or 0)))
        if len(tasks) > MOST_UNFAILED_TASKS:
            self.gaps.append(f"read the longest {MOST_UNFAILED_TASKS} of {len(tasks)} tasks")
        tasks = tasks[:MOST_UNFAILED_TASKS]
        good_runs, logs = await asyncio.gather(
            self._good_runs(), asyncio.gather(*(self._log(task, task.try_number, self.gaps) for task in tasks))
        )
        files = [
            LogFile.of_text(self._file_host(task), _path(task, task.try_number), text)
            for task, text in zip(tasks, logs, strict=True)
            if text
        ]
        files += (await self._baselines(tasks, good_runs))[1]
        return LogListing(files, f"tasks of {run.dag_id}, run {run.dag_run_id} ({run.state})", str(self.gaps))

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
        logs = await asyncio.gather(*(self._log(task, number, self.gaps) for number in numbers))
        return [
            LogFile.of_text(self._file_host(task), _path(task, number), text, is_failed_run=True)
            for number, text in zip(numbers, logs, strict=True)
            if text
        ]

    async def _baselines(self, tasks: Sequence[TaskInstance], runs: Sequence[DagRun]) -> tuple[Tasks, list[LogFile]]:
        """The last good run's tasks, and these tasks' logs in each good run. Only the last one's lack is a gap."""

        async def of_run(run: DagRun, gaps: Gaps) -> tuple[Tasks, list[LogFile]]:
            good: Tasks = {}
            with gaps.unless_read("the last good run"):
                listed = await self.api.tasks(run.dag_id, run.dag_run_id, {"state": "success"})
                good = {task.name: task for task in listed.rows if task.try_number}
            pairs = [(task, good[task.name]) for task in tasks if task.name in good]
            logs = await asyncio.gather(*(self._log(twin, twin.try_number, gaps) for _, twin in pairs))
            return good, [
                LogFile.of_text(self._file_host(task), _path(twin, twin.try_number), text, is_baseline=True)
                for (task, twin), text in zip(pairs, logs, strict=True)
                if text
            ]

        found = await asyncio.gather(*(of_run(run, self.gaps if run is runs[0] else Gaps()) for run in runs if tasks))
        return found[0][0] if found else {}, [file for _, files in found for file in files]

    async def _log(self, task: TaskInstance, try_number: int, gaps: Gaps) -> bytes:
        is_earlier = task.dag_run_id != self.run.dag_run_id
        what = f"the last good log of {task.name}" if is_earlier else f"the log of {task.name}, try {try_number}"
        with gaps.unless_read(what):
            if (log := await self.api.log(task, try_number)) is None:
                gaps.append(f"Airflow no longer has {what}")
                return b""
            if log[1]:
                gaps.append(f"read only the last {MOST_LOG_BYTES >> 20} MB of {what}")
            return log[0]
        return b""

    async def _good_runs(self) -> list[DagRun]:
        before = {"start_date_lte": stamp(self.run.started)} if self.run.started else {}
        with self.gaps.unless_read("the last good run"):
            listed = await self.api.runs(self.run.dag_id, {"state": "success", **before}, most=GOOD_RUNS + 1)
            return [run for run in listed.rows if run.dag_run_id != self.run.dag_run_id][:GOOD_RUNS]
        return []

    async def _is_newer_run_going(self) -> bool:
        with self.gaps.unless_read("the runs under way"):
            listed = await self.api.runs(self.run.dag_id, {"state": ["queued", "running"]})
            others = [run for run in listed.rows if run.dag_run_id != self.run.dag_run_id]
            return any(not (run.started and self.run.started) or run.started > self.run.started for run in others)
        return False

    def _file_host(self, task: TaskInstance) -> str:
        return _host_of(task) or self.target_name


def _path(task: TaskInstance, try_number: int) -> str:
    """A folder with a date in it is known for one run's, whatever else it is called."""
    run = task.dag_run_id
    if task.started and not re.search(r"20\d\d-\d\d-\d\d", run):
        run += f" of {task.started:%Y-%m-%d}"
    return f"{task.dag_id}/{run}/{task.name}/attempt={try_number}.log"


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
