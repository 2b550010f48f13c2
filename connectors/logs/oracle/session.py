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
_CODE = re.compile(r"\b(?:ORA|DPY)-\d{4,5}\b")
_FAILURES: tuple[tuple[str, Failure, str], ...] = (
    ("ORA-01017 ORA-01045 ORA-28000 ORA-28001", "refused", "refused ARIA's account"),
    ("ORA-00942 ORA-01031 ORA-41900", "forbidden", "does not let ARIA's account read this"),
    ("ORA-00018 ORA-00020 ORA-02391 ORA-12516 ORA-12519 ORA-12520", "rate_limited", "has no session to spare"),
    ("ORA-00257", "rejected", "lets nobody in until its archiver has space"),
    ("ORA-01033 ORA-01034 ORA-01089 ORA-01109", "unreachable", "is not open"),
    ("DPY-4024", "timeout", "did not answer in time"),
    ("DPY-6001 DPY-6003", "unreachable", "has no such service running; check `dsn`"),
    ("DPY-5000", "garbled", "sent a reply that is not its protocol's; check `dsn`"),
    ("DPY-4011 DPY-6000 DPY-6005", "unreachable", "could not be reached"),
)


class Session:
    def __init__(self, connection: oracledb.AsyncConnection, timeout_seconds: float) -> None:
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
async def connected(settings: OracleSettings, network: Network) -> AsyncIterator[Session]:
    seconds = network.settings.timeout_seconds

    async def connect() -> oracledb.AsyncConnection:
        # The driver changes the TLS context that it is given, so it gets one of its own.
        tls = Network(network.settings).tls if "tcps" in settings.dsn.lower() else None
        async with _bounded(seconds):
            connection: oracledb.AsyncConnection = await oracledb.connect_async(
                settings.dsn, user=settings.user, password=settings.password.get_secret_value(), ssl_context=tls
            )
        return connection

    connection = await network.call(f"oracle:{settings.dsn}", connect)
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
