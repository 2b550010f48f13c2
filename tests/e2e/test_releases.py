"""Each released database opens whole. A later change that fails here needs a migration, never a new fixture."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import aiohttp
import pytest

from agents.advisers.folding import Profile
from agents.common.windows import WindowRequest
from agents.models import Incident, Memory, ModelReply, Report
from agents.models.acting import Plan
from agents.models.filing import Document
from blocks.slack.card import APPROVE, card
from bot.sandbox.slack import ON_CALL
from bot.sandbox.slack.workspace import Message
from storage.drivers.copying import copy_store, store_tables
from storage.drivers.postgres import PostgresDatabase
from storage.drivers.sqlite import SqliteDatabase
from storage.migrations.schema import MIGRATIONS
from storage.store import Store
from tests.support.api import API_TOKEN
from tests.support.commands import aria
from tests.support.postgres import running_postgres

RELEASES = sorted(Path(__file__).parents[1].glob("releases/*.db"))
STORED_VALUES = {
    "runs.report": Report,
    "runs.window_request": WindowRequest,
    "incidents.ticket": Incident,
    "incidents.profile": Profile,
    "questions.pasted": Report,
    "model_calls.reply": ModelReply,
    "memories.memory": Memory,
    "drafts.document": Document,
    "fixes.plan": Plan,
}


def read(path, sql):
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(sql)]


def is_within(old, new):
    """A later release may add fields. A set is stored as a list in any order."""
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(any(is_within(each, other) for other in new) for each in old)
    return old == new


def schema_of(release):
    """Our tables and indexes, as that release's migrations make them today."""
    with closing(sqlite3.connect(":memory:")) as empty:
        for name in (name for name in MIGRATIONS if name <= release.stem):
            empty.executescript(";".join(MIGRATIONS[name]))
        return dict(empty.execute("SELECT name, sql FROM sqlite_master"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def release(request):
    return request.param


@pytest.fixture
async def upgraded(release, tmp_path):
    (tmp_path / "data").mkdir()
    path = shutil.copy(release, tmp_path / "data/aria.db")
    await (await SqliteDatabase.open(path)).close()
    return path


def test_the_newest_format_has_a_database_with_rows_in_every_table():
    assert RELEASES[-1].stem == max(MIGRATIONS), "Run python -m tests.releases.make"
    empty = {table for table in store_tables() if not read(RELEASES[-1], f"SELECT 1 FROM {table}")}
    assert empty == {"replicas"}  # Only PostgreSQL has any.


def test_released_migrations_are_unchanged(release):
    released = {row["name"]: row["sql"] for row in read(release, "SELECT name, sql FROM sqlite_master")}
    ours = schema_of(release)
    assert ours == {name: released.get(name) for name in ours}
    assert {row["name"] for row in read(release, "SELECT name FROM _sqlite_migrations")} <= set(MIGRATIONS)


async def test_every_row_survives_the_upgrade_and_the_move_to_postgres(release, upgraded):
    with running_postgres() as server:
        postgres = await PostgresDatabase.open(server.new_database())
        await copy_store(upgraded, postgres)
        for table in set(store_tables()) & set(schema_of(release)):
            sql = f"SELECT * FROM {table}"
            for now in (read(upgraded, sql), await postgres.rows(sql)):
                assert [old for old in read(release, sql) if not any(is_within(old, new) for new in now)] == []
        await postgres.close()


@pytest.mark.parametrize("place", STORED_VALUES)
def test_every_stored_value_loads_with_no_field_lost(upgraded, place):
    table, column = place.split(".")
    rows = read(upgraded, f"SELECT {column} FROM {table} WHERE {column} IS NOT NULL")
    assert rows
    for row in rows:
        loaded = STORED_VALUES[place].model_validate_json(row[column]).model_dump(mode="json")
        assert is_within(json.loads(row[column]), loaded)


async def test_what_people_had_decided_still_stands(upgraded):
    database = await SqliteDatabase.open(upgraded)
    store = Store(database)
    truths = {truth.note.state: truth for truth in await store.truths.latest(50) if truth.note}
    track_record = await store.memories.track_record("high")
    await database.close()
    corrected = truths["rejected"].report.finding
    assert (corrected.label, corrected.given_by) == ("Le fichier est arrivé deux fois", "On-call engineer")
    assert APPROVE in str(card(truths["waiting"]))
    assert track_record == (1, 2)


async def test_the_bot_carries_on_where_the_release_stopped(upgraded, world):
    for row in read(upgraded, "SELECT ticket FROM incidents"):
        if (ticket := json.loads(row["ticket"]))["sys_id"]:
            world.servicenow.add_incident(ticket["number"], sys_id=ticket["sys_id"])
    [(cut_off,)] = world.rows("SELECT run_id FROM runs WHERE status = 'running'")
    [(proposal, number, note, channel, ts), *_] = world.rows(
        """SELECT id, incident_number, note, channel, ts FROM proposals JOIN posts USING (incident_number)
           WHERE state = 'waiting' AND key LIKE 'card:INC%' AND ts IS NOT NULL"""
    )
    world.environment["ARIA_API_TOKEN"] = API_TOKEN
    await world.start()
    await world.until(lambda: any(each["run_id"] == cut_off for each in world.events("pipeline_completed")))

    buttons = {"type": "actions", "elements": [{"type": "button", "action_id": APPROVE, "value": proposal}]}
    await world.slack.click(ON_CALL, Message(channel, ts, world.slack.bot_user_id, number, [buttons]), APPROVE)
    [written] = await world.until(lambda: world.servicenow.work_notes(number))
    assert written.startswith(note)

    runs = [f"runs/{run_id}" for (run_id,) in world.rows("SELECT run_id FROM runs")]
    async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {API_TOKEN}"}) as session:
        for page in (*runs, "", "trends", "memory"):
            async with session.get(f"http://127.0.0.1:{world.port}/dashboard/{page}", allow_redirects=False) as reply:
                assert reply.status == 200
    assert await aria(world, "audit") == 0
    assert re.search(r'"event": ?"fix_sent"', world.output)
