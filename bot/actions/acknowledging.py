"""Moves a new ticket to In Progress, once, and never over what a person did."""

import asyncio
import logging
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from agents.common.events import log_event
from agents.models import Incident
from agents.models.acting import Acknowledgement
from agents.ports import Tickets, UpstreamError
from blocks.slack.fix import duration
from bot.actions.authority import Authority
from storage.store import Store

_STILL_NEW = timedelta(hours=1)
_AT_ONCE = 8
_IDLE_SECONDS = 0.25
_RETRY_SECONDS = 3


@dataclass(frozen=True)
class Acknowledging:
    store: Store
    tickets: Tickets
    authority: Authority

    async def acknowledge_new(self) -> float:
        """Gives the seconds to wait before the next."""
        owed = await self.store.acknowledgements.owed(_STILL_NEW, _AT_ONCE)
        return max(await asyncio.gather(*map(self._try, owed)), default=_IDLE_SECONDS)

    async def _try(self, ticket: Incident) -> float:
        try:
            await self._acknowledge(ticket)
        except UpstreamError as error:
            log_event("acknowledgement_failed", logging.WARNING, incident_number=ticket.number, reason=str(error))
            if error.is_passing or error.failure == "refused":
                return max(error.retry_after or 0, _RETRY_SECONDS)
            await self._save(ticket, Acknowledgement(state="failed", summary=f"Not acknowledged. {error}"))
        return 0

    async def _acknowledge(self, ticket: Incident) -> None:
        if not ticket.sys_id:
            return await self._save(ticket, Acknowledgement(state="left"))
        ruling = await self.authority.on_acknowledging(ticket)
        if ruling.outcome != "auto":
            return await self._leave(ticket, ruling.reason)
        earlier = await self.store.acknowledgements.get(ticket.number)
        revision = await self.tickets.unclaimed_revision(ticket.sys_id)
        if earlier and revision != earlier.revision:
            doubt = "ARIA's acknowledgement got no reply, and the ticket has changed since, so ARIA leaves it."
            return await self._save(ticket, Acknowledgement(state="left", summary=doubt))
        if revision is None:
            return await self._leave(ticket, "Someone has it already.")
        await self._save(ticket, Acknowledgement(state="trying", revision=revision))
        await self.tickets.start_progress(ticket.sys_id)
        return await self._note_done(ticket)

    async def _note_done(self, ticket: Incident) -> None:
        now = datetime.now(UTC)
        seconds = round(max(0, (now - (ticket.created_at or now)).total_seconds()), 1)
        done = Acknowledgement(state="done", summary=f"Acknowledged by ARIA after {duration(seconds)}.")
        await self.store.acknowledgements.save(ticket.number, done, seconds_to_acknowledge=seconds)
        log_event("ticket_acknowledged", incident_number=ticket.number, duration_ms=round(seconds * 1000))

    async def _leave(self, ticket: Incident, reason: str) -> None:
        await self._save(ticket, Acknowledgement(state="left", summary=f"Not acknowledged. {reason}"))

    async def _save(self, ticket: Incident, acknowledgement: Acknowledgement) -> None:
        await self.store.acknowledgements.save(ticket.number, acknowledgement)
