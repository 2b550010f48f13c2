"""Runs an approved fix, at most once. The claim is committed before anything is sent, and is never given back."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from agents.common.events import log_event
from agents.models import Report
from agents.models.acting import ARIA, Fix, FixState
from agents.ports import Fixer, UpstreamError
from blocks.slack.fix import news
from bot.actions.authority import Authority
from bot.observability.logs import run_context
from storage.repositories.fixes import Move
from storage.store import Board, Fixes, Runs, Truths


@dataclass(frozen=True)
class Fixing:
    board: Board
    fixes: Fixes
    runs: Runs
    truths: Truths
    authority: Authority
    fixers: Mapping[str, Fixer]

    async def carry_out(self, fix_id: str) -> None:
        fix = await self.fixes.get(fix_id)
        run = fix and await self.runs.get(fix.run_id)
        if not (fix and run):
            return
        with run_context(run.run_id, run.incident_number):
            if fix.state == "running":
                await self._tell(fix, "unknown", "ARIA was interrupted while it sent the request.")
            elif fix.state == "approved" and await self._is_still_right(fix, run.report):
                # What nobody approved must at least be seen.
                await self.board.give_card(fix.incident_number)
                if await self.fixes.claim(fix):
                    await self._send(fix.model_copy(update={"state": "running"}))

    async def give_up(self, fix_id: str, activity: str, reason: str) -> None:
        if (fix := await self.fixes.get(fix_id)) and fix.state in ("approved", "running"):
            await self._tell(fix, "unknown" if fix.state == "running" else "not_run", reason)

    async def _is_still_right(self, fix: Fix, report: Report) -> bool:
        """Settings, the ticket and the platform may all have changed since it was proposed."""
        ruling = await self.authority.on_fix(report, fix.plan)
        if ruling.outcome == "forbid":
            await self._tell(fix, "not_run", ruling.reason)
        elif datetime.now(UTC) >= fix.expires_at:
            await self._tell(fix, "not_run", "The proposal expired before ARIA could run it.")
        elif fix.decided_by == ARIA and ruling.outcome != "auto":
            await self._tell(fix, "waiting", "", decided_by="", reason=ruling.reason)
        else:
            return await self._is_unchanged(fix)
        return False

    async def _is_unchanged(self, fix: Fix) -> bool:
        plan = fix.plan
        try:
            action = await self.fixers[plan.offer.name].prepare(plan.target, plan.parameters)
        except UpstreamError as error:
            await self._tell(fix, "waiting", f"Its last check failed, so nothing ran. {error}", decided_by="")
            return False
        if action != plan.action:
            await self._tell(fix, "not_run", "Its target has changed since, perhaps because someone else acted.")
        return action == plan.action

    async def _send(self, fix: Fix) -> None:
        try:
            receipt = await self.fixers[fix.plan.offer.name].run(fix.plan.action)
        except UpstreamError as error:
            await self._tell(fix, "unknown" if error.is_passing else "not_run", str(error))
            return
        sent = Move("verifying", f"Sent: {fix.plan.action.summary}.", event="sent")
        # A replica that took this one for dead has said "unknown" by now.
        await self.fixes.move(fix, sent, before=["running", "unknown"], receipt=receipt, detail="")
        log_event("fix_sent", fix=fix.plan.offer.name, approved_by=fix.decided_by)

    async def _tell(self, fix: Fix, state: FixState, detail: str, **changes: str) -> None:
        audience = await self.truths.audience(fix.incident_number)
        summary, reply = news(fix.model_copy(update={"state": state, "detail": detail, **changes}), audience)
        if await self.fixes.move(fix, Move(state, summary, reply=reply), before=(), detail=detail, **changes):
            log_event("fix_stopped", logging.WARNING, fix=fix.plan.offer.name, state=state, reason=summary)
