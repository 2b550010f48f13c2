"""Who is owed which verdict, and when."""

import json
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from agents.advisers.folding import Profile
from bot.workflows.storms import place_tickets
from storage.drivers.database import now_ms
from storage.repositories.deliveries import CARD_WAIT_MS, STALE_AFTER_MS, Audience, Deliveries
from storage.repositories.pruning import Pruning
from storage.repositories.runs import Run
from storage.repositories.ticket_changes import TicketChanges
from tests.support.channels import announce, conclude
from tests.support.reports import a_report, an_incident


@pytest.fixture
async def deliveries(database):
    deliveries = Deliveries(database)
    await deliveries.set_channels([Audience("ops")])
    return deliveries


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=now_ms())
    monkeypatch.setattr("storage.repositories.deliveries.now_ms", lambda: clock.now)
    return clock


async def drain(deliveries, channel="ops"):
    """Each one's ticket and ending, in order."""
    ended = []
    while delivery := await deliveries.next_for(channel):
        await deliveries.end(delivery, delivery.moot or "sent")
        ended.append((int(delivery.incident_number[3:]), delivery.moot or "sent"))
    return ended


async def test_a_channel_is_owed_only_what_came_while_it_was_listed(store, database):
    deliveries = Deliveries(database)
    await announce(store, 1)
    assert await database.rows("SELECT * FROM deliveries") == []
    await deliveries.set_channels([Audience("ops")])
    await announce(store, 2)
    await deliveries.set_channels([Audience("ops")])
    assert await drain(deliveries) == [(2, "sent")]

    run = await announce(store, 3)
    await deliveries.set_channels([])
    await announce(store, 4)
    await deliveries.set_channels([Audience("ops")])
    assert await drain(deliveries) == []
    [entry] = [each for each in await store.audit.of_incident("INC0000003") if each["event"] == "notification_ended"]
    assert json.loads(entry["detail"]) == {
        "channel": "ops",
        "outcome": "removed",
        "run_id": run.run_id,
        "summary": "Did not send the verdict to the channel ops: the channel was taken out of the settings.",
    }


async def test_limits_apply_to_each_channel_and_the_urgent_goes_first(store, deliveries):
    await deliveries.set_channels([Audience("ops"), Audience("pager", ["P1", "P2"], ["DBA Team"])])
    await announce(store, 1, priority="P4", assignment_group="DBA Team")
    await announce(store, 2, priority="P2", assignment_group="dba team")
    await announce(store, 3, priority="P1", assignment_group="")
    await announce(store, 4, priority="P1", assignment_group="DBA Team", is_open=False)
    assert await drain(deliveries) == [(3, "sent"), (2, "sent"), (1, "sent")]
    assert await drain(deliveries, "pager") == [(2, "sent")]


async def test_a_held_ticket_waits_and_notifies_only_if_it_gets_a_card(store, deliveries):
    heap, disk = Profile(cause="oom", culprit="a", title="t"), Profile(cause="disk", culprit="b")
    for serial in (1, 2, 3):
        await announce(store, serial, requested_by="", priority="P3")
    assert await drain(deliveries) == [(1, "sent")]
    for serial, profile in ((1, heap), (2, heap), (3, disk)):
        await store.board.set_profile(f"INC{serial:07}", profile.model_dump_json())
    await place_tickets(store.board)
    await announce(store, 2)
    assert await drain(deliveries) == [(2, "folded"), (3, "sent")]


async def fold_under_the_first(store, *serials):
    for serial in (1, *serials):
        await store.board.set_profile(f"INC{serial:07}", Profile(cause="oom", culprit="a", title="t").model_dump_json())
    await place_tickets(store.board)
    assert len(await store.board.under("INC0000001")) == len(serials)


async def test_a_channel_that_does_not_want_the_card_hears_once_of_what_is_folded_under_it(store, deliveries):
    await deliveries.set_channels([Audience("ops"), Audience("pager", ["P3"])])
    for serial, priority in ((1, "P2"), (2, "P3"), (3, "P3")):
        await announce(store, serial, requested_by="", priority=priority)
    await fold_under_the_first(store, 2, 3)
    assert await drain(deliveries) == [(1, "sent"), (2, "folded"), (3, "folded")]
    assert await drain(deliveries, "pager") == [(2, "sent"), (3, "folded")]


async def test_a_folded_ticket_does_not_overtake_a_card_that_has_no_verdict_yet(store, deliveries):
    lead = Run.new(a_report(incident=an_incident(number="INC0000001")), "poll")
    await store.runs.open_first(lead, "C1")
    await announce(store, 2, requested_by="")
    await fold_under_the_first(store, 2)
    assert await drain(deliveries) == []
    await conclude(store, lead)
    assert await drain(deliveries) == [(1, "sent"), (2, "folded")]


async def test_a_ticket_that_goes_into_a_digest_does_not_notify(store, deliveries):
    for serial in range(1, 12):
        await announce(store, serial, is_in_slack=False, priority="P4")
    await place_tickets(store.board)
    [digested] = await store.database.rows("SELECT incident_number FROM incidents WHERE placement = 'digest'")
    assert (int(digested["incident_number"][3:]), "folded") in await drain(deliveries)


async def test_it_waits_for_the_slack_card_but_not_for_long(store, deliveries, clock):
    await announce(store, is_in_slack=False)
    assert await drain(deliveries) == []
    clock.now += CARD_WAIT_MS
    assert await drain(deliveries) == [(1, "sent")]


async def test_what_is_overtaken_resolved_or_old_is_dropped(store, deliveries, clock):
    await announce(store, 1)
    newer = await announce(store, 1)
    older = await deliveries.next_for("ops")
    await deliveries.end(older, older.moot)
    first = await deliveries.next_for("ops")
    assert (older.moot, first.run_id, first.moot, first.is_update) == ("replaced", newer.run_id, None, False)
    await deliveries.end(first, "sent")
    await announce(store, 1)
    assert (await deliveries.next_for("ops")).is_update

    ticket = (await store.board.entry("INC0000001")).ticket
    await TicketChanges(store.database).apply(ticket, ticket.model_copy(update={"is_open": False}))
    await announce(store, 2)
    clock.now += STALE_AFTER_MS + 1
    assert sorted(await drain(deliveries)) == [(1, "resolved"), (2, "stale")]


async def test_back_off_delays_one_message_and_retry_after_the_whole_channel(store, deliveries, clock):
    await announce(store, 1, priority="P1")
    await announce(store, 2)
    await announce(store, 3, priority="P3")
    await deliveries.postpone(await deliveries.next_for("ops"), "Down.", 60)
    await deliveries.postpone(await deliveries.next_for("ops"), "Busy.", 2, channel_pause=30)
    clock.now += 29_999
    assert await drain(deliveries) == []
    clock.now += 1
    assert await drain(deliveries) == [(2, "sent"), (3, "sent")]
    assert await deliveries.problems() == ["The channel ops is still owed INC0000001, and ARIA keeps trying. Down."]

    clock.now += 30_000
    await deliveries.end(await deliveries.next_for("ops"), "failed", "Refused.")
    assert await deliveries.problems() == ["The channel ops did not get INC0000001. Refused."]
    await announce(store, 4)
    assert await drain(deliveries) == [(4, "sent")]
    assert await deliveries.problems() == []


async def test_old_rows_are_pruned_unless_they_wait(store, database, deliveries):
    await announce(store, 1)
    await drain(deliveries)
    await announce(store, 2)
    for days, left in ((-1, 2), (1, 1)):
        await Pruning(database).prune(datetime.now(UTC) + timedelta(days=days))
        assert len(await database.rows("SELECT * FROM deliveries")) == left
    assert await drain(deliveries) == [(2, "sent")]
