"""The text that goes on the ticket."""

import re

from agents.models import Citation, Finding, Proposal, Report
from agents.models.acting import ARIA
from blocks.common import differences, phrases
from blocks.common.kit import displayable, sent_length, shortened

LONGEST_NOTE = 2_800
"""Counted after Slack's escaping, so that a note always fits whole in one block and in the edit box."""


def work_note(report: Report) -> str | None:
    """When it is too long, quotes and steps go, the last first, so that what was and was not read stays."""
    if (finding := report.finding) is None:
        return None
    coverage = phrases.coverage(report.evidence) if report.evidence else []
    failures = [shortened(each, 200).rstrip(".") for each in phrases.failures(report)]
    provenance = ". ".join([*coverage, *failures, phrases.answered_by(report)]) + "."
    summary = [*_summary(finding), *(shortened(each, 400) for each in differences.lines(report))]
    for quotes, steps in ((3, 5), (2, 5), (1, 5), (1, 3), (1, 1)):
        paragraphs = [summary, _evidence(finding, report, quotes), _advice(finding, steps), [provenance]]
        note = as_written("\n\n".join("\n".join(lines) for lines in paragraphs if lines))
        if fits(note):
            break
    return shortened(note, LONGEST_NOTE)


def as_written(text: str) -> str:
    """The form that Slack can show and ServiceNow will store unchanged, with nothing that it would render or run."""
    text = re.sub(r"\[(?=/?code\])", "[ ", displayable(text), flags=re.IGNORECASE).strip()
    return re.sub(r"\A(javascript):", r"\1 :", text, flags=re.IGNORECASE)


def fits(note: str) -> bool:
    return sent_length(note) <= LONGEST_NOTE


def marker(proposal: Proposal) -> str:
    """Finding this on the ticket shows that the note was written."""
    return f"ARIA ref {proposal.id}"


def signed(proposal: Proposal) -> str:
    if proposal.decided_by == ARIA:
        return f"{proposal.note}\n\nWritten by ARIA unattended; no person has checked it. {marker(proposal)}"
    verb = "Edited and approved" if proposal.edited else "Approved"
    approver = as_written(f"{proposal.decided_by_name} ({proposal.decided_by})")
    return f"{proposal.note}\n\n{verb} in Slack by {approver}. {marker(proposal)}"


def _summary(finding: Finding) -> list[str]:
    lines = ["ARIA triage", phrases.verdict(finding), phrases.explanation(finding)]
    if finding.values:
        lines.append(shortened(", ".join(f"{name}: {value}" for name, value in finding.values), 400))
    if suspects := phrases.suspect_list(finding)[:3]:
        lines.append(f"Suspects: {'; '.join(suspects)}")
    lines += [shortened(dissent, 260) for dissent in finding.dissent[:2]]
    if finding.doubts:
        lines.append(shortened(f"Doubts: {' '.join(finding.doubts)}", 400))
    return lines


def _evidence(finding: Finding, report: Report, most: int) -> list[str]:
    lines, contrast = ["Evidence:"] if finding.citations else [], differences.contrast(report)
    for citation in finding.citations[:most]:
        lines.append(_quoted(citation))
        if contrast and citation == contrast.tonight:
            before = shortened(differences.first_line(contrast.before), 300)
            lines.append(f"  In the {differences.good_run(contrast.before)}:\n  {before}")
    return lines


def _quoted(citation: Citation) -> str:
    record = citation.record
    facts = (shortened(record.host, 80), phrases.short_path(record.path, 80), phrases.when(record))
    source = ", ".join(filter(None, facts))
    return f"- {source}\n  {shortened(citation.quote, 500)}"


def _advice(finding: Finding, most: int) -> list[str]:
    lines = ["Next steps:"] if finding.next_steps else []
    lines += [
        f"{number}. {shortened(phrases.step(step), 400)}" for number, step in enumerate(finding.next_steps[:most], 1)
    ]
    if finding.warning:
        lines.append(f"Warning: {shortened(finding.warning, 300)}")
    return lines
