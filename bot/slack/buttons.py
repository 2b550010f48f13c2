"""The card's buttons, and their forms. A button carries only an id; the store says what it still means."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal, cast, get_args

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncRespond

from agents.advisers.memory import corrected
from agents.common.events import log_event
from agents.models import ErrorClass, OperatingMode, Proposal
from agents.models.acting import ARIA
from agents.redaction.masking import redact
from blocks.documents.work_note import as_written, fits
from blocks.slack.card import APPROVE, EDIT, EVIDENCE, REJECT
from blocks.slack.evidence import evidence_modal
from blocks.slack.modals import (
    CAUSE_FIELD,
    CLASS_FIELD,
    CORRECTION_FORM,
    EDIT_FORM,
    NOTE_FIELD,
    correction_modal,
    edit_modal,
)
from blocks.slack.thread import edited_note_reply
from bot.slack.acknowledging import answer_privately, open_view
from bot.slack_client.access import Access
from bot.slack_client.connection import Workspace
from storage.repositories.proposals import Decision
from storage.store import Store

Body = dict[str, Any]


@dataclass(frozen=True)
class Buttons:
    workspace: Workspace
    access: Access
    store: Store
    mode: OperatingMode

    def listen(self, app: AsyncApp) -> None:
        handlers: dict[str, Callable[[Body, str], Awaitable[str | None]]] = {
            APPROVE: lambda body, key: self._decide(body, key, "approved"),
            REJECT: self._reject,
            EDIT: self._open_editor,
            EVIDENCE: self._open_evidence,
        }

        async def on_click(ack: AsyncAck, respond: AsyncRespond, body: Body, action: Body) -> None:
            await answer_privately(ack, respond, handlers[action["action_id"]](body, action.get("value") or ""))

        for action_id in handlers:
            app.action(action_id)(on_click)

        @app.view(EDIT_FORM)
        async def on_submit(ack: AsyncAck, body: Body, view: Body) -> None:
            typed = view["state"]["values"][NOTE_FIELD][NOTE_FIELD].get("value") or ""
            if problem := await self._approve_edited(body, view["private_metadata"], as_written(redact(typed))):
                await ack(response_action="errors", errors={NOTE_FIELD: problem})
            else:
                await ack()

        @app.view(CORRECTION_FORM)
        async def on_correction(ack: AsyncAck, body: Body, view: Body) -> None:
            await self._remember_correction(body["user"]["id"], view["private_metadata"], view["state"]["values"])
            await ack()

    async def _decide(
        self, body: Body, proposal_id: str, state: Literal["approved", "rejected"], note: str | None = None
    ) -> str | None:
        user = body["user"]["id"]
        if refusal := await self.access.refusal_to_decide(user, self.mode, proposal_id):
            return refusal
        name = await self.access.name_of(user, body["user"].get("username") or user)
        reply = None if note is None else edited_note_reply(user, note)
        if not await self.store.proposals.decide(proposal_id, Decision(state, user, redact(name), note), reply):
            return _why_closed(await self.store.proposals.get(proposal_id))
        log_event("decision_made", proposal_id=proposal_id, decision=state, user=user)
        return None

    async def _approve_edited(self, body: Body, proposal_id: str, note: str) -> str | None:
        """A form's error is plain text, in which a mention would show as its code."""
        if not note:
            return "The note is empty. To write nothing, press Reject on the card."
        if not fits(note):
            return "The note is too long to show whole in Slack. Please shorten it."
        if await self.access.refusal_to_decide(body["user"]["id"], self.mode, proposal_id):
            return "You may not approve this note."
        proposal = await self.store.proposals.get(proposal_id)
        if await self._decide(body, proposal_id, "approved", None if proposal and proposal.note == note else note):
            return "This note was decided or replaced while you were editing, so yours was not written."
        return None

    async def _open_editor(self, body: Body, proposal_id: str) -> str | None:
        if refusal := await self.access.refusal_to_decide(body["user"]["id"], self.mode, proposal_id):
            return refusal
        proposal = await self.store.proposals.get(proposal_id)
        if proposal is None or proposal.state != "waiting":
            return _why_closed(proposal)
        return await open_view(self.workspace.client, body, edit_modal(proposal))

    async def _open_evidence(self, body: Body, run_id: str) -> str | None:
        if refusal := await self.access.refusal(body["user"]["id"], "read", run_id):
            return refusal
        run = await self.store.runs.get(run_id)
        return await open_view(self.workspace.client, body, evidence_modal(run.report)) if run else _why_closed(None)

    async def _reject(self, body: Body, proposal_id: str) -> str | None:
        if refusal := await self._decide(body, proposal_id, "rejected"):
            return refusal
        if proposal := await self.store.proposals.get(proposal_id):
            await open_view(self.workspace.client, body, correction_modal(proposal))
        return None

    async def _remember_correction(self, user: str, proposal_id: str, values: Body) -> None:
        proposal = await self.store.proposals.get(proposal_id)
        run = proposal and proposal.state == "rejected" and await self.store.runs.get(proposal.run_id)
        chosen = (values[CLASS_FIELD][CLASS_FIELD].get("selected_option") or {}).get("value")
        if (
            run
            and chosen in get_args(ErrorClass)
            and not await self.access.refusal_to_decide(user, self.mode, run.run_id)
        ):
            said = redact(values.get(CAUSE_FIELD, {}).get(CAUSE_FIELD, {}).get("value") or "")
            await self.store.memories.remember(corrected(run.report, cast(ErrorClass, chosen), said))
            summary = f"Corrected the cause to {chosen}. {said}".strip()
            await self.store.audit.record(user, "verdict_corrected", run.incident_number, summary=summary)


def _why_closed(proposal: Proposal | None) -> str:
    if proposal is None:
        return "I have no record of that verdict, so I did nothing."
    if proposal.state == "superseded":
        return "That verdict was superseded by a newer look, so I did nothing. The card shows the current one."
    if proposal.decided_by in ("", ARIA):
        return "Policy has settled this note, so I did nothing."
    return f"<@{proposal.decided_by}> has already {'rejected' if proposal.state == 'rejected' else 'approved'} this."
