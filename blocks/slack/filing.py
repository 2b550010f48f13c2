"""A postmortem draft as a reply with its buttons, and the text of an incident that is opened from an alert."""

from collections.abc import Sequence

from agents.models import Incident, Report
from agents.models.filing import Document, Filing, FilingKind, Part
from blocks.common import phrases
from blocks.common.kit import LONGEST_TEXT, Message, button, context, for_bold, line, prose, section, shortened
from blocks.documents.postmortem import TO_FILL_IN
from blocks.documents.work_note import as_written, work_note
from blocks.slack.ticket import filing_line

FILE_IN_JIRA, FILE_AS_PROBLEM = "aria_file_jira", "aria_file_problem"

_BUTTONS: dict[FilingKind, tuple[str, str]] = {
    "jira": ("File in Jira", FILE_IN_JIRA),
    "problem": ("File as ServiceNow problem", FILE_AS_PROBLEM),
}


def draft_reply(offered: Sequence[FilingKind], draft_id: str, draft: Document, filings: Sequence[Filing]) -> Message:
    blocks = [section(f"*{for_bold(draft.title, 200)}*"), *(section(_part_text(part)) for part in draft.parts)]
    blocks.append(context("A draft from ARIA's records, written with no model. The gaps are for a person to fill in."))
    blocks += [context(filing_line(filing)) for filing in filings if filing.kind in _BUTTONS]
    taken = {filing.kind for filing in filings if filing.state != "failed"}
    if buttons := [button(*_BUTTONS[kind], draft_id) for kind in offered if kind not in taken]:
        blocks.append({"type": "actions", "elements": buttons})
    return {"text": f"Postmortem draft for {line(draft.about.number, 40)}", "blocks": blocks}


def incident_document(alert: Incident, report: Report, opener: str) -> Document:
    """`alert` is as the card shows it now."""
    finding = work_note(report) or " ".join(["ARIA made no diagnosis.", *phrases.failures(report)])
    began = f" It began at {alert.opened_at:%Y-%m-%d %H:%M:%S} UTC." if alert.opened_at else ""
    state = "" if alert.is_open else " It had resolved by then."
    lead = f"Opened in Slack by {opener} from {alert.number}.{state}{began}"
    said = shortened(f"{lead}\n{report.incident.description}", 1_000)
    parts = (("Alert", said), ("Finding", finding))
    return Document(
        title=as_written(alert.short_description),
        parts=tuple(Part(heading=heading, lines=tuple(as_written(text).splitlines())) for heading, text in parts),
        about=alert,
    )


def _part_text(part: Part) -> str:
    lines = [
        f"✏️ _{prose(each, LONGEST_TEXT)}_" if each.startswith(TO_FILL_IN) else f"• {prose(each, LONGEST_TEXT)}"
        for each in part.lines
    ]
    return "\n".join([f"*{part.heading}*", *lines])
