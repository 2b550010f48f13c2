"""Where Spark applications' event logs come from."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from agents.ports.logs import LogFile


@dataclass(frozen=True)
class ListedApplication:
    id: str
    name: str
    started: float
    """Seconds since the epoch."""
    event_log: Callable[[], AbstractAsyncContextManager[Sequence[LogFile]]]
    """Its files, readable until the context ends. Raises `UpstreamError`."""
    is_baseline: bool = False
    is_handed_over: bool = False
    """Someone gave it with the ticket, so it bears on the ticket whatever its name and its time."""


@runtime_checkable
class SparkHistory(Protocol):
    def applications(self, until: float) -> AbstractAsyncContextManager[Sequence[ListedApplication]]:
        """The latest that had started by then, usable until the context ends. Raises `UpstreamError`."""
