"""The SQLite driver."""

import asyncio
import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path

import sqlite_utils
from filelock import FileLock, Timeout

from storage.drivers.database import Database, Query, Result, Row, StorageError
from storage.migrations.schema import MIGRATIONS

_DISK_FAULTS = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)


class SqliteDatabase(Database):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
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
        if sql.lstrip().startswith("SELECT"):
            # In WAL mode a read waits for nobody, and a trip to the thread would cost several times as much as it.
            await asyncio.sleep(0)
            return _on_disk(lambda: _fetched(self._reader.execute(sql, parameters)))
        return await self._on_thread(partial(_on_disk, partial(self._query, sql, **parameters)))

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

        return await self._on_thread(partial(_on_disk, run))

    async def close(self) -> None:
        self._reader.close()
        await self._on_thread(self._db.close)
        self._thread.shutdown()
        self._lock.release()

    def _query(self, sql: str, /, **parameters: object) -> list[Row]:
        changes, rows = self._db.conn.total_changes, _fetched(self._db.conn.execute(sql, parameters))
        if self._db.conn.total_changes != changes:
            self._note_change(sql)
        return rows

    def _connect(self, exclusive: bool) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            if exclusive:
                self._lock.acquire()
            self._db = sqlite_utils.Database(self.path)
            self._db.execute("PRAGMA busy_timeout=30000")
            self._migrate()
            self._db.conn.isolation_level = None  # A statement outside a transaction commits by itself.
            self._reader = sqlite3.connect(self.path, timeout=30, check_same_thread=False)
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


def _fetched(cursor: sqlite3.Cursor) -> list[Row]:
    names = [column[0] for column in cursor.description or ()]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


def _on_disk(work: Callable[[], Result]) -> Result:
    try:
        return work()
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in _DISK_FAULTS:
            raise
        raise StorageError(f"ARIA cannot write its database ({error}); free or mend ARIA_DATA_DIR's disk.") from None


def _migration(statements: tuple[str, ...]) -> Callable[[sqlite_utils.Database], None]:
    def apply(db: sqlite_utils.Database) -> None:
        for statement in statements:
            db.execute(statement)

    return apply
