"""Runs each background job as soon as a table that it watches is written."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

from agents.common.events import log_event
from storage.drivers.database import Database, StorageError

Job = Callable[[], Awaitable[float | None]]
"""One turn. It may give the longest wait before the next, in seconds."""

_TICK_SECONDS = 1
"""For what no write in this process announces: a time that comes, or another replica's row."""
_REST_SECONDS = 0.05
"""Between two turns, so that a burst of writes is one piece of work."""
_SECONDS_AFTER_A_FAILURE = 2


class Lease:
    """The right to do what only one replica may do at a time."""

    def __init__(self, *, is_held: bool = False) -> None:
        self._held, self._lost = asyncio.Event(), asyncio.Event()
        self._expiry: asyncio.TimerHandle | None = None
        if is_held:
            self._held.set()

    def is_held(self) -> bool:
        return self._held.is_set()

    def hold(self, seconds: float) -> None:
        if self._expiry:
            self._expiry.cancel()
        self._expiry = asyncio.get_running_loop().call_later(seconds, self.lose)
        self._lost.clear()
        self._held.set()

    def lose(self) -> None:
        if self.is_held():
            log_event("lease_lost")
        self._held.clear()
        self._lost.set()

    async def repeat_while_held(self, job: Job, woken: asyncio.Event | None = None) -> None:
        while await self._held.wait():
            async with in_background(repeat(job, woken)):
                await self._lost.wait()


@dataclass(frozen=True)
class Dispatcher:
    """Jobs end with `cleanup`, the last first."""

    database: Database
    cleanup: AsyncExitStack
    lease: Lease

    def run(self, job: Job, *tables: str) -> None:
        """On every replica."""
        self.cleanup.push_async_callback(_stop, asyncio.create_task(repeat(job, self.database.watch(*tables))))

    def lead(self, job: Job, *tables: str) -> None:
        """Only while this replica holds the lease."""
        leading = self.lease.repeat_while_held(job, self.database.watch(*tables))
        self.cleanup.push_async_callback(_stop, asyncio.create_task(leading))


async def repeat(job: Job, woken: asyncio.Event | None = None) -> None:
    woken = woken or asyncio.Event()
    while True:
        woken.clear()
        rest, wait = _REST_SECONDS, None
        try:
            wait = await job()
        except Exception as error:  # noqa: BLE001  A job that died would leave ARIA up but deaf.
            level = logging.DEBUG if isinstance(error, StorageError) else logging.ERROR  # That is told once.
            log_event("background_work_failed", level, error=error, work=getattr(job, "func", job).__name__)
            rest = _SECONDS_AFTER_A_FAILURE
        await asyncio.sleep(rest)
        with suppress(TimeoutError):
            async with asyncio.timeout((wait or _TICK_SECONDS) - rest):
                await woken.wait()


@asynccontextmanager
async def in_background(work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        await _stop(task)


async def _stop(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])
