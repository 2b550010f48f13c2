import warnings
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from agents.models import LogQuery
from agents.ports import LogListing, LogSource, UpstreamError
from connectors.common import host_globs
from connectors.common.network import Network
from connectors.logs.ssh.settings import SshSettings


class SshSource(LogSource):
    name = "ssh"
    settings_model = SshSettings

    def __init__(self, settings: SshSettings, network: Network | None = None) -> None:
        # asyncssh is slow to import, and warns of the old algorithms that it offers.
        with warnings.catch_warnings(action="ignore"):
            from connectors.logs.ssh.client import SshClient

        self._settings = settings
        self._client = SshClient(settings, network or Network())

    async def known_hosts(self) -> Sequence[str]:
        return await self._client.dialer.known_hosts(self._settings.hosts)

    def serves(self, host: str) -> bool:
        return host_globs.admits(self._settings.hosts, host)

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        target = query.target
        if not self.serves(target.name):
            raise UpstreamError("rejected", "That host is not among the `hosts` of the ssh source.")
        if target.address and not host_globs.is_well_formed(target.address):
            raise UpstreamError("rejected", f"The CMDB's address for {target.name} is not a host name or IP address.")
        async with self._client.logs_of(target, query.window) as listing:
            yield listing

    async def check(self) -> str:
        return await self._client.check()
