"""Postmortems and alerts through the whole bot."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from functools import partial

from blocks.slack.card import APPROVE
from blocks.slack.filing import FILE_AS_PROBLEM, FILE_IN_JIRA
from blocks.slack.ticket import OPEN_INCIDENT
from bot.sandbox.serving import serve
from bot.sandbox.slack import GUEST, ON_CALL, TEAMMATE
from bot.sandbox.transcript import as_text
from tests.fakes.jira_server import JiraServer
from tests.support.alerts import alertmanager_body, post_alert
from tests.support.running import OUT_OF_MEMORY

ALERT = "ALERT0000001"


def audited(world):
    with closing(sqlite3.connect(world.folder / "data/aria.db")) as database:
        return database.execute("SELECT actor, event FROM audit ORDER BY position").fetchall()


async def test_a_draft_is_filed_once_through_a_kill_and_never_in_inform(world):
    jira, slack = JiraServer(), world.slack
    async with serve(jira.app) as url:
        world.config["follow_up"] = {"jira": jira.settings(url), "servicenow_problem": True}
        world.config["slack"] = {"approvers": [ON_CALL]}
        await world.start()
        await slack.command(TEAMMATE, "report INC0099999")
        await world.told(TEAMMATE, "I have not triaged INC0099999")
        number, card = await world.triaged()
        await slack.say(TEAMMATE, "I doubled the heap, with password=hunter2hunter2", card.ts)
        await slack.click(ON_CALL, card, APPROVE)
        await world.card_showing(number, "is on the ticket")
        await slack.command(TEAMMATE, f"report {number}")
        draft = await world.reply_showing(card, "Postmortem:")
        old = draft.snapshot()
        for expected in ("Java heap space", "A person approved this verdict", "I doubled the heap", "TO FILL IN"):
            assert expected in as_text(draft)

        await slack.click(TEAMMATE, draft, FILE_IN_JIRA)
        await world.told(TEAMMATE, "Only <@")
        hang = jira.fail_next_post("apply_then_hang")
        await slack.click(ON_CALL, old, FILE_IN_JIRA)
        await slack.click(ON_CALL, old, FILE_IN_JIRA)
        await world.told(ON_CALL, "I did not open another")
        await world.until(hang.reached.is_set)
        await world.kill()
        hang.release()

        world.environment["ARIA_OPERATING_MODE"] = "inform"
        await world.start()
        assert not (await world.reply_showing(card, "filed the Jira issue OPS-1")).buttons
        await slack.click(ON_CALL, old, FILE_AS_PROBLEM)
        await world.told(ON_CALL, "inform mode")

    (issue,) = jira.issues.values()
    assert "I doubled the heap" in issue["description"]
    assert "hunter2" not in issue["description"] + as_text(draft)
    assert world.servicenow.tables.records("problem") == []
    assert {(TEAMMATE, "click_refused"), (ON_CALL, "filing_requested"), ("aria", "filed")} <= set(audited(world))
    assert slack.refused == []


async def test_an_alert_has_one_card_from_its_firing_to_its_tickets_end(world):
    slack, snow, post = world.slack, world.servicenow, partial(post_alert, f"http://127.0.0.1:{world.port}")
    world.config["servicenow"] = {"assignment_groups": "all", "poll_seconds": 0.2}
    world.config |= {"runtime": {"follow_seconds": 0.2}, "follow_up": {"servicenow_problem": True}}
    world.write_log("cdp-worker-03", OUT_OF_MEMORY)
    await world.start()
    fired = partial(alertmanager_body, began=datetime.now(UTC), summary="Executors keep dying <!channel>")
    await post("alertmanager", fired())
    await post("alertmanager", fired())
    card = await world.until(lambda: next((each for each in slack.cards() if OPEN_INCIDENT in each.buttons), None))
    assert "Java heap space" in as_text(card)
    assert "<!channel>" not in str(card.blocks) + card.text
    await slack.say(ON_CALL, "timeline", card.ts)
    await world.reply_showing(card, "in the order they first appeared")
    await slack.command(ON_CALL, f"retriage {ALERT}")
    await world.told(ON_CALL, "afresh")
    await world.reply_showing(card, "found the same")
    await world.until(lambda: OPEN_INCIDENT in card.buttons)

    old, hang = card.snapshot(), snow.fail_next("apply_then_hang", method="POST")
    for user in (GUEST, ON_CALL, TEAMMATE):
        await slack.click(user, old, OPEN_INCIDENT)
    await world.until(hang.reached.is_set)
    (ticket,) = snow.tables.records("incident")
    number = ticket["number"]
    assert "Java heap space" in ticket["description"]
    assert (await world.post_webhook({"number": number}))[1]["data"] == {"started": False}
    await world.kill()
    hang.release()
    await world.start()
    await world.card_showing(ALERT, number)
    assert ticket["sys_id"] in str(card.blocks)
    assert OPEN_INCIDENT not in card.buttons

    await slack.command(ON_CALL, number)
    await world.told(ON_CALL, "already has a card")
    await slack.command(ON_CALL, f"retriage {number}")
    await slack.click(ON_CALL, await world.card_with_buttons(ALERT), APPROVE)
    await world.until(lambda: snow.work_notes(number))
    await post("alertmanager", fired(ended=datetime.now(UTC)))
    await world.card_showing(ALERT, "Alert resolved")
    snow.update_incident(number, state="Resolved", close_notes="Raised the heap.")
    await world.card_showing(ALERT, f"{number} Resolved")
    await slack.command(ON_CALL, f"report {number}")
    await slack.click(ON_CALL, await world.reply_showing(card, "Raised the heap."), FILE_AS_PROBLEM)
    await world.reply_showing(card, "filed the ServiceNow problem PRB0010001")

    (problem,) = snow.tables.records("problem")
    assert problem["first_reported_by_task"] == ticket["sys_id"]
    assert (len(slack.cards()), len(snow.tickets()), slack.refused) == (1, 1, [])
