"""A ticket's own facts, as the top of a card shows them."""

import re

from agents.common.wording import counted
from agents.models import Incident
from agents.models.board import AlertState, CardState
from agents.models.filing import RECORD_NAMES, Filing
from blocks.common.kit import Block, button, context, escaped, for_bold, joined, line, local_time, section

OPEN_INCIDENT = "aria_open_incident"
MOST_NAMED = 4

_PRIORITY_MARKS = {"P1": "🔴", "P2": "🟠", "P3": "🟡", "P4": "🔵", "P5": "⚪"}
_LINKABLE = re.compile(r"https?://[^\s<>|]{1,300}")


def linked(label: str, url: str) -> str:
    """`label` is already escaped. The address comes from a connector, never from a ticket's or a log's text."""
    return f"<{escaped(url, 400)}|{label}>" if _LINKABLE.fullmatch(url) else label


def mention(member: str) -> str:
    return f"<!subteam^{member}>" if member.startswith("S") else f"<@{member}>"


def heading(ticket: Incident, title_room: int = 160, is_linked: bool = True) -> str:
    number = linked(for_bold(ticket.number, 40), ticket.url if is_linked else "")
    title = for_bold(ticket.short_description, title_room) or "(no description)"
    return f"{_PRIORITY_MARKS[ticket.priority] if ticket.is_open else '☑️'} *{ticket.priority}  {number}  {title}*"


def brief(ticket: Incident) -> str:
    return f"{ticket.priority} {line(ticket.number, 40)} {line(ticket.short_description, 50)}"


def ticket_blocks(ticket: Incident, card_state: CardState | None, has_buttons: bool = False) -> list[Block]:
    opened = f"opened {local_time(ticket.opened_at, 'day')}" if ticket.opened_at else ""
    state = "" if ticket.state == "New" else f"*{for_bold(ticket.state, 30)}*" if ticket.state.strip() else ""
    assigned = f"assigned to {line(ticket.assigned_to, 60)}" if ticket.assigned_to else ""
    alert = card_state.entry.alert if card_state else None
    if alert:
        state, opened = _alert_state(alert, state), opened.replace("opened", "started")
    facts = joined(state, line(ticket.ci, 80), line(ticket.assignment_group, 80), assigned, opened)
    on_call = f"  {mention(card_state.on_call)}" if card_state and card_state.on_call else ""
    top = section(heading(ticket) + on_call)
    opening = alert.opening if alert else None
    if has_buttons and alert and alert.has_verdict and (opening is None or opening.state == "failed"):
        top["accessory"] = button("Open incident", OPEN_INCIDENT, ticket.number)
    progress = filing_line(opening) if opening and not opening.filed else ""
    return [top, *(context(text) for text in (facts, _related(card_state), progress) if text)]


def filing_line(filing: Filing) -> str:
    name, who = RECORD_NAMES[filing.kind], f"<@{filing.requested_by}>"
    if filing.filed:
        return f"✅ {who} filed the {name} {linked(line(filing.filed.key, 40), filing.filed.url)}."
    if filing.state == "failed":
        return f"⚠️ {line(filing.problem, 400)}"
    delay = f" Not done yet, and ARIA keeps trying: {line(filing.problem, 300)}" if filing.problem else ""
    return f"⏳ {who} asked for a {name}.{delay}"


def _alert_state(alert: AlertState, ticket_state: str) -> str:
    state = f"resolved {local_time(alert.resolved_at)}" if alert.resolved_at else "firing"
    own = f"*Alert {state}* (from {line(alert.sender, 40)})"
    if not (alert.opening and (filed := alert.opening.filed)):
        return own
    return joined(f"*{linked(for_bold(filed.key, 40), filed.url)}* {ticket_state}".strip(), own)


def _related(card_state: CardState | None) -> str:
    if not (card_state and (related := card_state.related)):
        return ""
    highest = min(entry.ticket.priority for entry in related)
    states = [entry.note_state for entry in related]
    details = [f"up to {highest}"] if highest < card_state.entry.ticket.priority else []
    still_open = sum(entry.ticket.is_open for entry in related)
    details += [f"⚠️ {still_open} still open"] if still_open and not card_state.entry.ticket.is_open else []
    details += [f"note on {states.count('written')}"] if "written" in states else []
    details += [f"⚠️ not written on {states.count('unwritten')}"] if "unwritten" in states else []
    count = f"*+{counted(len(related), 'related ticket')}*" + (f" ({', '.join(details)})" if details else "")
    names = [brief(entry.ticket) for entry in related[:MOST_NAMED]]
    return joined(count, *names, *["…"] * (len(related) > MOST_NAMED))
