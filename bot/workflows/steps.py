"""The three coarse steps of a run. Each takes an id, keeps its result in the store, and may safely run twice."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from agents.advisers.folding import Profile, belongs_with
from agents.advisers.storms import STORM_LASTS, placements
from agents.models import AgentStep, Report
from agents.pipeline import Pipeline
from agents.ports import Progress
from blocks.common.kit import notice
from blocks.slack.news import addressed
from bot.dispatch.dispatcher import in_background
from bot.observability.logs import run_context
from bot.observability.run_record import log_end, log_start
from bot.workflows.announcing import Announcing, has_new_evidence
from storage.drivers.database import StorageError
from storage.repositories.runs import Announcement, Remark, Run
from storage.store import Board, Ledgers, Runs, Truths

_PROGRESS_SECONDS = 0.5


@dataclass(frozen=True, repr=False)  # The engine logs an activity by its repr.
class TriageSteps:
    board: Board
    ledger: Ledgers
    runs: Runs
    truths: Truths
    pipeline: Pipeline
    announcing: Announcing

    async def diagnose(self, run_id: str) -> None:
        async with self._while_running(run_id) as run:
            if run:
                log_start(run)
                report = self.pipeline.begin_again(run.report)
                async with self._progress(run) as progress:
                    report = await self.pipeline.diagnose(report, run.window, progress, self.ledger(run_id))
                await self.runs.save_progress(run_id, report)
                if await self.runs.is_shown(run):
                    await self._place(report)

    async def investigate(self, run_id: str) -> None:
        async with self._while_running(run_id) as run:
            entry = run and await self.board.entry(run.incident_number)
            # The card that a ticket is folded under has paid for the model already.
            if run and entry and entry.placement != "folded" and await self._has_new_evidence(run):
                async with self._progress(run) as progress:
                    report = await self.pipeline.investigate(run.report, progress, self.ledger(run_id))
                if report is not run.report:
                    await self.runs.save_progress(run_id, report)

    async def conclude(self, run_id: str) -> None:
        async with self._while_running(run_id) as run:
            if run:
                report = self.pipeline.conclude(run.report)
                run = replace(
                    run, report=report, status="success" if report.finding else "partial", ended_at=datetime.now(UTC)
                )
                is_first = await self.runs.is_shown(run)
                log_end(await self.announcing.finish(run))
                if not is_first and await self.runs.is_shown(run):
                    await self._place(report)

    async def give_up(self, run_id: str, activity: str, reason: str) -> None:
        """It does as little as it can, since the rest has just failed. An unseen run leaves the card alone."""
        async with self._while_running(run_id) as run:
            if run:
                failed = AgentStep(agent="Triage", state="failed", detail=f"Step: {activity}. {reason}")
                ended = [step for step in run.report.steps if step.state in ("done", "failed")]
                report = run.report.model_copy(update={"final": True, "steps": (*ended, failed)})
                run, said = replace(run, report=report, status="partial"), notice(f"Triage failed. {failed.detail}")
                said = addressed(said, await self.truths.audience(run.incident_number))
                if await self.runs.is_shown(run):
                    await self.board.give_card(run.incident_number)
                    await self.runs.finish(run, Announcement(said, None))
                else:
                    await self.runs.finish(run, Remark(said) if run.requested_by or run.origin == "reopened" else None)
                log_end(replace(run, ended_at=datetime.now(UTC)))

    async def _place(self, report: Report) -> None:
        """Tickets fold by the verdict that is shown, and never on a caller's word."""
        own = Report(incident=report.incident) if report.supplied else report
        number, profile = report.incident.number, Profile.of(own)
        await self.board.set_profile(number, profile.model_dump_json())
        entry = await self.board.entry(number) if profile.cause else None
        lead = await self.runs.shown(entry.under) if entry and entry.placement == "folded" else None
        if lead and not belongs_with(profile, Profile.of(lead.report)):
            await self.board.hold_again(number)
        await self.board.place_held(placements, STORM_LASTS)  # Digests can wait for the next tick.

    @asynccontextmanager
    async def _progress(self, run: Run) -> AsyncIterator[Progress]:
        """Only the latest is saved, and no oftener than a card could show it."""
        unsaved: deque[Report] = deque(maxlen=1)

        async def note(report: Report) -> None:
            unsaved.append(report)

        async def save() -> None:
            while await asyncio.sleep(_PROGRESS_SECONDS, True):
                with suppress(IndexError, StorageError):
                    await self.runs.save_progress(run.run_id, unsaved.pop())

        async with in_background(save()):
            yield note

    @asynccontextmanager
    async def _while_running(self, run_id: str) -> AsyncIterator[Run | None]:
        run = await self.runs.get(run_id)
        with run_context(run_id, run.incident_number if run else ""):
            yield run if run and run.status == "running" else None

    async def _has_new_evidence(self, run: Run) -> bool:
        """A second look at the same lines is not worth a model call."""
        first = await self.runs.shown(run.incident_number) if run.origin == "second_look" else None
        return first is None or has_new_evidence(run.report, first.report)
