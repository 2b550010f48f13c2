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
from storage.store import Acknowledgements, Board, Posts, Truths


@dataclass(frozen=True)
class Drawing:
    acknowledgements: Acknowledgements
    board: Board
    posts: Posts
    truths: Truths
    settings: SlackSettings
    mode: OperatingMode

    async def card(self, number: str) -> Message:
        if number.startswith(DIGEST_PREFIX):
            return digest(await self.board.under(number))
        truth, entry = await self.truths.of(number), await self.board.entry(number)
        if truth is None or entry is None:
            raise LookupError(f"{number} has a card but no run")
        is_waiting = truth.note is not None and truth.note.state == "waiting"
        reply = await self.posts.get(verdict_key(truth.run_id)) if is_waiting else None
        ticket = truth.ticket
        on_call = self.settings.route_of(ticket.assignment_group).on_call if ticket.priority == "P1" else None
        card_state = CardState(entry=entry, related=tuple(await self.board.under(number)), on_call=on_call or "")
        acknowledgement = await self.acknowledgements.get(number)
        return card(truth, card_state, self.mode != "inform", acknowledgement, bool(reply and reply.ts))
