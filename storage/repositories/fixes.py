"""Fixes, from proposal to result. Each move is conditional on the state before it, and is audited with it."""

from collections.abc import Sequence
from typing import NamedTuple

from agents.advisers.memory import remedied
from agents.models import Remedy
from agents.models.acting import ARIA, Fix, FixState, Plan
from storage.drivers.database import Query, Repository, Row, milliseconds, now_ms, transactional
from storage.repositories.audit import record
from storage.repositories.memories import remember
from storage.repositories.pause import PAUSED_BY
from storage.repositories.posts import Content, redraw_card, tell
from storage.repositories.truths import fix_of, truth_of_run

_COOLING_DOWN = """
    SELECT 1 FROM fixes WHERE name = :name AND subject = :subject AND state <> 'not_run'
    AND (state IN ('running', 'verifying') OR started_at > :since) LIMIT 1"""


class Move(NamedTuple):
    to: FixState
    summary: str
    """For the audit trail."""
    actor: str = ARIA
    reply: Content | None = None
    event: str = ""
    """By default, the new state names it."""


class Fixes(Repository):
    async def get(self, fix_id: str) -> Fix | None:
        return next(iter(await self._where("id = :id", id=fix_id)), None)

    async def unfinished(self) -> dict[str, int]:
        rows = await self._db.rows("SELECT id FROM fixes WHERE state IN ('approved', 'running')")
        return {row["id"]: 1 for row in rows}

    async def overdue(self) -> list[Fix]:
        return await self._where("state = 'waiting' AND expires_at <= :now", now=now_ms())

    async def due_for_a_look(self, most: int) -> list[Fix]:
        due = "state = 'verifying' AND look_at <= :now ORDER BY look_at LIMIT :most"
        return await self._where(due, now=now_ms(), most=most)

    async def look_again_in(self, fix: Fix, seconds: float) -> None:
        sql = "UPDATE fixes SET look_at = :at WHERE id = :id"
        await self._db.rows(sql, id=fix.id, at=now_ms() + round(seconds * 1000))

    async def is_cooling_down(self, plan: Plan) -> bool:
        return bool(await self._db.rows(_COOLING_DOWN, **_cool_down_of(plan)))

    async def move(self, fix: Fix, move: Move, *, before: Sequence[FixState] = (), **columns: str) -> bool:
        """False unless it is still in the state that it was read in, or in one of `before`."""
        return await self._db.transaction(lambda query: _move(query, fix, move, before, columns))

    @transactional
    def escalate(self, query: Query, fix: Fix, move: Move) -> bool:
        """False if someone has already, or it no longer waits."""
        is_first = query("SELECT 1 FROM fixes WHERE id = :id AND escalated_by = ''", id=fix.id)
        return bool(is_first) and _move(query, fix, move, ["waiting"], {"escalated_by": move.actor})

    @transactional
    def replace(self, query: Query, old: Fix, new: Fix, move: Move) -> bool:
        """The new one has another id, so a click on what was shown before cannot approve it."""
        if was_waiting := _move(query, old, move, ["waiting"], {}):
            propose_fix(query, new, move.actor)
        return was_waiting

    @transactional
    def claim(self, query: Query, fix: Fix) -> bool:
        """The one commit that lets it be sent. What another replica or a person did meanwhile is seen here."""
        if query(_COOLING_DOWN, **_cool_down_of(fix.plan)) or (fix.decided_by == ARIA and query(PAUSED_BY)):
            return False
        if (truth := truth_of_run(query, fix.run_id)) and truth.why_no_fix:
            withdraw_fixes(query, fix.incident_number, truth.why_no_fix)
            return False
        move = Move("running", f"Started: {fix.summary}.")
        return _move(query, fix, move, ["approved"], {"started_at": now_ms()})

    async def _where(self, condition: str, **values: object) -> list[Fix]:
        return list(map(fix_of, await self._db.rows(f"SELECT * FROM fixes WHERE {condition}", **values)))


def propose_fix(query: Query, fix: Fix, actor: str = ARIA) -> None:
    plan = fix.plan
    query(
        """INSERT INTO fixes (id, run_id, incident_number, name, subject, plan, state, reason, proposed_at, expires_at,
                              decided_by)
           VALUES (:id, :run_id, :incident_number, :name, :subject, :plan, :state, :reason, :now, :expires_at,
                   :decided_by)""",
        **fix.model_dump(include={"id", "run_id", "incident_number", "state", "reason", "decided_by"}),
        name=plan.offer.name,
        subject=plan.action.subject,
        plan=plan.model_dump_json(),
        now=now_ms(),
        expires_at=milliseconds(fix.expires_at),
    )
    outcome = {"approved": "auto", "waiting": "approve"}.get(fix.state, "forbid")
    summary = f"Proposed: {fix.summary}. Policy says {outcome}. {fix.reason}"
    facts = {"request": plan.action.request, "parameters": plan.parameters, "chosen_by": plan.chosen_by}
    _audit(query, fix, Move(fix.state, summary, actor, event="proposed"), policy=outcome, **facts)


def withdraw_fixes(query: Query, incident_number: str, why: str) -> None:
    """All that have not been sent, approved or not."""
    sql = "SELECT * FROM fixes WHERE incident_number = :number AND state IN ('waiting', 'approved')"
    for fix in map(fix_of, query(sql, number=incident_number)):
        _move(query, fix, Move("withdrawn", f"Withdrawn: {fix.summary}. {why}"), (), {"detail": why})


def supersede_fixes(query: Query, incident_number: str) -> None:
    """To make way for a newer look's. A fix that was approved goes its way, and a rejection stands."""
    sql = """SELECT * FROM fixes WHERE incident_number = :number
             AND state IN ('waiting', 'forbidden', 'expired', 'withdrawn', 'not_run')"""
    for fix in map(fix_of, query(sql, number=incident_number)):
        _move(query, fix, Move("superseded", "A newer look replaced the fix."), (), {})


def _move(query: Query, fix: Fix, move: Move, before: Sequence[FixState], columns: Row) -> bool:
    [row] = query("SELECT state FROM fixes WHERE id = :id", id=fix.id)
    if row["state"] not in (before or [fix.state]):
        return False
    changes = ", ".join(f"{name} = :{name}" for name in ("state", *columns))
    query(f"UPDATE fixes SET {changes} WHERE id = :id", id=fix.id, state=move.to, **columns)
    _audit(query, fix, move)
    if move.to in ("recovered", "still_failing", "cannot_tell") and (truth := truth_of_run(query, fix.run_id)):
        remember(query, remedied(truth.report, Remedy(summary=fix.summary, outcome=move.to)))
    if move.reply:
        tell(query, fix.incident_number, move.reply)
    redraw_card(query, fix.incident_number)
    return True


def _audit(query: Query, fix: Fix, move: Move, **facts: object) -> None:
    about = {"fix_id": fix.id, "fix": fix.plan.offer.name, "target": fix.plan.action.subject, **facts}
    record(query, move.actor, f"fix_{move.event or move.to}", fix.incident_number, summary=move.summary, **about)


def _cool_down_of(plan: Plan) -> Row:
    since = now_ms() - round(plan.offer.cool_down_minutes * 60_000)
    return {"name": plan.offer.name, "subject": plan.action.subject, "since": since}
