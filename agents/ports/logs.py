"""Where logs come from."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Protocol

from agents.models import Incident, LogQuery, Reference, RunFacts, Target, Window


@dataclass(frozen=True)
class LogFile:
    """Raw bytes in any encoding, compressed or not. For text or records in memory, use `of_text` or `of_records`."""

    host: str
    path: str
    size: int
    read: Callable[[int, int], Awaitable[bytes]]
    """Takes an offset and a length, and gives fewer bytes only at the end. Raises `UpstreamError`."""
    modified: datetime | None = None
    """Lets ARIA skip a file that was last written before the window. None when that time means nothing."""
    timezone: str = "UTC"
    """For stamps that name none, unless the files show another. A name such as Europe/Paris, or an offset: +01:00."""
    is_baseline: bool = False
    """It comes from a period or a run known to be healthy."""
    is_failed_run: bool = False
    """All of it belongs to the run that failed, so it counts whatever its times are."""

    @classmethod
    def of_text(
        cls, host: str, path: str, text: str | bytes, *, is_baseline: bool = False, is_failed_run: bool = False
    ) -> "LogFile":
        data = text.encode(errors="replace") if isinstance(text, str) else text

        async def read(offset: int, length: int) -> bytes:
            return data[offset : offset + length]

        return cls(host, path, len(data), read, is_baseline=is_baseline, is_failed_run=is_failed_run)

    @classmethod
    def of_records(
        cls,
        host: str,
        path: str,
        records: Iterable[tuple[datetime, str]],
        *,
        is_baseline: bool = False,
        is_failed_run: bool = False,
    ) -> "LogFile":
        """Each record is a time with a zone, and a message. They may come in any order."""
        ordered = sorted(records, key=lambda record: record[0])
        lines = (f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%S.%f}Z {message.rstrip()}\n" for time, message in ordered)
        return cls.of_text(host, path, "".join(lines), is_baseline=is_baseline, is_failed_run=is_failed_run)


@dataclass(frozen=True)
class LogListing:
    files: Sequence[LogFile]
    query: str = ""
    """What was asked for, in the source's own terms."""
    left_out: str = ""
    """Why the listing is not complete, when it is not."""
    leads: Sequence[Target] = ()
    """What the platform says to read next, such as a task's cluster. ARIA finds ids in the log text by itself."""
    run: RunFacts | None = None


class LogSource(Protocol):
    """Subclass it to get the defaults. A source answers for hosts, for pieces of work, or for both."""

    name: str
    is_aggregator: bool = False
    """An aggregator is asked about a host first, and the others only if it has nothing."""

    async def known_hosts(self) -> Sequence[str]:
        """The hosts that it can list with no network call, so that their names are recognised in text."""
        return ()

    def serves(self, host: str) -> bool:
        """Whether the operator's settings let it read this host or service. The name may come from untrusted text."""
        return False

    def follows(self, reference: Reference) -> bool:
        """Whether it can fetch this piece of work. The id may come from untrusted text."""
        return False

    async def find(self, incident: Incident, window: Window) -> Sequence[Reference]:
        """The work that a ticket names in words and not by id, such as a DAG or a pipeline. Raises `UpstreamError`."""
        return ()

    def open(self, query: LogQuery) -> AbstractAsyncContextManager[LogListing]:
        """The target's logs, readable until the context ends. Raises `UpstreamError` when it could not look."""

    async def check(self) -> str | None:
        """One small real read for `aria doctor`. It may give a sentence on what it saw. Raises `UpstreamError`."""
        await self.known_hosts()
        return None

    async def close(self) -> None:
        return None
