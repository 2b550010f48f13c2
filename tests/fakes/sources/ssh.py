"""A real OpenSSH server, with an account that may only use SFTP."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

from agents.models import LogQuery, Target
from connectors.logs.ssh import SshSettings, SshSource
from tests.fakes.sources import PLANTED, WINDOW
from tests.support.sshd import make_key, running_sshd

IMPOSSIBLE = ("empty_page", "rate_limited", "wrong_shape")
"""SFTP has no pages and one shape, and a busy sshd just drops the connection."""


async def answer_with_a_web_page(_reader, writer):
    writer.write(b"<html>" + b"Sign in to the proxy. " * 1000)
    writer.close()


@asynccontextmanager
async def stand_in(behaviour, network):
    async with AsyncExitStack() as stack:
        sshd = stack.enter_context(running_sshd())
        settings = sshd.source(timeout_seconds=network.settings.timeout_seconds)
        if behaviour == "records":
            (sshd.logs / "app.log").write_text(PLANTED)
        if behaviour == "refused":
            settings["key"] = sshd.key.with_name("other_key")
            make_key(settings["key"])
        if behaviour == "hang":
            stack.enter_context(sshd.frozen())
        if behaviour == "garbage":
            server = await stack.enter_async_context(await asyncio.start_server(answer_with_a_web_page, "127.0.0.1"))
            settings["port"] = server.sockets[0].getsockname()[1]
            sshd.known_hosts.write_text(f"127.0.0.1 {sshd.host_key}\n")
        yield SshSource(SshSettings(**settings), network), LogQuery(target=Target(name="127.0.0.1"), window=WINDOW)
