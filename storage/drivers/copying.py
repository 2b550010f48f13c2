"""Copies of a SQLite install: into PostgreSQL, or into a backup file."""

import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

from storage.drivers.database import Database, Query, StorageError
from storage.migrations.schema import MIGRATIONS

_ROWS_A_STATEMENT = 100


def store_tables() -> list[str]:
    """The workflow engine's tables share the file, and are not needed: what is unfinished is started again."""
    with closing(sqlite3.connect(":memory:")) as empty:
        for statements in MIGRATIONS.values():
            for statement in statements:
                empty.execute(statement)
        return [name for (name,) in empty.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]


async def copy_store(source: Path, target: Database) -> dict[str, int]:
    """All of it or nothing. Gives the rows in each table."""
    return await target.transaction(partial(_copy_tables, source))


def back_up(source: Path, target: Path) -> None:
    """A snapshot of one moment, which keeps no writer waiting."""
    try:
        target.touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        raise StorageError(f"{target} already exists; name a new file.") from None
    except OSError as error:
        raise StorageError(f"Cannot write {target} ({error.strerror}).") from None
    try:
        with closing(sqlite3.connect(source, timeout=30)) as live:
            live.execute("VACUUM INTO ?", [str(target.resolve())])
    except BaseException as error:
        target.unlink()
        if isinstance(error, sqlite3.Error):
            raise StorageError(f"Cannot back {source} up to {target} ({error}).") from None
        raise


def _copy_tables(path: Path, query: Query) -> dict[str, int]:
    tables = store_tables()
    if used := [table for table in tables if query(f"SELECT 1 FROM {table} LIMIT 1")]:
        raise StorageError(f"The PostgreSQL database is not empty (see {used[0]}); copy into a new one.")
    with closing(sqlite3.connect(path)) as source:
        source.execute("BEGIN")  # One snapshot for every table.
        return {table: _copy_table(source, query, table) for table in tables}


def _copy_table(source: sqlite3.Connection, query: Query, table: str) -> int:
    cursor = source.execute(f"SELECT * FROM {table}")
    columns = [column[0] for column in cursor.description]
    while rows := cursor.fetchmany(_ROWS_A_STATEMENT):
        named = [
            {f"{column}_{place}": value for column, value in zip(columns, row, strict=True)}
            for place, row in enumerate(rows)
        ]
        values = ", ".join(f"({', '.join(f':{name}' for name in row)})" for row in named)
        parameters = {name: value for row in named for name, value in row.items()}
        query(f"INSERT INTO {table} ({', '.join(columns)}) VALUES {values}", **parameters)
    counting = f"SELECT count(*) AS n FROM {table}"
    expected, copied = source.execute(counting).fetchone()[0], int(query(counting)[0]["n"])
    if copied != expected:
        raise StorageError(f"{table} has {expected} rows but {copied} arrived, so nothing was copied.")
    return copied
