"""Durable execution, and the one module that knows DBOS.

Whoever wants work done writes its row, and the engine gives each unfinished row a workflow. None waits for a person.
"""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID

from agents.common.events import log_event
from bot.dispatch.sender import MOST_ATTEMPTS
from storage.drivers.database import StorageError

Activity = Callable[[str], Coroutine[Any, Any, None]]
"""It takes a row's id and gives nothing, so the engine stores no outside text. It runs at least once."""

# Runs of another version are never recovered, so this changes only with a deliberate migration.
_APPLICATION_VERSION = "1"
_QUEUES = {"triage": 8, "urgent": 8, "people": 16}
"""How many run at once. Priority never pre-empts, so P1s and people who are waiting have slots of their own."""
_DRAIN_SECONDS = 10
_STARTED_AT_ONCE = 5_000
_CHECK_SECONDS = 5
_BACKLOG_SECONDS = 0.25
"""Also the least time between two polls of the ordinary queue, since a poll costs the same for one run or eight."""
_MOST_RECOVERIES = 20
_DIED_TOO_OFTEN = "MAX_RECOVERY_ATTEMPTS_EXCEEDED"
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", _DIED_TOO_OFTEN]
_listed = partial(DBOS.list_workflows_async, load_input=False, load_output=False)


class Workflow(NamedTuple):
    table: str
    unfinished: Callable[[], Awaitable[Mapping[str, int]]]
    """Each row's id and priority."""
    activities: Sequence[Activity]
    give_up: Callable[[str, str, str], Awaitable[None]]
    """Ends a row, given its id, the activity that failed and why."""
    has_checkpoints: bool = True
    """Without them, a workflow that was interrupted begins again. One between activities costs two transactions."""


class Engine:
    def __init__(self, workflows: Mapping[str, Workflow], executor_id: str) -> None:
        self._workflows, self._executor_id = workflows, executor_id
        self._registered = {kind: self._register(kind) for kind in workflows}
        self._checked_at: dict[str, dict[str, float]] = {kind: {} for kind in workflows}
        self._woken_at = 0.0
        self._under_way: set[str] = set()
        self._idle: set[str] = set()
        self._failures: Counter[str] = Counter()

    async def start_unfinished(self, kind: str) -> float | None:
        """A new row at once. An older one is looked at now and then, in case its workflow ended before it did."""
        owed, now = await self._workflows[kind].unfinished(), time.monotonic()
        checked = {key: at for key, at in self._checked_at[kind].items() if key in owed and now - at < _CHECK_SECONDS}
        keys = {f"{kind}:{key}": key for key in [key for key in owed if key not in checked][:_STARTED_AT_ONCE]}
        statuses = {each.workflow_id: each.status for each in await _listed(workflow_ids=list(keys))} if keys else {}
        for workflow_id, key in keys.items():
            if (status := statuses.get(workflow_id)) == _DIED_TOO_OFTEN:
                await self._workflows[kind].give_up(
                    key, kind, f"ARIA died {_MOST_RECOVERIES} times in the midst of it."
                )
            if status in _FINISHED:
                await DBOS.delete_workflow_async(workflow_id)  # An id runs only once, until it is deleted.
            if status is None or status in _FINISHED:
                with SetWorkflowID(workflow_id), SetEnqueueOptions(priority=owed[key]):
                    await DBOS.enqueue_workflow_async(_queue(kind, owed[key]), self._registered[kind], key)
        self._checked_at[kind] = checked | dict.fromkeys(keys.values(), now)
        # A queue fills a free slot only when it is polled.
        waiting = {_queue(kind, priority) for key, priority in owed.items() if f"{kind}:{key}" not in self._under_way}
        for queue in waiting:
            if queue == "triage":
                if now - self._woken_at < _BACKLOG_SECONDS:
                    continue
                self._woken_at = now
            DBOS.wake_queue(queue)
        return _BACKLOG_SECONDS if waiting else None

    async def drop_abandoned(self) -> float:
        """When the engine cannot record a workflow's end, as on a full disk, it stays pending and keeps its slot."""
        pending = await _listed(status="PENDING", executor_id=self._executor_id)
        idle_before, self._idle = self._idle, {workflow.workflow_id for workflow in pending} - self._under_way
        if abandoned := self._idle & idle_before:
            await DBOS.delete_workflows_async(list(abandoned))
        return _CHECK_SECONDS

    async def busy_replicas(self) -> set[str]:
        """Those with a workflow under way, dead or alive."""
        return {workflow.executor_id for workflow in await _listed(status="PENDING") if workflow.executor_id}

    async def take_over(self, replica_ids: set[str]) -> int:
        """Puts their workflows back in the queues, and gives how many. Any number of replicas may do so at once."""
        return len(await DBOS.recover_workflows_async(sorted(replica_ids)))

    async def forget_finished(self, before: datetime, most: int) -> int:
        if old := await _listed(status=_FINISHED, end_time=before.isoformat(), limit=most):
            await DBOS.delete_workflows_async([workflow.workflow_id for workflow in old])
        return len(old)

    def _register(self, kind: str) -> Activity:
        @DBOS.workflow(name=kind, max_recovery_attempts=_MOST_RECOVERIES)
        async def workflow(key: str) -> None:
            if (workflow_id := f"{kind}:{key}") in self._under_way:
                return
            self._under_way.add(workflow_id)
            try:
                *earlier, last = self._workflows[kind].activities
                for activity in earlier:
                    if self._workflows[kind].has_checkpoints:
                        await DBOS.run_step_async({"name": activity.__name__}, partial(self._try, kind, activity), key)
                    else:
                        await self._try(kind, activity, key)
                await self._try(kind, last, key)  # The workflow's own end records this one.
                del self._failures[workflow_id]
            finally:
                self._under_way.discard(workflow_id)

        return workflow

    async def _try(self, kind: str, activity: Activity, key: str) -> None:
        """A database that is away is waited for. Anything else would only fail again, at a model call each time."""
        workflow_id, reason = f"{kind}:{key}", "It kept failing"
        while self._failures[workflow_id] < MOST_ATTEMPTS:
            try:
                return await activity(key)
            except StorageError:
                raise
            except Exception as error:  # noqa: BLE001
                log_event("activity_failed", logging.ERROR, error=error, workflow=workflow_id)
                self._failures[workflow_id] += 1
                reason = f"It stopped {MOST_ATTEMPTS} times on an internal error ({type(error).__name__})"
                await asyncio.sleep(self._failures[workflow_id] / 2)
        return await self._workflows[kind].give_up(key, activity.__name__, f"{reason}; see ARIA's log.")


def _queue(kind: str, priority: int) -> str:
    return "people" if kind != "triage" else "urgent" if priority == 1 else "triage"


@asynccontextmanager
async def running_engine(
    database_url: str, workflows: Mapping[str, Workflow], replica_id: str | None
) -> AsyncIterator[Engine]:
    executor_id = replica_id or "local"
    config: DBOSConfig = {
        "name": "aria",
        "system_database_url": database_url,
        "application_version": _APPLICATION_VERSION,
        "executor_id": executor_id,
        "serializer": DBOSPortableJSONSerializer(),
        "max_executor_threads": 16,
        "sys_db_idle_transaction_timeout_sec": 10,  # A frozen replica must not keep the others from its runs.
        "enable_otlp": False,
        "log_level": "WARNING",
    }
    DBOS(config=config)
    engine_log = logging.getLogger("dbos")
    engine_log.handlers, engine_log.propagate = [], True
    engine = Engine(workflows, executor_id)
    try:
        DBOS.launch()
        # A queue is woken for this process's own rows, so only a replica has much to poll for.
        for queue, slots in _QUEUES.items():
            await DBOS.register_queue_async(
                queue, worker_concurrency=slots, polling_interval_sec=1 if replica_id else 10
            )
        yield engine
    finally:
        # On the loop, this would block the very runs that it waits for. It also shuts the loop's own executor.
        loop = asyncio.get_running_loop()
        with ThreadPoolExecutor(1) as thread:
            stop = partial(DBOS.destroy, destroy_registry=True, workflow_completion_timeout_sec=_DRAIN_SECONDS)
            await loop.run_in_executor(thread, stop)
        loop.set_default_executor(ThreadPoolExecutor())
