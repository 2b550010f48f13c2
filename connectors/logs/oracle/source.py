from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from agents.models import LogQuery, Window
from agents.ports import LogFile, LogListing, LogSource, UpstreamError
from connectors.common import host_globs
from connectors.common.http import reading_reply
from connectors.common.network import Network
from connectors.logs import snapshots
from connectors.logs.oracle import alert_log, state
from connectors.logs.oracle.settings import OracleSettings

if TYPE_CHECKING:
    from connectors.logs.oracle.session import Session

_GRANTS = ("SYS.V_$DIAG_ALERT_EXT", "SYS.GV_$SESSION", "SYS.DBA_TABLESPACE_USAGE_METRICS", "SYS.DBA_TABLESPACES")


class OracleSource(LogSource):
    name = "oracle"
    settings_model = OracleSettings

    def __init__(self, settings: OracleSettings, network: Network) -> None:
        if find_spec("oracledb") is None:
            raise ValueError('it needs the Oracle driver; run pip install ".[oracle]"')
        if "@" in settings.dsn:
            raise ValueError("`dsn` should be like db-01:1521/ORDERS, with the account in `user` and `password`")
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
        async with self._connected() as session:
            listing = await _Reading(session, self._settings, query).listing()
        yield listing

    async def check(self) -> None:
        async with self._connected() as session:
            for view in _GRANTS:
                try:
                    await session.rows(f"SELECT 1 FROM {view} WHERE 1 = 0")
                except UpstreamError as error:
                    if error.failure != "forbidden":
                        raise
                    raise UpstreamError("forbidden", f"ARIA's Oracle account needs SELECT on {view}.") from None

    def _connected(self) -> AbstractAsyncContextManager["Session"]:
        from connectors.logs.oracle.session import connected  # The driver is an extra.

        return connected(self._settings, self._network)


@dataclass
class _Reading:
    """Each view needs its own grant, so one that fails must not cost the others."""

    session: "Session"
    settings: OracleSettings
    query: LogQuery
    _files: list[LogFile] = field(default_factory=list)
    _asked: list[str] = field(default_factory=list)
    _gaps: list[str] = field(default_factory=list)
    _failures: list[UpstreamError] = field(default_factory=list)

    async def listing(self) -> LogListing:
        # The alert log goes last: it is the slow one, and a timeout costs the connection.
        if snapshots.is_current(self.query.window):
            await self._read_state("GV$SESSION", state.BLOCKERS, state.blockers)
            await self._read_state("DBA_TABLESPACE_USAGE_METRICS", state.TABLESPACES, state.tablespaces)
        await self._read_alert_log()
        if len(self._failures) == len(self._asked):
            raise self._failures[0]
        return LogListing(self._files, ", ".join(self._asked), "; ".join(self._gaps))

    async def _read_state(self, view: str, sql: str, describe: Callable[[Sequence[Any]], list[str]]) -> None:
        with self._part(view):
            lines, now = describe(await self.session.rows(sql)), datetime.now(UTC)
            if len(lines) > state.MOST_ROWS:
                self._gaps.append(f"{view}: kept the worst {state.MOST_ROWS}")
            records = [(now, line) for line in lines[: state.MOST_ROWS]]
            self._files.append(LogFile.of_records(self.query.target.name, view, records, is_failed_run=True))

    async def _read_alert_log(self) -> None:
        most, sample, baseline = self.settings.most_records, self.settings.baseline_records, self.query.baseline
        records: list[tuple[datetime, str]] = []
        with self._part(alert_log.VIEW):
            rows = await self._alert_rows(self.query.window, most + 1)
            records = alert_log.records(rows[:most])
            if len(rows) > most:
                self._gaps.append(
                    f"too many alert log records: kept {most:,}, errors first and then the nearest in time"
                )
        if not records:
            return
        if baseline and sample:
            with self._part("baseline"):
                earlier = alert_log.records(await self._alert_rows(baseline, sample))
                # The two queries overlap by a second.
                records += [record for record in earlier if record[0] < records[0][0]]
        self._files.append(LogFile.of_records(self.query.target.name, alert_log.VIEW, records))

    async def _alert_rows(self, window: Window, most: int) -> list[Any]:
        return await self.session.rows(*alert_log.statement(window, self.query.words, most))

    @contextmanager
    def _part(self, name: str) -> Iterator[None]:
        self._asked.append(name)
        try:
            with reading_reply("Oracle"):
                yield
        except UpstreamError as error:
            self._failures.append(error)
            self._gaps.append(f"{name}: {str(error).rstrip('.')}")
