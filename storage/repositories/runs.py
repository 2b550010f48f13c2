"""Runs, and which of an incident's runs its card shows."""

import uuid
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from agents.common.windows import WindowRequest
from agents.models import Report
from agents.models.acting import Fix
from agents.models.truth import Truth
from agents.remediation.policy import Ruling
from storage.drivers.database import Query, Repository, Row, milliseconds, moment, now_ms, transactional
from storage.repositories.board import Holding, place_new_ticket
from storage.repositories.deliveries import queue_notification
from storage.repositories.fixes import propose_fix, supersede_fixes
from storage.repositories.posts import SOMEONE_IS_WAITING, Content, add_post, redraw_card, verdict_key
from storage.repositories.proposals import propose_note, withdraw_notes
from storage.repositories.truths import truth_of

Origin = Literal["command", "poll", "webhook", "retriage", "reopened", "second_look", "hint", "api"]
Status = Literal["running", "success", "partial", "failed"]
_NEEDS_APPROVAL = Ruling("approve", "")
_IS_SHOWN = "SELECT 1 FROM incidents WHERE incident_number = :number AND shown_run_id = :id"


@dataclass(frozen=True)
class Run:
    run_id: str
    origin: Origin
    requested_by: str
    window: WindowRequest
    status: Status
    report: Report
    started_at: datetime
    ended_at: datetime | None = None

    @classmethod
    def new(cls, report: Report, origin: Origin, requested_by: str = "", window: WindowRequest | None = None) -> "Run":
        return cls(
            uuid.uuid4().hex, origin, requested_by, window or WindowRequest(), "running", report, moment(now_ms())
        )

    @property
    def incident_number(self) -> str:
        return self.report.incident.number

    @property
    def priority(self) -> int:
        return int(self.report.incident.priority[1])


@dataclass(frozen=True)
class Announcement:
    """What people get when a run's verdict goes on the card."""

    reply: Content
    note: str | None
    """The work note to propose, if any."""
    second_look_at: datetime | None = None
    chart: Content | None = None
    ruling: Ruling = _NEEDS_APPROVAL
    """The policy's, on the note."""
    fix: Fix | None = None


@dataclass(frozen=True)
class Remark:
    """What people get when a run leaves the card's verdict as it is."""

    reply: Content
    fix: Fix | None = None


class Runs(Repository):
    async def get(self, run_id: str) -> Run | None:
        rows = await self._db.rows("SELECT * FROM runs WHERE run_id = :id", id=run_id)
        return run_of(rows[0]) if rows else None

    async def shown(self, incident_number: str) -> Run | None:
        sql = (
            "SELECT runs.* FROM incidents JOIN runs ON run_id = shown_run_id WHERE incidents.incident_number = :number"
        )
        rows = await self._db.rows(sql, number=incident_number)
        return run_of(rows[0]) if rows else None

    async def is_shown(self, run: Run) -> bool:
        return bool(await self._db.rows(_IS_SHOWN, number=run.incident_number, id=run.run_id))

    async def unfinished(self) -> dict[str, int]:
        """Each one's id and priority."""
        rows = await self._db.rows(
            """SELECT run_id, priority FROM runs JOIN incidents USING (incident_number)
               WHERE status = 'running' ORDER BY started_at"""
        )
        return {row["run_id"]: row["priority"] for row in rows}

    @transactional
    def open_first(self, query: Query, run: Run, channel: str, holds: Holding | None = None) -> bool:
        """False if the incident already has a run. `holds` says whether its card should wait."""
        is_first = place_new_ticket(query, run.report.incident, run.run_id, channel, holds)
        if is_first:
            insert_run(query, run)
        return is_first

    @transactional
    def open_again(self, query: Query, run: Run) -> bool:
        """For a fresh look that a person asked for, which runs unseen. False while the first or another is going."""
        is_busy = query(
            """SELECT 1 FROM runs JOIN incidents USING (incident_number) WHERE incident_number = :number
               AND status = 'running' AND (run_id = shown_run_id OR origin IN ('retriage', 'reopened'))""",
            number=run.incident_number,
        )
        if not is_busy:
            insert_run(query, run)
            redraw_card(query, run.incident_number)  # One that was deleted comes back.
        return not is_busy

    async def open_unseen(self, run: Run) -> None:
        """It reaches the incident's card, if there is one, only if it ends with an announcement."""
        await self._db.transaction(lambda query: insert_run(query, run))

    @transactional
    def record(self, query: Query, run: Run) -> None:
        """For a run that has ended, and belongs to no card."""
        insert_run(query, replace(run, status="running"))
        _end(query, run)

    async def due_second_looks(self) -> list[str]:
        rows = await self._db.rows("SELECT incident_number FROM incidents WHERE second_look_at <= :now", now=now_ms())
        return [row["incident_number"] for row in rows]

    async def look_again_at(self, shown: Run, when: datetime) -> None:
        """Unless its ticket has been resolved, or its card has another run by now."""
        await self._db.rows(
            """UPDATE incidents SET second_look_at = :at
               WHERE incident_number = :number AND shown_run_id = :id AND is_open = 1""",
            number=shown.incident_number,
            id=shown.run_id,
            at=milliseconds(when),
        )

    @transactional
    def open_second_look(self, query: Query, run: Run) -> bool:
        """It runs unseen, and reaches the card only if it ends with an announcement."""
        is_due = query(
            """UPDATE incidents SET second_look_at = NULL
               WHERE incident_number = :number AND second_look_at IS NOT NULL RETURNING 1""",
            number=run.incident_number,
        )
        if is_due:
            insert_run(query, run)
        return bool(is_due)

    @transactional
    def save_progress(self, query: Query, run_id: str, report: Report) -> None:
        sql = "UPDATE runs SET report = :report WHERE run_id = :id AND status = 'running'"
        query(sql, id=run_id, report=report.model_dump_json())
        if query(_IS_SHOWN, number=report.incident.number, id=run_id):
            redraw_card(query, report.incident.number, is_progress=True)

    @transactional
    def finish(self, query: Query, run: Run, outcome: Announcement | Remark | None, seen: Truth | None = None) -> bool:
        """Doing this twice is the same as doing it once. False if what stands is no longer as `seen`."""
        if outcome and seen and truth_of(query, run.incident_number) != seen:
            return False
        if _end(query, run) and outcome:
            if isinstance(outcome, Announcement):
                _announce(query, run, outcome)
            else:
                _remark(query, run, outcome)
        return True


def _end(query: Query, run: Run) -> bool:
    """False if it had ended already."""
    ended = query(
        """UPDATE runs SET report = :report, status = :status, ended_at = :now,
               error_class = :error_class, band = :band
           WHERE run_id = :id AND status = 'running' RETURNING 1""",
        id=run.run_id,
        report=run.report.model_dump_json(),
        status=run.status,
        error_class=run.report.finding and run.report.finding.error_class,
        band=run.report.finding and run.report.finding.band,
        now=now_ms(),
    )
    return bool(ended)


def _announce(query: Query, run: Run, announcement: Announcement) -> None:
    number, look_at = run.incident_number, announcement.second_look_at
    is_newest = query(
        """UPDATE incidents SET shown_run_id = :id, second_look_at = :look_at WHERE incident_number = :number
           AND shown_run_id IN (SELECT run_id FROM runs WHERE incident_number = :number AND started_at <= :started_at)
           RETURNING 1""",
        number=number,
        id=run.run_id,
        look_at=look_at and milliseconds(look_at),
        started_at=milliseconds(run.started_at),
    )
    if not is_newest:
        return
    withdraw_notes(query, number)
    supersede_fixes(query, number)
    if announcement.note:
        propose_note(query, run.run_id, run.report, announcement.note, announcement.ruling)
    if announcement.fix:
        propose_fix(query, announcement.fix)
    add_post(query, verdict_key(run.run_id), number, run.priority, announcement.reply)
    if announcement.chart:
        add_post(query, f"chart:{run.run_id}", number, run.priority, announcement.chart)
    queue_notification(query, run.run_id, number)
    redraw_card(query, number)


def _remark(query: Query, run: Run, remark: Remark) -> None:
    if remark.fix:
        supersede_fixes(query, run.incident_number)
        propose_fix(query, remark.fix)
        redraw_card(query, run.incident_number)
    add_post(query, f"remark:{run.run_id}", run.incident_number, SOMEONE_IS_WAITING, remark.reply)


def insert_run(query: Query, run: Run) -> None:
    query(
        """INSERT INTO runs (run_id, incident_number, origin, requested_by, window_request, status, report, started_at)
           VALUES (:id, :number, :origin, :by, :window, :status, :report, :started_at)""",
        id=run.run_id,
        number=run.incident_number,
        origin=run.origin,
        by=run.requested_by,
        window=run.window.model_dump_json(),
        status=run.status,
        report=run.report.model_dump_json(),
        started_at=milliseconds(run.started_at),
    )


def run_of(row: Row) -> Run:
    return Run(
        run_id=row["run_id"],
        origin=row["origin"],
        requested_by=row["requested_by"],
        window=WindowRequest.model_validate_json(row["window_request"]),
        status=row["status"],
        report=Report.model_validate_json(row["report"]),
        started_at=moment(row["started_at"]),
        ended_at=row["ended_at"] and moment(row["ended_at"]),
    )
