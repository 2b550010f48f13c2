"""The three ways that a ticket arrives."""

import asyncio
from datetime import UTC, datetime, timedelta

from blocks.slack.card import APPROVE
from bot.sandbox.slack import GENERAL, GUEST, ON_CALL, OUTSIDER, TEAMMATE
from bot.sandbox.transcript import as_text
from tests.support.running import DISK_FULL, OUT_OF_MEMORY
from tests.support.sshd import running_sshd

GROUP = "Data Platform OPS"


def minutes_ago(minutes):
    return datetime.now(UTC) - timedelta(minutes=minutes)


async def test_a_command_gets_a_card_with_the_cause_its_line_and_its_confidence(world):
    await world.start()
    number = world.open_ticket()
    await world.slack.command(ON_CALL, f"Triage {number.lower()}", channel=GENERAL)

    card = await world.card_with_buttons(number)
    assert "Java heap exhausted in an executor on cdp-worker-01" in as_text(card)
    assert "java.lang.OutOfMemoryError: Java heap space" in as_text(card)
    assert "oom, high confidence" in card.text
    assert world.slack.cards(GENERAL) == []
    await world.reply_showing(card, "high confidence")
    assert world.slack.refused == []
    assert world.servicenow.work_notes(number) == []
    (completed,) = world.events("pipeline_completed")
    assert (completed["incident_number"], completed["status"], completed["error_class"]) == (number, "success", "oom")


async def test_mistakes_and_strangers_get_a_private_answer_and_no_card(world):
    await world.start()
    number = world.open_ticket()
    for user, typed, answer in [
        (ON_CALL, "help", "/aria retriage"),
        (ON_CALL, "status", "ARIA is running"),
        (ON_CALL, "stauts", "Did you mean `/aria status`"),
        (ON_CALL, "INC0099999", "could not find INC0099999"),
        (GUEST, number, "Only full members"),
        (OUTSIDER, "status", "Only full members"),
    ]:
        await world.slack.command(user, typed)
        await world.told(user, answer)
    world.servicenow.fail_next("html", times=None)
    await world.slack.command(TEAMMATE, number)
    await world.told(TEAMMATE, f"could not read {number}")
    assert world.slack.cards() == []


async def test_a_ticket_that_arrives_every_way_at_once_gets_one_run_and_one_card(world):
    world.config["servicenow"] = {"assignment_groups": "all", "poll_seconds": 0.2}
    await world.start()
    number = world.open_ticket()
    sys_id = world.servicenow.incident(number)["sys_id"]
    link = f"https://example.service-now.com/nav_to.do?uri=incident.do?sys_id={sys_id}"
    await asyncio.gather(
        *(world.post_webhook({"sys_id": sys_id}) for _ in range(3)),
        world.slack.command(ON_CALL, number),
        world.slack.command(ON_CALL, link),
    )
    card = await world.card_with_buttons(number)

    await world.slack.command(TEAMMATE, number)
    assert card.ts.replace(".", "") in await world.told(TEAMMATE, "already has a card")
    assert len(world.slack.cards()) == len(world.events("pipeline_started")) == 1


async def test_the_webhook_needs_its_token_and_a_real_ticket(world):
    await world.start()
    number = world.open_ticket()
    assert (await world.post_webhook({"number": number}, token="wrong"))[0] == 401
    assert (await world.post_webhook({"number": "x^ORactive=true"}))[0] == 400
    assert (await world.post_webhook([number]))[0] == 400
    assert (await world.post_webhook({"number": "x" * 100_000}))[0] == 413
    assert (await world.post_webhook({"number": "INC0099999"}))[0] == 404
    assert world.slack.cards() == []

    status, body = await world.post_webhook({"number": number})
    assert (status, body["data"]) == (202, {"started": True})
    await world.card_with_buttons(number)


async def test_the_poller_posts_only_new_tickets_of_its_groups_and_catches_up_after_downtime(world):
    world.config["servicenow"] = {"assignment_groups": [GROUP], "poll_seconds": 0.2}
    recent = world.open_ticket(assignment_group=GROUP, opened_at=minutes_ago(10), created_at=minutes_ago(10))
    old = world.open_ticket(assignment_group=GROUP, opened_at=minutes_ago(40), created_at=minutes_ago(40))
    world.servicenow.update_incident(old, description="Someone added a detail.")
    world.servicenow.update_incident(world.open_ticket(assignment_group=GROUP), state="6")
    world.open_ticket(assignment_group="Service Desk")
    await world.start()
    await world.card_with_buttons(recent)

    await world.kill()
    missed = world.open_ticket(assignment_group=GROUP)
    await world.start()
    await world.card_with_buttons(missed)
    assert [card.text.split()[1] for card in world.slack.cards()] == [recent, missed]


async def test_retriage_looks_further_back_on_the_same_card_and_old_buttons_expire(world):
    await world.start()
    world.write_log("pg-01", DISK_FULL, minutes_ago=30 * 60)  # Further back than the window widens by itself.
    number, card = await world.triaged("INFO nightly finished with exit code 0", host="pg-01")
    stale = card.snapshot()
    assert "disk" not in card.text

    world.write_log("pg-01", "ERROR nightly finished with exit code 1", minutes_ago=1)
    await world.slack.command(ON_CALL, f"retriage {number} since 2d")
    await world.reply_showing(card, "disk, ")
    await world.card_showing(number, "No space left on device")
    await world.card_with_buttons(number)
    await world.slack.click(ON_CALL, stale, APPROVE)

    await world.told(ON_CALL, "superseded")
    assert world.slack.cards() == [card]
    assert world.servicenow.work_notes(number) == []


async def test_a_fresh_ticket_with_a_weak_verdict_gets_a_second_look(world):
    world.config["runtime"] = {"second_look_seconds": 3}
    await world.start()
    quiet, quiet_card = await world.triaged("INFO starting")
    number, card = await world.triaged("INFO starting", host="late-01")
    world.write_log("late-01", OUT_OF_MEMORY, minutes_ago=1)

    await world.reply_showing(card, "the verdict has changed")
    await world.card_showing(number, "Java heap exhausted")
    await world.until(lambda: len(world.events("pipeline_completed")) == 4)
    assert len(await world.replies_once_posted(quiet_card)) == 1, f"nothing changed for {quiet}, so nothing is said"


async def test_logs_are_read_from_a_real_openssh_server_and_a_host_out_of_reach_is_named(world):
    with running_sshd() as sshd:
        world.write_log("spark", DISK_FULL, root=sshd.logs)
        world.config["sources"] = [sshd.source()]
        world.servicenow.add_item("cdp-worker-03", ip_address="127.0.0.1")
        world.servicenow.add_item("cdp-worker-07")
        await world.start()
        _, card = await world.triaged("INFO not read", host="cdp-worker-03", description="cdp-worker-07 is slow too")

    assert "No space left on device" in as_text(card)
    assert "Read: cdp-worker-03" in as_text(card)
    assert "Not reached: cdp-worker-07" in as_text(card)
