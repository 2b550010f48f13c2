"""Autonomous mode and fixes, through the running bot, with Airflow's own state as the judge."""

import csv
import json
import re

from blocks.slack.card import APPROVE
from blocks.slack.fix import CHANGE, ESCALATE, IT_DID_NOT_RUN, IT_RAN, REJECT, RUN
from bot.sandbox.failed_job import DAGS, open_failed_job
from bot.sandbox.slack import APPROVER, ON_CALL, TEAMMATE
from bot.sandbox.transcript import as_text
from tests.support.commands import aria

NEW, IN_PROGRESS = "1", "2"


async def failed_job(world, airflow, dag=DAGS[0], showing="[Run this fix]", priority="3"):
    number = open_failed_job(dag, airflow, world.servicenow, priority)
    await world.slack.command(ON_CALL, number)
    return number, await world.card_showing(number, showing)


async def output_of(world, *arguments):
    start = len(world.output)
    return await aria(world, *arguments), world.output[start:]


async def test_autonomous_mode_acknowledges_and_writes_until_it_is_paused(world):
    world.config |= {"runtime": {"operating_mode": "autonomous"}, "slack": {"approvers": [ON_CALL]}}
    await world.start()
    fresh, taken = world.open_ticket(), world.open_ticket(assigned_to="On-call")
    for number in (fresh, taken):
        await world.slack.command(ON_CALL, number)
        await world.card_showing(number, "on the ticket")
        [note] = world.servicenow.work_notes(number)
        assert "high confidence" in note
    await world.card_showing(fresh, "Acknowledged by ARIA after")
    await world.card_showing(taken, "Not acknowledged. Someone has it already.")
    assert [world.servicenow.incident(number)["state"] for number in (fresh, taken)] == [IN_PROGRESS, NEW]

    await world.slack.command(TEAMMATE, "pause")
    await world.told(TEAMMATE, "Only")
    await world.slack.command(ON_CALL, "pause")
    await world.told(ON_CALL, "Paused.")
    await world.kill()
    await world.start()
    held, card = await world.triaged()
    await world.card_showing(held, "Not acknowledged. Unattended writes are paused.")
    assert (world.servicenow.incident(held)["state"], world.servicenow.work_notes(held)) == (NEW, [])
    await world.slack.click(ON_CALL, card, APPROVE)
    await world.card_showing(held, "on the ticket")

    await world.slack.command(ON_CALL, "resume")
    await world.slack.command(ON_CALL, last := world.open_ticket())
    await world.until(lambda: world.servicenow.work_notes(last))


async def test_a_fix_is_escalated_changed_run_once_and_audited(world, airflow):
    airflow.rerun_succeeds = False
    await world.start()
    number, card = await failed_job(world, airflow)
    first = card.snapshot()
    await world.slack.click(TEAMMATE, card, RUN)
    await world.told(TEAMMATE, "Only")
    await world.slack.click(ON_CALL, card, ESCALATE)
    assert f"<@{APPROVER}>" in (await world.reply_showing(card, "asks you to decide")).text

    await world.slack.click(APPROVER, card, CHANGE)
    await world.slack.submit(
        APPROVER, await world.until(lambda: next(iter(world.slack.views), None)), {"downstream": "1"}
    )
    await world.card_showing(number, '"include_downstream": false')
    await world.slack.click(ON_CALL, first, RUN)
    await world.told(ON_CALL, "was replaced")
    assert airflow.clears == []

    changed = card.snapshot()
    for user in (APPROVER, ON_CALL):
        await world.slack.click(user, changed, RUN)
    await world.reply_showing(card, "Still failing")
    assert [clear["include_downstream"] for clear in airflow.clears] == [False]
    await world.slack.command(ON_CALL, f"retriage {number}")
    await world.reply_showing(card, "I looked again")
    assert "Still failing" in as_text(card), "it has just run there, so it is not proposed again"

    status, output = await output_of(world, "audit", "--incident", number.lower())
    trail = [(entry["actor"], entry["event"]) for entry in map(json.loads, re.findall(r'{"position.*', output))]
    assert status == 0
    assert [each for each in trail if each[0] != "aria"] == [
        (ON_CALL, "fix_escalated"),
        (APPROVER, "fix_changed"),
        (APPROVER, "fix_proposed"),
        (APPROVER, "fix_approved"),
    ]
    world.rows(f"UPDATE audit SET actor = '{TEAMMATE}' WHERE event = 'fix_approved'")
    status, output = await output_of(world, "audit", "--csv")
    assert (status, "The trail was altered" in output) == (1, True)
    assert "fix_sent" in {row["event"] for row in csv.DictReader(output[output.index("position,") :].splitlines())}


async def test_a_rule_runs_a_fix_unattended_but_never_for_a_p1(world, airflow):
    world.config |= {
        "runtime": {"operating_mode": "autonomous"},
        "policy": {"rules": [{"action": "rerun", "then": "auto", "because": "Ledger jobs are idempotent"}]},
    }
    await world.start()
    number, card = await failed_job(world, airflow, priority="1")
    assert "A fix for a P1 always needs a person." in as_text(card)
    await world.slack.click(ON_CALL, card, REJECT)
    await world.card_showing(number, "Fix rejected")

    _, card = await failed_job(world, airflow, DAGS[1], "Recovered")
    assert "Unattended. Policy rule 1: Ledger jobs are idempotent." in as_text(card)
    assert [clear["dag_id"] for clear in airflow.clears] == [DAGS[1]]


async def test_a_proposal_expires(world, airflow):
    world.config["policy"] = {"proposal_minutes": 0.07}
    await world.start()
    number, card = await failed_job(world, airflow)
    offered = card.snapshot()
    await world.card_showing(number, "Fix expired")
    await world.slack.click(ON_CALL, offered, RUN)
    await world.told(ON_CALL, "has expired")
    assert airflow.clears == []


async def test_killed_before_during_and_after_the_action_it_is_sent_once(world, airflow):
    await world.start()
    ends = {"before": (IT_DID_NOT_RUN, "The fix did not run"), "after": (IT_RAN, "Recovered")}
    for dag, (moment, (answer, end)) in zip(DAGS, ends.items(), strict=True):
        airflow.stall, airflow.rerun_seconds = moment, 600
        airflow.stalled.clear()
        number, card = await failed_job(world, airflow, dag)
        await world.slack.click(ON_CALL, card, RUN)
        if moment == "before":
            await world.kill()
            if not airflow.clears:
                await world.start()
        await world.until(airflow.stalled.is_set)
        await world.kill()

        await world.start()
        await world.reply_showing(card, "ARIA will not send it again")
        await world.slack.click(ON_CALL, await world.card_showing(number, "Outcome unknown"), answer)
        if moment == "after":
            await world.kill()
            airflow.rerun_seconds = 0
            await world.start()
        await world.card_showing(number, end)
    assert [clear["dag_id"] for clear in airflow.clears] == list(DAGS)
