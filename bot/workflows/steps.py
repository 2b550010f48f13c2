"""The three coarse steps of a run. Each takes an id, keeps its result in the store, and may safely run twice."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from agents.advisers.storms import Profile
from agents.common.events import log_event
from agents.common.windows import MARGIN
from agents.models import AgentStep, Finding, Report
from agents.pipeline import Pipeline
from agents.ports import Progress
from blocks.common.kit import notice
from blocks.common.phrases import failures
from blocks.documents.work_note import work_note
from blocks.slack.chart import chart_reply
from blocks.slack.thread import verdict_reply, verdict_stands_reply
from bot.actions.proposing import Proposing
from bot.dispatch.dispatcher import in_background
from bot.observability.logs import run_context
from bot.observability.run_record import log_end, log_start
from storage.drivers.database import StorageError
from storage.repositories.runs import Announcement, Run
from storage.store import Store

_PROGRESS_SECONDS = 0.5
_LONGEST_OUTAGE = timedelta(hours=1)


@dataclass(frozen=True)
class TriageSteps:
    store: Store
    pipeline: Pipeline
    proposing: Proposing
    second_look_after: timedelta

    async def diagnose(self, run_id: str) -> None:
        async with self._while_running(run_id) as run:
            if run:
                log_start(run)
                report = self.pipeline.begin_again(run.report)
                async with self._progress(run) as progress:
                    report = await self.pipeline.diagnose(report, run.window, progress, self.store.ledger(run_id))
                await self.store.runs.save_progress(run_id, report)
                # No other ticket is folded under this one on a caller's word.
                own = Report(incident=report.incident) if report.supplied else report
                await self.store.board.set_profile(run.incident_number, Profile.of(own))
                await self.store.board.settle()

    async def investigate(self, run_id: str) -> None:
        async with self._while_running(run_id) as run:
            entry = run and await self.store.board.entry(run.incident_number)
            # The card that a ticket is folded under has paid for the model already.
            if run and entry and entry.placement != "folded" and await self._has_new_evidence(run):
                async with self._progress(run) as progress:
                    report = await self.pipeline.investigate(run.report, progress, self.store.ledger(run_id))
                if report is not run.report:
                    await self.store.runs.save_progress(run_id, report)

    async def conclude(self, run_id: str) -> None:
        async with self._while_running(run_id) as run:
            if run:
                report = self.pipeline.conclude(run.report)
                run = replace(
                    run, report=report, status="success" if report.finding else "partial", ended_at=datetime.now(UTC)
                )
                run, announcement = await self._notify(run)
                remark = verdict_stands_reply(report) if run.origin == "hint" and not announcement else None
                if run.origin == "second_look" and not announcement:
                    await self._wait_for_missing_logs(run)
                await self.store.runs.finish(run, announcement, remark)
                log_end(run)

    async def give_up(self, run_id: str, activity: str, reason: str) -> None:
        """It does as little as it can, since the rest has just failed. An unseen run leaves the card alone."""
        async with self._while_running(run_id) as run:
            if run:
                failed = AgentStep(agent="Triage", state="failed", detail=f"Step: {activity}. {reason}")
                ended = [step for step in run.report.steps if step.state in ("done", "failed")]
                report = run.report.model_copy(update={"final": True, "steps": (*ended, failed)})
                run, said = replace(run, report=report, status="partial"), notice(f"Triage failed. {failed.detail}")
                if (shown := await self.store.runs.shown(run.incident_number)) and shown.run_id == run_id:
                    await self.store.board.give_card(run.incident_number)
                    await self.store.runs.finish(run, Announcement(said, None))
                else:
                    await self.store.runs.finish(run, None, said if run.requested_by else None)
                log_end(replace(run, ended_at=datetime.now(UTC)))

    async def _notify(self, run: Run) -> tuple[Run, Announcement | None]:
        """The notifier's part of a run. The outbox does the sending, at Slack's pace."""
        reason = "there is a verdict" if run.report.finding else "no diagnosis could be made"
        log_event("routing_decision", from_agent="classifier", to_agent="notifier", reason=reason)
        log_event("agent_started", agent_name="notifier")
        began = time.monotonic()
        announcement = await self._announcement(run)
        step = AgentStep(agent="notifier", state="done", duration_ms=round((time.monotonic() - began) * 1000))
        log_event("agent_completed", agent_name="notifier", duration_ms=step.duration_ms)
        return replace(run, report=run.report.model_copy(update={"steps": (*run.report.steps, step)})), announcement

    @asynccontextmanager
    async def _progress(self, run: Run) -> AsyncIterator[Progress]:
        """Only the latest is saved, and no oftener than a card could show it."""
        unsaved: deque[Report] = deque(maxlen=1)

        async def note(report: Report) -> None:
            unsaved.append(report)

        async def save() -> None:
            while await asyncio.sleep(_PROGRESS_SECONDS, True):
                with suppress(IndexError, StorageError):
                    await self.store.runs.save_progress(run.run_id, unsaved.pop())

        async with in_background(save()):
            yield note

    @asynccontextmanager
    async def _while_running(self, run_id: str) -> AsyncIterator[Run | None]:
        run = await self.store.runs.get(run_id)
        with run_context(run_id, run.incident_number if run else ""):
            yield run if run and run.status == "running" else None

    async def _has_new_evidence(self, run: Run) -> bool:
        """A second look at the same lines is not worth a model call."""
        first = await self.store.runs.shown(run.incident_number) if run.origin == "second_look" else None
        return first is None or not _record_ids(run) <= _record_ids(first)

    async def _announcement(self, run: Run) -> Announcement | None:
        report, lead = run.report, ""
        if run.origin == "second_look":
            first = await self.store.runs.shown(run.incident_number)
            if first and not (await self._has_new_evidence(run) and _is_news(report.finding, first.report.finding)):
                return None
            lead = "More logs have arrived, and the verdict has changed."
        if run.origin == "hint":
            first = await self.store.runs.shown(run.incident_number)
            if failures(report) or not (first and _differs(report.finding, first.report.finding)):
                return None
            lead = "With that hint, the verdict has changed."
        if run.origin == "api":
            first = await self.store.runs.shown(run.incident_number)
            if first and first.run_id != run.run_id and not _replaces(report, first.report):
                return None
            lead = "From an API caller's input." if report.supplied else ""
        return await self._with_proposals(run, lead)

    async def _with_proposals(self, run: Run, lead: str) -> Announcement:
        report, authority = run.report, self.proposing.authority
        # A ticket with no sys_id came from a caller or an alert, even if this run did not.
        is_ours = not report.supplied and report.incident.sys_id
        note = work_note(report) if authority.mode != "inform" and is_ours else None
        ruling, entry = await authority.on_note(report), await self.store.board.entry(run.incident_number)
        is_folded = entry is not None and entry.placement == "folded"
        fix, problem = (None, "") if is_folded else await self.proposing.propose(run.run_id, report)
        shown = None if ruling.outcome == "forbid" else note
        reply = verdict_reply(report, shown, lead, is_unattended=ruling.outcome == "auto", remark=problem)
        return Announcement(reply, note, self._second_look_at(run), chart_reply(report), ruling, fix)

    def _second_look_at(self, run: Run) -> datetime | None:
        now, opened, finding = datetime.now(UTC), run.report.incident.opened_at, run.report.finding
        is_fresh = opened is not None and now - opened < MARGIN
        is_first = run.origin not in ("second_look", "retriage", "hint")
        more_may_come = (is_fresh and is_first) or _has_missing_logs(run)
        is_weak = (finding is None or finding.band != "high") and not run.report.supplied
        return now + self.second_look_after if self.second_look_after and more_may_come and is_weak else None

    async def _wait_for_missing_logs(self, run: Run) -> None:
        """Each wait is as long as all those before it."""
        now, first = datetime.now(UTC), await self.store.runs.shown(run.incident_number)
        if first and _has_missing_logs(run) and (waited := now - first.started_at) < _LONGEST_OUTAGE:
            await self.store.runs.look_again_at(first, now + waited)


def _has_missing_logs(run: Run) -> bool:
    outcomes = run.report.evidence.outcomes if run.report.evidence else ()
    return any(outcome.status == "failed" for outcome in outcomes)


def _record_ids(run: Run) -> set[str]:
    return {pattern.id for pattern in run.report.evidence.patterns} if run.report.evidence else set()


def _differs(one: Finding | None, other: Finding | None) -> bool:
    verdicts = [finding and (finding.error_class, finding.culprit, finding.band) for finding in (one, other)]
    return verdicts[0] != verdicts[1]


def _replaces(report: Report, shown: Report) -> bool:
    """A repeated request must not withdraw a note that awaits approval, but ARIA's own word beats a caller's."""
    if report.finding is None:
        return False
    if shown.supplied:
        return not report.supplied or report.finding != shown.finding
    return _differs(report.finding, shown.finding)


def _is_news(second: Finding | None, first: Finding | None) -> bool:
    if second is None or first is None:
        return second is not None
    names_a_cause = second.error_class not in ("none", "unknown") and first.error_class in ("none", "unknown")
    return _differs(second, first) and (names_a_cause or second.confidence > first.confidence)
