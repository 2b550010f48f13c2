"""The buttons for related tickets and digests, and the Home tab."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp

from agents.models import OperatingMode
from agents.redaction.masking import redact
from blocks.slack.card import NOTE_RELATED, RELATED
from blocks.slack.lists import OWN_CARD, RELATED_NOTE_FORM, closed_home, home, related_modal, related_note_modal
from blocks.slack.modals import refusal_modal
from bot.slack.acknowledging import listen_to_buttons, open_view
from bot.slack_client.access import Access
from bot.slack_client.connection import SLACK_FAILURES, Workspace
from storage.repositories.proposals import Decision
from storage.store import Board, Proposals

Body = dict[str, Any]

_MOST_ON_HOME = 500
_NONE_WAITS = "No related ticket is waiting for that note, so I did nothing."


@dataclass(frozen=True)
class BoardButtons:
    workspace: Workspace
    access: Access
    board: Board
    proposals: Proposals
    mode: OperatingMode

    def listen(self, app: AsyncApp) -> None:
        handlers = {RELATED: self._list_related, OWN_CARD: self._give_card, NOTE_RELATED: self._note_related}
        listen_to_buttons(app, self.workspace.client, handlers)

        @app.view(RELATED_NOTE_FORM)
        async def on_submit(ack: AsyncAck, body: Body, view: Body) -> None:
            refusal = await self._note_related(body, view["private_metadata"])
            await (ack(response_action="update", view=refusal_modal(refusal)) if refusal else ack())

        @app.event("app_home_opened")
        async def on_home(event: Body) -> None:
            if event.get("tab", "home") == "home":
                await self._draw_home(event["user"])

    async def _list_related(self, body: Body, number: str) -> str | None:
        if refusal := await self.access.refusal(body["user"]["id"], "read", number):
            return refusal
        return await open_view(self.workspace.client, body, related_modal(await self.board.under(number)))

    async def _give_card(self, body: Body, number: str) -> str | None:
        if refusal := await self.access.refusal(body["user"]["id"], "read", number):
            return refusal
        return None if await self.board.give_card(number) else "That ticket has its own card already."

    async def _note_related(self, body: Body, value: str) -> str | None:
        """`value` is the note's id, and the numbers of the tickets that this person was shown."""
        user, (note_id, *numbers) = body["user"]["id"], value.partition(":")[0].split(" ")
        if refusal := await self.access.refusal_to_decide(user, self.mode, note_id):
            return refusal
        if numbers:
            decision = Decision("approved", user, redact(await self.access.name_of(user, user)))
            return None if await self.proposals.extend_to_related(note_id, numbers, decision) else _NONE_WAITS
        note = await self.proposals.get(note_id)
        related = await self.board.under(note.incident_number) if note else []
        if waiting := [entry for entry in related if entry.note_state == "waiting"]:
            return await open_view(self.workspace.client, body, related_note_modal(note_id, waiting))
        return _NONE_WAITS

    async def _draw_home(self, user: str) -> None:
        if refusal := await self.access.refusal(user, "read", ""):
            view = closed_home(refusal)
        else:
            may_decide = not await self.access.refusal_to_decide(user, self.mode, "")
            entries = await self.board.open_tickets(_MOST_ON_HOME)
            channels = await self.access.channels_open_to(user, (entry.channel for entry in entries))
            view = home([entry for entry in entries if entry.channel in channels], may_decide)
        with suppress(*SLACK_FAILURES):
            await self.workspace.client.views_publish(user_id=user, view=view)
