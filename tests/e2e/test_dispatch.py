"""A write that is slow lands once, and work that keeps breaking ends with a card that says so."""

import pytest

from blocks.slack.card import APPROVE
from bot.dispatch.sender import MOST_ATTEMPTS
from bot.sandbox.slack import ON_CALL
from connectors.servicenow.failures import LONGEST_TRANSACTION_SECONDS
from tests.support.conclusions import concluding
from tests.support.running import DISK_FULL, sandboxed_world

LOOKING = "may have arrived"


@pytest.mark.long
async def test_a_write_in_doubt_is_waited_for_across_a_restart_and_goes_again_only_once_it_cannot_land(world):
    await world.start()
    (slow, slow_card), (lost, lost_card) = await world.triaged(), await world.triaged(DISK_FULL)
    dropped = world.servicenow.fail_next("drop", method="PATCH")
    await world.slack.click(ON_CALL, lost_card, APPROVE)
    await world.until(dropped.reached.is_set)
    under_way = world.servicenow.fail_next("hang", method="PATCH")
    await world.slack.click(ON_CALL, slow_card, APPROVE)

    # ARIA has stopped waiting for the reply, has looked, and has not found the note.
    await world.card_showing(slow, LOOKING)
    await world.kill()
    looks = len(world.events("work_note_delayed"))
    world.rows("UPDATE proposals SET retry_at = 0")
    await world.start()
    await world.until(lambda: len(world.events("work_note_delayed")) >= looks + 2)
    under_way.release()
    await world.card_showing(slow, "on the ticket")
    assert [len(world.servicenow.work_notes(number)) for number in (slow, lost)] == [1, 0]

    world.rows(f"UPDATE proposals SET attempted_at = attempted_at - {LONGEST_TRANSACTION_SECONDS * 1000:.0f}")
    await world.card_showing(lost, "on the ticket")
    assert [len(world.servicenow.work_notes(number)) for number in (slow, lost)] == [1, 1]


def breaking(world, change):
    """A fault that no outage explains, and that comes back every time."""
    world.rows("DROP TRIGGER IF EXISTS fault")
    world.rows(f"CREATE TRIGGER fault BEFORE {change} BEGIN SELECT RAISE(ABORT, 'broken'); END")


@pytest.mark.long
async def test_work_that_keeps_raising_is_given_up_aloud(tmp_path):
    async with sandboxed_world(tmp_path) as world:
        world.use_model()
        world.claude.default = concluding("OutOfMemoryError")
        await world.start()
        _, approvable = await world.triaged()

        for step, change in [("diagnose", "UPDATE OF profile ON incidents"), ("conclude", "INSERT ON proposals")]:
            breaking(world, change)
            failures = len(world.events("activity_failed"))
            await world.slack.command(ON_CALL, number := world.open_ticket())
            card = await world.card_showing(number, f"Triage failed. Step: {step}. It stopped 3 times")
            await world.reply_showing(card, "internal error (IntegrityError)")
            assert APPROVE not in card.buttons
            assert len(world.events("activity_failed")) == failures + MOST_ATTEMPTS
        assert world.rows("SELECT count(*) FROM runs WHERE status = 'running'") == [(0,)]

        breaking(world, "UPDATE OF attempted_at ON proposals")
        await world.slack.click(ON_CALL, approvable, APPROVE)
        await world.reply_showing(approvable, "The note was not written. It stopped on an internal error")
        assert len(world.events("send_broke")) == MOST_ATTEMPTS
