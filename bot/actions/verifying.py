"""Watches a fix's platform until it shows a result. It also lets old proposals expire."""

import asyncio
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from agents.common.events import log_event
from agents.models import Observation
from agents.models.acting import Fix
from agents.ports import Fixer, UpstreamError
from agents.redaction.masking import redact
from blocks.slack.fix import news
from storage.repositories.fixes import Move
from storage.store import Fixes, Truths

_AT_ONCE = 20
_LONGEST_PAUSE = 30
_LONGEST_LOOK = 90


@dataclass(frozen=True)
class Verifying:
    fixes: Fixes
    truths: Truths
    fixers: Mapping[str, Fixer]

    async def expire_proposals(self) -> None:
        for fix in await self.fixes.overdue():
            await self.fixes.move(fix, Move("expired", "Nobody decided on the fix in time."))

    async def watch_fixes(self) -> None:
        await asyncio.gather(*map(self._watch, await self.fixes.due_for_a_look(_AT_ONCE)))

    async def _watch(self, fix: Fix) -> None:
        now, minutes = datetime.now(UTC), fix.plan.offer.verify_minutes
        watched, seen = (now - (fix.started_at or now)).total_seconds(), await self._look(fix)
        outcome, detail = seen.state, redact(seen.detail)
        if outcome == "running":
            if watched < minutes * 60:
                await self.fixes.look_again_in(fix, min(max(watched / 4, 1), _LONGEST_PAUSE))
                return
            outcome, detail = "cannot_tell", f"There was no result in {minutes:g} minutes. {detail}".strip()
        audience = await self.truths.audience(fix.incident_number)
        summary, reply = news(fix.model_copy(update={"state": outcome, "detail": detail}), audience)
        if await self.fixes.move(fix, Move(outcome, summary, reply=reply), detail=detail):
            log_event("fix_verified", incident_number=fix.incident_number, fix=fix.plan.offer.name, outcome=outcome)

    async def _look(self, fix: Fix) -> Observation:
        if (fixer := self.fixers.get(fix.plan.offer.name)) is None:
            return Observation(state="cannot_tell", detail="conf.yaml no longer lists this fix.")
        try:
            return await asyncio.wait_for(fixer.watch(fix.plan.action, fix.receipt), _LONGEST_LOOK)
        except UpstreamError as error:
            return Observation(state="running" if error.is_passing else "cannot_tell", detail=str(error))
        except Exception as error:  # noqa: BLE001  One fix must not keep the others from being watched.
            log_event("fix_watch_failed", logging.ERROR, error=error, incident_number=fix.incident_number)
            return Observation(state="running", detail="The last look at the platform failed.")
