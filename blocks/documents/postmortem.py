"""A postmortem's first draft. Every line is something on record, or a gap that is marked for a person."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from agents.models import Finding, Report
from agents.models.board import Entry
from agents.models.filing import Document, Part
from agents.models.truth import Truth
from blocks.common import phrases
from blocks.common.kit import sent_length, shortened
from blocks.documents.work_note import as_written

TO_FILL_IN = "TO FILL IN:"
_LINE_OVERHEAD = 4
"""A bullet and a line break, as sent."""


@dataclass(frozen=True)
class Happening:
    at: datetime
    text: str
    who: str = ""


@dataclass(frozen=True)
class Facts:
    truth: Truth
    entry: Entry
    concluded_at: datetime | None = None
    related: Sequence[str] = ()
    decisions: Sequence[Happening] = ()
    recovery: Happening | None = None
    """The last fix that ARIA watched, if it was seen to work."""
    thread: Sequence[Happening] | None = ()
    """None if it could not be read."""

    @property
    def report(self) -> Report:
        return self.truth.report


def postmortem(facts: Facts) -> Document:
    """Each part has its share of one Slack message, so that what is filed is all on show."""
    ticket = facts.entry.ticket
    parts = (
        _part("Summary", _summary(facts), 550),
        _part("Impact", _impact(facts), 500),
        _part("Cause", _cause(facts), 1_150),
        _part("Evidence", _evidence(facts.report), 1_100),
        _part("Timeline (UTC)", _timeline(facts), 2_300),
        _part("From the thread", _thread(facts.thread), 1_000),
        _part("Resolution", _resolution(facts), 550),
        _part("Lessons and actions", _actions(facts), 750),
    )
    title = _plain(f"Postmortem: {ticket.number} {ticket.short_description}", 160)
    return Document(title=title, parts=parts, about=ticket)


def _summary(facts: Facts) -> list[str]:
    ticket, alert = facts.entry.ticket, facts.entry.alert
    lines = [f"{ticket.priority} {ticket.number}: {shortened(ticket.short_description, 160)}"]
    if alert and alert.opening and alert.opening.filed:
        lines.append(f"Ticket: {alert.opening.filed.key}")
    known = {"State": ticket.state, "Item": ticket.ci, "Group": ticket.assignment_group}
    lines.append(" ".join(f"{name}: {shortened(value, 60)}." for name, value in known.items() if value))
    if ticket.is_open:
        lines.append("The incident was still open when this was drafted.")
    return lines


def _impact(facts: Facts) -> list[str]:
    lines, impact = [], facts.report.advice.impact
    if impact and impact.services:
        names = phrases.some([shortened(service.name, 40) for service in impact.services], 4)
        lines.append(f"Downstream in the CMDB, so possibly affected: {names}")
    if facts.related:
        lines.append(f"Related: {phrases.some(facts.related)}")
    return [*lines, f"{TO_FILL_IN} who and what was affected, and for how long."]


def _cause(facts: Facts) -> list[str]:
    report, finding = facts.report, facts.report.finding
    if finding is None:
        return ["ARIA made no diagnosis.", f"{TO_FILL_IN} the cause."]
    if rejection := facts.truth.rejection:
        rejected = f"{rejection.judged_by_name} rejected ARIA's verdict, which was: {rejection.finding.label}"
        if not rejection.correction:
            return [rejected, f"{TO_FILL_IN} the cause."]
        return [phrases.verdict(finding), rejected, f"{TO_FILL_IN} the conditions that let this happen."]
    card_state = "A person approved this verdict." if facts.truth.judgement else "No person has approved this verdict."
    lines = [
        phrases.verdict(finding),
        f"{phrases.answered_by(report)}. {card_state}",
        shortened(finding.explanation, 350),
    ]
    if finding.doubts:
        lines.append(shortened(f"Doubts: {' '.join(finding.doubts)}", 200))
    lines += [
        f"A change near that time, not shown to be the cause: {change.number} {shortened(change.title, 60)}"
        for change in report.advice.changes[:2]
    ]
    gap = "the conditions that let this happen." if _names_a_cause(finding) else "the cause."
    return [*lines, f"{TO_FILL_IN} {gap}"]


def _evidence(report: Report) -> list[str]:
    lines = [
        f"{shortened(each.record.host, 60)}, {phrases.short_path(each.record.path)}, "
        f"{phrases.when(each.record) or 'undated'}: {shortened(each.quote, 200)}"
        for each in (report.finding.citations[:3] if report.finding else ())
    ] or [f"{TO_FILL_IN} the evidence. No log line is cited for this cause."]
    return lines + [shortened(each, 220) for each in (phrases.coverage(report.evidence) if report.evidence else ())]


def _timeline(facts: Facts) -> list[str]:
    report, events = facts.report, list(facts.decisions)
    for citation in report.finding.citations[:1] if report.finding else ():
        if (record := citation.record).first_seen:
            events.append(Happening(record.first_seen, f"First cited line in the logs read, on {record.host}."))
    if opened := facts.entry.ticket.opened_at:
        events.append(Happening(opened, "The alert began." if facts.entry.alert else "The ticket was opened."))
    if facts.concluded_at:
        events.append(Happening(facts.concluded_at, "The triage that this draft rests on ended.", "ARIA"))
    return _dated(events) or [f"{TO_FILL_IN} what happened when."]


def _thread(said: Sequence[Happening] | None) -> list[str]:
    if said is None:
        return [f"{TO_FILL_IN} what was said. Slack did not give ARIA the thread."]
    return _dated(said) or ["Nobody wrote in the thread."]


def _resolution(facts: Facts) -> list[str]:
    ticket, alert, recovery = facts.entry.ticket, facts.entry.alert, facts.recovery
    how = [shortened(recovery.text, 220)] if recovery else []
    how += [f"Close notes: {shortened(ticket.close_notes, 170 if recovery else 400)}"] if ticket.close_notes else []
    ends = (("ARIA saw the recovery", recovery and recovery.at), ("The alert resolved", alert and alert.resolved_at))
    when = [f"{what} at {at:%Y-%m-%d %H:%M:%S} UTC." for what, at in ends if at]
    return (how or [f"{TO_FILL_IN} what restored service."]) + (when or [f"{TO_FILL_IN} when service was restored."])


def _actions(facts: Facts) -> list[str]:
    finding = facts.report.finding
    steps = finding.next_steps[:2] if finding else ()
    lines = [f"Suggested at triage: {shortened(phrases.step(step), 170)}" for step in steps]
    if earlier := [each.memory.incident_number for each in facts.report.advice.precedents]:
        lines.append(f"Similar earlier incidents: {phrases.some(earlier, 3)}")
    return [
        *lines,
        f"{TO_FILL_IN} what helped, and what slowed the response. Ask about systems, not about who is at fault.",
        f"{TO_FILL_IN} what will prevent a repeat, each action with an owner and a date.",
    ]


def _names_a_cause(finding: Finding) -> bool:
    return finding.error_class not in ("none", "unknown")


def _dated(events: Sequence[Happening]) -> list[str]:
    return [
        f"{each.at.astimezone(UTC):%Y-%m-%d %H:%M:%S} {shortened(each.who, 40)}{each.who and ': '}"
        f"{_plain(each.text, 220)}"
        for each in sorted(events, key=lambda each: each.at)
    ]


def _part(heading: str, lines: Sequence[str], room: int) -> Part:
    """Too long a part loses its middle, and says so: how things began and how they ended matter most."""
    kept = [plain for each in lines if (plain := _plain(each, room // 2 + 200))]
    size, left_out = sum(sent_length(each) + _LINE_OVERHEAD for each in kept), 0
    while size > room and len(kept) > 2:
        size -= sent_length(kept.pop(len(kept) // 2)) + _LINE_OVERHEAD
        left_out += 1
    if left_out:
        kept.insert((len(kept) + 1) // 2, f"({left_out} more left out for room)")
    return Part(heading=heading, lines=tuple(kept))


def _plain(text: str, limit: int) -> str:
    return shortened(as_written(" ".join(text.split())), limit)
