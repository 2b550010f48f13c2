"""Gathers a host's logs and probes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from agents.common.wording import counted
from agents.models import Target, Window
from agents.ports import LogListing, UpstreamError
from connectors.common.network import Network
from connectors.logs.ssh.dialer import Dialer
from connectors.logs.ssh.listing import list_logs
from connectors.logs.ssh.probing import probe
from connectors.logs.ssh.session import PathError, Session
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
                parts = [await list_logs(session, self._settings, window.start), await probing]
            finally:
                probing.cancel()
            yield LogListing(
                [file for part in parts for file in part.files],
                query="; ".join(part.query for part in parts if part.query),
                left_out="; ".join(part.left_out for part in parts if part.left_out),
            )

    async def check(self) -> str:
        """One list of paths serves hosts of many roles, so one that matches nothing fails only if all were tried."""
        settings = self._settings
        if not (hosts := await self.dialer.check(settings.hosts, self._matches)):
            return "No host was tried, since neither `hosts` nor known_hosts spells one out."
        listings = [(name, listing) for found in hosts.values() for name, listing in found.items()]
        unmatched = [
            name for name in next(iter(hosts.values())) if not any(each[name].files for each in hosts.values())
        ]
        gaps = list(dict.fromkeys(listing.left_out for _, listing in listings if listing.left_out))[:2]
        count, where = sum(len(listing.files) for _, listing in listings), ", ".join(hosts)
        if unmatched:
            gaps.insert(0, f"nothing readable matches {', '.join(unmatched)}")
            if not count or {host.lower() for host in settings.hosts} <= hosts.keys():
                raise UpstreamError("rejected", f"On {where}, {'; '.join(gaps)}; check `paths` and `preset`.")
        return "; ".join([f"It sees {counted(count, 'file')} on {where}", *gaps]) + "."

    async def _matches(self, target: Target) -> dict[str, LogListing]:
        """For each preset and path. A few bytes of one file are read, which its mode alone does not promise."""
        settings = self._settings
        choices: dict[str, dict[str, tuple[str, ...]]] = {
            name: {"preset": (name,), "paths": ()} for name in map(str, settings.preset)
        }
        choices |= {path: {"preset": (), "paths": (path,)} for path in settings.paths}
        found = {}
        async with self.dialer.connected(target) as connection:
            session = await Session.start(connection, target.name, settings.timeout_seconds)
            for name, chosen in choices.items():
                try:
                    found[name] = await list_logs(session, settings.model_copy(update=chosen))
                    for file in found[name].files[:1]:
                        await file.read(0, 64)
                except PathError as error:
                    found[name] = LogListing([], left_out=str(error).rstrip("."))
        return found
