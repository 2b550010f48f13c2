"""Moves a new ticket to In Progress, once, and never over what a person did."""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime

from agents.common.events import log_event
from agents.models.acting import Acknowledgement
from agents.ports import Tickets, UpstreamError
from blocks.slack.fix import duration
from bot.actions.authority import Authority
from bot.dispatch.sender import Sender
from connectors.servicenow.failures import LONGEST_TRANSACTION_SECONDS
from storage.repositories.acknowledgements import Acknowledgements, NewTicket


@dataclass(frozen=True)
class Acknowledging(Sender[NewTicket]):
    acknowledgements: Acknowledgements
    tickets: Tickets
    authority: Authority
    longest_wait = 8
    waits_for_credentials = True

    async def due(self) -> list[NewTicket]:
        return await self.acknowledgements.due()

    async def send(self, item: NewTicket) -> None:
        ticket, save = item.ticket, self.acknowledgements.save
        if not ticket.sys_id:
            return await self._leave(item, "")
        if (ruling := await self.authority.on_acknowledging(ticket)).outcome != "auto":
            return await self._leave(item, f"Not acknowledged. {ruling.reason}")
        if item.revision and await self.find(item):
            return None
        if (revision := await self.tickets.unclaimed_revision(ticket.sys_id)) is None:
            return await self._leave(item, "Not acknowledged. Someone has it already.")
        await save(item.id, Acknowledgement(state="trying", revision=revision))
        async with self.marked(item, self.acknowledgements.swap_mark):
            await self.tickets.start_progress(ticket.sys_id)
        now = datetime.now(UTC)
        seconds = round(max(0, (now - (ticket.created_at or now)).total_seconds()), 1)
        done = Acknowledgement(state="done", summary=f"Acknowledged by ARIA after {duration(seconds)}.")
        await save(item.id, done, seconds_to_acknowledge=seconds)
        return log_event("ticket_acknowledged", incident_number=item.id, duration_ms=round(seconds * 1000))

    async def find(self, item: NewTicket) -> bool:
        if has_changed := await self.tickets.unclaimed_revision(item.ticket.sys_id) != item.revision:
            doubt = "ARIA's acknowledgement got no reply, and the ticket has changed since, so ARIA leaves it."
            await self._leave(item, doubt)
        return has_changed

    def settle_seconds(self, item: NewTicket) -> float:
        return LONGEST_TRANSACTION_SECONDS

    async def postpone(self, item: NewTicket, error: UpstreamError, seconds: float) -> None:
        log_event("acknowledgement_failed", logging.WARNING, incident_number=item.id, reason=str(error))
        await self.acknowledgements.postpone(item, seconds)

    async def give_up(self, item: NewTicket, error: UpstreamError) -> None:
        log_event("acknowledgement_failed", logging.WARNING, incident_number=item.id, reason=str(error))
        await self.acknowledgements.save(item.id, Acknowledgement(state="failed", summary=f"Not acknowledged. {error}"))

    async def _leave(self, item: NewTicket, summary: str) -> None:
        await self.acknowledgements.save(item.id, Acknowledgement(state="left", summary=summary))
