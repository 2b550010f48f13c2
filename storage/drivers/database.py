"""What the store needs from a driver. Each query is written once, with `:name` parameters."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, Protocol, TypeVar

Result = TypeVar("Result")
Row = dict[str, Any]


class StorageError(Exception):
    """The message is one sentence on what to mend."""


class Query(Protocol):
    def __call__(self, sql: str, /, **parameters: object) -> list[Row]: ...


class Database(Protocol):
    async def rows(self, sql: str, /, **parameters: object) -> list[Row]:
        """One statement, committed by itself."""

    async def transaction(self, work: Callable[[Query], Result]) -> Result:
        """All of its statements, or none."""

    async def close(self) -> None: ...


def now_ms() -> int:
    return round(time.time() * 1000)


def milliseconds(when: datetime) -> int:
    return round(when.timestamp() * 1000)


def moment(since_epoch_ms: int) -> datetime:
    return datetime.fromtimestamp(since_epoch_ms / 1000, UTC)
