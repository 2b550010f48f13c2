"""The few calls that ARIA makes. Airflow 2 and 3 differ in them only where noted."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from agents.common.wording import counted
from agents.ports import UpstreamError
from connectors.common.http import reading_reply, segment
from connectors.logs.airflow.events import render_events
from connectors.logs.airflow.session import Params, Session

ANY = "~"
MOST_LOG_BYTES = 4 << 20
_PAGE = 100
_MOST_PAGES = 5
_MOST_TASKS = _PAGE * _MOST_PAGES
_FAILED = ("failed", "up_for_retry")
_UNDER_WAY = ("scheduled", "queued", "running", "deferred")


class _Row(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    dag_id: str
    dag_run_id: str
    state: str | None
    started: AwareDatetime | None = Field(default=None, alias="start_date")
    ended: AwareDatetime | None = Field(default=None, alias="end_date")

    @property
    def seconds(self) -> float | None:
        return (self.ended - self.started).total_seconds() if self.started and self.ended else None


class DagRun(_Row):
    has_failed_task: bool = False
    """A run goes on after a task fails, and can even succeed."""

    @property
    def has_failed(self) -> bool:
        return self.state == "failed" or self.has_failed_task

    @property
    def has_succeeded(self) -> bool:
        return self.state == "success"

    @property
    def was_stopped(self) -> bool:
        return False


class TaskInstance(_Row):
    task_id: str
    try_number: int
    map_index: int = -1
    hostname: str | None = None

    @property
    def name(self) -> str:
        return self.task_id if self.map_index < 0 else f"{self.task_id}[{self.map_index}]"

    @property
    def has_just_failed(self) -> bool:
        """Otherwise a later try is under way, and the times and the host are that try's."""
        return self.state in _FAILED

    @property
    def last_failed_try(self) -> int:
        return self.try_number if self.has_just_failed else self.try_number - 1


Row = TypeVar("Row", bound=_Row)


@dataclass(frozen=True)
class Rows(Generic[Row]):
    rows: Sequence[Row]
    is_cut: bool = False


class Api:
    def __init__(self, session: Session) -> None:
        self._session = session

    async def dags(self, offset: str) -> tuple[list[tuple[str, str]], str]:
        """One page, for a `NameList`."""
        reply = await self._session.get("/dags", {"limit": _PAGE, "offset": offset or 0})
        with reading_reply("Airflow"):
            page = reply.json() if reply else {"dags": []}
            names = [str(dag["dag_id"]) for dag in page["dags"]]
            end = int(offset or 0) + len(names)
            return [(name, name) for name in names], str(end) if names and end < page["total_entries"] else ""

    async def runs(self, dag: str, filters: Params, most: int = _PAGE) -> Rows[DagRun]:
        """Newest first."""
        path = f"/dags/{segment(dag)}/dagRuns"
        return await self._list(path, "dag_runs", DagRun, {"order_by": "-start_date", **filters}, most)

    async def run(self, dag: str, run_id: str) -> DagRun | None:
        return await self._one(_run_path(dag, run_id), DagRun)

    async def tasks(self, dag: str, run_id: str, filters: Params, most: int = _MOST_TASKS) -> Rows[TaskInstance]:
        if await self._session.version() == 3:
            filters = {**filters, "order_by": "-start_date"}
        return await self._list(
            f"{_run_path(dag, run_id)}/taskInstances", "task_instances", TaskInstance, filters, most
        )

    async def failed_tasks(self, dag: str, run_id: str, filters: Params) -> Rows[TaskInstance]:
        """Those that failed, wait for a retry or are on one."""
        listed = await self.tasks(dag, run_id, {"state": [*_FAILED, *_UNDER_WAY], **filters})
        return Rows([task for task in listed.rows if task.has_just_failed or task.try_number > 1], listed.is_cut)

    async def same_task(self, task: TaskInstance, run: DagRun) -> TaskInstance | None:
        path = f"{_run_path(run.dag_id, run.dag_run_id)}/taskInstances/{segment(task.task_id)}"
        return await self._one(path if task.map_index < 0 else f"{path}/{task.map_index}", TaskInstance)

    async def check(self) -> str:
        """Runs, tasks and logs each need a permission of their own."""
        if not (runs := (await self.runs(ANY, {"state": ["success", "failed"]}, most=1)).rows):
            if not (dags := (await self.dags(""))[0]):
                raise UpstreamError("forbidden", "Airflow shows ARIA's account no DAG; give it the Viewer role.")
            return f"It sees the DAG {dags[0][0]}, and no finished run yet."
        run, saw = runs[0], f"run {runs[0].dag_run_id} of {runs[0].dag_id}"
        for task in (await self.tasks(run.dag_id, run.dag_run_id, {"state": ["success", "failed"]}, most=1)).rows:
            if task.try_number and (log := await self.log(task, task.try_number)):
                return f"Read {counted(len(log[0].splitlines()), 'line')} of {task.name} in {saw}."
        return f"It sees {saw}, which has no log."

    async def clear(self, dag: str, body: object) -> int:
        """Sent once. Gives the number of tasks that it cleared."""
        reply = await self._session.post_once(clear_path(dag), body)
        with reading_reply("Airflow"):
            return len(reply.json()["task_instances"])

    async def log(self, task: TaskInstance, try_number: int) -> tuple[bytes, bool] | None:
        """The log as text, and whether its start was left off."""
        # Both of these forms stream a line at a time, so the end can be kept. The JSON form cannot be cut.
        is_structured = await self._session.version() == 3
        reply = await self._session.get(
            f"{_run_path(task.dag_id, task.dag_run_id)}/taskInstances/{segment(task.task_id)}/logs/{try_number}",
            {"full_content": "true", **({"map_index": task.map_index} if task.map_index >= 0 else {})},
            "application/x-ndjson" if is_structured else "text/plain",
            most_bytes=MOST_LOG_BYTES,
            keep_end=True,
        )
        if reply is None:
            return None
        body = (reply.body.partition(b"\n")[2] or reply.body) if reply.is_cut else reply.body
        return (await asyncio.to_thread(render_events, body) if is_structured else body), reply.is_cut

    async def _one(self, path: str, shape: type[Row]) -> Row | None:
        reply = await self._session.get(path, {})
        with reading_reply("Airflow"):
            return None if reply is None else shape.model_validate(reply.json())

    async def _list(self, path: str, key: str, shape: type[Row], filters: Params, most: int) -> Rows[Row]:
        rows: list[Row] = []
        for _ in range(_MOST_PAGES):
            reply = await self._session.get(path, {**filters, "limit": min(_PAGE, most), "offset": len(rows)})
            if reply is None:
                return Rows(rows)
            with reading_reply("Airflow"):
                page = reply.json()
                rows += map(shape.model_validate, page[key])
                if len(rows) >= page["total_entries"]:
                    return Rows(rows)
            if len(rows) >= most:
                break
        return Rows(rows, is_cut=True)


def stamp(time: datetime) -> str:
    return time.isoformat(timespec="seconds")


def clear_path(dag: str) -> str:
    return f"/dags/{segment(dag)}/clearTaskInstances"


def _run_path(dag: str, run_id: str) -> str:
    return f"/dags/{segment(dag)}/dagRuns/{segment(run_id)}"
