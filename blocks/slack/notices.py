"""The texts of `/aria help`, `/aria status`, `/aria pause` and `/aria resume`."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.models import OperatingMode, Report
from blocks.common import phrases
from blocks.common.kit import Message, line, notice

HELP = """*ARIA finds the root cause of a ServiceNow incident in its logs.*
`/aria INC0010001`  triage a ticket (a pasted link works too, as does `/aria triage INC0010001`)
`/aria retriage INC0010001 since 2h`  look afresh, and optionally further back than the usual 30 minutes
`/aria split INC0010001`  give a ticket that is folded under another its own card
`/aria report INC0010001`  draft a postmortem in the card's thread
`/aria search WORDS`  earlier incidents and their fixes
`/aria status`  what ARIA is doing, and whether anything is wrong with it
For approvers: `/aria pause` stops all unattended writes until `/aria resume`; `/aria forget INC0010001` drops a memory.
Ask in a card's thread in your own words, such as "can I rerun it?", or here: `/aria why did INC0010001 fail?`"""

_MODES = {
    "inform": "never writes",
    "hitm": "writes and fixes only after approval",
    "autonomous": "acknowledges, writes its findings, and fixes what policy allows",
}


@dataclass(frozen=True)
class Status:
    mode: OperatingMode
    model: str | None
    sources: Sequence[str]
    polling: str
    running: int
    awaiting_approval: int
    unsent: int
    problems: Sequence[str]
    """Ours, and ready for Slack."""
    latest: Sequence[Report]
    paused_by: str | None = None


def pause_notice(is_on: bool, user: str) -> Message:
    if is_on:
        return notice(f"⏸️ <@{user}> paused ARIA's unattended writes. Notes and fixes wait for approval.")
    return notice(f"▶️ <@{user}> resumed ARIA's unattended writes. What waits for approval keeps waiting.")


def status_text(status: Status) -> str:
    lines = [
        f"*ARIA is running{', with problems' if status.problems else ''}.*",
        f"Mode: {status.mode} ({_MODES[status.mode]}).",
        *([f"⏸️ <@{status.paused_by}> has paused unattended writes."] if status.paused_by else []),
        *(f"⚠️ {problem}" for problem in status.problems),
        f"Model: {line(status.model or 'none, so signatures answer', 80)}.",
        f"Sources: {', '.join(status.sources) or 'none'}.",
        f"Polling: {line(status.polling, 300)}.",
        f"{status.running} running, {status.awaiting_approval} waiting for approval, {status.unsent} messages queued.",
    ]
    for report in status.latest:
        state = phrases.verdict(report.finding) if report.finding else "no diagnosis" if report.final else "running"
        lines.append(
            f"• {report.incident.priority} {line(report.incident.number, 40)}: {line(state, phrases.VERDICT_ROOM)}"
        )
    return "\n".join(lines)
