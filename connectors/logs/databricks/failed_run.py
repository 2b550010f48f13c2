"""The evidence of one run: its failed tasks' output, their clusters' fate, and the last good run."""

import asyncio
import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from agents.models import Reference, RunFacts, Target
from agents.ports import LogFile, LogListing
from connectors.logs.databricks.api import Api
from connectors.logs.databricks.shapes import Run
from connectors.logs.runs import Gaps, to_milliseconds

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
        good_run, is_rerunning, evidence = await asyncio.gather(
            self._last_good_run(),
            self._is_newer_run_going(),
            asyncio.gather(
                *map(self._output, tasks), *(self._cluster(name, user) for name, user in clusters.items() if name)
            ),
        )
        good = {task.task_key: task for task in good_run.tasks if task.has_succeeded} if good_run else {}
        keys = dict.fromkeys(task.task_key for task in tasks)
        baselines = await asyncio.gather(*(self._baseline(good[key]) for key in keys if key in good))
        facts = self._facts(tasks, good.get(tasks[0].task_key) if tasks else good_run, is_rerunning)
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
                LogFile.of_text(self.host, f"{task.task_key}/{name}", f"{text.rstrip()}\n", is_failed_run=True)
                for name, text in texts.items()
                if text
            ]
        return []

    async def _baseline(self, good: Run) -> list[LogFile]:
        with self.gaps.unless_read(f"the last good output of {good.task_key}"):
            if good.for_each_task is None and (logs := (await self.api.output(good)).logs):
                return [LogFile.of_text(self.host, f"last good run/{good.task_key}/logs", logs, is_baseline=True)]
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

    async def _last_good_run(self) -> Run | None:
        with self.gaps.unless_read("the last good run"):
            if self.run.job_id and self.run.started:
                filters = {"completed_only": "true", "start_time_to": str(to_milliseconds(self.run.started))}
                runs = await self.api.runs(self.run.job_id, filters, most_pages=1)
                return next((run for run in runs if run.has_succeeded), None)
        return None

    async def _is_newer_run_going(self) -> bool:
        with self.gaps.unless_read("the runs under way"):
            if self.run.job_id and self.run.started:
                filters = {"active_only": "true", "start_time_from": str(to_milliseconds(self.run.started))}
                runs = await self.api.runs(self.run.job_id, filters, most_pages=1)
                return any(run.run_id not in (self.run.run_id, self.run.job_run_id) for run in runs)
        return False

    def _facts(self, tasks: Sequence[Run], good: Run | None, is_rerunning: bool) -> RunFacts:
        job, failed = self.run.run_name or f"run {self.run.run_id}", tasks[0] if tasks else self.run
        is_retrying = any(task.is_going and task.task_key == failed.task_key for task in self.run.tasks)
        return RunFacts(
            title=f"task {failed.task_key} of {job}" if tasks else f"job {job}",
            seconds=failed.seconds,
            last_good_seconds=good.seconds if good else None,
            is_retrying=is_retrying or is_rerunning,
        )


def _without_markup(trace: str) -> str:
    """Some runtimes colour a notebook's trace with HTML."""
    plain, tags = _COLOUR_TAGS.subn("", trace)
    return html.unescape(plain) if tags else trace
