"""This process among others on one database: its heartbeat, the lease, and the runs of those that died."""

import asyncio
import socket
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from agents.common.events import log_event
from bot.dispatch.dispatcher import Lease, in_background, repeat
from bot.settings.environment import Environment
from bot.wiring.stores import open_database
from bot.workflows.engine import Engine
from storage.drivers.database import StorageError
from storage.repositories.replicas import Heartbeats

_BEATS_WITHIN_THE_LIMIT = 6
_SHARE_OF_THE_LEASE_USED = 2 / 3
"""The rest is for a request that is already on its way to land before another replica leads."""
_LEAVING_SECONDS = 2


class Replica:
    def __init__(self, heartbeats: Heartbeats, limit_seconds: float) -> None:
        # A process that had another's id would take its live runs, so each start has its own.
        self.id = f"{socket.gethostname()}-{uuid.uuid4().hex[:12]}"
        self.lease = Lease()
        self._heartbeats = heartbeats
        self._limit = limit_seconds
        self._last_beat = self._steady_since = time.monotonic()

    async def beat(self) -> float:
        asked_at = time.monotonic()
        leads = await self._heartbeats.beat(self.id, self._limit)
        now = time.monotonic()
        if now - self._last_beat > self._limit / 2:
            self._steady_since = now
        self._last_beat = now
        # Counted from the asking, since the answer may have been long on its way.
        seconds_left = asked_at + self._limit * _SHARE_OF_THE_LEASE_USED - now
        if leads and seconds_left > 0:
            if not self.lease.is_held():
                log_event("lease_taken", replica=self.id)
            self.lease.hold(seconds_left)
        else:
            self.lease.lose()
        return self._limit / _BEATS_WITHIN_THE_LIMIT

    async def dead_among(self, replica_ids: set[str]) -> set[str]:
        """After an outage of the database everyone looks dead, so the others first get time to be heard."""
        dead = replica_ids - await self._heartbeats.alive() - {self.id}
        now = time.monotonic()
        is_steady = now - self._last_beat <= self._limit / 2 and now - self._steady_since >= self._limit
        return dead if is_steady else set()

    async def take_over(self, engine: Engine) -> float:
        if dead := await self.dead_among(await engine.busy_replicas()):
            log_event("runs_taken_over", replicas=sorted(dead), runs=await engine.take_over(dead))
        return self._limit / _BEATS_WITHIN_THE_LIMIT

    async def leave(self) -> None:
        """Spares the others the wait. If the database is away, the heartbeat runs out instead."""
        self.lease.lose()
        with suppress(TimeoutError, StorageError):
            await asyncio.wait_for(self._heartbeats.leave(self.id), _LEAVING_SECONDS)


@asynccontextmanager
async def joined(environment: Environment, limit_seconds: float) -> AsyncIterator[Replica | None]:
    """None on SQLite, where a lock file keeps the process alone."""
    if not environment.aria_database_url:
        yield None
        return
    async with AsyncExitStack() as stack:
        # On a connection of its own, a heartbeat does not queue behind a storm's queries.
        replica = Replica(Heartbeats(await open_database(environment, stack)), limit_seconds)
        await replica.beat()
        stack.push_async_callback(replica.leave)
        await stack.enter_async_context(in_background(repeat(replica.beat)))
        yield replica
