"""The few SFTP requests that ARIA makes, all of which only read. Paths are bytes, as on the host."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Iterator
from contextlib import aclosing, contextmanager
from typing import Self, cast

import asyncssh
from asyncssh import SFTPAttrs, SFTPClient, SFTPClientFile

from agents.ports import UpstreamError

MAX_FILES_IN_USE = 16
MAX_IDLE_HANDLES = 16
BLOCKS_IN_FLIGHT = 16
SMALLEST_BLOCK = 32 * 1024
"""Every server must grant this much."""


class PathError(UpstreamError):
    """One path could not be read, and the connection is still good."""

    def __init__(self, host: str, path: bytes, error: asyncssh.SFTPError) -> None:
        self.is_missing = isinstance(error, asyncssh.SFTPNoSuchFile)
        if isinstance(error, asyncssh.SFTPPermissionDenied):
            super().__init__("forbidden", f"ARIA's account may not read {printable(path)} on {host}.")
        else:
            problem = "is gone" if self.is_missing else "could not be read"
            super().__init__("rejected", f"{printable(path)} on {host} {problem}.")


def printable(path: bytes) -> str:
    return path.decode(errors="backslashreplace")


class Session:
    _sftp: SFTPClient

    def __init__(self, connection: asyncssh.SSHClientConnection, host: str, timeout_seconds: float) -> None:
        self.host = host
        self._connection = connection
        self._timeout_seconds = timeout_seconds
        self._has_hung = False
        self._slots = asyncio.Semaphore(MAX_FILES_IN_USE)
        self._idle: list[tuple[bytes, SFTPClientFile]] = []

    @classmethod
    async def start(cls, connection: asyncssh.SSHClientConnection, host: str, timeout_seconds: float) -> Self:
        session = cls(connection, host, timeout_seconds)
        try:
            with session._request(b""):
                session._sftp = await connection.start_sftp_client()
        except UpstreamError as error:
            if error.failure == "timeout":
                raise
            raise UpstreamError(
                "rejected", f"{host} did not start SFTP; check `Subsystem` in its sshd_config."
            ) from None
        return session

    async def entries(self, folder: bytes, limit: int) -> list[tuple[bytes, SFTPAttrs]]:
        """Names come with their attributes, which saves a round trip for each file."""
        found: list[tuple[bytes, SFTPAttrs]] = []
        async with self._slots:
            with self._request(folder):
                async with aclosing(
                    cast(AsyncGenerator[asyncssh.SFTPName, None], self._sftp.scandir(folder))
                ) as listed:
                    async for entry in listed:
                        if len(found) == limit:
                            break
                        if entry.filename not in (b".", b".."):
                            found.append((cast(bytes, entry.filename), entry.attrs))
        return found

    async def resolve(self, path: bytes) -> tuple[bytes, SFTPAttrs]:
        """The real path behind any links, and what is there."""
        async with self._slots:
            with self._request(path):
                return await asyncio.gather(self._sftp.realpath(path), self._sftp.stat(path))

    async def read(self, path: bytes, size: int, offset: int, length: int) -> bytes:
        """Stops at `size`, so a log that grows meanwhile keeps the length that it was listed with."""
        async with self._slots:
            handle = await self._take_handle(path)
            try:
                return await self._read_range(path, handle, offset, min(offset + length, size))
            finally:
                self._idle.append((path, handle))

    async def _take_handle(self, path: bytes) -> SFTPClientFile:
        for index, (idle_path, _) in enumerate(self._idle):
            if idle_path == path:
                return self._idle.pop(index)[1]
        with self._request(path):
            if len(self._idle) >= MAX_IDLE_HANDLES:
                await self._idle.pop(0)[1].close()
            # asyncssh's own pipelining leaves its tasks running when a read is cancelled.
            return await self._sftp.open(path, "rb", block_size=0)

    async def _read_range(self, path: bytes, handle: SFTPClientFile, start: int, end: int) -> bytes:
        block = max(self._sftp.limits.max_read_len, SMALLEST_BLOCK)
        data = bytearray()
        while start + len(data) < end:
            offsets = range(start + len(data), end, block)[:BLOCKS_IN_FLIGHT]
            with self._request(path):
                reads: list[Awaitable[bytes]] = [handle.read(min(block, end - at), at) for at in offsets]
                pieces = await asyncio.gather(*reads)
            for piece in pieces:
                if not piece:
                    return bytes(data)
                data += piece
                if len(piece) < block:
                    # The pieces after a short one would leave a gap, so they are asked for again.
                    break
        return bytes(data)

    @contextmanager
    def _request(self, path: bytes) -> Iterator[None]:
        # A timeout drops the connection, since a cancelled asyncssh call may wait on the host again to clean up.
        watchdog = asyncio.get_running_loop().call_later(self._timeout_seconds, self._give_up)
        try:
            yield
        except (asyncssh.SFTPNoSuchFile, asyncssh.SFTPPermissionDenied, asyncssh.SFTPFailure) as error:
            raise PathError(self.host, path, error) from None
        except (OSError, asyncssh.Error):
            if self._has_hung:
                raise UpstreamError("timeout", f"{self.host} did not answer in {self._timeout_seconds:g} s.") from None
            raise UpstreamError("unreachable", f"The connection to {self.host} was lost.") from None
        finally:
            watchdog.cancel()

    def _give_up(self) -> None:
        self._has_hung = True
        self._connection.abort()
