"""Durable execution, and the one module that knows DBOS.

No workflow waits for a person: a triage ends at the card, the wait is a row of ours, and a click starts another.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Any, Literal

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID

from storage.store import Store

Kind = Literal["triage", "apply", "fix", "answer"]
Step = Callable[[str], Coroutine[Any, Any, None]]

# Runs of another version are never recovered, so this changes only with a deliberate migration.
_APPLICATION_VERSION = "1"
_QUEUES = {"triage": 8, "urgent": 8, "people": 16}
"""How many run at once. Priority never pre-empts, so P1s and people who are waiting have slots of their own."""
_DRAIN_SECONDS = 10
_SWEPT_AT_ONCE = 5_000
_ABANDONED_AFTER_SECONDS = 5
_LIVE = ("ENQUEUED", "PENDING", "DELAYED")
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


class Engine:
    def __init__(self, store: Store, steps: Mapping[Kind, Sequence[Step]], executor_id: str) -> None:
        self._store = store
        self._executor_id = executor_id
        self._workflows = {kind: self._workflow(kind, each) for kind, each in steps.items()}
        self._under_way: set[str] = set()
        self._idle_since: dict[str, float] = {}

    async def start_triage(self, run_id: str, priority: int) -> None:
        await self._enqueue("triage", run_id, priority)

    async def start_apply(self, proposal_id: str) -> None:
        await self._enqueue("apply", proposal_id, 1)

    async def start_fix(self, fix_id: str) -> None:
        await self._enqueue("fix", fix_id, 1)

    async def start_answer(self, question_id: str) -> None:
        await self._enqueue("answer", question_id, 2)

    async def sweep(self) -> None:
        """A row and its workflow are two commits. This starts whatever is unfinished and has no live workflow."""
        await self._drop_abandoned()
        owed: list[tuple[Kind, str, int]] = [("triage", *run) for run in await self._store.runs.unfinished()]
        owed += [("apply", key, 1) for key in await self._store.proposals.due_to_write()]
        owed += [("fix", key, 1) for key in await self._store.fixes.unfinished()]
        owed += [("answer", key, 2) for key in await self._store.questions.unanswered()]
        if not owed:
            return
        by_id = {f"{kind}:{key}": (kind, key, priority) for kind, key, priority in owed[:_SWEPT_AT_ONCE]}
        known = await DBOS.list_workflows_async(workflow_ids=list(by_id), load_input=False, load_output=False)
        statuses = {workflow.workflow_id: workflow.status for workflow in known}
        for workflow_id, (kind, key, priority) in by_id.items():
            if statuses.get(workflow_id) not in _LIVE:
                if workflow_id in statuses:
                    await DBOS.delete_workflow_async(workflow_id)  # An id runs only once, until it is deleted.
                await self._enqueue(kind, key, priority)

    async def busy_replicas(self) -> set[str]:
        """Those with a workflow under way, dead or alive."""
        pending = await DBOS.list_workflows_async(status="PENDING", load_input=False, load_output=False)
        return {workflow.executor_id for workflow in pending if workflow.executor_id}

    async def take_over(self, replica_ids: set[str]) -> int:
        """Puts their workflows back in the queues, and gives how many. Any number of replicas may do so at once."""
        return len(await DBOS.recover_workflows_async(sorted(replica_ids)))

    async def forget_finished(self, before: datetime, most: int) -> int:
        old = await DBOS.list_workflows_async(
            status=_FINISHED, end_time=before.isoformat(), limit=most, load_input=False, load_output=False
        )
        if old:
            await DBOS.delete_workflows_async([workflow.workflow_id for workflow in old])
        return len(old)

    async def _drop_abandoned(self) -> None:
        """When the engine cannot record a workflow's end, as on a full disk, it stays pending and keeps its slot."""
        pending = await DBOS.list_workflows_async(
            status="PENDING", executor_id=self._executor_id, load_input=False, load_output=False
        )
        now, idle = time.monotonic(), {workflow.workflow_id for workflow in pending} - self._under_way
        self._idle_since = {key: self._idle_since.get(key, now) for key in idle}
        if abandoned := [key for key, since in self._idle_since.items() if now - since > _ABANDONED_AFTER_SECONDS]:
            await DBOS.delete_workflows_async(abandoned)

    def _workflow(self, kind: Kind, steps: Sequence[Step]) -> Step:
        @DBOS.workflow(name=kind)
        async def workflow(key: str) -> None:
            if (workflow_id := f"{kind}:{key}") in self._under_way:
                return
            self._under_way.add(workflow_id)
            try:
                for step in steps:
                    await DBOS.run_step_async({"name": step.__name__}, step, key)
            finally:
                self._under_way.discard(workflow_id)

        return workflow

    async def _enqueue(self, kind: Kind, key: str, priority: int) -> None:
        queue = "people" if kind != "triage" else "urgent" if priority == 1 else "triage"
        with SetWorkflowID(f"{kind}:{key}"), SetEnqueueOptions(priority=priority):
            await DBOS.enqueue_workflow_async(queue, self._workflows[kind], key)
        DBOS.wake_queue(queue)


@asynccontextmanager
async def running_engine(
    database_url: str, store: Store, steps: Mapping[Kind, Sequence[Step]], replica_id: str | None = None
) -> AsyncIterator[Engine]:
    """Steps take an id and return nothing, so the engine stores no outside text. Each runs at least once."""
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
    engine = Engine(store, steps, executor_id)
    try:
        DBOS.launch()
        for queue, slots in _QUEUES.items():
            await DBOS.register_queue_async(queue, worker_concurrency=slots, polling_interval_sec=0.2)
        yield engine
    finally:
        # On the loop, this would block the very runs that it waits for. It also shuts the loop's own executor.
        loop = asyncio.get_running_loop()
        with ThreadPoolExecutor(1) as thread:
            stopped: Awaitable[None] = loop.run_in_executor(
                thread, lambda: DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=_DRAIN_SECONDS)
            )
            await stopped
        loop.set_default_executor(ThreadPoolExecutor())
