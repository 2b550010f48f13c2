"""Lets a library that wants an ordinary file read a `LogFile`."""

import asyncio
import io
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any, TypeVar

from agents.ports import LogFile, UpstreamError

Item = TypeVar("Item")

_READ_BYTES = 1 << 20
# Threads of their own, since each waits for a read that may need one of the loop's.
_THREADS = ThreadPoolExecutor(32, "unpacking")


async def pulled(file: LogFile, items_of: Callable[[IO[bytes]], Iterator[Item]]) -> AsyncIterator[Item]:
    """Runs `items_of` on a thread, one item at a time."""
    loop = asyncio.get_running_loop()
    raw = _Stream(file, loop)

    def items() -> Iterator[Item]:
        yield from items_of(io.BufferedReader(raw, min(_READ_BYTES, file.size + 1)))

    waiting = items()
    try:
        while (item := await loop.run_in_executor(_THREADS, next, waiting, None)) is not None:
            yield item
    finally:
        raw.abandon()


class _Stream(io.RawIOBase):
    def __init__(self, file: LogFile, loop: asyncio.AbstractEventLoop) -> None:
        self._file = file
        self._loop = loop
        self._position = 0
        self._is_abandoned = False
        self._reading: Any = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = max(0, offset + (0, self._position, self._file.size)[whence])
        return self._position

    def readinto(self, buffer: Any) -> int:
        if (length := min(len(buffer), self._file.size - self._position)) <= 0:
            return 0
        self._reading = asyncio.run_coroutine_threadsafe(self._read(length), self._loop)
        if self._is_abandoned:
            self._reading.cancel()
            raise UpstreamError("timeout", "Nobody is waiting for this file.")
        data = self._reading.result()
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def abandon(self) -> None:
        self._is_abandoned = True
        if self._reading:
            self._reading.cancel()

    async def _read(self, length: int) -> bytes:
        return await self._file.read(self._position, length)
