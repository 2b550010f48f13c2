"""Puts an approved note on its ticket, once. ServiceNow has no idempotency key, so the note carries a marker."""

import asyncio
import logging
from dataclasses import dataclass
from datetime import UTC, datetime

from agents.advisers.memory import memory_of
from agents.common.events import log_event
from agents.models import Proposal, Report
from agents.models.acting import ARIA
from agents.ports import Tickets, UpstreamError
from blocks.common.kit import line, notice
from blocks.documents.work_note import marker, signed
from bot.actions.authority import Authority
from bot.observability.logs import run_context
from storage.store import Store

_SETTLE_SECONDS = 2
"""A write whose reply was lost may still be on its way."""
_LONGEST_WAIT = 300


@dataclass(frozen=True)
class WriteBack:
    store: Store
    tickets: Tickets
    authority: Authority

    async def apply(self, proposal_id: str) -> None:
        """One try. If ServiceNow is down the note stays approved, and is tried again later."""
        proposal = await self.store.proposals.get(proposal_id)
        run = proposal and await self.store.runs.get(proposal.run_id)
        if not (proposal and run and proposal.state == "approved"):
            return
        with run_context(run.run_id, run.incident_number):
            try:
                await self._write(proposal, run.report)
            except UpstreamError as error:
                if not (error.is_passing or error.failure == "refused"):
                    await self._give_up(proposal, f"The note was not written. {error}")
                    return
                waited = (datetime.now(UTC) - proposal.decided_at).total_seconds() if proposal.decided_at else 0
                delay = max(error.retry_after or 0, min(waited / 4, _LONGEST_WAIT), 1)
                log_event("work_note_delayed", logging.WARNING, reason=str(error))
                await self.store.proposals.record_write(proposal, "approved", str(error), delay)

    async def _remember(self, report: Report) -> None:
        await self.store.memories.remember(memory_of(report))
        # The ticket may have been resolved before anyone approved.
        entry = await self.store.board.entry(report.incident.number)
        if entry and entry.ticket.close_notes:
            await self.store.memories.set_fix(entry.ticket.number, entry.ticket.close_notes)

    async def _write(self, proposal: Proposal, report: Report) -> None:
        sys_id = report.incident.sys_id
        is_there: bool | None = False
        if proposal.write_attempted:
            await asyncio.sleep(_SETTLE_SECONDS)
            is_there = await self.tickets.has_work_note(sys_id, marker(proposal))
        if is_there is None:
            reason = "Check the ticket: the write was interrupted, and ARIA may not read work notes to confirm it."
            await self._give_up(proposal, reason)
            return
        if not is_there:
            if not await self._is_still_allowed(proposal, report):
                return
            if proposal.band and not (proposal.problem or proposal.write_attempted):
                await self._remember(report)
            await self._send(proposal, sys_id)
            # An access rule can drop the field and still answer 200.
            if await self.tickets.has_work_note(sys_id, marker(proposal)) is False:
                raise UpstreamError("forbidden", "ServiceNow dropped it; let ARIA's account write incident.work_notes.")
        await self.store.proposals.record_write(proposal, "written")
        log_event("work_note_written", approved_by=proposal.decided_by)

    async def _is_still_allowed(self, proposal: Proposal, report: Report) -> bool:
        ruling = await self.authority.on_note(report)
        if ruling.outcome == "forbid":
            await self._give_up(proposal, f"The note was not written, because policy now forbids it. {ruling.reason}")
        elif proposal.decided_by == ARIA and ruling.outcome != "auto":
            await self.store.proposals.hand_to_a_person(proposal, ruling.reason)
        else:
            return True
        return False

    async def _send(self, proposal: Proposal, sys_id: str) -> None:
        await self.store.proposals.set_write_attempted(proposal.id, True)
        try:
            await self.tickets.add_work_note(sys_id, signed(proposal))
        except UpstreamError as error:
            if error.failure in ("rate_limited", "refused"):
                await self.store.proposals.set_write_attempted(proposal.id, False)
            raise

    async def _give_up(self, proposal: Proposal, problem: str) -> None:
        log_event("work_note_failed", logging.ERROR, reason=problem)
        who = "" if proposal.decided_by == ARIA else f"<@{proposal.decided_by}> "
        reply = notice(f"{who}{line(problem, 400)} The text is above, if you want to paste it in.")
        await self.store.proposals.record_write(proposal, "unwritten", problem, reply=reply)
