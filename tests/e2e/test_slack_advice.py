"""History, runbooks, impact and changes on the card, and the card through the ticket's life."""

from datetime import UTC, datetime, timedelta

from blocks.slack.card import APPROVE, REJECT
from blocks.slack.modals import CAUSE_FIELD, CLASS_FIELD
from bot.sandbox.slack import APPROVER, APPROVERS_GROUP, DBA_ALERTS, GUEST, ON_CALL, TEAMMATE
from bot.sandbox.transcript import as_text
from tests.support.running import DISK_FULL

RUNBOOK = """---
services: [cdp-worker-01]
keywords: [spill ratio]
---
# Executor memory
## Java heap space
When an executor dies with OutOfMemoryError, raise spark.executor.memory in the job's profile.
"""


async def test_a_like_incident_cites_the_first_and_its_fix_and_a_mere_namesake_does_not(world):
    world.config |= {"runtime": {"follow_seconds": 0.3}, "slack": {"approvers": [ON_CALL]}}
    await world.start()
    first, card = await world.triaged()
    _, unconfirmed = await world.triaged()
    assert "Seen before" not in as_text(unconfirmed)
    await world.slack.click(ON_CALL, card, APPROVE)
    world.servicenow.update_incident(first, state="In Progress", assigned_to="On-call engineer")
    await world.card_showing(first, "assigned to On-call engineer")
    world.servicenow.update_incident(first, state="Resolved", close_notes="Repartitioned by day.")
    await world.card_showing(first, "Resolved")

    assert f"Seen before: {first}, fixed by: Repartitioned by day." in as_text((await world.triaged())[1])
    assert "Seen before" not in as_text((await world.triaged(DISK_FULL))[1])
    await world.slack.command(TEAMMATE, "search repartitioned")
    await world.told(TEAMMATE, first)
    await world.slack.command(TEAMMATE, f"forget {first}")
    await world.told(TEAMMATE, "Only")
    await world.slack.command(ON_CALL, f"forget {first}")
    await world.told(ON_CALL, "forgotten")
    assert "Seen before" not in as_text((await world.triaged())[1])


async def test_a_correction_outweighs_the_same_mistake_next_time(world):
    await world.start()
    first, card = await world.triaged()
    await world.slack.click(ON_CALL, card, REJECT)
    (form,) = await world.until(lambda: world.slack.views)
    await world.slack.submit(ON_CALL, form, {CLASS_FIELD: "data", CAUSE_FIELD: "The supplier sent the file twice"})

    shown = as_text((await world.triaged())[1])
    assert "(data, medium confidence" in shown
    assert "The supplier sent the file twice" in shown
    assert first in shown


async def test_the_runbook_the_blast_radius_and_a_change_each_get_a_line(world):
    (world.folder / "runbooks").mkdir()
    (world.folder / "runbooks/memory.md").write_text(RUNBOOK)
    world.config["runbooks"] = "runbooks"
    servicenow = world.servicenow
    servicenow.add_item("cdp-worker-01")
    servicenow.add_item("finance_mart", "cmdb_ci_service", owner="Finance BI", criticality="1 - most critical")
    servicenow.relate("finance_mart", "cdp-worker-01", "Depends on::Used by")
    servicenow.add_change(
        short_description="Upgrade the JDK",
        cmdb_ci="cdp-worker-01",
        state="-1",
        work_start=datetime.now(UTC) - timedelta(hours=1),
    )
    await world.start()
    _, card = await world.triaged(priority="4")

    for expected in (
        "Runbook: Executor memory",
        "Affects: finance_mart (Finance BI)",
        "too low",
        "a lead, not a cause",
        "Upgrade the JDK",
    ):
        assert expected in as_text(card)
    await world.reply_showing(card, "in the job's profile")


async def test_a_group_has_its_own_channel_a_p1_calls_its_on_call_and_home_lists_what_waits(world):
    world.config["slack"] = {
        "approvers": [APPROVER],
        "routes": {"DBA": {"channel": "#dba-alerts", "on_call": APPROVERS_GROUP}},
    }
    await world.start()
    usual, card = await world.triaged(priority="1")
    await world.slack.command(ON_CALL, routed := world.open_ticket(priority="1", assignment_group="dba"))
    (theirs,) = await world.until(lambda: world.slack.cards(DBA_ALERTS))

    assert routed in theirs.text
    assert f"<!subteam^{APPROVERS_GROUP}>" in [*theirs.earlier, theirs][0].text
    assert "<!" not in card.text
    for user in (APPROVER, TEAMMATE, GUEST):
        await world.slack.open_home(user)
    homes = await world.until(
        lambda: len(world.slack.homes) == 3 and {user: str(home.body) for user, home in world.slack.homes.items()}
    )
    assert ["Waiting for your approval" in homes[user] for user in (APPROVER, TEAMMATE)] == [True, False]
    assert [usual in homes[user] for user in (APPROVER, TEAMMATE, GUEST)] == [True, True, False]
