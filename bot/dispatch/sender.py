"""How everything that ARIA owes the outside is sent: once, with one back-off, and never dropped in silence."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Generic, Protocol, TypeVar

from agents.common.events import log_event
from agents.ports import UpstreamError
from storage.drivers.database import StorageError

MOST_ATTEMPTS = 3
"""At anything that breaks inside ARIA. An outage is waited out for longer."""
_FIRST_WAIT_SECONDS = 2.0


class Owed(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def attempted_at(self) -> datetime | None:
        """The mark: a request left then, and nobody knows whether it took effect."""


Item = TypeVar("Item", bound=Owed)
SwapMark = Callable[[Item, datetime | None, datetime | None], Awaitable[bool]]
"""Changes a row's mark from one time to another. False if the row is no longer as it was read."""


class _NoLongerOursError(Exception):
    pass


class Sender(ABC, Generic[Item]):
    """A subclass says what one kind of row means. No upstream has an idempotency key, so each write is `marked`."""

    longest_wait = 60.0
    waits_for_credentials = False

    @abstractmethod
    async def due(self) -> Sequence[Item]: ...

    @abstractmethod
    async def send(self, item: Item) -> None:
        """And record that it is done."""

    @abstractmethod
    async def postpone(self, item: Item, error: UpstreamError, seconds: float) -> None: ...

    @abstractmethod
    async def give_up(self, item: Item, error: UpstreamError) -> None: ...

    async def find(self, item: Item) -> bool:
        """Looks for what a marked request would have left. True once the row is dealt with."""
        return False

    def settle_seconds(self, item: Item) -> float:
        """For how long the other side can go on with a request that got no answer."""
        return 0

    async def send_due(self) -> None:
        for outcome in await asyncio.gather(*map(self.attempt, await self.due()), return_exceptions=True):
            if outcome:
                raise outcome

    async def attempt(self, item: Item) -> None:
        try:
            with suppress(_NoLongerOursError):
                await self._find_or_send(item)
        except StorageError:
            raise
        except UpstreamError as error:
            is_passing = error.is_passing or (error.failure == "refused" and self.waits_for_credentials)
            await self._recover(item, error, is_passing)
        except Exception as error:  # noqa: BLE001  One row must not hold up the rest.
            log_event("send_broke", logging.ERROR, error=error, key=item.id)
            broken = UpstreamError("rejected", f"It stopped on an internal error ({type(error).__name__}).")
            await self._recover(item, broken, self._failures[item.id] + 1 < MOST_ATTEMPTS)
        else:
            del self._failures[item.id]

    @asynccontextmanager
    async def marked(self, item: Item, swap_mark: SwapMark[Item]) -> AsyncIterator[None]:
        """The mark is committed before the request leaves, and outlives a crash."""
        now = datetime.now(UTC)
        if not await swap_mark(item, item.attempted_at, now):
            raise _NoLongerOursError
        try:
            yield
        except UpstreamError as error:
            if error.failure == "rate_limited" or not error.is_passing:
                await swap_mark(item, now, item.attempted_at)
            elif error.has_ended:
                await swap_mark(item, now, now - timedelta(seconds=self.settle_seconds(item)))
            raise

    async def _find_or_send(self, item: Item) -> None:
        if item.attempted_at:
            # Taken before the search, which proves nothing if it began too early.
            is_settling = (datetime.now(UTC) - item.attempted_at).total_seconds() < self.settle_seconds(item)
            if await self.find(item):
                return
            if is_settling:
                raise UpstreamError("timeout", "The first request may have arrived, so ARIA is looking for it.")
        await self.send(item)

    async def _recover(self, item: Item, error: UpstreamError, may_retry: bool) -> None:
        failures = self._failures.pop(item.id, 0)
        if may_retry:
            self._failures[item.id] = failures + 1
            back_off = min(_FIRST_WAIT_SECONDS * 2 ** min(failures, 16), self.longest_wait)
            await self.postpone(item, error, max(back_off, error.retry_after or 0))
        else:
            await self.give_up(item, error)

    @cached_property
    def _failures(self) -> Counter[str]:
        return Counter()
