"""Turns a finding into one exact fix, with the policy's ruling on it. Nothing here changes a platform."""

import asyncio
import logging
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice

from agents.common.events import log_event
from agents.models import ParameterValue, Report
from agents.models.acting import ARIA, Fix, FixState, Plan
from agents.models.truth import Truth
from agents.ports import Fixer, UpstreamError
from agents.remediation.planner import Candidate, candidates
from agents.remediation.policy import Outcome, Ruling
from blocks.slack.fix import can_be_shown
from bot.actions.authority import Authority

_MOST_CANDIDATES = 6
_PATIENCE_SECONDS = 5
"""The final verdict waits for this."""
_STATES: dict[Outcome, FixState] = {"auto": "approved", "approve": "waiting", "forbid": "forbidden"}


@dataclass(frozen=True)
class Proposing:
    authority: Authority
    fixers: Mapping[str, Fixer]
    lasts: timedelta

    async def propose(self, truth: Truth) -> tuple[Fix | None, str]:
        """The first that policy allows, or else the first that it forbids; or why none could be prepared."""
        if truth.why_no_fix:
            return None, ""
        run_id, report = truth.run_id, truth.found
        fitting = (
            each for each in candidates(report, self.authority.offers) if self._fixer(each).applies_to(each.target)
        )
        chosen = list(islice(fitting, _MOST_CANDIDATES))
        plans = await asyncio.gather(*map(self._plan, chosen), return_exceptions=True)
        open_plans = [plan for plan in plans if isinstance(plan, Plan) and not truth.has_rejected(plan)]
        fixes = [await self._ruled(run_id, report, plan) for plan in open_plans]
        problems = [
            _problem(each, plan) for each, plan in zip(chosen, plans, strict=True) if isinstance(plan, Exception)
        ]
        if fixes:
            return min(fixes, key=lambda fix: fix.state == "forbidden"), ""
        return None, next(iter(problems), "")

    async def with_parameters(
        self, fix: Fix, report: Report, parameters: dict[str, ParameterValue], user: str, name: str
    ) -> Fix | None:
        """None if there is nothing left to fix. People have not seen it yet, so it waits even if policy would not."""
        offer = self.authority.offers[fix.plan.offer.name]
        if not (plan := await self._plan(Candidate(offer, fix.plan.target, parameters, "person"))):
            return None
        change = {"proposed": fix.plan.proposed or fix.plan.parameters, "changed_by": user, "changed_by_name": name}
        changed = await self._ruled(fix.run_id, report, plan.model_copy(update=change))
        waiting = {"state": "waiting", "decided_by": "", "reason": "A person changed it."}
        return changed.model_copy(update=waiting) if changed.state == "approved" else changed

    def _fixer(self, candidate: Candidate) -> Fixer:
        return self.fixers[candidate.offer.name]

    async def _plan(self, candidate: Candidate) -> Plan | None:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                action = await self._fixer(candidate).prepare(candidate.target, candidate.parameters)
        except TimeoutError:
            raise UpstreamError("timeout", f"Its platform gave no answer in {_PATIENCE_SECONDS} seconds.") from None
        return Plan(action=action, **candidate._asdict()) if action else None

    async def _ruled(self, run_id: str, report: Report, plan: Plan) -> Fix:
        ruling = await self.authority.on_fix(report, plan)
        if not can_be_shown(plan.action):
            ruling = Ruling("forbid", "What would run cannot be shown here exactly.")
        return Fix(
            id=uuid.uuid4().hex,
            run_id=run_id,
            incident_number=report.incident.number,
            plan=plan,
            state=_STATES[ruling.outcome],
            reason=ruling.reason,
            expires_at=datetime.now(UTC) + self.lasts,
            decided_by=ARIA if ruling.outcome == "auto" else "",
        )


def _problem(candidate: Candidate, error: Exception) -> str:
    is_foreseen = isinstance(error, UpstreamError)
    reason = str(error) if is_foreseen else "It failed inside ARIA, and the log has the reason."
    log_event("fix_not_prepared", logging.WARNING, error=None if is_foreseen else error, reason=reason)
    return f"The fix {candidate.offer.name} could not be prepared. {reason}"
