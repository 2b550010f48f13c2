"""What the store needs from a driver. Each query is written once, with `:name` parameters."""

import asyncio
import re
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

Result = TypeVar("Result")
Row = dict[str, Any]

FAILURES = "(failures)"
"""Can be watched like a table."""
_WRITTEN_TABLE = re.compile(r"\A\s*(?:INSERT INTO|UPDATE|DELETE FROM) (\w+)")


class StorageError(Exception):
    """The message is one sentence on what to mend."""


class Query(Protocol):
    def __call__(self, sql: str, /, **parameters: object) -> list[Row]: ...


class Database(ABC):
    def __init__(self) -> None:
        # A connection belongs to the thread that opened it.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="store")
        self._watchers: dict[str, list[asyncio.Event]] = defaultdict(list)
        self._written: set[str] = set()

    @abstractmethod
    async def rows(self, sql: str, /, **parameters: object) -> list[Row]:
        """One statement, committed by itself."""

    @abstractmethod
    async def transaction(self, work: Callable[[Query], Result]) -> Result:
        """All of its statements, or none."""

    @abstractmethod
    async def close(self) -> None: ...

    def watch(self, *tables: str) -> asyncio.Event:
        """It is set whenever this process changes a row in one of them."""
        event = asyncio.Event()
        for table in tables:
            self._watchers[table].append(event)
        return event

    def _note_change(self, sql: str) -> None:
        self._written.update(_WRITTEN_TABLE.findall(sql))

    async def _on_thread(self, work: Callable[[], Result]) -> Result:
        written: set[str] = set()

        def run() -> Result:
            self._written = written  # Each call has its own, so nobody is woken before the commit.
            return work()

        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, run)
        except StorageError:
            written.add(FAILURES)
            raise
        finally:
            for table in list(written):
                for event in self._watchers[table]:
                    event.set()


@dataclass(frozen=True)
class Repository:
    _db: Database


_Self = TypeVar("_Self", bound=Repository)
_Arguments = ParamSpec("_Arguments")


def transactional(
    method: Callable[Concatenate[_Self, Query, _Arguments], Result],
) -> Callable[Concatenate[_Self, _Arguments], Coroutine[Any, Any, Result]]:
    """The method is one transaction, on the database's thread. Callers await it, and leave `query` out."""

    async def run(self: _Self, /, *arguments: _Arguments.args, **options: _Arguments.kwargs) -> Result:
        return await self._db.transaction(lambda query: method(self, query, *arguments, **options))

    return run


def now_ms() -> int:
    return round(time.time() * 1000)


def milliseconds(when: datetime) -> int:
    return round(when.timestamp() * 1000)


def ms_from_now(seconds: float) -> int:
    return now_ms() + round(seconds * 1000)


def moment(since_epoch_ms: int) -> datetime:
    return datetime.fromtimestamp(since_epoch_ms / 1000, UTC)
