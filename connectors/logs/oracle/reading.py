"""One reading of a database: its views, and what they lack."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from agents.models import LogQuery
from agents.ports import LogFile, LogListing, UpstreamError
from connectors.common.http import reading_reply
from connectors.logs import snapshots
from connectors.logs.oracle import alert_log, state
from connectors.logs.oracle.settings import OracleSettings

if TYPE_CHECKING:
    from connectors.logs.oracle.session import Session

GRANTS = {
    alert_log.VIEW: ["SYS.V_$DIAG_ALERT_EXT"],
    "GV$SESSION": ["SYS.GV_$SESSION"],
    "DBA_TABLESPACE_USAGE_METRICS": ["SYS.DBA_TABLESPACE_USAGE_METRICS", "SYS.DBA_TABLESPACES"],
}


async def prove_grant(session: "Session", view: str) -> None:
    try:
        await session.rows(f"SELECT 1 FROM {view} WHERE 1 = 0")
    except UpstreamError as error:
        if error.failure != "forbidden":
            raise
        raise UpstreamError("forbidden", f"ARIA's Oracle account needs SELECT on {view}.") from None


async def container_of(session: "Session") -> int:
    """0 where there are no containers, 1 in the root, and more in a pluggable database."""
    rows = await session.rows("SELECT TO_NUMBER(SYS_CONTEXT('USERENV', 'CON_ID')) FROM dual")
    with reading_reply("Oracle"):
        return int(rows[0][0])


def lack_in(container: int, settings: OracleSettings, reads_state: bool) -> str:
    if container > 1 and not settings.root_dsn:
        return "a pluggable database's alert log lacks the instance's own messages, so set `root_dsn`"
    if container == 1 and reads_state:
        return "the root shows no pluggable database's tablespaces, so make this `root_dsn` and that database `dsn`"
    return ""


@dataclass
class Reading:
    """Each view needs its own grant, so one that fails must not cost the others."""

    settings: OracleSettings
    query: LogQuery
    _files: list[LogFile] = field(default_factory=list)
    _asked: list[str] = field(default_factory=list)
    _gaps: list[str] = field(default_factory=list)
    _failures: list[UpstreamError] = field(default_factory=list)
    _seen: set[tuple[datetime, str]] = field(default_factory=set)

    async def read(self, session: "Session") -> None:
        is_current = snapshots.is_current(self.query.window)
        with suppress(UpstreamError):  # The views then fail too, and say why.
            self._gaps += filter(None, [lack_in(await container_of(session), self.settings, is_current)])
        # The alert log goes last: it is the slow one, and a timeout costs the connection.
        if is_current:
            await self._read_state(session, "GV$SESSION", state.BLOCKERS, state.blockers)
            await self._read_state(session, "DBA_TABLESPACE_USAGE_METRICS", state.TABLESPACES, state.tablespaces)
        await self.read_alert_log(session, alert_log.VIEW)
        if len(self._failures) == len(self._asked):
            raise self._failures[0]

    def listing(self) -> LogListing:
        return LogListing(self._files, ", ".join(self._asked), "; ".join(self._gaps))

    async def read_alert_log(self, session: "Session", path: str) -> None:
        most, sample, query = self.settings.most_records, self.settings.baseline_records, self.query
        records: list[tuple[datetime, str]] = []
        with self.part(path):
            rows = await session.rows(*alert_log.statement(query.window, query.words, most + 1))
            records = alert_log.records(rows[:most])
            if len(rows) > most:
                self._gaps.append(
                    f"too many alert log records: kept {most:,}, errors first and then the nearest in time"
                )
        if records and query.baseline and sample:
            with self.part("baseline"):
                earlier = await session.rows(*alert_log.statement(query.baseline, query.words, sample))
                # The two queries overlap by a second.
                records += [record for record in alert_log.records(earlier) if record[0] < records[0][0]]
        # The root can show a pluggable database's records too.
        if records := [record for record in records if record not in self._seen]:
            self._files.append(LogFile.of_records(query.target.name, path, records))
            self._seen.update(records)

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        self._asked.append(name)
        try:
            with reading_reply("Oracle"):
                yield
        except UpstreamError as error:
            self._failures.append(error)
            views = GRANTS.get(name.split()[0]) if error.failure == "forbidden" else None
            self._gaps.append(
                f"{name}: needs SELECT on {' and '.join(views)}" if views else f"{name}: {str(error).rstrip('.')}"
            )

    async def _read_state(
        self, session: "Session", view: str, sql: str, describe: Callable[[Sequence[Any]], list[str]]
    ) -> None:
        with self.part(view):
            lines, now = describe(await session.rows(sql)), datetime.now(UTC)
            if len(lines) > state.MOST_ROWS:
                self._gaps.append(f"{view}: kept the worst {state.MOST_ROWS}")
            records = [(now, line) for line in lines[: state.MOST_ROWS]]
            self._files.append(LogFile.of_records(self.query.target.name, view, records, is_failed_run=True))
