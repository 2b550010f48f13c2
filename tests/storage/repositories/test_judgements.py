"""A rejection reaches the tickets that are folded under the card, the notes on their way, and the other channels."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from unittest.mock import AsyncMock, Mock

import pytest

from agents.advisers.folding import Profile
from agents.models.truth import Correction
from agents.remediation.policy import Ruling
from blocks.slack.card import card
from bot.actions.write_back import WriteBack
from bot.workflows.steps import TriageSteps
from bot.workflows.storms import place_tickets
from storage.repositories.deliveries import Audience
from storage.repositories.judgements import Word
from storage.repositories.posts import verdict_key
from storage.repositories.proposals import Decision
from storage.repositories.runs import Announcement, Remark, Run
from tests.blocks.checks import shown
from tests.support.channels import announce
from tests.support.reports import a_finding, a_report, an_incident

LEAD, FOLDED, LATE = "INC0000001", "INC0000002", "INC0000003"
NOTE, REPLY = "Cause: Java heap exhausted", {"text": "said", "blocks": []}
REAL = Correction(error_class="data", label="The file came twice")
APPROVAL = Decision("approved", "U1", "On-call")


async def arrives(store, number):
    run = Run.new(a_report(incident=an_incident(number=number)), "poll")
    await store.runs.open_first(run, "C1", lambda *_: number != LEAD)
    await store.board.set_profile(number, Profile.of(run.report).model_dump_json())
    await place_tickets(store.board)
    await store.runs.finish(replace(run, status="success"), Announcement(REPLY, NOTE))
    assert (await store.board.entry(number)).under == ("" if number == LEAD else LEAD)
    return run.run_id


async def judge(store, run_id, is_right=False):
    await store.database.rows("UPDATE proposals SET decided_at = decided_at - 1000")
    assert await store.judgements.add(LEAD, run_id, Word("U1", "On-call", is_right, None if is_right else REAL), REPLY)


async def written(store):
    """The notes that go to ServiceNow now."""
    tickets = AsyncMock()
    tickets.has_work_note.side_effect = lambda _, mark: mark in str(tickets.add_work_note.call_args_list)
    authority = AsyncMock(**{"on_note.return_value": Ruling("approve", "")})
    await WriteBack(store.proposals, store.runs, store.truths, tickets, authority).send_due()
    assert await store.proposals.count("approved") == 0
    return [call.args[1].partition("\n")[0] for call in tickets.add_work_note.call_args_list]


async def test_folded_tickets_share_their_cards_correction_and_its_retraction(store):
    lead, folded = await arrives(store, LEAD), await arrives(store, FOLDED)
    await judge(store, lead)
    late = await arrives(store, LATE)
    for number, run_id in ((FOLDED, folded), (LATE, late)):
        assert (await store.truths.of(number)).report.finding.label == REAL.label
        assert not await store.proposals.decide(run_id, APPROVAL)

    await store.board.give_card(FOLDED)
    assert (await store.truths.of(FOLDED)).correction == REAL
    assert await store.posts.get(verdict_key(folded)) is None
    await judge(store, lead, is_right=True)
    assert (await store.truths.of(LATE)).report.finding.label == "Java heap exhausted"
    assert await store.database.rows("SELECT run_id FROM judgements WHERE band <> ''") == [{"run_id": lead}]


@pytest.mark.parametrize("edit", [None, f"{NOTE}. I am on it."])
@pytest.mark.parametrize("has_timed_out", [False, True])
async def test_no_approved_note_takes_a_rejected_cause_to_any_ticket(store, edit, has_timed_out):
    lead, _, _ = [await arrives(store, number) for number in (LEAD, FOLDED, LATE)]
    await store.proposals.decide(lead, replace(APPROVAL, edited_note=edit))
    assert await store.proposals.extend_to_related(lead, [FOLDED], APPROVAL) == 1
    if has_timed_out:
        await store.proposals.swap_mark(await store.proposals.get(lead), None, datetime.now(UTC) - timedelta(hours=1))
    await judge(store, lead)
    assert await store.proposals.extend_to_related(lead, [LATE], APPROVAL) == 0
    assert await written(store) == []


async def test_the_card_warns_of_an_edited_note_that_kept_the_cause(store):
    lead = await arrives(store, LEAD)
    await store.proposals.decide(lead, replace(APPROVAL, edited_note=f"{NOTE}. I am on it."))
    assert len(await written(store)) == 1
    await judge(store, lead)
    assert "still gives the rejected cause" in shown(card(await store.truths.of(LEAD)))


async def test_a_note_that_was_edited_to_give_the_real_cause_goes_to_all(store):
    lead, _ = await arrives(store, LEAD), await arrives(store, FOLDED)
    text = "Not Java heap exhausted: the file came twice."
    await store.proposals.decide(lead, replace(APPROVAL, edited_note=text, is_cause_wrong=True, correction=REAL))
    assert await store.proposals.extend_to_related(lead, [FOLDED], APPROVAL) == 1
    assert await written(store) == [text, text]


async def test_a_folded_ticket_that_gets_another_verdict_does_not_get_the_cards_note_again(store):
    lead, _ = await arrives(store, LEAD), await arrives(store, FOLDED)
    await store.proposals.decide(lead, APPROVAL)
    assert await store.proposals.extend_to_related(lead, [FOLDED], APPROVAL) == 1
    await store.runs.open_unseen(look := Run.new(a_report(incident=an_incident(number=FOLDED)), "second_look"))
    await store.runs.finish(replace(look, status="success"), Announcement(REPLY, "Another cause"))
    assert await store.proposals.extend_to_related(lead, [FOLDED], APPROVAL) == 0


async def look_again(store, number, outcome, **finding):
    async def finish(run):
        await store.runs.finish(run, outcome)
        return run

    found = a_report(incident=an_incident(number=number), finding=a_finding(**finding))
    pipeline = Mock(diagnose=AsyncMock(return_value=found), conclude=lambda report: report)
    steps = TriageSteps(store.board, store.ledger, store.runs, store.truths, pipeline, Mock(finish=finish))
    await store.runs.open_unseen(look := Run.new(found, "second_look"))
    await steps.diagnose(look.run_id)
    await steps.conclude(look.run_id)


async def test_tickets_fold_by_the_cause_that_the_card_shows(store):
    await arrives(store, LEAD)
    for outcome, cause in ((Remark(REPLY), "oom"), (Announcement(REPLY, None), "disk")):
        await look_again(store, LEAD, outcome, error_class="disk")
        [row] = await store.database.rows("SELECT profile FROM incidents")
        assert Profile.model_validate_json(row["profile"]).cause == cause


async def test_a_folded_ticket_that_turns_out_to_have_another_cause_gets_its_own_card(store):
    await arrives(store, LEAD)
    await arrives(store, FOLDED)
    await arrives(store, LATE)
    for cause, placement in (("oom", "folded"), ("disk", "card")):
        await look_again(store, FOLDED, Announcement(REPLY, NOTE), error_class=cause)
        assert (await store.board.entry(FOLDED)).placement == placement
    await look_again(store, LATE, Announcement(REPLY, NOTE), error_class="disk")
    assert (await store.board.entry(LATE)).under == FOLDED


async def sent(store, channel):
    found = []
    while delivery := await store.deliveries.next_for(channel):
        await store.deliveries.end(delivery, delivery.moot or "sent")
        found += [] if delivery.moot else [delivery]
    return found


async def test_a_channel_that_had_the_verdict_gets_the_correction_even_if_it_comes_during_the_send(store):
    await store.deliveries.set_channels([Audience("ops"), Audience("slow")])
    run = await announce(store)
    await judge(store, run.run_id, is_right=True)
    [first], under_way = await sent(store, "ops"), await store.deliveries.next_for("slow")
    await judge(store, run.run_id)
    await store.deliveries.end(under_way, "sent")
    [second] = await sent(store, "ops")
    assert (second.run_id, second.is_update, second.id == first.id) == (run.run_id, True, False)
    assert len(await sent(store, "slow")) == 1


async def test_a_channel_for_urgent_tickets_hears_of_one_that_is_raised(store):
    await store.deliveries.set_channels([Audience("ops"), Audience("pager", ["P1"])])
    await announce(store, priority="P3")
    assert [len(await sent(store, name)) for name in ("ops", "pager")] == [1, 0]
    ticket = (await store.board.entry(LEAD)).ticket
    await store.ticket_changes.apply(ticket, ticket.model_copy(update={"priority": "P1"}))
    assert [len(await sent(store, name)) for name in ("ops", "pager")] == [0, 1]
