from dataclasses import replace
from datetime import UTC, datetime, timedelta

from agents.models import ModelCall, ModelReply
from storage.repositories.figures import Approvals, Backlog, Figures
from storage.repositories.proposals import Decision
from storage.repositories.runs import Announcement, Run
from tests.support.reports import a_finding, a_report, an_incident


async def begun(store, number, confidence=0.9):
    run = Run.new(
        a_report(incident=an_incident(number=number), finding=a_finding(confidence=confidence)), "command", "U1"
    )
    await store.runs.open_first(run, "C1")
    return run


async def test_approvals_count_only_decided_notes_and_the_backlog_counts_the_rest(store):
    decisions = [(0.9, "approved", "Edited"), (0.9, "approved", None), (0.9, None, None), (0.3, "rejected", None)]
    for position, (confidence, state, edited_note) in enumerate(decisions):
        run = await begun(store, f"INC{position}", confidence)
        await store.runs.finish(replace(run, status="success"), Announcement({"text": "verdict"}, "A note"))
        if state:
            await store.proposals.decide(run.run_id, Decision(state, "U1", "On-call", edited_note))
    await begun(store, "INC9")

    figures = Figures(store.database)
    assert await figures.approvals(7) == [Approvals("high", 2, 2, 1), Approvals("medium"), Approvals("low", 1, 0, 0)]
    assert await figures.backlog() == Backlog(posts=9, notes_to_decide=1, notes_to_write=2, runs=1)


async def test_each_day_has_its_own_times_and_spend(store):
    yesterday = datetime.now(UTC) - timedelta(days=1)
    at = round(yesterday.timestamp() * 1000)
    for seconds in range(1, 11):
        run = await begun(store, f"INC{seconds}")
        sql = "UPDATE runs SET started_at = :at, ended_at = :end WHERE run_id = :id"
        await store.database.rows(sql, at=at, end=at + seconds * 1000, id=run.run_id)
    await begun(store, "INC99")
    for cost in (0.25, 0.5, None):
        reply = ModelReply(model="m", stop="answered", cost_usd=cost)
        await store.ledger("any").record(ModelCall(purpose="investigate", reply=reply, duration_ms=1))

    days = await Figures(store.database).by_day(3)
    assert days[1].day == yesterday.date()
    assert [(day.runs, day.median_ms, day.ninetieth_ms) for day in days] == [(0, 0, 0), (10, 5500, 9000), (0, 0, 0)]
    assert [(day.model_calls, day.cost_usd) for day in days] == [(0, 0), (0, 0), (3, 0.75)]
