"""Draws a card or a digest from the store's latest state."""

from dataclasses import dataclass

from agents.models import OperatingMode
from agents.models.board import CardState
from blocks.common.kit import Message
from blocks.slack.card import card
from blocks.slack.lists import digest
from bot.settings.slack import SlackSettings
from storage.repositories.board import DIGEST_PREFIX
from storage.repositories.posts import verdict_key
from storage.store import Store


@dataclass(frozen=True)
class Drawing:
    store: Store
    settings: SlackSettings
    mode: OperatingMode

    async def card(self, number: str) -> Message:
        store = self.store
        if number.startswith(DIGEST_PREFIX):
            return digest(await store.board.under(number))
        run, entry = await store.runs.shown(number), await store.board.entry(number)
        if run is None or entry is None:
            raise LookupError(f"{number} has a card but no run")
        proposal = await store.proposals.of_run(number, run.run_id)
        if proposal and proposal.state == "waiting":
            note = await store.posts.get(verdict_key(run.run_id))
            # Nobody may approve a text that has not been shown.
            proposal = proposal if self.mode != "inform" and note and note.ts else None
        ticket = run.report.incident
        on_call = self.settings.route_of(ticket.assignment_group).on_call if ticket.priority == "P1" else None
        card_state = CardState(entry=entry, related=tuple(await store.board.under(number)), on_call=on_call or "")
        fix, acknowledgement = await store.fixes.shown(number), await store.acknowledgements.get(number)
        return card(run.report, proposal, card_state, self.mode != "inform", fix, acknowledgement)
