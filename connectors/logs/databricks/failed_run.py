"""The evidence of one run: its failed tasks' output, their clusters' fate, and the last good runs."""

import asyncio
import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from agents.common.job_names import job_name
from agents.models import Reference, RunFacts, Target
from agents.ports import LogFile, LogListing
from connectors.logs.databricks.api import Api
from connectors.logs.databricks.pipelines import events_file
from connectors.logs.databricks.shapes import Run
from connectors.logs.runs import GOOD_RUNS, Gaps, to_milliseconds

KIND = "databricks_run"
MOST_TASKS = 5
_CLUSTER_LAG = timedelta(minutes=5)
"""A cluster's end is recorded a little after the task's."""
_COLOUR_TAGS = re.compile(r'</?(?:span|div)(?: class="[\w -]*")?>')


@dataclass(frozen=True)
class FailedRun:
    api: Api
    run: Run
    host: str
    gaps: Gaps
    _started_runs: list[int] = field(default_factory=list)

    async def read(self) -> LogListing:
        failed = self.run.failed_tasks
        if len(failed) > MOST_TASKS:
            self.gaps.append(f"read {MOST_TASKS} of {len(failed)} failed tasks")
        tasks = failed[:MOST_TASKS]
        # A job that never started its tasks has its cluster on itself.
        clusters = {
            each.cluster_instance.cluster_id: each for each in (self.run, *tasks[::-1]) if each.cluster_instance
        }
        good_runs, is_rerunning, evidence = await asyncio.gather(
            self._good_runs(),
            self._is_newer_run_going(),
            asyncio.gather(
                *map(self._output, tasks),
                *map(self._pipeline, tasks),
                *(self._cluster(name, user) for name, user in clusters.items() if name),
            ),
        )
        good = [{task.task_key: task for task in run.tasks if task.has_succeeded} for run in good_runs]
        keys = dict.fromkeys(task.task_key for task in tasks)
        baselines = await asyncio.gather(
            *(self._baseline(run[key], run is good[0]) for run in good for key in keys if key in run)
        )
        last_good = None if not good else good[0].get(tasks[0].task_key) if tasks else good_runs[0]
        facts = self._facts(tasks, last_good, is_rerunning)
        return LogListing(
            [self._states(tasks), *(file for files in (*evidence, *baselines) for file in files)],
            query=f"failed tasks of run {self.run.run_id}",
            left_out=str(self.gaps),
            leads=[Target.of(Reference(kind=KIND, value=str(run_id))) for run_id in sorted(self._started_runs)],
            run=facts,
        )

    def _states(self, tasks: Sequence[Run]) -> LogFile:
        named = [*((f"Task {task.task_key}", task) for task in tasks), ("The run", self.run)]
        records = [(each.ended or datetime.now(UTC), f"{name} is in state {each.outcome}") for name, each in named]
        return LogFile.of_records(self.host, "states", records, is_failed_run=True)

    async def _output(self, task: Run) -> list[LogFile]:
        if task.for_each_task is not None and task.run_id != self.run.run_id:
            self._started_runs.append(task.run_id)  # Its iterations are listed under its own id.
            return []
        with self.gaps.unless_read(f"the output of {task.task_key}"):
            output = await self.api.output(task)
            if output.run_job_output and output.run_job_output.run_id:
                self._started_runs.append(output.run_job_output.run_id)
            if output.logs_truncated:
                self.gaps.append(f"Databricks kept only the last 5 MB of the log of {task.task_key}")
            texts = {"error": output.error, "error_trace": _without_markup(output.error_trace), "logs": output.logs}
            return [
                LogFile.of_text(self.host, _path(task, name), f"{text.rstrip()}\n", is_failed_run=True)
                for name, text in texts.items()
                if text
            ]
        return []

    async def _pipeline(self, task: Run) -> list[LogFile]:
        if not (task.pipeline_task and task.started):
            return []
        with self.gaps.unless_read(f"the events of the pipeline of {task.task_key}"):
            pipeline, end = str(task.pipeline_task.get("pipeline_id", "")), task.ended or datetime.now(UTC)
            events, is_cut = await self.api.pipeline_events(pipeline, task.started, end + timedelta(seconds=1))
            return events_file(self.host, _path(task, "events"), events, is_cut, self.gaps)
        return []

    async def _baseline(self, good: Run, is_last: bool) -> list[LogFile]:
        with (self.gaps if is_last else Gaps()).unless_read(f"the last good output of {good.task_key}"):
            if good.for_each_task is None and (logs := (await self.api.output(good)).logs):
                return [LogFile.of_text(self.host, _path(good, "logs"), logs, is_baseline=True)]
        return []

    async def _cluster(self, cluster_id: str, user: Run) -> list[LogFile]:
        """Only what happened while the task ran: a shared cluster has a life before and after it."""
        end = (user.ended or datetime.now(UTC)) + _CLUSTER_LAG
        start, records = user.started or self.run.started or end - 2 * _CLUSTER_LAG, []
        with self.gaps.unless_read(f"cluster {cluster_id}"):
            cluster = await self.api.cluster(cluster_id)
            reason, terminated = cluster.termination_reason, cluster.terminated
            if reason and terminated and start <= terminated <= end and reason.type != "SUCCESS":
                records.append((terminated, f"Cluster {cluster_id} was terminated. Reason: {reason}"))
            events, is_cut = await self.api.events(cluster_id, start, end)
            records += [(event.timestamp, f"Cluster {cluster_id} event {event}") for event in events]
            if is_cut:
                self.gaps.append(f"read only the last {len(events)} events of cluster {cluster_id}")
        return [LogFile.of_records(self.host, f"cluster {cluster_id}", records, is_failed_run=True)] if records else []

    async def _good_runs(self) -> list[Run]:
        with self.gaps.unless_read("the last good run"):
            runs = await self._other_runs("completed_only", "start_time_to")
            return [run for run in runs if run.has_succeeded][:GOOD_RUNS]
        return []

    async def _is_newer_run_going(self) -> bool:
        with self.gaps.unless_read("the runs under way"):
            return bool(await self._other_runs("active_only", "start_time_from"))
        return False

    async def _other_runs(self, which: str, edge: str) -> list[Run]:
        """Runs that were submitted on their own have nothing in common but a name."""
        this, is_submitted = self.run, self.run.run_type == "SUBMIT_RUN"
        if not (this.started and (this.job_id or is_submitted)):
            return []
        filters = {which: "true", edge: str(to_milliseconds(this.started))}
        runs = await self.api.runs(None if is_submitted else this.job_id, filters, most_pages=1)
        runs = [run for run in runs if not is_submitted or job_name(run.run_name) == job_name(this.run_name)]
        return [run for run in runs if run.run_id not in (this.run_id, this.job_run_id)]

    def _facts(self, tasks: Sequence[Run], good: Run | None, is_rerunning: bool) -> RunFacts:
        job, failed = self.run.run_name or f"run {self.run.run_id}", tasks[0] if tasks else self.run
        is_retrying = any(task.is_going and task.task_key == failed.task_key for task in self.run.tasks)
        return RunFacts(
            title=f"task {failed.task_key} of {job}" if tasks else f"job {job}",
            seconds=failed.seconds,
            last_good_seconds=good.seconds if good else None,
            is_retrying=is_retrying or is_rerunning,
        )


def _path(task: Run, name: str) -> str:
    return f"{task.run_id}/{task.task_key}/{name}"


def _without_markup(trace: str) -> str:
    """Some runtimes colour a notebook's trace with HTML."""
    plain, tags = _COLOUR_TAGS.subn("", trace)
    return html.unescape(plain) if tags else trace
