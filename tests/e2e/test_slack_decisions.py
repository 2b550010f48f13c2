"""Approve, Edit and Reject."""

import asyncio

from blocks.slack.card import APPROVE, CORRECT, EDIT, EVIDENCE, REJECT
from blocks.slack.modals import CLASS_FIELD, NOTE_FIELD, RIGHT
from bot.sandbox.slack import APPROVER, APPROVERS_GROUP, GUEST, ON_CALL, TEAMMATE
from bot.sandbox.transcript import as_text
from tests.support.running import OUT_OF_MEMORY


async def test_many_clicks_write_the_shown_text_once_and_name_the_approver(world):
    await world.start()
    number, card = await world.triaged(OUT_OF_MEMORY + " <b>&amp; [code]x[/code] ```")
    shown = as_text(await world.reply_showing(card, "Approve writes")).partition("your name:\n")[2]
    waiting = card.snapshot()

    await world.slack.click(ON_CALL, waiting, APPROVE)
    await asyncio.gather(*(world.slack.click(user, waiting, APPROVE) for user in (ON_CALL, APPROVER, TEAMMATE)))
    await world.slack.click(APPROVER, waiting, REJECT)

    await world.card_showing(number, "on the ticket")
    await world.told(APPROVER, f"<@{ON_CALL}> has already approved")
    (note,) = world.servicenow.work_notes(number)
    text, _, signature = note.rpartition("\n\n")
    assert text == shown
    assert "[code]" not in note
    assert signature.startswith(f"Approved in Slack by On-call engineer ({ON_CALL})")
    assert set(card.buttons) == {CORRECT, EVIDENCE}
    assert world.slack.refused == []


async def test_only_approvers_decide_and_a_rejection_writes_nothing(world):
    world.config["slack"] = {"approvers": [APPROVERS_GROUP]}
    await world.start()
    number, card = await world.triaged()

    await world.slack.click(TEAMMATE, card, APPROVE)
    await world.slack.click(TEAMMATE, card, EDIT)
    await world.slack.click(GUEST, card, EVIDENCE)
    await world.told(TEAMMATE, f"Only <!subteam^{APPROVERS_GROUP}> can approve")
    await world.told(GUEST, "Only full members")
    assert world.slack.views == []
    await world.slack.click(TEAMMATE, card, EVIDENCE)
    assert "OutOfMemoryError" in str((await world.until(lambda: world.slack.views))[0].body)

    await world.slack.click(APPROVER, card, REJECT)
    await world.card_showing(number, f"rejected by <@{APPROVER}>")
    assert set(card.buttons) == {CORRECT, EVIDENCE}
    assert world.servicenow.work_notes(number) == []


async def test_an_edited_note_is_written_as_typed_and_a_late_edit_is_refused(world):
    await world.start()
    number, card = await world.triaged()
    await world.slack.click(ON_CALL, card, EDIT)
    await world.slack.click(APPROVER, card, EDIT)
    mine, theirs = world.slack.views

    assert (
        "empty"
        in (await world.slack.submit(ON_CALL, mine, {NOTE_FIELD: " ", CLASS_FIELD: RIGHT}))["errors"][NOTE_FIELD]
    )
    await world.slack.submit(ON_CALL, mine, {NOTE_FIELD: "Raised the heap to 4g & reran.", CLASS_FIELD: RIGHT})
    late = await world.slack.submit(APPROVER, theirs, {NOTE_FIELD: "Something else.", CLASS_FIELD: RIGHT})

    await world.card_showing(number, "on the ticket")
    await world.reply_showing(card, "Raised the heap to 4g & reran.")
    assert "not written" in late["errors"][NOTE_FIELD]
    (note,) = world.servicenow.work_notes(number)
    assert note.startswith("Raised the heap to 4g & reran.\n\nEdited and approved in Slack by On-call engineer")


async def test_inform_mode_shows_no_buttons_and_honours_no_old_ones(world):
    await world.start()
    earlier, card = await world.triaged()
    old = card.snapshot()
    await world.kill()
    world.environment["ARIA_OPERATING_MODE"] = "inform"
    await world.start()

    await world.slack.click(ON_CALL, old, APPROVE)
    await world.told(ON_CALL, "inform mode")
    number = world.open_ticket()
    await world.slack.command(ON_CALL, number)
    informed = await world.card_showing(number, "Answered by")
    await world.reply_showing(informed, "high confidence")
    assert not any(version.buttons for version in (informed, *informed.earlier))
    assert [request for request in world.servicenow.requests if request.method != "GET"] == [], earlier


async def test_a_note_waits_out_an_outage_and_a_lost_reply_does_not_double_it(world):
    await world.start()
    number, card = await world.triaged()
    outage = world.servicenow.fail_next("html", times=None)
    await world.slack.click(ON_CALL, card, APPROVE)
    await world.card_showing(number, "keeps trying")

    world.servicenow.fail_next("apply_then_drop", method="PATCH")
    outage.release()
    await world.card_showing(number, "on the ticket")
    assert len(world.servicenow.work_notes(number)) == 1


async def test_a_note_that_servicenow_silently_drops_is_not_called_written(world):
    world.servicenow.skip_on_write("incident", "work_notes")
    await world.start()
    number, card = await world.triaged()
    await world.slack.click(ON_CALL, card, APPROVE)

    await world.card_showing(number, "was not written")
    await world.reply_showing(card, "incident.work_notes")
    assert world.servicenow.work_notes(number) == []
