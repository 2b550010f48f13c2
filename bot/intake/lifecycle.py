"""Keeps each card in step with its ticket, and gives memory the fix when the ticket is resolved."""

import logging
from dataclasses import dataclass

from agents.common.events import log_event
from agents.models import Incident
from agents.pipeline import redacted
from agents.ports import Tickets, UpstreamError
from storage.store import Store

_MOST_FOLLOWED = 1_000


@dataclass(frozen=True)
class Lifecycle:
    store: Store
    tickets: Tickets
    seconds: float

    async def follow(self) -> float:
        """Gives the seconds to wait before the next."""
        entries = await self.store.board.followed(_MOST_FOLLOWED)
        sys_ids = [entry.ticket.sys_id for entry in entries if entry.ticket.sys_id]
        try:
            fresh = await self.tickets.refresh(sys_ids) if sys_ids else ()
        except UpstreamError as error:
            log_event("follow_failed", logging.WARNING, reason=str(error))
            return max(self.seconds, error.retry_after or 0)
        known = {entry.ticket.number: entry.ticket for entry in entries}
        for ticket in fresh:
            if ticket.model_copy(update={"description": ""}) != known.get(ticket.number):
                await self.note(ticket)
        return self.seconds

    async def note(self, ticket: Incident) -> None:
        ticket = redacted(ticket.model_copy(update={"description": ""}))
        if (entry := await self.store.board.entry(ticket.number)) and entry.alert:
            # The CMDB may not know the alert's host.
            ticket = ticket.model_copy(update={"number": entry.ticket.number, "ci": ticket.ci or entry.ticket.ci})
        if ticket.close_notes and not ticket.is_open:
            await self.store.memories.set_fix(ticket.number, ticket.close_notes)
        if entry:
            await self.store.board.update_ticket(ticket)
