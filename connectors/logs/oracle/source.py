from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from datetime import UTC, datetime, timedelta
from importlib.util import find_spec
from typing import TYPE_CHECKING

from agents.common.wording import counted
from agents.models import LogQuery, Window
from agents.ports import LogListing, LogSource, UpstreamError
from connectors.common import host_globs
from connectors.common.network import Network
from connectors.logs.oracle import alert_log
from connectors.logs.oracle.reading import GRANTS, Reading, container_of, lack_in, prove_grant
from connectors.logs.oracle.settings import OracleSettings

if TYPE_CHECKING:
    from connectors.logs.oracle.session import Session


class OracleSource(LogSource):
    name = "oracle"
    settings_model = OracleSettings

    def __init__(self, settings: OracleSettings, network: Network) -> None:
        if find_spec("oracledb") is None:
            raise ValueError('it needs the Oracle driver; run pip install ".[oracle]"')
        if "@" in settings.dsn + (settings.root_dsn or ""):
            raise ValueError("`dsn` should be like db-01:1521/ORDERS, with the account in `user` and `password`")
        if settings.thick:
            from connectors.logs.oracle.session import use_client_libraries

            use_client_libraries()
        self._settings = settings
        self._network = network

    async def known_hosts(self) -> Sequence[str]:
        return [host.lower() for host in self._settings.hosts if host_globs.is_well_formed(host)]

    def serves(self, host: str) -> bool:
        return host_globs.admits(self._settings.hosts, host)

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        if not self.serves(query.target.name):
            raise UpstreamError("rejected", "That name is not among the `hosts` of the oracle source.")
        async with self._connected(self._settings.dsn) as session:
            reading = Reading(self._settings, query)
            await reading.read(session)
        if dsn := self._settings.root_dsn:
            with reading.part("the root"):
                async with self._connected(dsn) as session:
                    await reading.read_alert_log(session, f"{alert_log.VIEW} of the root")
        yield reading.listing()

    async def check(self) -> str:
        settings, end = self._settings, datetime.now(UTC)
        last_day, said = alert_log.statement(Window(start=end - timedelta(days=1), end=end), (), 100), []
        for dsn in filter(None, [settings.dsn, settings.root_dsn]):
            async with self._connected(dsn) as session:
                for view in GRANTS.values() if dsn == settings.dsn else [GRANTS[alert_log.VIEW]]:
                    for name in view:
                        await prove_grant(session, name)
                if dsn == settings.dsn and (lack := lack_in(await container_of(session), settings, True)):
                    said.append(lack)
                count = len(await session.rows(*last_day))
                whose = "the" if dsn == settings.dsn else "the root's"
                said.insert(0, f"read {counted(count, 'record')} of {whose} alert log, from the last day")
        return f"It {'; '.join(said)}."

    def _connected(self, dsn: str) -> AbstractAsyncContextManager["Session"]:
        from connectors.logs.oracle.session import connected  # The driver is an extra.

        return connected(self._settings, dsn, self._network)
