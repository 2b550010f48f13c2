"""Gathers a host's logs and probes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from agents.models import Target, Window
from agents.ports import LogListing
from connectors.common.network import Network
from connectors.logs.ssh.dialer import Dialer
from connectors.logs.ssh.listing import list_logs
from connectors.logs.ssh.probing import probe
from connectors.logs.ssh.session import Session
from connectors.logs.ssh.settings import SshSettings


class SshClient:
    def __init__(self, settings: SshSettings, network: Network) -> None:
        self._settings = settings
        self.dialer = Dialer(settings, network)

    @asynccontextmanager
    async def logs_of(self, target: Target, window: Window) -> AsyncIterator[LogListing]:
        async with self.dialer.connected(target) as connection:
            session = await Session.start(connection, target.name, self._settings.timeout_seconds)
            probing = asyncio.ensure_future(probe(connection, target.name, window, self._settings))
            try:
                parts = [await list_logs(session, self._settings), await probing]
            finally:
                probing.cancel()
            yield LogListing(
                [file for part in parts for file in part.files],
                query="; ".join(part.query for part in parts if part.query),
                left_out="; ".join(part.left_out for part in parts if part.left_out),
            )

    async def check_host(self, target: Target) -> None:
        async with self.dialer.connected(target) as connection:
            await Session.start(connection, target.name, self._settings.timeout_seconds)
