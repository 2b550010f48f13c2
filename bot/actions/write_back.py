"""Puts an approved note on its ticket, once. The note carries a marker."""

import logging
from dataclasses import dataclass

from agents.common.events import log_event
from agents.models import Proposal, Report
from agents.models.acting import ARIA
from agents.ports import Tickets, UpstreamError
from blocks.common.kit import line, notice
from blocks.documents.work_note import marker, signed
from blocks.slack.news import addressed
from bot.actions.authority import Authority
from bot.dispatch.sender import Sender
from bot.observability.logs import run_context
from connectors.servicenow.failures import LONGEST_TRANSACTION_SECONDS
from storage.store import Proposals, Runs, Truths


@dataclass(frozen=True)
class WriteBack(Sender[Proposal]):
    proposals: Proposals
    runs: Runs
    truths: Truths
    tickets: Tickets
    authority: Authority
    waits_for_credentials = True

    async def due(self) -> list[Proposal]:
        return await self.proposals.due_to_write()

    async def attempt(self, item: Proposal) -> None:
        with run_context(item.run_id, item.incident_number):
            await super().attempt(item)

    async def send(self, item: Proposal) -> None:
        report = await self._report(item)
        ruling, sys_id = await self.authority.on_note(report), report.incident.sys_id
        if ruling.outcome == "forbid":
            return await self._fail(item, f"The note was not written, because policy now forbids it. {ruling.reason}")
        if item.decided_by == ARIA and ruling.outcome != "auto":
            return await self.proposals.hand_to_a_person(item, ruling.reason)
        # In an outage this read fails, which leaves no write in doubt to be waited for.
        if not await self.tickets.has_work_note(sys_id, marker(item)):
            if await self.proposals.stop_if_overruled(item):
                return None
            async with self.marked(item, self.proposals.swap_mark):
                await self.tickets.add_work_note(sys_id, signed(item))
            # An access rule can drop the field and still answer 200.
            if await self.tickets.has_work_note(sys_id, marker(item)) is False:
                raise UpstreamError("forbidden", "ServiceNow dropped it; let ARIA's account write incident.work_notes.")
        return await self._succeed(item)

    async def find(self, item: Proposal) -> bool:
        is_there = await self.tickets.has_work_note((await self._report(item)).incident.sys_id, marker(item))
        if is_there is None:
            reason = "Check the ticket: the write was interrupted, and ARIA may not read work notes to confirm it."
            await self._fail(item, reason)
        elif is_there:
            await self._succeed(item)
        return is_there is not False

    def settle_seconds(self, item: Proposal) -> float:
        return LONGEST_TRANSACTION_SECONDS

    async def postpone(self, item: Proposal, error: UpstreamError, seconds: float) -> None:
        log_event("work_note_delayed", logging.WARNING, reason=str(error))
        await self.proposals.record_write(item, "approved", str(error), seconds)

    async def give_up(self, item: Proposal, error: UpstreamError) -> None:
        await self._fail(item, f"The note was not written. {error}")

    async def _report(self, proposal: Proposal) -> Report:
        if not (run := await self.runs.get(proposal.run_id)):
            raise UpstreamError("rejected", "Its run is no longer in the database.")
        return run.report

    async def _succeed(self, proposal: Proposal) -> None:
        await self.proposals.record_write(proposal, "written")
        log_event("work_note_written", approved_by=proposal.decided_by)

    async def _fail(self, proposal: Proposal, problem: str) -> None:
        log_event("work_note_failed", logging.ERROR, reason=problem)
        said = notice(f"{line(problem, 400)} The text is above, if you want to paste it in.")
        reply = addressed(said, await self.truths.audience(proposal.incident_number))
        await self.proposals.record_write(proposal, "unwritten", problem, reply=reply)
