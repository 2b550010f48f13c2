"""The card's buttons, and their forms. A button carries only an id; the store says what it still means."""

from dataclasses import dataclass
from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp

from agents.common.events import log_event
from agents.models import OperatingMode, Proposal
from agents.models.acting import ARIA
from agents.models.truth import CLASS_MEANINGS, Correction, Truth
from agents.redaction.masking import redact
from blocks.common import phrases
from blocks.documents.work_note import as_written, fits
from blocks.slack.card import APPROVE, CORRECT, EDIT, EVIDENCE, REJECT
from blocks.slack.evidence import evidence_modal
from blocks.slack.modals import (
    CAUSE_FIELD,
    CLASS_FIELD,
    CORRECTION_FORM,
    EDIT_FORM,
    NOTE_FIELD,
    RIGHT,
    correction_modal,
    edit_modal,
)
from blocks.slack.news import addressed, judgement_reply
from blocks.slack.thread import edited_note_reply
from bot.slack.acknowledging import listen_to_buttons, open_view
from bot.slack_client.access import Access
from bot.slack_client.connection import Workspace
from storage.repositories.judgements import Word
from storage.repositories.posts import Content
from storage.repositories.proposals import Decision
from storage.store import Judgements, Proposals, Runs, Truths

Body = dict[str, Any]
Errors = dict[str, str]
"""By a form's field. They are plain text, in which a mention would show as its code."""

_NO_RECORD = "I have no record of that verdict, so I did nothing."


@dataclass(frozen=True)
class Buttons:
    workspace: Workspace
    access: Access
    judgements: Judgements
    proposals: Proposals
    runs: Runs
    truths: Truths
    mode: OperatingMode

    def listen(self, app: AsyncApp) -> None:
        buttons = {
            APPROVE: self._approve,
            REJECT: self._reject,
            EDIT: self._open_editor,
            CORRECT: self._open_correction,
            EVIDENCE: self._open_evidence,
        }
        listen_to_buttons(app, self.workspace.client, buttons)
        forms = {EDIT_FORM: self._approve_edited, CORRECTION_FORM: self._correct}

        async def on_submit(ack: AsyncAck, body: Body, view: Body) -> None:
            errors = await forms[view["callback_id"]](body, view["private_metadata"], view["state"]["values"])
            await (ack(response_action="errors", errors=errors) if errors else ack())

        for form in forms:
            app.view(form)(on_submit)

    async def _approve(self, body: Body, proposal_id: str) -> str | None:
        if refusal := await self._refusal(body, proposal_id):
            return refusal
        user, name = await self._who(body)
        return await self._decide(proposal_id, Decision("approved", user, name))

    async def _reject(self, body: Body, proposal_id: str) -> str | None:
        if refusal := await self._refusal(body, proposal_id):
            return refusal
        if not (truth := await self.truths.of_run(proposal_id)):
            return _NO_RECORD
        user, name = await self._who(body)
        reply = _news(truth, Word(user, name, is_right=False))
        if refusal := await self._decide(proposal_id, Decision("rejected", user, name), reply):
            return refusal
        await open_view(self.workspace.client, body, correction_modal(truth))  # If not, the card has a button for it.
        return None

    async def _decide(self, proposal_id: str, decision: Decision, reply: Content | None = None) -> str | None:
        if not await self.proposals.decide(proposal_id, decision, reply):
            return _why_closed(await self.proposals.get(proposal_id))
        log_event("decision_made", proposal_id=proposal_id, decision=decision.state, user=decision.user)
        return None

    async def _approve_edited(self, body: Body, proposal_id: str, values: Body) -> Errors:
        note, truth = as_written(redact(_typed(values, NOTE_FIELD))), await self.truths.of_run(proposal_id)
        if not note:
            return {NOTE_FIELD: "The note is empty. To write nothing, press Reject on the card."}
        if not fits(note):
            return {NOTE_FIELD: "The note is too long to show whole in Slack. Please shorten it."}
        if await self._refusal(body, proposal_id) or not (truth and truth.note and truth.found.finding):
            return {NOTE_FIELD: "You may not approve this note."}
        if not isinstance(word := await self._word(body, values), Word):
            return word
        if not word.is_right and as_written(phrases.verdict(truth.found.finding)) in note:
            return {NOTE_FIELD: "The note still gives ARIA's cause, which you say is wrong."}
        edited = None if truth.note.note == note else note
        reply = edited_note_reply(word.user, edited) if edited else None
        if reply and not word.is_right:
            news = _news(truth, word)
            reply = news | {"blocks": [*news["blocks"], *reply["blocks"]]}
        decision = Decision("approved", word.user, word.user_name, edited, not word.is_right, word.correction)
        if await self._decide(proposal_id, decision, reply):
            return {NOTE_FIELD: "This note was decided or replaced while you were editing, so yours was not written."}
        return {}

    async def _correct(self, body: Body, run_id: str, values: Body) -> Errors:
        truth = await self.truths.of_run(run_id)
        if await self._refusal(body, run_id) or not truth:
            return {CLASS_FIELD: "You may not correct this verdict."}
        if not isinstance(word := await self._word(body, values), Word):
            return word
        if not await self.judgements.add(truth.found.incident.number, run_id, word, _news(truth, word)):
            return {CLASS_FIELD: "A newer look has replaced this verdict. Please see the card."}
        return {}

    async def _open_editor(self, body: Body, proposal_id: str) -> str | None:
        if refusal := await self._refusal(body, proposal_id):
            return refusal
        proposal = await self.proposals.get(proposal_id)
        if proposal is None or proposal.state != "waiting":
            return _why_closed(proposal)
        return await open_view(self.workspace.client, body, edit_modal(proposal))

    async def _open_correction(self, body: Body, run_id: str) -> str | None:
        if refusal := await self._refusal(body, run_id):
            return refusal
        truth = await self.truths.of_run(run_id)
        return await open_view(self.workspace.client, body, correction_modal(truth)) if truth else _NO_RECORD

    async def _open_evidence(self, body: Body, run_id: str) -> str | None:
        if refusal := await self.access.refusal(body["user"]["id"], "read", run_id):
            return refusal
        run = await self.runs.get(run_id)
        return await open_view(self.workspace.client, body, evidence_modal(run.report)) if run else _NO_RECORD

    async def _refusal(self, body: Body, run_id: str) -> str | None:
        return await self.access.refusal_to_decide(body["user"]["id"], self.mode, run_id)

    async def _who(self, body: Body) -> tuple[str, str]:
        user = body["user"]["id"]
        return user, redact(await self.access.name_of(user, body["user"].get("username") or user))

    async def _word(self, body: Body, values: Body) -> Word | Errors:
        """What a form says of the cause."""
        chosen = (values.get(CLASS_FIELD, {}).get(CLASS_FIELD, {}).get("selected_option") or {}).get("value")
        said = " ".join(redact(_typed(values, CAUSE_FIELD)).split())
        if chosen == RIGHT and said:
            return {CAUSE_FIELD: "You chose Yes, so this would be lost. Clear it, or choose the real kind of cause."}
        if chosen == RIGHT:
            return Word(*await self._who(body), is_right=True)
        if chosen not in CLASS_MEANINGS:
            return dict.fromkeys(list(values)[:1], "This form does not say if the cause is right. Open it again.")
        correction = Correction(error_class=chosen, label=said) if said or chosen != "unknown" else None
        return Word(*await self._who(body), is_right=False, correction=correction)


def _typed(values: Body, field: str) -> str:
    return str(values.get(field, {}).get(field, {}).get("value") or "")


def _news(truth: Truth, word: Word) -> Content:
    reply = judgement_reply(truth, word.user_name, word.is_right, word.correction)
    return addressed(reply, truth.audience(word.user))


def _why_closed(proposal: Proposal | None) -> str:
    if proposal is None:
        return _NO_RECORD
    if proposal.state == "superseded":
        return "That verdict was superseded by a newer look, so I did nothing. The card shows the current one."
    if proposal.state == "waiting":
        return "That cause has been rejected, so I did nothing."
    if proposal.decided_by in ("", ARIA):
        return "Policy has settled this note, so I did nothing."
    return f"<@{proposal.decided_by}> has already {'rejected' if proposal.state == 'rejected' else 'approved'} this."
