"""A fix on the card, and its news in the thread."""

from collections.abc import Sequence

from agents.models import Action, Finding
from agents.models.acting import ARIA, Fix, FixState
from blocks.common.kit import (
    Block,
    Message,
    button,
    code,
    context,
    displayable,
    fenced,
    line,
    local_time,
    notice,
    section,
    sent_length,
)
from blocks.slack.news import addressed

RUN, CHANGE, REJECT, ESCALATE = "aria_fix_approve", "aria_fix_change", "aria_fix_reject", "aria_fix_escalate"
IT_RAN, IT_DID_NOT_RUN = "aria_fix_ran", "aria_fix_not_run"

_LONGEST_REQUEST = 1_200
_TURNED_DOWN = ("forbidden", "rejected", "expired", "superseded", "withdrawn")
_HEADINGS: dict[FixState, tuple[str, str]] = {
    "waiting": ("🔧", "Proposed fix"),
    "forbidden": ("🚫", "Fix forbidden"),
    "rejected": ("🚫", "Fix rejected"),
    "expired": ("⌛", "Fix expired"),
    "superseded": ("🚫", "Fix replaced"),
    "withdrawn": ("🚫", "Fix withdrawn"),
    "approved": ("⏳", "Starting the fix"),
    "running": ("⏳", "Starting the fix"),
    "not_run": ("⚠️", "The fix did not run"),
    "unknown": ("❓", "Outcome unknown"),
    "verifying": ("⏳", "Watching the fix"),
    "recovered": ("✅", "Recovered"),
    "still_failing": ("❌", "Still failing"),
    "cannot_tell": ("❔", "Cannot tell if it worked"),
}
_CAN_A_RERUN_HELP = {
    "may_help": "A rerun may help",
    "will_fail": "A rerun will likely fail again",
    "not_needed": "No rerun is needed",
    "harmful": "A rerun would do harm",
}
_PLEASE_CHECK = "ARIA will not send it again. Please check the platform, and say on the card whether it ran."


def can_be_shown(action: Action) -> bool:
    """A request that is cut or altered would not be the one that runs."""
    return displayable(action.request) == action.request and sent_length(action.request) <= _LONGEST_REQUEST


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7_200 else f"{seconds / 3_600:.0f} h"


def fix_blocks(fix: Fix, finding: Finding | None, has_buttons: bool) -> list[Block]:
    mark, heading = _HEADINGS[fix.state]
    lines = [f"{mark} *{heading}:* {line(fix.plan.action.summary, 250)}  ({fix.plan.offer.risk} risk)"]
    if fix.state in _TURNED_DOWN:
        return [context(f"{lines[0]}\n{_standing(fix)}")]
    if fix.plan.changes:
        lines.append(f"✏️ <@{fix.plan.changed_by}> changed {line(fix.plan.changes, 300)}.")
    if fix.state in ("waiting", "approved", "running", "verifying", "unknown"):
        lines.append(fenced(fix.plan.action.request, _LONGEST_REQUEST))
    lines += [line(fix.detail, 350), _PLEASE_CHECK if fix.state == "unknown" else ""]
    small_print = [_rerun(fix, finding) if fix.state == "waiting" else "", _standing(fix)]
    blocks = [section("\n".join(filter(None, lines))), context(" ".join(filter(None, small_print)))]
    buttons = _buttons(fix) if has_buttons else []
    return [*blocks, {"type": "actions", "elements": buttons}] if buttons else blocks


def news(fix: Fix, audience: Sequence[str]) -> tuple[str, Message]:
    """A sentence for the audit trail, and the same for the thread, since a card's edits notify nobody."""
    mark, heading = _HEADINGS[fix.state]
    more = {"waiting": f"It needs approval. {fix.reason}", "unknown": _PLEASE_CHECK}.get(fix.state, "")
    told = " ".join(filter(None, [f"{fix.summary}.", fix.detail, more]))
    return f"{heading}: {told}", addressed(notice(f"{mark} *{heading}:* {line(told, 800)}"), audience)


def escalation_reply(fix: Fix, user: str) -> Message:
    return notice(
        f"<@{user}> asks you to decide on a fix: {line(fix.plan.action.summary, 250)}. "
        f"It is on the card until {local_time(fix.expires_at)}."
    )


def _rerun(fix: Fix, finding: Finding | None) -> str:
    offer = fix.plan.offer
    if not offer.is_rerun:
        return ""
    safety = "declared safe to rerun" if offer.safe_to_rerun else "*not* declared safe to rerun"
    outlook = _CAN_A_RERUN_HELP.get(finding.rerun) if finding else None
    return f"{outlook}, and it is {safety}." if outlook else f"It is {safety}."


def _standing(fix: Fix) -> str:
    reason, again = line(fix.reason, 300), code(f"/aria retriage {fix.incident_number}")
    if fix.state == "waiting":
        chooser = "The model chose it. " if fix.plan.chosen_by == "model" else ""
        escalated = f" Escalated by <@{fix.escalated_by}>." if fix.escalated_by else ""
        return f"{chooser}Needs approval. {reason} Expires {local_time(fix.expires_at)}.{escalated}"
    if fix.state in _TURNED_DOWN:
        closed = {"rejected": f"Rejected by <@{fix.decided_by}>.", "expired": f"{again} proposes it afresh."}
        return closed.get(fix.state, line(fix.detail, 300) if fix.state == "withdrawn" else reason)
    who = f"Approved by <@{fix.decided_by}>." if fix.decided_by != ARIA else f"Unattended. {reason}"
    if fix.state == "not_run":
        return f"{who} {again} proposes it afresh."
    return f"{who} Started {local_time(fix.started_at)}." if fix.started_at else who


def _buttons(fix: Fix) -> list[Block]:
    if fix.state == "unknown":
        return [button("It ran: watch it", IT_RAN, fix.id), button("It did not run", IT_DID_NOT_RUN, fix.id)]
    if fix.state != "waiting":
        return []
    return [
        button("Run this fix", RUN, fix.id, "danger" if fix.plan.offer.risk == "high" else "primary"),
        *([button("Change", CHANGE, fix.id)] if fix.plan.offer.parameters else []),
        button("Reject fix", REJECT, fix.id),
        *([] if fix.escalated_by else [button("Escalate", ESCALATE, fix.id)]),
    ]
