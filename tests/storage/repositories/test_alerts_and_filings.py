import asyncio
import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from agents.advisers.folding import Profile
from agents.advisers.storms import waits_for_its_verdict
from agents.models.board import CardState
from agents.models.filing import MARKER, Filed
from blocks.documents.postmortem import Facts, postmortem
from blocks.slack.filing import FILE_AS_PROBLEM, FILE_IN_JIRA, draft_reply
from blocks.slack.ticket import ticket_blocks
from bot.workflows.storms import place_tickets
from storage.repositories.alerts import Alerts
from storage.repositories.filings import Filings
from storage.repositories.pruning import Pruning
from storage.repositories.runs import Run
from tests.support.reports import APPROVER, OPENED, a_report, an_incident

LATER = OPENED + timedelta(hours=1)


@pytest.fixture
def alerts(database):
    return Alerts(database)


@pytest.fixture
def filings(database):
    return Filings(database, partial(draft_reply, ["jira", "problem"]))


async def on_the_board(store, number):
    run = Run.new(a_report(incident=an_incident(number=number)), "webhook")
    await store.runs.open_first(run, "C1", waits_for_its_verdict)
    await store.runs.finish(replace(run, status="success"), None)
    await store.board.set_profile(number, Profile.of(run.report).model_dump_json())
    await place_tickets(store.board)
    return postmortem(Facts(await store.truths.of(number), await store.board.entry(number)))


async def test_a_firing_keeps_its_number_and_only_its_own_end_resolves_it(store, alerts):
    await on_the_board(store, "ALERT0000001")  # An API caller's.
    (first,) = set(await asyncio.gather(*(alerts.fire("Alertmanager", "disk", "a", OPENED) for _ in range(5))))
    second = await alerts.fire("Alertmanager", "disk", "b", LATER)
    assert (first, second) == ("ALERT0000002", "ALERT0000003")
    await on_the_board(store, first)

    assert await alerts.resolve("cpu", LATER) == []
    assert await alerts.resolve("disk", ended := LATER - timedelta(minutes=1)) == [first]
    entry = await store.board.entry(first)
    assert (entry.alert.resolved_at, entry.ticket.is_open) == (ended, False)
    assert await alerts.fire("Alertmanager", "disk", "a", OPENED) == first
    assert (await store.board.entry(first)).ticket.is_open


async def test_firings_with_no_id_are_told_apart_by_an_end_or_a_silence(database, alerts):
    fire = partial(alerts.fire, "a webhook", "backup", "", OPENED)
    numbers = [await fire(), await fire()]
    await alerts.resolve("backup", LATER)
    numbers.append(await fire())
    await database.rows("UPDATE alerts SET heard_at = heard_at - 3700000")
    assert [number[-1] for number in [*numbers, await fire()]] == ["1", "1", "2", "3"]


async def test_alerts_fold_under_an_alert_but_a_ticket_does_not(store, alerts):
    numbers = [await alerts.fire("Alertmanager", subject, "a", OPENED) for subject in ("heap", "job")]
    for number in (*numbers, "INC0010001"):
        await on_the_board(store, number)
    assert [each.ticket.number for each in await store.board.under(numbers[0])] == numbers[1:]
    assert (await store.board.entry("INC0010001")).placement == "card"

    await alerts.resolve("heap", LATER)
    card_state = CardState(entry=await store.board.entry(numbers[0]), related=await store.board.under(numbers[0]))
    assert "1 still open" in str(ticket_blocks(card_state.entry.ticket, card_state))


async def test_an_opened_ticket_belongs_to_its_alert_from_before_the_reply(store, alerts, filings):
    number = await alerts.fire("Alertmanager", "disk", "a", OPENED)
    await filings.request("incident", await on_the_board(store, number), APPROVER)
    (filing,) = await filings.due()
    assert [await filings.swap_mark(filing, None, LATER) for _ in range(2)] == [True, False]
    ticket = an_incident(description=f"{MARKER}{filing.id}")
    assert await store.board.alert_behind(ticket) == number

    await filings.succeed(filing, Filed(key=ticket.number, url="https://example.com/1", sys_id="1" * 32))
    await alerts.resolve("disk", LATER)
    entry = await store.board.entry(ticket.number)
    assert (entry.ticket.number, entry.ticket.sys_id, entry.ticket.is_open) == (number, "1" * 32, True)
    assert await store.board.alert_behind(an_incident()) == number
    assert await store.board.alert_behind(ticket.model_copy(update={"number": "INC0010002"})) is None  # A copy.


async def test_every_draft_shows_the_link_and_pruning_allows_no_second_filing(database, store, filings):
    first = await on_the_board(store, "INC0010001")
    second = first.model_copy(update={"title": "Postmortem, again"})
    assert [await filings.add_draft(each, APPROVER) for each in (first, first, second)] == [True, False, True]
    await filings.request("jira", first, APPROVER)
    await filings.succeed((await filings.due())[0], Filed(key="OPS-1", url="https://example.com/browse/OPS-1"))

    drafts = "SELECT content FROM posts WHERE content IS NOT NULL"
    shown = [row["content"] for row in await database.rows(drafts)]
    assert [("|OPS-1>" in each, FILE_IN_JIRA in each, FILE_AS_PROBLEM in each) for each in shown] == [
        (True, False, True)
    ] * 2
    assert all(json.loads(row["detail"])["summary"] for row in await store.audit.of_incident("INC0010001"))

    await Pruning(database).prune(datetime.now(UTC) + timedelta(days=1))
    assert await database.rows(drafts) == await database.rows("SELECT * FROM drafts") == []
    earlier = await filings.request("jira", second, APPROVER)
    assert (earlier.filed.key, earlier.document) == ("OPS-1", None)
