"""A run in brief, as the API lists it and the log ends it."""

from typing import Literal

from pydantic import Field

from agents.common.events import log_event
from agents.models import Band, ErrorClass
from agents.models.truth import Truth
from blocks.envelope.shapes import Moment, Shape
from storage.repositories.runs import Run, Status

AGENT_KEYS = {"reader": "agent1", "extractor": "agent2", "classifier": "agent3", "notifier": "agent4"}
Outcome = Literal["approved", "rejected"]


class GivenCause(Shape):
    """The real cause, as a person gave it."""

    error_class: ErrorClass
    error_label: str
    given_by: str
    given_at: Moment


class RunRecord(Shape):
    run_id: str
    incident_number: str
    origin: str
    start_time: Moment
    end_time: Moment | None
    duration_ms: int | None
    status: Status = Field(description="`partial`: people were told, but the diagnosis could not be made.")
    current_agent: str | None
    per_agent_durations: dict[str, int]
    total_tokens_in: int
    total_tokens_out: int
    confidence: float | None
    confidence_band: Band | None
    error_class: ErrorClass | None
    react_loop_iterations: int
    outcome: Outcome | None = Field(
        description="Null until someone decides. `rejected` means that the verdict is wrong."
    )
    correction: GivenCause | None = Field(default=None, description="It stands in place of a rejected verdict.")


def run_record(run: Run, truth: Truth | None = None) -> RunRecord:
    report, finding = run.report, run.report.finding
    return RunRecord(
        run_id=run.run_id,
        incident_number=run.incident_number,
        origin=run.origin,
        start_time=run.started_at,
        end_time=run.ended_at,
        duration_ms=round((run.ended_at - run.started_at).total_seconds() * 1000) if run.ended_at else None,
        status=run.status,
        current_agent=current_agent(run) if run.status == "running" else None,
        per_agent_durations={AGENT_KEYS.get(step.agent, step.agent): step.duration_ms for step in report.steps},
        total_tokens_in=sum(call.reply.tokens_in for call in report.model_calls),
        total_tokens_out=sum(call.reply.tokens_out for call in report.model_calls),
        confidence=finding.confidence if finding else None,
        confidence_band=finding.band if finding else None,
        error_class=finding.error_class if finding else None,
        react_loop_iterations=report.evidence.rounds if report.evidence else 0,
        outcome=_outcome(truth) if truth else None,
        correction=_given_cause(truth) if truth else None,
    )


def _outcome(truth: Truth) -> Outcome | None:
    if truth.rejection:
        return "rejected"
    decided = (truth.judgement, truth.note_of(truth.found.finding))
    return "approved" if any(each and each.run_id == truth.run_id for each in decided) else None


def _given_cause(truth: Truth) -> GivenCause | None:
    if not ((word := truth.rejection) and (cause := word.correction)):
        return None
    return GivenCause(
        error_class=cause.error_class, error_label=cause.words, given_by=word.judged_by_name, given_at=word.judged_at
    )


def current_agent(run: Run) -> str:
    """The one at work, or else the one whose turn is next."""
    steps = [step for step in run.report.steps if not step.is_advice]
    due = [step.agent for state in ("running", "waiting") for step in steps if step.state == state]
    return AGENT_KEYS.get(due[0], due[0]) if due else "agent4"


def log_start(run: Run) -> None:
    ticket = run.report.incident
    log_event("pipeline_started", start_time=run.started_at.isoformat(), short_description=ticket.short_description)


def log_end(run: Run) -> None:
    log_event("pipeline_completed", **run_record(run).model_dump(mode="json"))
