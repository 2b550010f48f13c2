"""Every state that a card can be in, with words that it must show there."""

from typing import NamedTuple

from agents.models import ModelCall, ModelReply, NextStep, Proposal, Report, Rival
from tests.support.reports import a_citation, a_finding, a_proposal, a_report, an_outcome, some_evidence, steps


class State(NamedTuple):
    shows: str
    report: Report
    proposal: Proposal | None = None


def unfinished(**states):
    return a_report(steps=steps(**states), evidence=None, finding=None, final=False)


def with_claude(state, detail=""):
    return steps(detail, reader="done", extractor="done", classifier="done", investigator=state)


def causeless(error_class, label, explanation, confidence, step, citations=()):
    finding = a_finding(
        error_class=error_class,
        label=label,
        explanation=explanation,
        confidence=confidence,
        culprit=None,
        rerun="unknown",
        citations=citations,
        next_steps=(NextStep(text=step),),
    )
    return a_report(finding=finding)


CALL = ModelCall(
    purpose="investigate", prompt="", reply=ModelReply(model="claude", stop="answered", cost_usd=0.02), duration_ms=900
)
MEDIUM = a_finding(
    confidence=0.62,
    values=(("limit", "2g"), ("stage", "14")),
    doubts=("The logs also point to: Disk full.",),
    rivals=(Rival(error_class="disk", label="Disk full", citation=a_citation("No space left on device")),),
    symptom=a_citation("FetchFailedException: Failed to connect to cdp-worker-03", host="cdp-edge-01"),
    warning="A rerun appends the rows that were already written.",
    owner="job",
)
LOW = a_finding(confidence=0.34, doubts=("The same line was logged before this incident too.",))
GAPS = (an_outcome(), an_outcome("cdp-edge-01", "empty"), an_outcome("cdp-worker-07", "failed", "timed out."))
NO_FAULT = causeless("none", "No fault found", "The job finished successfully.", 0.8, "Check the data itself.")
UNKNOWN = causeless(
    "unknown",
    "Unrecognised error",
    "The logs show a failure that no signature or general rule explains.",
    0.25,
    "Read the log around this line.",
    (a_citation("ERROR LedgerSync: gave up on batch 41"),),
)
READ_FAILED = steps("Cannot list /srv/logs: permission denied.", reader="done", extractor="failed")
NOT_ALLOWED = "The note was not written. ServiceNow refused it; let ARIA's account write incident.work_notes."

STATES = {
    "just opened": State("▫️ Reader", unfinished(reader="waiting", extractor="waiting", classifier="waiting")),
    "in progress": State(
        "✅ Reader: cdp-edge-01, cdp-worker-03    ⏳ Extractor",
        unfinished(reader="done", extractor="running", classifier="waiting"),
    ),
    "provisional": State("Provisional. Cause", a_report(steps=with_claude("running"), final=False)),
    "high": State("Cause: Java heap exhausted on cdp-worker-03  (oom, high confidence 0.91)", a_report()),
    "medium": State("Probable cause: Java heap", a_report(finding=MEDIUM), a_proposal()),
    "low": State("Best guess: Java heap", a_report(finding=LOW), a_proposal()),
    "by the model": State(
        "Answered by claude, $0.02",
        a_report(steps=with_claude("done"), finding=a_finding(answered_by="model"), model_calls=(CALL,)),
        a_proposal(),
    ),
    "none": State("No fault found", NO_FAULT, a_proposal()),
    "unknown": State("Cause unknown. Unrecognised error", UNKNOWN, a_proposal()),
    "agent failed": State("Extractor failed. Cannot list", a_report(steps=READ_FAILED, evidence=None, finding=None)),
    "model failed": State(
        "verdict stands. Claude is overloaded.",
        a_report(steps=with_claude("failed", "Claude is overloaded.")),
        a_proposal(),
    ),
    "not reached": State(
        "⚠️ Not reached: cdp-worker-07 (timed out)", a_report(evidence=some_evidence(outcomes=GAPS)), a_proposal()
    ),
    "waiting": State("[Approve work note]  [Edit]  [Reject]", a_report(), a_proposal()),
    "writing": State("at 03:15 UTC. Writing the work note", a_report(), a_proposal("approved")),
    "retrying": State(
        "keeps trying: ServiceNow is down.", a_report(), a_proposal("approved", problem="ServiceNow is down.")
    ),
    "written": State("The work note is on the ticket.", a_report(), a_proposal("written")),
    "edited": State("Edited and approved by", a_report(), a_proposal("written", edited=True)),
    "unwritten": State(NOT_ALLOWED, a_report(), a_proposal("unwritten", problem=NOT_ALLOWED)),
    "rejected": State("note was rejected by <@U0ONCALL0> at 03:15 UTC.", a_report(), a_proposal("rejected")),
    "superseded": State("The work note was withdrawn", a_report(), a_proposal("superseded")),
}
