"""Puts a case to the policy, with the facts as they are now."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass

from agents.investigator.risk import is_risky
from agents.models import Finding, Incident, OperatingMode, Report
from agents.models.acting import Offer, Plan
from agents.remediation.policy import ACKNOWLEDGE, WORK_NOTE, Case, Rule, Ruling, decide
from storage.store import Board, Fixes, Pause

_NO_FINDING = Finding(error_class="unknown", label="", explanation="", confidence=0)


@dataclass(frozen=True)
class Authority:
    board: Board
    fixes: Fixes
    pause: Pause
    mode: OperatingMode
    rules: Sequence[Rule]
    offers: Mapping[str, Offer]
    is_in_scope: Callable[[Incident], Awaitable[bool]]

    async def on_acknowledging(self, ticket: Incident) -> Ruling:
        return await self._decide(ACKNOWLEDGE, Report(incident=ticket))

    async def on_note(self, report: Report) -> Ruling:
        return await self._decide(WORK_NOTE, report)

    async def on_fix(self, report: Report, plan: Plan) -> Ruling:
        return await self._decide(plan.offer.name, report, plan)

    async def _decide(self, action: str, report: Report, plan: Plan | None = None) -> Ruling:
        entry, finding = await self.board.entry(report.incident.number), report.finding or _NO_FINDING
        ticket = entry.ticket if entry else report.incident
        case = Case(
            mode=self.mode,
            action=action,
            target=plan.action.subject if plan else ticket.assignment_group,
            priority=min(ticket.priority, report.incident.priority),  # It may have been raised since.
            confidence=finding.band,
            review=finding.review,
            rerun=finding.rerun,
            parameters=plan.parameters if plan else {},
            is_in_scope=await self.is_in_scope(ticket),
            has_risky_advice=is_risky(finding),
            is_paused=bool(await self.pause.by()),
            is_cooling_down=plan is not None and await self.fixes.is_cooling_down(plan),
        )
        return decide(case, self.rules, self.offers)
