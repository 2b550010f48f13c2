"""Whether a log that someone brought shows an incident's own fault."""

from agents.conversation.verdict import headline
from agents.models import Report
from agents.models.truth import same_cause


def kinship(brought: Report, incident: Report) -> str:
    """A sentence. `incident` holds a person's word, where they gave one."""
    theirs, ours, number = brought.finding, incident.finding, incident.incident.number
    if not (theirs and ours) or (ours.given_by and not ours.confidence):
        return "I cannot say whether this is the same fault, since no verdict stands to compare it with."
    if theirs.error_class == "none" or not theirs.citations:
        return f"I see no fault in this, so it neither confirms nor rules out the one in {number}."
    if ours.given_by:
        fits = "It is of the same kind as" if theirs.error_class == ours.error_class else "It does not show"
        return f"{fits} the cause that {ours.given_by} gave: {headline(ours)}"
    proof, kinds = theirs.citations[0].record.id, {theirs.error_class, ours.error_class}
    if same_cause(theirs, ours) or proof in (each.record.id for each in ours.citations):
        return f"This is the same fault as {number}."
    if incident.evidence and incident.evidence.pattern(proof):
        return f"I read this error for {number} too, and did not take it for the cause: {headline(ours)}"
    if "unknown" in kinds:
        return f"I cannot tell whether this is the same fault. It is not among the errors that I kept for {number}."
    if len(kinds) == 1:
        return f"This is the same kind of fault as {number}, but another error. There: {headline(ours)}"
    return f"This is a different fault from {number}. There: {headline(ours)}"
