"""One connection, on which every call has a time limit and every failure is an `UpstreamError`."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any

import oracledb

from agents.ports import Failure, UpstreamError
from connectors.common.network import Network
from connectors.logs.oracle.settings import OracleSettings

_CLOSING_SECONDS = 1
_ROWS_A_TRIP = 1_000
_CODE = re.compile(r"\b(?:ORA|DPY|DPI)-\d{4,5}\b")
_FAILURES: tuple[tuple[str, Failure, str], ...] = (
    ("DPY-3001", "rejected", "wants Native Network Encryption; install Instant Client and set `thick: true`"),
    ("DPY-3015", "rejected", "holds the password in an old form; set it anew, or set `thick: true`"),
    ("ORA-01017 ORA-01045 ORA-28000 ORA-28001", "refused", "refused ARIA's account"),
    ("ORA-00942 ORA-01031 ORA-41900", "forbidden", "does not let ARIA's account read this"),
    ("ORA-00018 ORA-00020 ORA-02391 ORA-12516 ORA-12519 ORA-12520", "rate_limited", "has no session to spare"),
    ("ORA-00257", "rejected", "lets nobody in until its archiver has space"),
    ("ORA-01033 ORA-01034 ORA-01089 ORA-01109", "unreachable", "is not open"),
    ("DPY-4024 ORA-03156 ORA-12170", "timeout", "did not answer in time"),
    ("DPY-6001 DPY-6003 ORA-12154 ORA-12505 ORA-12514", "unreachable", "has no such service running; check `dsn`"),
    ("DPY-5000", "garbled", "sent a reply that is not its protocol's; check `dsn`"),
    ("DPY-4011 DPY-6000 DPY-6005 ORA-03113 ORA-12541 ORA-12543 ORA-12545", "unreachable", "could not be reached"),
)


def use_client_libraries() -> None:
    """For the whole process, and only before its first connection."""
    try:
        oracledb.init_oracle_client()
    except oracledb.Error as error:
        code = "".join(_CODE.findall(str(error))[:1])
        raise ValueError(f"`thick` needs Oracle Instant Client on the system's library path ({code})") from None


class _OnThreads:
    """With the client libraries, the driver has only calls that block."""

    def __init__(self, connection: oracledb.Connection) -> None:
        self._connection = connection
        self.call_timeout = 0

    async def fetchall(self, sql: str, binds: dict[str, object], arraysize: int) -> list[Any]:
        def fetch() -> list[Any]:
            self._connection.call_timeout = self.call_timeout
            with self._connection.cursor() as cursor:
                cursor.arraysize = arraysize
                cursor.execute(sql, binds)
                return list(cursor.fetchall())

        return await asyncio.to_thread(fetch)

    async def close(self) -> None:
        await asyncio.to_thread(self._connection.close)


_Connection = oracledb.AsyncConnection | _OnThreads


class Session:
    def __init__(self, connection: _Connection, timeout_seconds: float) -> None:
        self._connection = connection
        self._timeout_seconds = timeout_seconds
        self._loss: UpstreamError | None = None

    async def rows(self, sql: str, binds: Mapping[str, object] | None = None) -> list[Any]:
        if self._loss:
            raise self._loss
        try:
            async with _bounded(self._timeout_seconds):
                return await self._connection.fetchall(sql, dict(binds or {}), arraysize=_ROWS_A_TRIP)
        except UpstreamError as error:
            # A call that was given up on leaves the connection in mid-reply.
            self._loss = error if error.is_passing else None
            raise


@asynccontextmanager
async def connected(settings: OracleSettings, dsn: str, network: Network) -> AsyncIterator[Session]:
    seconds, user, password = network.settings.timeout_seconds, settings.user, settings.password.get_secret_value()

    async def connect() -> _Connection:
        async with _bounded(seconds):
            if not oracledb.is_thin_mode():
                return _OnThreads(await asyncio.to_thread(oracledb.connect, dsn, user=user, password=password))
            # The driver changes the TLS context that it is given, so it gets one of its own.
            tls = Network(network.settings).tls if "tcps" in dsn.lower() else None
            connection: _Connection = await oracledb.connect_async(dsn, user=user, password=password, ssl_context=tls)
            return connection

    connection = await network.call(f"oracle:{dsn}", connect)
    try:
        connection.call_timeout = round(seconds * 1000)
        yield Session(connection, seconds)
    finally:
        with suppress(UpstreamError):
            async with _bounded(_CLOSING_SECONDS):
                await connection.close()


@asynccontextmanager
async def _bounded(seconds: float) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise UpstreamError("timeout", f"Oracle did not answer in {seconds:g} s.") from None
    except OSError:
        raise UpstreamError("unreachable", "Oracle could not be reached.") from None
    except oracledb.Error as error:
        raise _failure(_CODE.findall(str(error))) from None


def _failure(codes: list[str]) -> UpstreamError:
    """Only the codes are repeated, since the driver's text can quote the connect string."""
    said = f" ({', '.join(dict.fromkeys(codes))})" if codes else ""
    for known, failure, meaning in _FAILURES:
        if set(codes) & set(known.split()):
            return UpstreamError(failure, f"Oracle {meaning}{said}.")
    return UpstreamError("rejected", f"Oracle or its driver rejected the request{said}.")
