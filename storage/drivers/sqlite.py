"""The SQLite driver."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import sqlite_utils
from filelock import FileLock, Timeout

from storage.drivers.database import Query, Result, Row, StorageError
from storage.migrations.schema import MIGRATIONS

_DISK_FAULTS = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)


class SqliteDatabase:
    def __init__(self, path: Path) -> None:
        self.path = path
        # A connection belongs to the thread that opened it.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="store")
        self._lock = FileLock(path.with_suffix(".lock"), timeout=0, thread_local=False)

    @classmethod
    async def open(cls, path: Path, exclusive: bool = True) -> "SqliteDatabase":
        """Two bots would take each other's runs. A command that runs no workflow can share the file with one."""
        database = cls(path)
        try:
            await database._on_thread(partial(database._connect, exclusive))
        except BaseException:
            database._lock.release()
            database._thread.shutdown()
            raise
        return database

    async def rows(self, sql: str, /, **parameters: object) -> list[Row]:
        return await self._on_thread(partial(self._query, sql, **parameters))

    async def transaction(self, work: Callable[[Query], Result]) -> Result:
        def run() -> Result:
            # A deferred transaction that reads and then writes fails at once when the workflow engine is writing.
            self._db.conn.execute("BEGIN IMMEDIATE")
            try:
                result = work(self._query)
                self._db.conn.commit()
            except BaseException:
                self._db.conn.rollback()
                raise
            return result

        return await self._on_thread(run)

    async def close(self) -> None:
        await self._on_thread(self._db.close)
        self._thread.shutdown()
        self._lock.release()

    async def _on_thread(self, work: Callable[[], Result]) -> Result:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF not in _DISK_FAULTS:
                raise
            raise StorageError(
                f"ARIA cannot write its database ({error}); free or mend ARIA_DATA_DIR's disk."
            ) from None

    def _query(self, sql: str, /, **parameters: object) -> list[Row]:
        return list(self._db.query(sql, parameters)) if _gives_rows(sql) else self._execute(sql, parameters)

    def _execute(self, sql: str, parameters: dict[str, object]) -> list[Row]:
        self._db.execute(sql, parameters)
        return []

    def _connect(self, exclusive: bool) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            if exclusive:
                self._lock.acquire()
            self._db = sqlite_utils.Database(self.path)
            self._db.execute("PRAGMA busy_timeout=30000")
            self._migrate()
        except Timeout:
            raise StorageError(f"Another ARIA is using {self.path}; stop it, or set another ARIA_DATA_DIR.") from None
        except (OSError, sqlite3.Error) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise StorageError(f"Cannot use {self.path} ({reason}); check ARIA_DATA_DIR.") from None

    def _migrate(self) -> None:
        migrations = sqlite_utils.Migrations("aria")
        for name, statements in MIGRATIONS.items():
            migrations(name=name)(_migration(statements))
        if any(applied.name not in MIGRATIONS for applied in migrations.applied(self._db)):
            self._db.close()
            raise StorageError(f"{self.path} was written by a newer ARIA; upgrade, or restore an older backup.")
        self._db.enable_wal()
        migrations.apply(self._db)


def _gives_rows(sql: str) -> bool:
    return sql.lstrip().startswith(("SELECT", "WITH")) or "RETURNING" in sql


def _migration(statements: tuple[str, ...]) -> Callable[[sqlite_utils.Database], None]:
    def apply(db: sqlite_utils.Database) -> None:
        for statement in statements:
            db.execute(statement)

    return apply
