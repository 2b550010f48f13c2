"""The PostgreSQL driver. Writes go one at a time across all replicas, as they do in SQLite."""

import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache, partial
from urllib.parse import urlsplit

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.rows import dict_row

from storage.drivers.database import Database, Query, Result, Row, StorageError
from storage.migrations.schema import MIGRATIONS

MIGRATIONS_TABLE = "aria_migrations"

_WRITE_LOCK = int.from_bytes(b"ARIA")
# The timeout frees the lock when its holder has frozen or been cut off.
_TAKE_WRITE_LOCK = f"""
    SELECT set_config('idle_in_transaction_session_timeout', '10s', true), pg_advisory_xact_lock({_WRITE_LOCK})"""
_PATIENCE_SECONDS = 30
_RETRY_SECONDS = 0.25
_CONNECTION_DEFAULTS: dict[str, str | int] = {
    "application_name": "aria",
    "client_encoding": "UTF8",
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 30_000,
}
_LITERAL_OR_PARAMETER = re.compile(r"'[^']*'|::|:([A-Za-z_]\w*)")
_WRITES = re.compile(r"\b(INSERT|UPDATE|DELETE|CREATE|ALTER|DROP)\b")


class PostgresDatabase(Database):
    _connection: psycopg.Connection[Row]

    def __init__(self, url: str) -> None:
        super().__init__()
        self._settings = _CONNECTION_DEFAULTS | _parsed(url)
        self._closing = threading.Event()

    @classmethod
    async def open(cls, url: str, *, migrate: bool = True) -> "PostgresDatabase":
        database = cls(url)
        try:
            await database._on_thread(partial(database._connect_at_first, migrate))
        except BaseException:
            database._thread.shutdown()
            raise
        return database

    async def rows(self, sql: str, /, **parameters: object) -> list[Row]:
        if _WRITES.search(sql):
            return await self.transaction(lambda query: query(sql, **parameters))
        return await self._on_thread(partial(self._reconnecting, partial(self._query, sql, **parameters)))

    async def transaction(self, work: Callable[[Query], Result]) -> Result:
        return await self._on_thread(partial(self._reconnecting, partial(self._transact, work)))

    async def close(self) -> None:
        self._closing.set()
        await self._on_thread(lambda: self._connection.close())
        self._thread.shutdown()

    def _reconnecting(self, work: Callable[[], Result]) -> Result:
        """Waits out a restart or a failover. Whatever was cut short has been rolled back, so it is done again."""
        give_up_at = time.monotonic() + _PATIENCE_SECONDS
        while True:
            try:
                if self._connection.closed:
                    self._connect()
                return work()
            except (psycopg.errors.DiskFull, psycopg.errors.ReadOnlySqlTransaction) as error:
                raise StorageError(f"ARIA cannot write its database ({_reason(error)}); mend PostgreSQL.") from None
            except psycopg.Error as error:
                if not self._connection.closed:
                    raise
                if time.monotonic() > give_up_at or self._closing.wait(_RETRY_SECONDS):
                    raise StorageError(f"PostgreSQL is not answering ({_reason(error)}).") from None

    def _transact(self, work: Callable[[Query], Result]) -> Result:
        try:
            self._connection.execute(f"BEGIN ISOLATION LEVEL READ COMMITTED; {_TAKE_WRITE_LOCK}")
            result = work(self._query)
        except BaseException:
            if not self._connection.closed:
                self._connection.rollback()
            raise
        try:
            self._connection.commit()
        except psycopg.OperationalError as error:
            # It may have been committed, so doing it again could do it twice.
            raise StorageError(f"PostgreSQL did not confirm a commit ({_reason(error)}).") from None
        return result

    def _query(self, sql: str, /, **parameters: object) -> list[Row]:
        values = {name: _storable(value) for name, value in parameters.items()}
        cursor = self._connection.execute(_with_placeholders(sql), values)
        if cursor.rowcount > 0:
            self._note_change(sql)
        if cursor.description is None:
            return []
        return [{name: _plain(value) for name, value in row.items()} for row in cursor.fetchall()]

    def _connect(self) -> None:
        # The client binds values, since the server cannot tell the type of one in `:name IS NULL`.
        self._connection = psycopg.Connection[Row].connect(
            make_conninfo("", **self._settings),
            autocommit=True,
            row_factory=dict_row,
            cursor_factory=psycopg.ClientCursor,
        )

    def _connect_at_first(self, migrate: bool) -> None:
        try:
            self._connect()
            try:
                if migrate:
                    self._transact(_migrate)
            except BaseException:
                self._connection.close()
                raise
        except psycopg.Error as error:
            raise StorageError(f"Cannot use PostgreSQL ({_reason(error)}); check ARIA_DATABASE_URL.") from None


def _migrate(query: Query) -> None:
    query(f"CREATE TABLE IF NOT EXISTS {MIGRATIONS_TABLE} (name TEXT PRIMARY KEY)")
    applied = {row["name"] for row in query(f"SELECT name FROM {MIGRATIONS_TABLE}")}
    if not applied <= MIGRATIONS.keys():
        raise StorageError("The PostgreSQL database was written by a newer ARIA; upgrade, or restore an older backup.")
    for name, statements in MIGRATIONS.items():
        if name not in applied:
            for statement in statements:
                query(statement)
            query(f"INSERT INTO {MIGRATIONS_TABLE} (name) VALUES (:name)", name=name)


def _parsed(url: str) -> dict[str, str | int]:
    """A stray @ or / would put part of the password in the host's name, and so in the driver's errors."""
    with suppress(ValueError, psycopg.Error):
        parts, settings = urlsplit(url), conninfo_to_dict(url)
        is_unambiguous = url.count("@") == parts.netloc.count("@") <= 1 and parts.port != 0
        if parts.scheme in ("postgres", "postgresql") and is_unambiguous and parts.path.strip("/"):
            return {name: value for name, value in settings.items() if value is not None}
    raise StorageError(
        "ARIA_DATABASE_URL should look like postgresql://user:password@host:5432/database, "
        "with any of @ / ? # % in the password percent-encoded."
    )


@lru_cache(maxsize=256)
def _with_placeholders(sql: str) -> str:
    return _LITERAL_OR_PARAMETER.sub(lambda found: f"%({found[1]})s" if found[1] else found[0], sql.replace("%", "%%"))


def _storable(value: object) -> object:
    """PostgreSQL's text cannot hold NUL, which a log or a question can."""
    if isinstance(value, str):
        return value.replace("\0", "\N{REPLACEMENT CHARACTER}")
    return int(value) if isinstance(value, bool) else value


def _plain(value: object) -> object:
    """Sums and averages arrive as decimals, where SQLite gives ints and floats."""
    if isinstance(value, Decimal):
        return int(value) if value.as_tuple().exponent == 0 else float(value)
    return value


def _reason(error: psycopg.Error) -> str:
    return " ".join(str(error).partition("\n")[0].split())
