"""`aria db copy` and `aria db backup`."""

import asyncio
from contextlib import AsyncExitStack
from pathlib import Path

from bot.common.errors import SetupError
from bot.settings.environment import Environment, load_environment
from bot.wiring.stores import open_database, sqlite_path
from storage.drivers.copying import back_up, copy_store
from storage.drivers.database import StorageError
from storage.drivers.sqlite import SqliteDatabase


def copy_database() -> None:
    environment = load_environment()
    if not environment.aria_database_url:
        raise SetupError("Set ARIA_DATABASE_URL to the empty PostgreSQL database to copy into.")
    try:
        counts = asyncio.run(_copy(_existing_file(environment), environment))
    except StorageError as error:
        raise SetupError(str(error)) from None
    for table, rows in counts.items():
        print(f"{rows:>10,}  {table}")
    print("Copied, and every count matches. With ARIA_DATABASE_URL set, `aria run` now uses PostgreSQL.")


def back_up_database(target: Path) -> None:
    environment = load_environment()
    if environment.aria_database_url:
        raise SetupError("ARIA_DATABASE_URL is set; back PostgreSQL up with pg_dump, which is safe while ARIA runs.")
    try:
        back_up(_existing_file(environment), target)
    except StorageError as error:
        raise SetupError(str(error)) from None
    print(f"Backed up to {target}.")


async def _copy(source: Path, environment: Environment) -> dict[str, int]:
    async with AsyncExitStack() as stack:
        # Opening it brings its schema up to date, refuses a running bot, and keeps one from starting.
        stack.push_async_callback((await SqliteDatabase.open(source)).close)
        return await copy_store(source, await open_database(environment, stack))


def _existing_file(environment: Environment) -> Path:
    if not (path := sqlite_path(environment)).is_file():
        raise SetupError(f"There is no database at {path}; check ARIA_DATA_DIR.")
    return path
