import asyncio
import json
from dataclasses import replace

from agents.models import Incident, Report
from agents.models.acting import ARIA
from storage.repositories.audit import hash_of
from storage.repositories.fixes import Move
from storage.repositories.runs import Announcement, Run
from tests.support.reports import APPROVER, a_fix, an_offer

REPLY = {"text": "verdict", "blocks": []}


async def proposed(store, number="INC0000001", **changes):
    run = Run.new(Report(incident=Incident(number=number)), "command", APPROVER)
    await store.runs.open_first(run, "C1")
    fix = a_fix(id=f"fix-{number}", run_id=run.run_id, incident_number=number, **changes)
    await store.runs.finish(replace(run, status="success"), Announcement(REPLY, None, fix=fix))
    return await store.fixes.get(fix.id)


async def test_one_of_many_decisions_and_one_of_many_claims_wins(store):
    fix = await proposed(store)
    moves = [Move("approved", "Approved.", f"U{number}") for number in range(8)]
    won = await asyncio.gather(*(store.fixes.move(fix, move, decided_by=move.actor) for move in moves))
    fix = await store.fixes.get(fix.id)
    assert (won.count(True), fix.decided_by) == (1, f"U{won.index(True)}")

    assert (await asyncio.gather(*(store.fixes.claim(fix) for _ in range(8)))).count(True) == 1
    events = [entry["event"] for entry in await store.audit.of_incident(fix.incident_number)]
    assert events == ["fix_proposed", "fix_approved", "fix_running"]


async def test_a_target_cools_down_across_incidents_unless_nothing_ran(store):
    first, second = [await proposed(store, number, state="approved") for number in ("INC1", "INC2")]
    assert await store.fixes.claim(first)
    assert not await store.fixes.claim(second)
    await store.fixes.move(first, Move("still_failing", ""), before=["running"])
    assert not await store.fixes.claim(second)
    await store.fixes.move(first, Move("not_run", ""), before=["still_failing"])
    assert await store.fixes.claim(second)


async def test_with_no_cool_down_a_target_is_still_fixed_one_at_a_time(store):
    offer = an_offer(cool_down_minutes=0)
    first, second = [await proposed(store, number, state="approved", offer=offer) for number in ("INC1", "INC2")]
    assert await store.fixes.claim(first)
    assert not await store.fixes.claim(second)
    await store.fixes.move(first, Move("recovered", ""), before=["running"])
    assert await store.fixes.claim(second)


async def test_a_pause_stops_an_unattended_claim_and_not_a_persons(store):
    unattended = await proposed(store, "INC1", state="approved", decided_by=ARIA)
    approved = await proposed(store, "INC2", state="approved")
    assert await store.pause.switch(True, APPROVER, "C1", REPLY)
    assert not await store.pause.switch(True, APPROVER, "C1", REPLY)
    assert not await store.fixes.claim(unattended)
    assert await store.fixes.claim(approved)


async def test_a_new_verdict_withdraws_a_waiting_fix_and_leaves_an_approved_one(store):
    for number, before, after in [("INC1", "waiting", "superseded"), ("INC2", "approved", "approved")]:
        fix = await proposed(store, number, state=before)
        look = Run.new(Report(incident=Incident(number=number)), "retriage")
        assert await store.runs.open_again(look)
        assert (await store.fixes.get(fix.id)).state == before
        await store.runs.finish(replace(look, status="success"), Announcement(REPLY, None))
        assert (await store.fixes.get(fix.id)).state == after


async def test_entries_made_at_once_form_one_chain(store):
    await asyncio.gather(*(store.audit.record(ARIA, "tried", "INC1", turn=turn) for turn in range(20)))
    entries = [entry async for entry in store.audit.entries()]
    assert sorted(json.loads(entry["detail"])["turn"] for entry in entries) == list(range(20))
    earlier = ["", *(entry["hash"] for entry in entries)]
    assert [entry["hash"] for entry in entries] == list(map(hash_of, entries, earlier))
