"""Lists of tickets: the digest, those folded under a card, and the Home tab."""

from collections.abc import Sequence

from agents.models.board import Entry
from blocks.common.kit import Block, Message, button, context, line, plain, section
from blocks.slack.ticket import brief, heading

OWN_CARD, RELATED_NOTE_FORM = "aria_own_card", "aria_related_note_form"
_LONGEST_METADATA = 3_000
_MOST_ROWS = 40


def digest(entries: Sequence[Entry]) -> Message:
    summary = f"{len(entries)} lower-priority tickets came faster than Slack takes cards. Each is being triaged."
    lead = section(f"*Digest.* {summary}" if entries else "*Digest.* All its tickets now have their own cards.")
    return {"text": f"Digest: {summary}", "blocks": [lead, *(_row(entry, "Show card") for entry in entries)]}


def related_modal(entries: Sequence[Entry]) -> Block:
    blocks = [context("These report the card's cause. Each has its own run.")]
    blocks += [_row(entry, "Split off") for entry in entries[:_MOST_ROWS]]
    if rest := entries[_MOST_ROWS:]:
        numbers = line(", ".join(entry.ticket.number for entry in rest), 2_800)
        blocks.append(section(f"*And {len(rest)} more.* Use `/aria split` and the number.\n{numbers}"))
    return {"type": "modal", "title": plain("Related tickets"), "close": plain("Close"), "blocks": blocks}


def related_note_modal(note_id: str, entries: Sequence[Entry]) -> Block:
    """The form carries the numbers that it lists, so a ticket that joins meanwhile is not written to unseen."""
    most = (_LONGEST_METADATA - len(note_id)) // max(len(entry.ticket.number) + 1 for entry in entries)
    tickets = [entry.ticket for entry in entries[:most]]
    more = f" Press the button again for the other {len(entries) - most}." if len(entries) > most else ""
    blocks = [context(f"The card's note goes to each of these. Split off any that do not belong first.{more}")]
    blocks += [section("\n".join(map(brief, tickets[at : at + 20]))) for at in range(0, len(tickets), 20)]
    return {
        "type": "modal",
        "callback_id": RELATED_NOTE_FORM,
        "private_metadata": " ".join([note_id, *(ticket.number for ticket in tickets)]),
        "title": plain("Add the note"),
        "submit": plain(f"Write to {len(tickets)}"),
        "close": plain("Cancel"),
        "blocks": blocks,
    }


def home(entries: Sequence[Entry], may_decide: bool) -> Block:
    shown = [entry for entry in entries if entry.placement != "folded"]
    waiting = [entry for entry in shown if entry.note_state == "waiting"] if may_decide else []
    blocks = []
    for title, group in (
        ("Waiting for your approval", waiting),
        ("Open incidents", [each for each in shown if each not in waiting]),
    ):
        if group or title == "Open incidents":
            blocks.append({"type": "header", "text": plain(f"{title} ({len(group)})")})
            blocks += map(_home_row, group[:_MOST_ROWS])
    return {"type": "home", "blocks": [*blocks, context("Type `/aria help` anywhere, or send me a log.")]}


def closed_home(refusal: str) -> Block:
    return {"type": "home", "blocks": [section(refusal)]}


def _row(entry: Entry, label: str) -> Block:
    return section(heading(entry.ticket, 60, is_linked=False)) | {
        "accessory": button(label, OWN_CARD, entry.ticket.number)
    }


def _home_row(entry: Entry) -> Block:
    if entry.ts is None:
        return _row(entry, "Show card")
    card = f"https://slack.com/archives/{entry.channel}/p{entry.ts.replace('.', '')}"
    return section(
        f"{heading(entry.ticket, 100)}\n{line(entry.ticket.state, 40)} in <#{entry.channel}>  <{card}|Open the card>"
    )
