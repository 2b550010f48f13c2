"""Work notes that wait for a decision. A conditional update picks one winner however many people click."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from agents.models import Proposal, Report
from agents.models.acting import ARIA
from agents.models.truth import Correction
from agents.remediation.policy import Ruling
from storage.drivers.database import Query, Repository, now_ms, transactional
from storage.repositories.audit import record
from storage.repositories.judgements import Word, audit_word, judge
from storage.repositories.marks import Mark, swap_mark
from storage.repositories.posts import SOMEONE_IS_WAITING, Content, add_post, redraw_card
from storage.repositories.truths import proposal_of, truth_of_run


@dataclass(frozen=True)
class Decision:
    state: Literal["approved", "rejected"]
    user: str
    user_name: str
    edited_note: str | None = None
    is_cause_wrong: bool = False
    """For a note that was edited to give another."""
    correction: Correction | None = None

    @property
    def word(self) -> Word:
        return Word(self.user, self.user_name, self.state == "approved" and not self.is_cause_wrong, self.correction)


class Proposals(Repository):
    async def get(self, proposal_id: str) -> Proposal | None:
        rows = await self._db.rows("SELECT * FROM proposals WHERE id = :id", id=proposal_id)
        return proposal_of(rows[0]) if rows else None

    async def count(self, state: str) -> int:
        return int(
            (await self._db.rows("SELECT count(*) AS n FROM proposals WHERE state = :state", state=state))[0]["n"]
        )

    async def due_to_write(self) -> list[Proposal]:
        sql = "SELECT * FROM proposals WHERE state = 'approved' AND retry_at <= :now ORDER BY retry_at LIMIT 16"
        return list(map(proposal_of, await self._db.rows(sql, now=now_ms())))

    @transactional
    def decide(self, query: Query, proposal_id: str, decision: Decision, reply: Content | None = None) -> bool:
        """False if it was no longer waiting, or would put a rejected cause on the ticket."""
        truth, now = truth_of_run(query, proposal_id), now_ms()
        if truth is None or (truth.rejection and decision.word.is_right):
            return False
        won = query(
            """UPDATE proposals SET state = :state, decided_by = :user, decided_by_name = :name, decided_at = :now,
                   note = coalesce(:note, note), edited = :edited
               WHERE id = :id AND state = 'waiting' RETURNING incident_number""",
            id=proposal_id,
            state=decision.state,
            user=decision.user,
            name=decision.user_name,
            note=decision.edited_note,
            edited=int(decision.edited_note is not None),
            now=now,
        )
        for row in won:
            _audit_decision(query, row["incident_number"], proposal_id, decision)
            judge(query, truth, decision.word, now)
            if decision.is_cause_wrong:
                audit_word(query, row["incident_number"], decision.word)
            _tell(query, row["incident_number"], f"decided:{proposal_id}", reply)
        return bool(won)

    @transactional
    def extend_to_related(self, query: Query, proposal_id: str, numbers: Sequence[str], decision: Decision) -> int:
        """Approve an approved note for those of these tickets that are folded under its card. Gives how many."""
        named = {f"number_{place}": number for place, number in enumerate(numbers)}
        lead = query("SELECT * FROM proposals WHERE id = :id AND state IN ('approved', 'written')", id=proposal_id)
        if not lead or ((truth := truth_of_run(query, proposal_id)) and truth.overrules(proposal_of(lead[0]))):
            return 0
        approved = query(
            f"""UPDATE proposals SET state = 'approved', note = :note, edited = :edited, band = '',
                   decided_by = :user, decided_by_name = :name, decided_at = :now
               WHERE state = 'waiting' AND id IN (
                   SELECT shown_run_id FROM incidents WHERE under = :lead
                   AND incident_number IN ({", ".join(f":{name}" for name in named)})
                   AND NOT EXISTS (SELECT 1 FROM proposals sent WHERE sent.incident_number = incidents.incident_number
                                   AND sent.note = :note AND sent.state IN ('approved', 'written', 'unwritten'))
               ) RETURNING id, incident_number""",
            note=lead[0]["note"],
            edited=lead[0]["edited"],
            lead=lead[0]["incident_number"],
            **named,
            user=decision.user,
            name=decision.user_name,
            now=now_ms(),
        )
        for row in approved:
            _audit_decision(query, row["incident_number"], row["id"], decision)
        redraw_card(query, lead[0]["incident_number"])
        return len(approved)

    @transactional
    def hand_to_a_person(self, query: Query, proposal: Proposal, reason: str) -> None:
        """For an unattended note that policy no longer lets go."""
        sql = """UPDATE proposals SET state = 'waiting', reason = :reason, decided_by = '', decided_at = NULL,
                     problem = '' WHERE id = :id AND state = 'approved' RETURNING 1"""
        if query(sql, id=proposal.id, reason=reason):
            _audit(query, ARIA, "waiting", proposal.incident_number, proposal.id, f"It needs approval. {reason}")
            redraw_card(query, proposal.incident_number)

    @transactional
    def stop_if_overruled(self, query: Query, proposal: Proposal) -> bool:
        """For an approved note that is known not to be on its ticket."""
        truth = truth_of_run(query, proposal.run_id)
        if not (truth and (word := truth.rejection) and truth.overrules(proposal)):
            return False
        sql = """UPDATE proposals SET state = 'rejected', decided_by = :user, decided_by_name = :name,
                     decided_at = :now, problem = '' WHERE id = :id AND state = 'approved' RETURNING 1"""
        if query(sql, id=proposal.id, user=word.judged_by, name=word.judged_by_name, now=now_ms()):
            _audit(query, word.judged_by, "rejected", proposal.incident_number, proposal.id, "So was its cause.")
            redraw_card(query, proposal.incident_number)
        return True

    async def swap_mark(self, proposal: Proposal, before: Mark, at: Mark) -> bool:
        swap = partial(swap_mark, "proposals", "id = :key AND state = 'approved'", proposal.id, before, at)
        return await self._db.transaction(partial(swap, write_attempted=int(at is not None)))

    @transactional
    def record_write(
        self,
        query: Query,
        proposal: Proposal,
        state: Literal["approved", "written", "unwritten"],
        problem: str = "",
        retry_seconds: float = 0,
        reply: Content | None = None,
    ) -> None:
        was_approved = query(
            """UPDATE proposals SET state = :state, problem = :problem, retry_at = :at
               WHERE id = :id AND state = 'approved' RETURNING 1""",
            id=proposal.id,
            state=state,
            problem=problem,
            at=now_ms() + round(retry_seconds * 1000),
        )
        if was_approved and state != "approved":
            _audit(query, ARIA, state, proposal.incident_number, proposal.id, problem)
        if (state, problem) != (proposal.state, proposal.problem):
            _tell(query, proposal.incident_number, f"{state}:{proposal.id}", reply)


def propose_note(query: Query, run_id: str, report: Report, note: str, ruling: Ruling) -> None:
    """An unattended note has no band, since only a person's decision says whether a verdict was right."""
    is_unattended, number = ruling.outcome == "auto", report.incident.number
    query(
        """INSERT INTO proposals (id, run_id, incident_number, note, state, band, reason, decided_by, decided_at)
           VALUES (:id, :id, :number, :note, :state, :band, :reason, :by, :at)""",
        id=run_id,
        number=number,
        note=note,
        state={"auto": "approved", "approve": "waiting", "forbid": "forbidden"}[ruling.outcome],
        band=report.finding.band if report.finding and not is_unattended else "",
        reason=ruling.reason,
        by=ARIA if is_unattended else "",
        at=now_ms() if is_unattended else None,
    )
    _audit(query, ARIA, "proposed", number, run_id, f"Policy says {ruling.outcome}. {ruling.reason}")


def withdraw_notes(query: Query, incident_number: str) -> None:
    sql = "UPDATE proposals SET state = 'superseded' WHERE incident_number = :number AND state = 'waiting' RETURNING id"
    for row in query(sql, number=incident_number):
        _audit(query, ARIA, "superseded", incident_number, row["id"], "A newer look replaced its verdict.")


def _audit_decision(query: Query, number: str, proposal_id: str, decision: Decision) -> None:
    edited = "" if decision.edited_note is None else "It was edited first."
    _audit(query, decision.user, decision.state, number, proposal_id, edited)


def _audit(query: Query, actor: str, event: str, number: str, proposal_id: str, more: str) -> None:
    told = {"waiting": "held", "unwritten": "not written", "superseded": "withdrawn"}.get(event, event)
    summary = f"The work note was {told}. {more}".strip()
    record(query, actor, f"note_{event}", number, summary=summary, run_id=proposal_id)


def _tell(query: Query, incident_number: str, key: str, reply: Content | None) -> None:
    redraw_card(query, incident_number)
    if reply:
        add_post(query, key, incident_number, SOMEONE_IS_WAITING, reply)
