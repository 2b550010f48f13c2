"""Reaches a host, directly or through the jump host."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import ExitStack, asynccontextmanager
from typing import TypeVar

from asyncssh import SSHClientConnection

from agents.models import Target
from agents.ports import UpstreamError
from connectors.common.host_globs import admits
from connectors.common.network import Network
from connectors.logs.ssh.settings import SshAccess
from connectors.logs.ssh.sign_in import Account, Server, read_key

Seen = TypeVar("Seen")
Route = list[tuple[Account, Server]]

_HOSTS_CHECKED = 3


class Dialer:
    def __init__(self, settings: SshAccess, network: Network) -> None:
        self._settings = settings
        self._network = network
        key = read_key("key", settings.key, settings.key_passphrase)
        self._account = Account(settings, settings.user, key, settings.port)
        self._jump: tuple[Account, str] | None = None
        if jump := settings.jump:
            jump_key = read_key("jump.key", jump.key, jump.key_passphrase) if jump.key else key
            self._jump = Account(settings, jump.user or settings.user, jump_key, jump.port), jump.host

    @asynccontextmanager
    async def connected(self, target: Target) -> AsyncIterator[SSHClientConnection]:
        async with self._connected(await self._route_to(target)) as connection:
            yield connection

    async def known_hosts(self, globs: Sequence[str]) -> list[str]:
        """Those that the globs admit, and that they or known_hosts spell out."""
        listed = await asyncio.to_thread(self._account.host_keys.names)
        return sorted({host.lower() for host in (*globs, *listed) if admits(globs, host)})

    async def check(self, globs: Sequence[str], look: Callable[[Target], Awaitable[Seen]]) -> dict[str, Seen]:
        """What `look` saw on each of a few hosts. One that lets ARIA in proves the settings; another may be down."""
        seen, failures = {}, []

        async def try_host(host: str) -> None:
            try:
                seen[host] = await look(Target(name=host))
            except UpstreamError as error:
                failures.append(error)

        await asyncio.gather(*map(try_host, (await self.known_hosts(globs))[:_HOSTS_CHECKED]))
        if failures and not seen:
            raise failures[0]
        if not seen and (route := await self._first_hops()):
            async with self._connected(route):
                pass
        return dict(sorted(seen.items()))

    async def _route_to(self, target: Target) -> Route:
        server = await self._account.trusted(target.name, target.name, target.address or target.name)
        return [*await self._first_hops(), (self._account, server)]

    async def _first_hops(self) -> Route:
        if self._jump is None:
            return []
        account, host = self._jump
        return [(account, await account.trusted(f"{host} (the jump host)", host, host))]

    @asynccontextmanager
    async def _connected(self, route: Route) -> AsyncIterator[SSHClientConnection]:
        # Every hop and every retry shares one deadline, so they cannot multiply the timeout.
        deadline = asyncio.get_running_loop().time() + self._settings.timeout_seconds

        async def attempt() -> tuple[SSHClientConnection, ExitStack]:
            hops: list[SSHClientConnection] = []
            with ExitStack() as closing:
                for account, server in route:
                    hops.append(await account.connect(server, deadline, tunnel=hops[-1] if hops else None))
                    # Nothing is left to send, and a polite goodbye would wait on a host that has hung.
                    closing.callback(hops[-1].abort)
                return hops[-1], closing.pop_all()

        upstream = f"ssh://{'/'.join(server.address.lower() for _, server in route)}:{self._settings.port}"
        connection, closing = await self._network.call(upstream, attempt)
        with closing:
            yield connection
