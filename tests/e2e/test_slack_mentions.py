"""Whoever must know is told."""

from datetime import timedelta

from blocks.slack.card import APPROVE
from bot.sandbox.slack import APPROVER, APPROVERS_GROUP, ON_CALL, TEAMMATE
from bot.sandbox.transcript import as_text
from tests.support.running import DISK_FULL

GROUP = "Data Platform OPS"
ON_CALL_GROUP = f"<!subteam^{APPROVERS_GROUP}>"


async def test_a_raised_or_reopened_ticket_calls_those_who_must_know(world):
    world.config |= {"slack": {"on_call": APPROVERS_GROUP}, "runtime": {"follow_seconds": 0.2}}
    await world.start()
    number, card = await world.triaged(host="shared-01")
    assert (await world.reply_showing(card, "high confidence")).text.startswith(f"<@{ON_CALL}> ")
    assert "hitm" not in as_text(card)

    folded = world.servicenow.add_incident(short_description="orders_daily failed", cmdb_ci="shared-01")["number"]
    await world.post_webhook({"number": folded})
    await world.card_showing(number, "+1 related ticket")
    world.servicenow.update_incident(folded, priority="1")
    assert ON_CALL_GROUP in (await world.card_with_buttons(folded)).text
    await world.until(lambda: "related" not in as_text(card))

    world.servicenow.update_incident(number, priority="1")
    raised = await world.reply_showing(card, "raised from P3 to P1")
    assert raised.text.startswith(f"{ON_CALL_GROUP} <@{ON_CALL}> ")

    number, card = await world.triaged(host="again-01")
    old = card.snapshot()
    world.servicenow.update_incident(number, state="6")
    await world.card_showing(number, "Resolved")
    (world.logs / "again-01/app.log").unlink()
    world.write_log("again-01", DISK_FULL, minutes_ago=0)
    world.servicenow.update_incident(number, state="2")
    assert (await world.reply_showing(card, "was reopened")).text.startswith(f"<@{ON_CALL}> 🔁")
    await world.slack.click(ON_CALL, old, APPROVE)
    await world.told(ON_CALL, "superseded")
    await world.card_showing(number, "No space left on device")
    assert world.servicenow.work_notes(number) == []
    broadcast = [call.arguments["text"] for call in world.slack.calls if call.arguments.get("reply_broadcast")]
    assert len(broadcast) == 2


async def test_everyone_who_asks_while_it_looks_is_mentioned_with_the_verdict(world):
    world.use_model()
    await world.start()
    world.troubles["model"].begin("hang")
    number = world.open_ticket()
    await world.slack.command(TEAMMATE, number)
    card = await world.card_showing(number, "Provisional")
    await world.slack.command(APPROVER, number)
    await world.told(APPROVER, "already has a card")
    world.troubles["model"].end()

    verdict = await world.reply_showing(card, "high confidence")
    assert all(f"<@{user}>" in verdict.text for user in (TEAMMATE, APPROVER))


async def test_polling_goes_by_servicenows_clock_and_sees_an_old_ticket_that_is_handed_over(world):
    snow = world.servicenow
    snow.tables.clock_offset = timedelta(hours=-2)
    world.config["servicenow"] = {"assignment_groups": [GROUP], "poll_seconds": 0.2}
    yesterday = {"created_at": snow.tables.now() - timedelta(hours=25)}
    backlog = world.open_ticket(assignment_group=GROUP, **yesterday)
    elsewhere = [world.open_ticket(assignment_group="Service Desk", priority=each, **yesterday) for each in "13"]
    await world.start()
    new = world.open_ticket(assignment_group=GROUP)
    await world.until(lambda: world.cards_of(new))

    snow.update_incident(backlog, description="Someone added a detail.")
    for number in elsewhere:
        snow.update_incident(number, assignment_group=GROUP)
    known = "SELECT incident_number FROM incidents"
    await world.until(lambda: world.cards_of(elsewhere[0]) and (elsewhere[1],) in world.rows(known))
    assert (backlog,) not in world.rows(known)
