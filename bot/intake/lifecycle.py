"""Keeps each card in step with its ticket, tells people when it is raised or reopened, and gives memory its fix."""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from agents.common.events import log_event
from agents.common.windows import MARGIN, WindowRequest
from agents.models import Incident, Report
from agents.models.board import Entry
from agents.pipeline import redacted
from agents.ports import Tickets, UpstreamError
from blocks.slack.news import addressed, ticket_reply
from bot.settings.slack import SlackSettings
from storage.repositories.runs import Run
from storage.store import Board, Memories, Runs, TicketChanges, Truths

_MOST_FOLLOWED = 1_000
_LONGEST_LOOK_BACK = timedelta(hours=24)


@dataclass(frozen=True)
class Lifecycle:
    board: Board
    memories: Memories
    runs: Runs
    ticket_changes: TicketChanges
    truths: Truths
    tickets: Tickets
    seconds: float
    slack: SlackSettings

    async def follow(self) -> float:
        """Gives the seconds to wait before the next."""
        entries = await self.board.followed(_MOST_FOLLOWED)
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
        ticket, entry = redacted(ticket), await self.board.entry(ticket.number)
        if entry and entry.alert:
            # The CMDB may not know the alert's host, and the ticket's text is ARIA's own verdict.
            own = {"number": entry.ticket.number, "ci": ticket.ci or entry.ticket.ci, "description": ""}
            ticket = ticket.model_copy(update=own)
        if ticket.close_notes and not ticket.is_open:
            await self.memories.set_fix(ticket.number, ticket.close_notes)
        if entry and ticket.model_copy(update={"description": ""}) != entry.ticket:
            await self._apply(entry, ticket)

    async def _apply(self, entry: Entry, ticket: Incident) -> None:
        before, board = entry.ticket, self.board
        is_reopened = ticket.is_open and not before.is_open and bool(before.sys_id)
        is_raised = ticket.is_open and ticket.priority < before.priority
        is_urgent = is_reopened or (is_raised and ticket.priority == "P1")
        lead = await board.entry(entry.under) if is_raised else None
        if is_urgent or (is_raised and (lead is None or ticket.priority < lead.ticket.priority)):
            await board.give_card(ticket.number)
        news, look = None, None
        if is_urgent and (truth := await self.truths.of(ticket.number)):
            on_call = self.slack.route_of(ticket.assignment_group).on_call
            audience = truth.model_copy(update={"ticket": ticket}).audience(on_call=on_call)
            # A card that is up has long scrolled away, so the channel sees this reply too.
            news = addressed(ticket_reply(before, ticket), audience) | {"reply_broadcast": entry.ts is not None}
            look = await self._look(ticket, truth.found.incident) if is_reopened else None
        await self.ticket_changes.apply(before, ticket, news, look)

    async def _look(self, ticket: Incident, first: Incident) -> Run:
        """It is dated from the reopening, and reads back to the look before. The engine starts it."""
        now, last = datetime.now(UTC), await self.runs.shown(ticket.number)
        since = max(min(last.started_at if last else now, now - MARGIN), now - _LONGEST_LOOK_BACK)
        kept = {
            "description": ticket.description or first.description,
            "hosts": first.hosts,
            "references": first.references,
        }
        incident = ticket.model_copy(update=kept | {"opened_at": now})
        return Run.new(Report(incident=incident), "reopened", window=WindowRequest(since=since))
