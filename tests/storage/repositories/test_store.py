import asyncio
import sqlite3
from dataclasses import replace

import pytest

from agents.models import Incident, Report
from storage.drivers.database import StorageError
from storage.drivers.sqlite import SqliteDatabase
from storage.repositories.posts import card_key
from storage.repositories.proposals import Decision
from storage.repositories.runs import Announcement, Run

REPLY = {"text": "verdict", "blocks": []}


def new_run(number="INC0000001", priority="P3", origin="poll"):
    return Run.new(Report(incident=Incident(number=number, priority=priority)), origin)


async def finished(store, run):
    await store.runs.finish(replace(run, status="success"), Announcement(REPLY, "the note"))


async def test_one_of_many_arrivals_and_one_of_many_decisions_wins(store):
    runs = [new_run() for _ in range(10)]
    opened = await asyncio.gather(*(store.runs.open_first(run, "C1") for run in runs))
    assert opened.count(True) == 1
    winner = runs[opened.index(True)]
    await finished(store, winner)

    decisions = [Decision("approved", f"U{number}", "") for number in range(10)]
    won = await asyncio.gather(*(store.proposals.decide(winner.run_id, decision) for decision in decisions))
    assert won.count(True) == 1
    assert (await store.proposals.get(winner.run_id)).decided_by == f"U{won.index(True)}"


async def test_finishing_twice_does_not_withdraw_the_proposal(store):
    await store.runs.open_first(run := new_run(), "C1")
    await finished(store, run)
    await finished(store, run)
    assert (await store.proposals.get(run.run_id)).state == "waiting"


async def test_a_second_look_cannot_replace_a_later_retriage(store):
    await store.runs.open_first(first := new_run(), "C1")
    await store.runs.finish(replace(first, status="success"), Announcement(REPLY, "note", first.started_at))
    second = new_run(origin="second_look")
    assert await store.runs.open_second_look(second)
    await asyncio.sleep(0.005)
    asked = new_run(origin="retriage")
    assert await store.runs.open_again(asked)
    assert not await store.runs.open_again(new_run(origin="retriage"))

    await finished(store, asked)
    await finished(store, second)
    assert (await store.runs.shown("INC0000001")).run_id == asked.run_id
    assert (await store.proposals.get(first.run_id)).state == "superseded"


async def test_the_urgent_card_goes_first_and_a_change_during_a_send_is_not_lost(store):
    await store.runs.open_first(new_run("INC0000001", "P4"), "C1")
    await store.runs.open_first(urgent := new_run("INC0000002", "P1"), "C1")
    post = await store.posts.next_message()
    assert post.id == card_key("INC0000002")

    await store.runs.save_progress(urgent.run_id, urgent.report)
    await store.posts.mark_sent(post, "C1", "1.0", post.revision)
    assert (await store.posts.next_edit()).id == post.id


async def test_a_failed_transaction_leaves_nothing(database, store):
    def work(query):
        query("INSERT INTO bookmarks VALUES ('a', '1')")
        query("INSERT INTO bookmarks VALUES ('b', '2') RETURNING 1")
        raise RuntimeError

    with pytest.raises(RuntimeError):
        await database.transaction(work)
    assert await database.rows("SELECT * FROM bookmarks") == []


async def test_a_newer_or_damaged_database_is_refused(tmp_path):
    await (await SqliteDatabase.open(path := tmp_path / "newer.db")).close()
    with sqlite3.connect(path) as connection:
        connection.execute(
            "INSERT INTO _sqlite_migrations (migration_set, name, applied_at) VALUES ('aria', '999', '')"
        )
    with pytest.raises(StorageError, match="newer ARIA"):
        await SqliteDatabase.open(path)

    (tmp_path / "junk.db").write_text("not a database, but someone's file" * 10)
    with pytest.raises(StorageError, match="not a database"):
        await SqliteDatabase.open(tmp_path / "junk.db")
