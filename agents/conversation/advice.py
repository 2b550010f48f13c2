"""Answers from the ticket and the advisers. "Found none" is never mixed with "could not look"."""

from agents.common.wording import OWNERS
from agents.comparer.wording import duration
from agents.conversation.asked import Asked, lines, sentences
from agents.conversation.terms import CHANGE, stamp
from agents.models import Answer, Change, Deadline, Memory, Report

_AFTER = {"recovered": "It recovered after", "still_failing": "It still failed after", "cannot_tell": "ARIA tried"}


async def owner(asked: Asked) -> Answer:
    report, finding = asked.report, asked.finding
    incident, services = report.incident, report.advice.impact.services if report.advice.impact else ()
    person = f"assigned to {incident.assigned_to}" if incident.assigned_to else "assigned to nobody yet"
    holder = f"is with {incident.assignment_group}, and " if incident.assignment_group else "is "
    owned = [f"{each.name} ({each.owner})" for each in services if each.owner]
    text = lines(
        sentences(f"{incident.number} {holder}{person}.", incident.caller and f"{incident.caller} raised it.")
        if incident.opened_at
        else "There is no ticket to name an owner.",
        f"This kind of fault is usually for {OWNERS[finding.owner]} to fix." if finding.owner else "",
        f"Owners of what it affects: {', '.join(owned[:5])}." if owned else "",
    )
    return Answer(text=text)


async def history(asked: Asked) -> Answer:
    memories = [each.memory for each in asked.report.advice.precedents[:3]]
    if memories:
        links = tuple((each.incident_number, each.url) for each in memories)
        return Answer(text=lines("Seen before:", *map(_memory, memories)), links=links)
    none = "I remember no incident like this one. I keep only those that were approved, corrected, fixed or imported."
    gap = _rejected(asked, "earlier incidents") or _gap(asked.report, "history", "earlier incidents")
    return Answer(text=f"{gap or none} To search by word, type /aria search.")


async def runbook(asked: Asked) -> Answer:
    if matches := asked.report.advice.runbooks:
        others = f"Also near: {'; '.join(each.title for each in matches[1:3])}." if matches[1:] else ""
        return Answer(
            text=sentences(f"Runbook: {matches[0].title.rstrip('.')}.", others),
            links=tuple((each.title.rstrip("."), each.url) for each in matches[:3]),
            excerpt=matches[0].section[:2_500],
        )
    gap = _rejected(asked, "a runbook") or _gap(asked.report, "runbooks", "a runbook")
    return Answer(text=gap or "I found no runbook that fits this fault.", offers=("What should I do?",))


async def changes(asked: Asked) -> Answer:
    report = asked.report
    found, gap = report.advice.changes, _gap(report, "changes", "change records")
    scope = f"on {report.incident.ci or 'these hosts'} or its neighbours in the 12 hours before the ticket"
    wanted = dict.fromkeys(number.upper() for number in CHANGE.findall(asked.question))
    shown = [each for each in found if each.number in wanted] or found
    told = [gap or f"I found no change record {scope}."] if not found else []
    absent = [number for number in wanted if all(each.number != number for each in found)]
    if absent and not gap:
        told = [f"{', '.join(absent[:5])} is not among the changes that I found {scope}, so I know of no tie."]
    if shown:
        told += ["Close in time and place, which is a lead and not proof:", *(_change(each, asked) for each in shown)]
    settings = [one for run in asked.evidence.comparisons for one in run.differences if one.kind == "setting"]
    if settings:
        told += ["Since the last good run:", *(f"• {each.summary}" for each in settings[:5])]
    return Answer(text=lines(*told), links=tuple((each.number, each.url) for each in shown))


async def impact(asked: Asked) -> Answer:
    report = asked.report
    known, gap = report.advice.impact, _gap(report, "impact", "what depends on this")
    text = lines(
        *stakes(report),
        "" if known and known.services else gap or "I found nothing on record that depends on this.",
        "" if known and known.deadlines else "I know of no deadline for it.",
        f"The ticket is {report.incident.priority}{', which looks too low' * bool(known and known.priority_looks_low)}."
        if report.incident.opened_at
        else "",
    )
    return Answer(text=text)


def stakes(report: Report) -> list[str]:
    """What is affected, then each deadline."""
    if not (known := report.advice.impact):
        return []
    names = [
        each.name
        + (f" ({notes})" if (notes := ", ".join(filter(None, ["critical" * each.is_critical, each.owner]))) else "")
        for each in known.services
    ]
    more = f", and {len(names) - 10} more" if names[10:] else ", and perhaps more" * known.is_partial
    return [f"Affects: {', '.join(names[:10])}{more}."] * bool(names) + [*map(_deadline, known.deadlines[:5])]


def _deadline(deadline: Deadline) -> str:
    due = f"⏰ {deadline.name} is due {stamp(deadline.due)}"
    if deadline.seconds_late:
        return f"{due}. When I looked, even a restart at once left it {duration(max(120, deadline.seconds_late))} late."
    return f"{due}; restart by {stamp(deadline.restart_by)}." if deadline.restart_by else f"{due}."


def _memory(memory: Memory) -> str:
    when = f", {stamp(memory.happened_at)}" if memory.happened_at else ""
    return sentences(
        f"• {memory.incident_number}{when}: {(memory.label or memory.title).rstrip('.')}.",
        memory.fix and f"Fixed by: {memory.fix[:300]}",
        f"{_AFTER[memory.remedy.outcome]}: {memory.remedy.summary}" if memory.remedy else "",
        "" if memory.fix or memory.remedy else "No fix is on record.",
    )


def _change(change: Change, asked: Asked) -> str:
    first = min(filter(None, (each.record.first_seen for each in asked.finding.citations)), default=None)
    began = f", began {stamp(change.began_at)}" if change.began_at else ""
    if change.began_at and first:
        seconds = (first - change.began_at).total_seconds()
        began += f", {duration(abs(seconds))} {'before' if seconds >= 0 else 'after'} the first sign"
    return f"• {change.number} {change.title} on {change.ci} ({change.state}){began}."


def _rejected(asked: Asked, what: str) -> str:
    name = asked.finding.given_by
    return name and f"I looked for {what} by my verdict, which {name} rejected."


def _gap(report: Report, adviser: str, what: str) -> str:
    step = next((each for each in report.steps if each.agent == adviser), None)
    if step is None:
        return f"I have nowhere to look for {what}."
    if step.state == "failed":
        return f"I could not look for {what}. {step.detail}"
    return "" if step.state == "done" else f"I am still looking for {what}."
