"""A test that takes `database` or `store` runs on both SQLite and PostgreSQL."""

import pytest

from storage.drivers.postgres import PostgresDatabase
from storage.drivers.sqlite import SqliteDatabase
from storage.store import Store
from tests.support.postgres import running_postgres


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    return request.getfixturevalue("postgres").new_database() if request.param == "postgres" else None


@pytest.fixture
async def database(database_url, tmp_path):
    opening = PostgresDatabase.open(database_url) if database_url else SqliteDatabase.open(tmp_path / "aria.db")
    database = await opening
    yield database
    await database.close()


@pytest.fixture
def store(database):
    return Store(database)
