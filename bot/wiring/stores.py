"""Opens the store that the settings name. The drivers are slow to import, and most triages at a terminal need none."""

from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from bot.common.errors import SetupError
from bot.common.private_files import make_private
from bot.settings.environment import Environment
from storage.drivers.database import Database, StorageError

if TYPE_CHECKING:
    from storage.store import Store


def has_database(environment: Environment) -> bool:
    return bool(environment.aria_database_url) or sqlite_path(environment).is_file()


async def open_store(environment: Environment, cleanup: AsyncExitStack, *, exclusive: bool = True) -> "Store":
    from storage.store import Store

    return Store(await open_database(environment, cleanup, exclusive=exclusive))


async def open_database(environment: Environment, cleanup: AsyncExitStack, *, exclusive: bool = True) -> Database:
    """Only the bot needs a SQLite file to itself."""
    database: Database
    try:
        if environment.aria_database_url:
            from storage.drivers.postgres import PostgresDatabase

            database = await PostgresDatabase.open(environment.aria_database_url.get_secret_value())
        else:
            from storage.drivers.sqlite import SqliteDatabase

            database = await SqliteDatabase.open(sqlite_path(environment), exclusive=exclusive)
    except StorageError as error:
        raise SetupError(str(error)) from None
    cleanup.push_async_callback(database.close)
    make_private(environment.aria_data_dir)
    return database


def workflow_database_url(environment: Environment) -> str:
    if environment.aria_database_url:
        return f"postgresql://{environment.aria_database_url.get_secret_value().partition('://')[2]}"
    return f"sqlite:///{sqlite_path(environment)}"


def sqlite_path(environment: Environment) -> Path:
    return environment.aria_data_dir.resolve() / "aria.db"
