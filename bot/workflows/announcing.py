"""The notifier's part of a run: what its end means for the card, the note and the fix. The outbox does the sending."""

import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from agents.common.events import log_event
from agents.common.windows import MARGIN
from agents.models import AgentStep, Report
from agents.models.acting import Fix
from agents.models.truth import Truth
from blocks.common.phrases import failures
from blocks.documents.work_note import work_note
from blocks.slack.chart import chart_reply
from blocks.slack.news import addressed, unchanged_reply
from blocks.slack.thread import verdict_reply
from bot.actions.proposing import Proposing
from bot.workflows.news import Weight, weigh
from storage.repositories.runs import Announcement, Remark, Run
from storage.store import Board, Runs, Truths

_LONGEST_OUTAGE = timedelta(hours=1)
_LEADS = {
    "second_look": "More logs have arrived, and the verdict has changed.",
    "hint": "With that hint, the verdict has changed.",
    "retriage": "After a fresh look:",
    "reopened": "Since it was reopened:",
}
_MAY_BE_OFFERED_AGAIN = ("forbidden", "rejected", "expired", "withdrawn", "not_run", "still_failing", "cannot_tell")


@dataclass(frozen=True)
class Announcing:
    board: Board
    runs: Runs
    truths: Truths
    proposing: Proposing
    second_look_after: timedelta

    async def finish(self, run: Run) -> Run:
        """If someone decides while this is being composed, it is composed again."""
        reason = "there is a verdict" if run.report.finding else "no diagnosis could be made"
        log_event("routing_decision", from_agent="classifier", to_agent="notifier", reason=reason)
        log_event("agent_started", agent_name="notifier")
        began = time.monotonic()
        while True:
            truth = await self.truths.of(run.incident_number)
            outcome = await self._outcome(run, truth) if truth else None
            step = AgentStep(agent="notifier", state="done", duration_ms=round((time.monotonic() - began) * 1000))
            ended = replace(run, report=run.report.model_copy(update={"steps": (*run.report.steps, step)}))
            if await self.runs.finish(ended, outcome, truth):
                log_event("agent_completed", agent_name="notifier", duration_ms=step.duration_ms)
                return ended

    async def _outcome(self, run: Run, truth: Truth) -> Announcement | Remark | None:
        weight = await self._weight(run, truth)
        if weight == "news":
            return await self._announcement(run, truth)
        if run.origin == "second_look":
            await self._wait_for_missing_logs(run)
        if run.origin in ("second_look", "api"):
            return None
        fix = await self._fix_afresh(run, truth) if weight == "same" and run.origin == "retriage" else None
        reply = unchanged_reply(truth, run.report, weight, has_new_fix=fix is not None)
        return Remark(addressed(reply, [run.requested_by] if run.requested_by else truth.audience()), fix)

    async def _weight(self, run: Run, truth: Truth) -> Weight:
        if truth.run_id == run.run_id:
            return "news"
        if run.origin == "hint" and failures(run.report):
            return "less"
        if run.origin == "second_look" and not has_new_evidence(run.report, truth.found):
            return "same"
        weight = weigh(run.report, run.origin, truth)
        # The mode, the policy or an alert's new ticket may allow a note that was not allowed before.
        has_no_note = not truth.note or truth.note.state in ("forbidden", "rejected", "superseded")
        if weight == "same" and run.origin == "retriage" and has_no_note and self._note(run.report, truth):
            return "same" if (await self.proposing.authority.on_note(run.report)).outcome == "forbid" else "news"
        return weight

    def _note(self, report: Report, truth: Truth) -> str | None:
        # A ticket with no sys_id came from a caller or an alert, even if this run did not.
        is_ours = not report.supplied and report.incident.sys_id
        may_write = self.proposing.authority.mode != "inform" and is_ours
        return work_note(report) if may_write and not truth.note_of(report.finding) else None

    async def _announcement(self, run: Run, before: Truth) -> Announcement:
        truth = before.model_copy(update={"run_id": run.run_id, "found": run.report})
        report, ruling = truth.report, await self.proposing.authority.on_note(run.report)
        note = None if truth.rejection else self._note(report, truth)
        entry = await self.board.entry(run.incident_number)
        is_folded = entry is not None and entry.placement == "folded"
        fix, problem = (None, "") if is_folded else await self.proposing.propose(truth)
        lead = "From an API caller's input." if report.supplied else _LEADS.get(run.origin, "")
        shown = None if ruling.outcome == "forbid" else note
        reply = verdict_reply(report, shown, lead, is_unattended=ruling.outcome == "auto", remark=problem)
        told = addressed(reply, truth.audience())
        return Announcement(told, note, self._second_look_at(run), chart_reply(report), ruling, fix)

    async def _fix_afresh(self, run: Run, truth: Truth) -> Fix | None:
        """For the verdict that stands, when its last fix has lapsed or did not help."""
        if truth.fix and truth.fix.state not in _MAY_BE_OFFERED_AGAIN:
            return None
        fix, _ = await self.proposing.propose(truth.model_copy(update={"found": run.report}))
        return fix if fix and fix.state != "forbidden" else None

    def _second_look_at(self, run: Run) -> datetime | None:
        now, opened, finding = datetime.now(UTC), run.report.incident.opened_at, run.report.finding
        is_fresh = opened is not None and now - opened < MARGIN
        is_first = run.origin not in ("second_look", "retriage", "hint")
        more_may_come = (is_fresh and is_first) or _has_missing_logs(run)
        is_weak = (finding is None or finding.band != "high") and not run.report.supplied
        return now + self.second_look_after if self.second_look_after and more_may_come and is_weak else None

    async def _wait_for_missing_logs(self, run: Run) -> None:
        """Each wait is as long as all those before it."""
        now, first = datetime.now(UTC), await self.runs.shown(run.incident_number)
        if first and _has_missing_logs(run) and (waited := now - first.started_at) < _LONGEST_OUTAGE:
            await self.runs.look_again_at(first, now + waited)


def has_new_evidence(report: Report, first: Report) -> bool:
    new, old = ({each.id for each in one.evidence.patterns} if one.evidence else set() for one in (report, first))
    return not new <= old


def _has_missing_logs(run: Run) -> bool:
    outcomes = run.report.evidence.outcomes if run.report.evidence else ()
    return any(outcome.status == "failed" for outcome in outcomes)
