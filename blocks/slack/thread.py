"""Replies in an incident's thread."""

from agents.models import Citation, Finding, Report
from blocks.common import phrases
from blocks.common.kit import (
    LONGEST_TEXT,
    Block,
    Message,
    code,
    context,
    escaped,
    fenced,
    fitted,
    for_bold,
    line,
    local_time,
    section,
)
from blocks.slack.advice import runbook_quote
from blocks.slack.card import source_of


def verdict_reply(
    report: Report, note: str | None, lead: str = "", *, is_unattended: bool = False, remark: str = ""
) -> Message:
    """Edits notify nobody, so the final verdict is also said here, with what did not fit on the card."""
    finding = report.finding
    if finding:
        summary = for_bold(f"{lead} {phrases.verdict(finding)}", 600)
    else:
        summary = line(f"{lead} No diagnosis (confidence: none). {' '.join(phrases.failures(report))}", 600)
    blocks = [section(f"*{summary}*" if finding else summary)]
    if finding:
        blocks += _reasoning(finding)
        linked = [link.citations[0].record for link in finding.chain[:5]]
        if note is None and finding.answered_by != "model":
            blocks += [_quoted("Also", each) for each in finding.citations[1:4] if each.record not in linked]
        if finding.symptom and (finding.answered_by == "model" or finding.symptom.record not in linked):
            blocks.append(_quoted("Loud, but only a symptom", finding.symptom))
        if rival := next(iter(finding.rivals), None):
            title = f"Runner-up: {for_bold(rival.label, 100)} ({rival.error_class})"
            blocks.append(_quoted(title, rival.citation) if rival.citation else section(f"*{title}*"))
        blocks += [runbook_quote(match) for match in report.advice.runbooks[:1] if match.section.strip()]
        if owner := phrases.owner(finding):
            blocks.append(context(owner))
    title = (
        "The work note for the ticket:" if is_unattended else "Approve writes this work note, signed with your name:"
    )
    last = [context(f"⚠️ {line(remark, 400)}")] if remark else []
    last += [] if note is None else [_note(title, note)]
    return {"text": summary, "blocks": fitted(blocks[:1], blocks[1:], last)}


def edited_note_reply(user: str, note: str) -> Message:
    return {
        "text": "The work note was edited and approved.",
        "blocks": [_note(f"<@{user}> approved this text instead:", note)],
    }


def _reasoning(finding: Finding) -> list[Block]:
    """The chain with a line for each link, and what only the model gives: what would settle it, and commands."""
    blocks = []
    if finding.chain:
        links = []
        for number, link in enumerate(finding.chain[:5], 1):
            proof = link.citations[0]
            time = f"{local_time(seen, 'seconds')}  " if (seen := proof.record.first_seen) else ""
            links.append(
                f"{number}. {time}{line(link.claim, 170)}\n{code(proof.record.host, 40)} {code(proof.quote, 130)}"
            )
        blocks.append(section("\n".join(["*How it happened*", *links])))
    if finding.to_settle:
        blocks.append(section(f"*To settle the doubt:* {line(finding.to_settle, 300)}"))
    if any(step.risk for step in finding.next_steps):
        steps = ["*Next steps* (ARIA has not tried these commands, and will not run them)"]
        for number, step in enumerate(finding.next_steps[:5], 1):
            steps.append(f"{number}. {line(step.text, 160)} _{step.risk} risk_")
            # A command that is cut or altered would be a different command.
            steps += (
                [fenced(step.command, 300)]
                if step.command and escaped(step.command, 300) == escaped(step.command, 600)
                else []
            )
        blocks.append(section("\n".join(steps)))
    return blocks


def _note(title: str, note: str) -> Block:
    return section(f"{title}\n{fenced(note, LONGEST_TEXT - 100)}")


def _quoted(title: str, citation: Citation) -> Block:
    heading = f"*{title}*\n" if title else ""
    return section(f"{heading}{source_of(citation)}\n{fenced(citation.quote, 450)}")
