"""What people decided, as the card shows it."""

from agents.models import Finding, Proposal
from agents.models.acting import ARIA
from agents.models.truth import Judgement, Truth
from agents.remediation.policy import ASKS_FIRST
from blocks.common.kit import Block, context, for_bold, line, local_time, section


def rejected_verdict(rejection: Judgement) -> list[Block]:
    """The person's word leads, and ARIA's verdict shrinks to one struck line."""
    who = f"<@{rejection.judged_by}> at {local_time(rejection.judged_at)}"
    lead = f"*Cause not known.* ARIA's verdict was rejected by {who}."
    if correction := rejection.correction:
        kind = "No fault" if correction.error_class == "none" else "Cause"
        lead = f"*{kind}: {for_bold(correction.words, 400)}*\nCorrected by {who}  ({correction.error_class})"
    return [section(lead), context(f"ARIA had said: {_struck(rejection.finding)}")]


def earlier_word(truth: Truth) -> list[Block]:
    """A decision on a verdict that has been replaced stays in sight."""
    if not (word := truth.earlier):
        return []
    said = line(word.finding.label, 120) if word.is_right else _struck(word.finding)
    deed = "confirmed" if word.is_right else "rejected"
    if word.correction:
        said, deed = line(word.correction.words, 200), "given"
    return [context(f"Earlier: {said}, {deed} by <@{word.judged_by}> at {local_time(word.judged_at)}")]


def note_blocks(truth: Truth) -> list[Block]:
    """A note that was not written needs a person, so it is not left to the small print."""
    note = truth.note
    if not note or (truth.rejection and note.state in ("waiting", "rejected", "superseded", "forbidden")):
        return []
    if note.state == "written" and truth.overrules(note):
        return [section(f"⚠️ The work note on the ticket still gives the rejected cause. {_approval(note)}")]
    return [section(_outcome(note)) if note.state == "unwritten" else context(_outcome(note))]


def _outcome(note: Proposal) -> str:
    reason, problem = line(note.reason, 300), line(note.problem, 300)
    if note.state == "superseded":
        return "The work note was withdrawn, to make way for a newer look."
    if note.state == "waiting":
        # That ARIA asks first is plain from the buttons.
        is_news = reason and not reason.startswith(ASKS_FIRST.rstrip("."))
        return f"The work note needs approval{f': {reason}' if is_news else '.'}"
    if note.state == "forbidden":
        return f"🚫 No work note is written: {reason}"
    if note.state == "rejected":
        return f"🚫 The work note was rejected {_by(note)}."
    if note.state == "written":
        return f"✅ {_approval(note)} {problem or 'The work note is on the ticket.'}"
    if note.state == "unwritten":
        return f"⚠️ {_approval(note)} {problem}"
    if problem:
        return f"⏳ {_approval(note)} Not written yet, and ARIA keeps trying: {problem}"
    return f"⏳ {_approval(note)} Writing the work note…"


def _approval(note: Proposal) -> str:
    if note.decided_by == ARIA:
        return f"Unattended: {line(note.reason, 300)}"
    return f"{'Edited and approved' if note.edited else 'Approved'} {_by(note)}."


def _by(note: Proposal) -> str:
    return f"by <@{note.decided_by}>" + (f" at {local_time(note.decided_at)}" if note.decided_at else "")


def _struck(finding: Finding) -> str:
    """Slack has no escape for a tilde, and one would end the stroke early."""
    said = f"{finding.label} on {finding.culprit}" if finding.culprit else finding.label
    return "~" + line(said.replace("~", "\u223c"), 200) + "~"
