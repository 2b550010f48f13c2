"""From the audit trail to a draft."""

import pytest

from agents.models.acting import ARIA
from blocks.documents.postmortem import TO_FILL_IN, postmortem
from bot.slack.postmortem_facts import FactFinder
from storage.drivers.sqlite import SqliteDatabase
from storage.store import Store
from tests.support.channels import announce


@pytest.fixture
async def drafted_after(tmp_path):
    database = await SqliteDatabase.open(tmp_path / "aria.db")
    store = Store(database)

    async def draft(*events):
        run = await announce(store, is_in_slack=False)
        for event in events:
            await store.audit.record(ARIA, event, run.incident_number, summary=f"What {event} said.")
        entry = await store.board.entry(run.incident_number)
        facts = await FactFinder(store.audit, store.board, store.truths, workspace=None, access=None).facts(entry, run)
        return {part.heading: part.lines for part in postmortem(facts).parts}

    yield draft
    await database.close()


async def test_a_fix_that_was_seen_to_work_is_the_resolution(drafted_after):
    how, when = (await drafted_after("fix_still_failing", "fix_recovered"))["Resolution"]
    assert how == "What fix_recovered said."
    assert when.startswith("ARIA saw the recovery at 20")


@pytest.mark.parametrize("events", [["fix_running"], ["fix_cannot_tell"], ["fix_recovered", "fix_still_failing"]])
async def test_any_other_fix_leaves_the_resolution_to_a_person(drafted_after, events):
    parts = await drafted_after(*events)
    assert [line.startswith(TO_FILL_IN) for line in parts["Resolution"]] == [True, True]
    assert parts["Timeline (UTC)"][-1].endswith(f"ARIA: What {events[-1]} said.")


async def test_deliveries_to_channels_do_not_crowd_the_timeline(drafted_after):
    assert "notification_ended" not in str(await drafted_after("notification_ended"))
