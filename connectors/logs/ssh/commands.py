"""Runs one command on a host, within limits of time and output."""

import asyncio
from typing import NamedTuple

import asyncssh

from agents.ports import UpstreamError


class Output(NamedTuple):
    text: str
    status: int | None
    """Negative for a signal, and None when the host gave none."""
    is_cut: bool = False


async def run_command(
    connection: asyncssh.SSHClientConnection, command: str, seconds: float, most_bytes: int, keep_end: bool = False
) -> Output:
    """Too much output stops the command. With `keep_end` it runs on, and the end of both its streams is kept.

    An error's message lacks its subject, as in "lost the connection".
    """
    errors = asyncssh.STDOUT if keep_end else asyncssh.DEVNULL
    try:
        async with asyncio.timeout(seconds):
            process: asyncssh.SSHClientProcess[bytes] = await connection.create_process(
                command, encoding=None, stdin=asyncssh.DEVNULL, stderr=errors
            )
            try:
                data = bytearray()
                while block := await process.stdout.read(most_bytes):
                    data += block
                    if len(data) > most_bytes and not keep_end:
                        return Output(data[:most_bytes].decode(errors="replace"), None, is_cut=True)
                    del data[: -most_bytes - 1]
                await process.wait_closed()
                return Output(data[-most_bytes:].decode(errors="replace"), process.returncode, len(data) > most_bytes)
            finally:
                process.close()
    except TimeoutError:
        raise UpstreamError("timeout", f"did not finish in {seconds:g} s") from None
    except (OSError, asyncssh.Error) as error:
        # asyncssh raises the same for a connection that closed after the command had left.
        if isinstance(error, asyncssh.ChannelOpenError) and not connection.is_closed():
            raise UpstreamError("forbidden", "got no session from the host") from None
        raise UpstreamError("unreachable", "lost the connection") from None
