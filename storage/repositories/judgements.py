"""A person's word on a verdict. All that follows from it is done in the same transaction."""

from dataclasses import dataclass

from agents.advisers.folding import stored_profile
from agents.advisers.memory import corrected, memory_of
from agents.models.truth import Correction, Truth
from storage.drivers.database import Query, Repository, now_ms, transactional
from storage.repositories.audit import record
from storage.repositories.deliveries import notify_again
from storage.repositories.fixes import withdraw_fixes
from storage.repositories.memories import remember, unlearn
from storage.repositories.posts import Content, redraw_card, tell
from storage.repositories.truths import truth_of


@dataclass(frozen=True)
class Word:
    user: str
    user_name: str
    is_right: bool
    correction: Correction | None = None

    @property
    def summary(self) -> str:
        if self.correction:
            return f"Corrected the cause to {self.correction.error_class}. {self.correction.label}".strip()
        return "Said that ARIA's cause was right." if self.is_right else "Said that ARIA's cause was wrong."


class Judgements(Repository):
    @transactional
    def add(self, query: Query, number: str, run_id: str, word: Word, reply: Content) -> bool:
        """False if the card no longer shows that run. Saying the same again changes nothing."""
        truth = truth_of(query, number)
        if not (truth and truth.run_id == run_id and truth.found.finding):
            return False
        known = truth.judgement
        if not known or (known.is_right, known.correction) != (word.is_right, word.correction):
            judge(query, truth, word, now_ms())
            audit_word(query, number, word)
            tell(query, number, reply)
        return True


def judge(query: Query, truth: Truth, word: Word, now: int) -> None:
    found, number = truth.found, truth.found.incident.number
    if not found.finding:
        return
    query("DELETE FROM judgements WHERE run_id = :id", id=truth.run_id)
    query(
        """INSERT INTO judgements (run_id, incident_number, band, is_right, correction, judged_by, judged_by_name,
                                   judged_at)
           VALUES (:id, :number, :band, :is_right, :correction, :user, :name, :now)""",
        id=truth.run_id,
        number=number,
        band=found.finding.band,
        is_right=int(word.is_right),
        correction=word.correction and word.correction.model_dump_json(),
        user=word.user,
        name=word.user_name,
        now=now,
    )
    share_rejection(query, number)
    if truth.rejection or not word.is_right:
        notify_again(query, truth.run_id, number)
    if truth.correction or not word.is_right:
        unlearn(query, number, truth.report.finding if truth.correction else found.finding)
    # The ticket may have been resolved before anyone decided.
    ended = {"is_open": truth.ticket.is_open, "close_notes": truth.ticket.close_notes}
    found = found.model_copy(update={"incident": found.incident.model_copy(update=ended)})
    if word.correction:
        remember(query, corrected(found, word.correction.error_class, word.correction.label))
    if word.is_right:
        remember(query, memory_of(found))
    else:
        withdraw_fixes(query, number, "The verdict that it was for is rejected.")
        _stop_note(query, truth.run_id, word)
    redraw_card(query, number)


def share_rejection(query: Query, lead: str, only: str = "") -> None:
    """A card speaks for the tickets folded under it for its cause. Their rows have no band, so teach nothing."""
    words = query(
        """SELECT judgements.*, error_class FROM incidents JOIN judgements ON run_id = shown_run_id
           JOIN runs USING (run_id) WHERE incidents.incident_number = :lead""",
        lead=lead,
    )
    sql = "SELECT * FROM incidents WHERE under = :lead AND placement = 'folded' AND :only IN ('', incident_number)"
    for word in words:
        for row in query(sql, lead=lead, only=only):
            query("DELETE FROM judgements WHERE run_id = :id AND band = ''", id=row["shown_run_id"])
            if not word["is_right"] and stored_profile(row["profile"] or "{}").cause == word["error_class"]:
                query(
                    """INSERT INTO judgements (run_id, incident_number, band, is_right, correction, judged_by,
                                               judged_by_name, judged_at)
                       VALUES (:id, :number, '', 0, :correction, :judged_by, :judged_by_name, :judged_at)
                       ON CONFLICT DO NOTHING""",
                    id=row["shown_run_id"],
                    number=row["incident_number"],
                    **{name: word[name] for name in ("correction", "judged_by", "judged_by_name", "judged_at")},
                )


def audit_word(query: Query, number: str, word: Word) -> None:
    event = "verdict_corrected" if word.correction else "verdict_confirmed" if word.is_right else "verdict_rejected"
    record(query, word.user, event, number, summary=word.summary)


def _stop_note(query: Query, run_id: str, word: Word) -> None:
    """One that gives the rejected cause, unless it may have reached the ticket."""
    query(
        """UPDATE proposals SET state = 'rejected', decided_by = :user, decided_by_name = :name, decided_at = :now,
               problem = ''
           WHERE id = :id AND (state = 'waiting' OR (state = 'approved' AND edited = 0 AND write_attempted = 0))""",
        id=run_id,
        user=word.user,
        name=word.user_name,
        now=now_ms(),
    )
