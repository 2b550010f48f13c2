"""A line each for history, the runbook, impact and changes."""

from collections.abc import Sequence

from agents.models import Advice, Impact, Memory, RunbookMatch
from blocks.common import phrases
from blocks.common.deadlines import deadline_of
from blocks.common.kit import Block, context, fenced, for_bold, line, local_time, section
from blocks.slack.ticket import linked

_AFTER = {"recovered": "recovered after", "still_failing": "still failed after", "cannot_tell": "no clear result from"}


def advice_lines(advice: Advice) -> list[Block]:
    lines = []
    if advice.precedents:
        lines.append(f"Seen before: {_memory(advice.precedents[0].memory)}")
    if advice.runbooks:
        lines.append(f"Runbook: {linked(line(advice.runbooks[0].title, 100), advice.runbooks[0].url)}")
    if advice.impact:
        lines += [f"⏰ {line(deadline_of(each), 160)}" for each in advice.impact.deadlines[:2]]
    if advice.impact and advice.impact.services:
        lines.append(_impact(advice.impact))
    if advice.changes:
        change, others = advice.changes[0], len(advice.changes) - 1
        began = f", {local_time(change.began_at, 'day')}" if change.began_at else ""
        what = f"{linked(line(change.number, 30), change.url)} {line(change.title, 80)} on {line(change.ci, 50)}{began}"
        lines.append(f"Recent change (a lead, not a cause): {what}{f', and {others} more' if others else ''}")
    return [context("\n".join(lines))] if lines else []


def runbook_quote(match: RunbookMatch) -> Block:
    return section(f"*Runbook: {for_bold(match.title, 100)}*\n{fenced(match.section, 1_200)}")


def search_results(memories: Sequence[Memory]) -> str:
    rows = (
        f"• {_memory(memory)}\n   {line(memory.title, 100)} ({line(memory.label, 60) or memory.error_class})"
        for memory in memories[:8]
    )
    return (
        "\n".join(rows)
        or "I remember no incident with those words. Only approved, corrected, fixed and imported ones are kept."
    )


def _memory(memory: Memory) -> str:
    number = linked(line(memory.incident_number, 30), memory.url)
    told = [f"fixed by: {line(memory.fix, 160)}"] if memory.fix else []
    if remedy := memory.remedy:
        told.append(f"{_AFTER[remedy.outcome]}: {line(remedy.summary, 220)}")
    return ", ".join(filter(None, [number, "; ".join(told) or line(memory.label, 100)]))


def _impact(impact: Impact) -> str:
    names = [f"{line(each.name, 50)}{f' ({line(each.owner, 40)})' if each.owner else ''}" for each in impact.services]
    text = f"Affects: {phrases.some(names, 3)}{', and perhaps more' if impact.is_partial else ''}"
    return f"{text}. ⚠️ The priority looks too low for that." if impact.priority_looks_low else text
