"""`aria learn`, against the ServiceNow stand-in and a store that a bot holds open."""

import asyncio
import logging
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.common.errors import SetupError
from bot.sandbox.servicenow import ServiceNowSandbox
from bot.sandbox.serving import serve
from storage.drivers.sqlite import SqliteDatabase
from storage.repositories.memories import Memories


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.root, "handlers", [])
    Path("conf.yaml").write_text("servicenow: {assignment_groups: [Data]}")
    yield
    logging.getLogger("aria").setLevel(logging.NOTSET)
    logging.captureWarnings(False)


@pytest.fixture
async def memories(tmp_path, monkeypatch):
    snow = ServiceNowSandbox()
    for number, group, days_ago in [(1, "Data", 2), (2, "Data", 40), (3, "Data", 400), (4, "Desk", 1)]:
        snow.add_incident(
            f"INC000000{number}",
            assignment_group=group,
            state="6",
            resolved_at=datetime.now(UTC) - timedelta(days=days_ago),
            close_notes="Set password=Xk29vvq71Lm and reran",
        )
    snow.add_incident("INC0000005", assignment_group="Data")
    database = await SqliteDatabase.open(tmp_path / "data/aria.db")
    async with serve(snow.app) as url:
        for name, value in {"URL": url, "USER": snow.user, "PASSWORD": snow.password}.items():
            monkeypatch.setenv(f"SERVICENOW_{name}", value)
        yield Memories(database)
    await database.close()


async def learn(*arguments):
    return await asyncio.to_thread(CliRunner().invoke, app, ["learn", *arguments], catch_exceptions=False)


async def test_it_imports_the_groups_resolved_incidents_once_and_redacted(memories):
    first, second = await learn(), await learn()
    assert (first.stdout, first.exit_code) == ("Resolved incidents read: 2. New or changed: 2. Remembered: 2.\n", 0)
    assert second.stdout == "Resolved incidents read: 2. New or changed: 0. Remembered: 2.\n"
    found = await memories.search("reran")
    assert {each.incident_number for each in found} == {"INC0000001", "INC0000002"}
    assert "Xk29vvq71Lm" not in repr(found)


@pytest.mark.parametrize("flags", [["--since", "30d"], ["--limit", "1"]])
async def test_the_flags_keep_to_the_latest(memories, flags):
    await learn(*flags)
    assert [each.incident_number for each in await memories.latest(5, 0)] == ["INC0000001"]


async def test_a_refused_login_is_a_failure(memories, monkeypatch):
    monkeypatch.setenv("SERVICENOW_PASSWORD", "wrong")
    result = await learn()
    assert (result.exit_code, await memories.count()) == (1, 0)
    assert "ServiceNow" in result.stderr


@pytest.mark.parametrize(("flags", "named"), [(["--since", "lately"], "--since"), ([], "assignment_groups")])
async def test_a_mistake_names_what_to_mend(flags, named):
    await asyncio.to_thread(Path("conf.yaml").write_text, "{}")
    with pytest.raises(SetupError, match=named):
        await learn(*flags)
