"""A person's word stands, wherever ARIA speaks and however often it looks again."""

import aiohttp

from blocks.slack.card import APPROVE, CORRECT, EDIT, EVIDENCE, REJECT
from blocks.slack.fix import CHANGE, ESCALATE, RUN
from blocks.slack.fix import REJECT as REJECT_FIX
from blocks.slack.modals import CAUSE_FIELD, CLASS_FIELD, NOTE_FIELD, RIGHT
from bot.sandbox.failed_job import open_failed_job
from bot.sandbox.slack import APPROVER, ON_CALL, TEAMMATE
from bot.sandbox.transcript import as_text
from tests.support.api import API_TOKEN
from tests.support.running import DISK_FULL

ARIAS_CAUSE = "Java heap exhausted in an executor"
REAL_CAUSE = "The supplier sent the file twice"
CORRECTION = {CLASS_FIELD: "data", CAUSE_FIELD: REAL_CAUSE}


async def fetch(world, path, **body):
    url, headers = f"http://127.0.0.1:{world.port}/{path}", {"Authorization": f"Bearer {API_TOKEN}"}
    async with aiohttp.request("POST" if body else "GET", url, json=body or None, headers=headers) as reply:
        assert reply.status == 200
        return await (reply.json() if path.startswith("api") else reply.text())


def shown_run(world, number):
    return world.rows(f"SELECT shown_run_id FROM incidents WHERE incident_number = '{number}'")[0][0]


async def next_reply(world, card, action):
    before = len(world.bot_replies(card))
    await action
    return as_text((await world.until(lambda: world.bot_replies(card)[before:]))[0])


async def retriage(world, card, number):
    return await next_reply(world, card, world.slack.command(ON_CALL, f"retriage {number}"))


async def test_a_correction_leads_everywhere_and_outlasts_other_looks(world):
    world.environment["ARIA_API_TOKEN"] = API_TOKEN
    await world.start()
    slack = world.slack
    number, card = await world.triaged()
    undecided = card.snapshot()

    form = await world.form(APPROVER, card, REJECT)
    assert "mistake again" not in str(form.body)
    await slack.close_view(form)
    await world.card_showing(number, "[Give the cause]")
    assert f"<@{ON_CALL}>" in (await world.reply_showing(card, "rejected the verdict")).text
    assert ARIAS_CAUSE not in await next_reply(world, card, slack.say(ON_CALL, "@aria what is the cause?", card.ts))
    assert "only what has been rejected" in await retriage(world, card, number)

    await slack.submit(TEAMMATE, await world.form(TEAMMATE, card, CORRECT), CORRECTION)
    text = as_text(await world.card_showing(number, REAL_CAUSE))
    assert f"Cause: {REAL_CAUSE}\nCorrected by <@{TEAMMATE}>" in text
    assert [line for line in text.splitlines() if "heap" in line] == [
        f"ARIA had said: ~{ARIAS_CAUSE} on cdp-worker-01~"
    ]
    assert "confidence" not in text + card.text
    assert "OutOfMemoryError" in str((await world.form(ON_CALL, card, EVIDENCE)).body)
    await world.reply_showing(card, "gave the cause")

    world.write_log("cdp-worker-01", DISK_FULL, minutes_ago=4)
    assert REAL_CAUSE in await retriage(world, card, number)
    await slack.click(ON_CALL, undecided, APPROVE)
    await world.told(ON_CALL, "already rejected")
    await slack.command(ON_CALL, "status")
    await slack.command(ON_CALL, "search supplier")
    pipeline = await fetch(world, "api/v1/pipeline/run", incident_number=number)
    for said in (
        await next_reply(world, card, slack.say(ON_CALL, "@aria what is the cause?", card.ts)),
        await next_reply(world, card, slack.say(ON_CALL, "@aria next steps", card.ts)),
        await world.told(ON_CALL, "ARIA is running"),
        await world.told(ON_CALL, "supplier sent the file twice)"),
        str(pipeline["data"]["classification"]),
    ):
        assert REAL_CAUSE in said
        assert "heap" not in said
    draft = await next_reply(world, card, slack.command(ON_CALL, f"report {number}"))
    assert f"Cause\n• Cause: {REAL_CAUSE} (data, given by " in draft
    assert "TO FILL IN: the cause" not in draft

    record = await fetch(world, f"api/v1/runs/{shown_run(world, number)}")
    assert (record["outcome"], record["correction"]["error_label"]) == ("rejected", REAL_CAUSE)
    page = await fetch(world, f"dashboard/runs/{record['run_id']}")
    assert page.index(REAL_CAUSE) < page.index(f"<s>{ARIAS_CAUSE}")
    assert ARIAS_CAUSE not in await fetch(world, "dashboard")
    assert as_text(card) == text
    assert (world.servicenow.work_notes(number), slack.refused) == ([], [])


async def test_an_approval_outlasts_a_retriage_and_an_edit_says_whether_the_cause_was_right(world):
    await world.start()
    slack = world.slack
    number, card = await world.triaged()
    await slack.click(ON_CALL, card, APPROVE)
    approved = as_text(await world.card_showing(number, "on the ticket"))
    assert "found the same" in await retriage(world, card, number)
    (world.logs / "cdp-worker-01/app.log").write_text("")
    assert "found less" in await retriage(world, card, number)
    assert (as_text(card), len(world.servicenow.work_notes(number))) == (approved, 1)

    await slack.submit(ON_CALL, await world.form(ON_CALL, card, CORRECT), {CLASS_FIELD: "unknown"})
    await world.card_showing(number, "still gives the rejected cause")
    assert world.rows("SELECT memory FROM memories") == []
    await slack.submit(ON_CALL, await world.form(ON_CALL, card, CORRECT), {CLASS_FIELD: RIGHT})
    await world.until(lambda: as_text(card) == approved)

    number, card = await world.triaged()
    form = await world.form(ON_CALL, card, EDIT)
    assert "still gives ARIA's cause" in (await slack.submit(ON_CALL, form, CORRECTION))["errors"][NOTE_FIELD]
    await slack.submit(ON_CALL, form, CORRECTION | {NOTE_FIELD: "A duplicate file. Removed it."})
    assert f"Cause: {REAL_CAUSE}" in as_text(await world.card_showing(number, "on the ticket"))
    [(memory,)] = world.rows(f"SELECT memory FROM memories WHERE incident_number = '{number}'")
    assert all(part in memory for part in ('"origin":"corrected"', REAL_CAUSE, '"mistaken_for":"oom"'))
    assert world.rows("SELECT is_right FROM judgements ORDER BY judged_at") == [(1,), (0,)]


async def test_a_fix_follows_what_people_decide(world, airflow):
    world.environment["ARIA_API_TOKEN"] = API_TOKEN
    world.config["runtime"] = {"follow_seconds": 0.2}
    await world.start()
    slack = world.slack

    async def failed_job(dag):
        await slack.command(ON_CALL, number := open_failed_job(dag, airflow, world.servicenow))
        card = await world.card_with_buttons(number)
        return number, card, card.snapshot()

    number, card, offered = await failed_job("ledger_resolved")
    world.servicenow.update_incident(number, state="6")
    await world.card_showing(number, "Fix withdrawn")
    await slack.click(ON_CALL, offered, RUN)
    await world.told(ON_CALL, "no longer open")

    number, card, _ = await failed_job("ledger_refused")
    await slack.click(APPROVER, card, ESCALATE)
    await world.reply_showing(card, "asks you to decide")
    await slack.click(ON_CALL, card, REJECT_FIX)
    assert (await world.reply_showing(card, "Fix rejected")).text.startswith(f"<@{APPROVER}> 🚫")
    assert "found the same" in await retriage(world, card, number)
    await world.card_showing(number, "Fix rejected")
    assert world.rows(f"SELECT state FROM fixes WHERE incident_number = '{number}'") == [("rejected",)]
    assert airflow.clears == []

    number, card, _ = await failed_job("ledger_changed")
    await slack.submit(APPROVER, await world.form(APPROVER, card, CHANGE), {"downstream": "1"})
    await world.card_showing(number, f"<@{APPROVER}> changed downstream from yes to no")
    await slack.click(ON_CALL, card, RUN)
    assert f"<@{APPROVER}>" in (await world.reply_showing(card, "changed downstream from yes to no")).text
    await slack.command(ON_CALL, f"search {number}")
    await world.told(ON_CALL, "changed downstream from yes to no")

    number, card, _ = await failed_job("ledger_mended")
    await slack.click(ON_CALL, card, RUN)
    await world.reply_showing(card, "Recovered")
    recovered = as_text(await world.card_showing(number, "Recovered:"))
    assert "I looked again" in await retriage(world, card, number)
    assert as_text(card) == recovered
    page = await fetch(world, f"dashboard/runs/{shown_run(world, number)}")
    assert all(part in page for part in (">recovered<", "Clear the failed task", "<dt>Runbooks</dt>"))

    # This comes last, since ARIA would follow the correction on the like incidents above.
    number, card, offered = await failed_job("ledger_rejected")
    await slack.submit(
        APPROVER, await world.form(APPROVER, card, REJECT), {CLASS_FIELD: "data", CAUSE_FIELD: "Do NOT rerun"}
    )
    await world.card_showing(number, "Do NOT rerun")
    await slack.click(ON_CALL, offered, RUN)
    await world.told(ON_CALL, "is rejected")
    await retriage(world, card, number)
    assert ("Fix withdrawn" in as_text(card), RUN in card.buttons) == (True, False)
