"""What stands of an incident now. Whatever speaks of one asks this, so that a person's word holds everywhere."""

from pydantic import AwareDatetime

from agents.models.acting import Fix, Plan
from agents.models.base import Value
from agents.models.causes import ErrorClass
from agents.models.finding import Finding
from agents.models.incident import Incident
from agents.models.report import Proposal, Report

CLASS_MEANINGS: dict[ErrorClass, str] = {
    "oom": "out of memory", "cpu": "CPU saturated", "disk": "storage full or failed", "network": "DNS, routes, resets",
    "service_down": "a node or service stopped", "auth": "credentials or permissions", "quota": "a limit or a pool",
    "db_lock": "locks or write conflicts", "data": "bad or missing input", "config": "a setting or a dependency",
    "code": "a bug in the job", "none": "there was no fault", "unknown": "not known yet",
}  # fmt: skip
_ON_THE_TICKET = ("approved", "written", "unwritten")
"""A note that could not be confirmed may be there all the same."""


class Correction(Value):
    """The real cause, as a person gave it."""

    error_class: ErrorClass
    label: str = ""

    @property
    def words(self) -> str:
        meaning = CLASS_MEANINGS[self.error_class]
        return self.label or meaning[0].upper() + meaning[1:]


class Judgement(Value):
    """A person's word on whether one of ARIA's verdicts was right."""

    run_id: str
    finding: Finding
    is_right: bool
    correction: Correction | None = None
    judged_by: str
    judged_by_name: str
    judged_at: AwareDatetime


def same_cause(one: Finding, other: Finding) -> bool:
    """A second look may word it differently, or meet it on another host."""
    cited, other_cited = ([each.record.id for each in finding.citations] for finding in (one, other))
    shares_its_proof = bool(cited and other_cited) and (cited[0] in other_cited or other_cited[0] in cited)
    is_alike = one.label == other.label or shares_its_proof or one.error_class == "none"
    return one.error_class == other.error_class and is_alike


class Truth(Value):
    """One run's report, in the light of all that people have decided about its incident."""

    run_id: str
    found: Report
    """As ARIA made it. Only `report` may be given as the answer."""
    ticket: Incident
    """As ServiceNow last showed it."""
    notes: tuple[tuple[Proposal, Finding | None], ...] = ()
    """This run's, and any other that is on the ticket, each with the verdict that it was drafted from."""
    judgements: tuple[Judgement, ...] = ()
    """The oldest first, as are the fixes."""
    fixes: tuple[Fix, ...] = ()
    people: tuple[str, ...] = ()
    """The Slack ids of those who asked for a look, or had a hand in a decision."""

    def judgement_of(self, finding: Finding | None) -> Judgement | None:
        alike = (each for each in reversed(self.judgements) if finding and same_cause(each.finding, finding))
        return next(alike, None)

    def note_of(self, finding: Finding | None) -> Proposal | None:
        """The note that has put this cause on the ticket already."""
        sent = [(note, said) for note, said in self.notes if note.state in _ON_THE_TICKET]
        return next((note for note, said in sent if finding and said and same_cause(said, finding)), None)

    def overrules(self, note: Proposal) -> bool:
        """Whether this run's note gives a rejected cause. One edited with the rejection, or since, gives another."""
        if not (rejection := self.rejection):
            return False
        is_older = note.decided_at is not None and note.decided_at < rejection.judged_at
        return not note.edited or (is_older and rejection.finding.label[:100] in note.note)

    def has_rejected(self, plan: Plan) -> bool:
        plans = [each.plan for each in self.fixes if each.state == "rejected"]
        return any((each.offer.name, each.action.subject) == (plan.offer.name, plan.action.subject) for each in plans)

    @property
    def judgement(self) -> Judgement | None:
        return self.judgement_of(self.found.finding)

    @property
    def rejection(self) -> Judgement | None:
        return self.judgement if self.judgement and not self.judgement.is_right else None

    @property
    def correction(self) -> Correction | None:
        return self.rejection.correction if self.rejection else None

    @property
    def earlier(self) -> Judgement | None:
        """The latest word on a verdict that this one has replaced."""
        finding = self.found.finding
        others = (each for each in reversed(self.judgements) if not (finding and same_cause(each.finding, finding)))
        return next(others, None)

    @property
    def note(self) -> Proposal | None:
        own = next((note for note, _ in self.notes if note.run_id == self.run_id), None)
        return own or self.note_of(self.found.finding)

    @property
    def fix(self) -> Fix | None:
        return next((each for each in reversed(self.fixes) if each.state != "superseded"), None)

    @property
    def why_no_fix(self) -> str:
        """Empty if one may run."""
        if self.rejection:
            return "The verdict that it was for is rejected."
        return "" if self.ticket.is_open else "The incident is no longer open."

    @property
    def report(self) -> Report:
        """With the person's word in place of a rejected verdict, and none of the advice that followed from that."""
        if not (rejection := self.rejection):
            return self.found
        name, correction = rejection.judged_by_name, rejection.correction
        why = f"{name} gave this cause in place of ARIA's." if correction else "Nobody has given the cause yet."
        finding = Finding(
            error_class=correction.error_class if correction else "unknown",
            label=correction.words if correction else "ARIA's verdict was rejected",
            explanation=why,
            confidence=1 if correction else 0,
            given_by=name,
        )
        advice = self.found.advice.model_copy(update={"precedents": (), "runbooks": (), "track_record": None})
        return self.found.model_copy(update={"finding": finding, "advice": advice})

    def audience(self, actor: str = "", on_call: str | None = None) -> tuple[str, ...]:
        """Whom news mentions: all who have had a hand in the incident, but not whoever made the news.

        `on_call` is for news that makes the ticket urgent anew, and counts only for a P1.
        """
        urgent = [on_call] if on_call and self.ticket.priority == "P1" else []
        return tuple(each for each in dict.fromkeys([*urgent, *self.people]) if each != actor)
