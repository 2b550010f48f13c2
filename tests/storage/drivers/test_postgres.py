import asyncio
import time

import pytest

from bot.workflows.replicas import Replica
from storage.drivers.database import StorageError
from storage.drivers.postgres import MIGRATIONS_TABLE, PostgresDatabase
from storage.repositories.replicas import Heartbeats
from storage.store import Store
from tests.support.postgres import PASSWORD


@pytest.fixture
async def pair(postgres):
    """Two replicas' connections, which race to migrate."""
    url = postgres.new_database()
    databases = await asyncio.gather(PostgresDatabase.open(url), PostgresDatabase.open(url))
    yield databases
    for database in databases:
        await database.close()


async def test_values_come_back_as_they_do_from_sqlite(database):
    sql = """SELECT sum(CAST(:n AS BIGINT)) AS total, avg(:n) AS mean, 'card:x 5%' AS text, :flag AS flag
             WHERE :gap IS NULL"""
    [row] = await database.rows(sql, n=3, flag=True, gap=None)
    assert repr(row) == repr({"total": 3, "mean": 3.0, "text": "card:x 5%", "flag": 1})


async def test_text_with_a_nul_is_stored(store):
    await store.bookmarks.set("name", "it's\0 :name %s \\")
    assert (await store.bookmarks.get("name")).endswith(" :name %s \\")


async def test_transactions_of_different_replicas_do_not_interleave(pair):
    await Store(pair[0]).bookmarks.set("count", "0")

    def add_one(query):
        count = int(query("SELECT value FROM bookmarks")[0]["value"])
        time.sleep(0.001)
        query("UPDATE bookmarks SET value = :value", value=str(count + 1))

    await asyncio.gather(*(database.transaction(add_one) for database in pair * 20))
    assert await Store(pair[1]).bookmarks.get("count") == "40"


async def test_a_transaction_cut_short_by_a_restart_is_done_once(postgres, pair):
    tries = []

    def work(query):
        query("INSERT INTO bookmarks VALUES ('a', '1')")
        tries.append(1)
        if len(tries) == 1:
            postgres.stop()
            postgres.start()
        query("INSERT INTO bookmarks VALUES ('b', '2')")

    await pair[0].transaction(work)
    assert len(tries) == len(await pair[1].rows("SELECT * FROM bookmarks")) == 2


async def test_a_newer_database_is_refused(postgres):
    database = await PostgresDatabase.open(url := postgres.new_database())
    await database.rows(f"INSERT INTO {MIGRATIONS_TABLE} VALUES ('999')")
    await database.close()
    with pytest.raises(StorageError, match="newer ARIA"):
        await PostgresDatabase.open(url)


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("postgresql://aria:hunter2@127.0.0.1:{port}/postgres", "authentication failed"),
        ("postgres://aria:{password}@127.0.0.1:{port}/missing", "does not exist"),
        ("postgresql://aria:a@hunter2@127.0.0.1:{port}/postgres", "percent-encoded"),
        ("postgresql://aria:hunter2/a@127.0.0.1:{port}/postgres", "percent-encoded"),
        ("postgresql://aria:hunter2%zz@127.0.0.1:{port}/postgres", "percent-encoded"),
        ("postgresql://aria:hunter2@127.0.0.1:{port}", "should look like"),
        ("mysql://aria:hunter2@127.0.0.1:{port}/postgres", "should look like"),
    ],
)
async def test_a_bad_url_is_explained_without_its_password(postgres, url, reason):
    with pytest.raises(StorageError, match=reason) as refusal:
        await PostgresDatabase.open(url.format(port=postgres.port, password=PASSWORD))
    assert "hunter2" not in str(refusal.value)
    assert PASSWORD not in str(refusal.value)
    assert refusal.value.__context__ is None or refusal.value.__suppress_context__


async def test_the_lease_moves_only_when_its_holder_has_lapsed_or_left(pair):
    one, other = map(Heartbeats, pair)
    assert [await one.beat("one", 60), await other.beat("other", 60), await one.beat("one", 60)] == [True, False, True]

    await pair[0].rows("UPDATE replicas SET alive_until = 0 WHERE id = 'one'")
    assert await other.alive() == {"other"}
    assert [await other.beat("other", 60), await one.beat("one", 60)] == [True, False]
    await other.leave("other")
    assert await one.beat("one", 60)


async def test_a_leader_that_cannot_renew_stops_its_work(pair):
    replica, began, stopped = Replica(Heartbeats(pair[0]), 60), asyncio.Event(), asyncio.Event()

    async def work():
        began.set()
        try:
            await asyncio.Event().wait()
        finally:
            stopped.set()

    leading = asyncio.create_task(replica.lease.repeat_while_held(work))
    await replica.beat()
    await began.wait()
    replica.lease.hold(0.01)
    await stopped.wait()
    assert not replica.lease.is_held()
    leading.cancel()


async def test_a_replica_that_has_only_just_been_heard_itself_calls_nobody_dead(pair):
    replica = Replica(Heartbeats(pair[0]), 60)
    await replica.beat()
    assert await replica.dead_among({"silent"}) == set()
