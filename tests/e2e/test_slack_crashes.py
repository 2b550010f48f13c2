"""`kill -9` at the worst moments, and a Slack that misbehaves: one card, one note."""

import signal

import pytest

from blocks.slack.card import APPROVE
from bot.sandbox.slack import ON_CALL
from tests.support.running import sandboxed_world


async def test_killed_in_mid_run_with_the_card_posted_but_not_yet_known(world):
    await world.start()
    number = world.open_ticket()
    world.slack.faults.hold_reply("chat.postMessage")
    cmdb = world.servicenow.fail_next("hang", table="cmdb_ci")
    await world.slack.command(ON_CALL, number)
    await world.until(lambda: world.cards_of(number) and cmdb.reached.is_set())

    await world.kill()
    cmdb.release()
    world.slack.faults.clear()
    await world.start()

    card = await world.card_with_buttons(number)
    assert world.slack.cards() == [card]
    assert len(await world.replies_once_posted(card)) == 1


async def test_killed_right_after_the_click_and_again_as_the_note_lands(world):
    await world.start()
    number, card = await world.triaged()
    down = world.servicenow.fail_next("status", times=None, status=503)
    await world.slack.click(ON_CALL, card, APPROVE)
    await world.kill()

    down.release()
    landing = world.servicenow.fail_next("apply_then_hang", method="PATCH")
    await world.start()
    await world.until(landing.reached.is_set)
    await world.kill()

    landing.release()
    await world.start()
    await world.card_showing(number, "on the ticket")
    assert len(world.servicenow.work_notes(number)) == len(world.slack.cards()) == 1


@pytest.mark.long
async def test_the_card_survives_lost_replies_errors_removal_and_deletion(world):
    await world.start()
    world.slack.faults.drop_reply("chat.postMessage", times=2)
    world.slack.faults.rate_limit("chat.update")
    world.slack.faults.html("chat.update")
    number, card = await world.triaged()
    assert (len(await world.replies_once_posted(card)), len(world.slack.cards())) == (1, 1)

    await world.slack.remove_bot()
    await world.slack.refresh_connections()
    await world.until(lambda: world.slack.connected)
    waiting = world.open_ticket()
    await world.slack.command(ON_CALL, waiting)
    await world.until(
        lambda: any(each["reason"].startswith("ARIA cannot post") for each in world.events("slack_failed"))
    )
    await world.slack.command(ON_CALL, "status")
    await world.told(ON_CALL, "with problems")
    await world.slack.invite_bot()
    await world.card_with_buttons(waiting)

    await world.slack.delete_message(card)
    await world.slack.command(ON_CALL, f"retriage {number}")
    assert (await world.card_with_buttons(number)).ts != card.ts
    assert len(world.slack.cards()) == 2


@pytest.mark.long
async def test_a_burst_stays_inside_slacks_rate_limits_and_sigterm_ends_cleanly(tmp_path):
    async with sandboxed_world(tmp_path, rate_limits=True) as world:
        world.config["servicenow"] = {"assignment_groups": "all"}
        world.is_forked = False
        numbers = [world.open_ticket(priority="4") for _ in range(4)] + [world.open_ticket(priority="1")]
        await world.start()
        for number in numbers:
            await world.card_with_buttons(number)

        assert numbers[-1] in world.slack.cards()[0].text
        assert world.slack.refused == []
        world.process.send_signal(signal.SIGTERM)
        assert await world.process.wait() == 0
        assert "Traceback" not in world.output
