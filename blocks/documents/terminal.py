"""A report for the terminal. Outside text goes in as `Text`, so it is never read as markup."""

from rich.console import Console
from rich.text import Text

from agents.common.wording import counted
from agents.models import Advice, Citation, Finding, Link, Report
from blocks.common import differences, phrases
from blocks.common.deadlines import deadline_of
from blocks.common.kit import displayable

_BAND_STYLES = {"high": "bold green", "medium": "bold yellow", "low": "bold red"}
_LABEL_WIDTH = 11


def terminal_report(report: Report, console: Console) -> Text:
    incident, rows = report.incident, []
    title = f"{incident.priority}  {incident.number}  {incident.short_description}"
    lines = [_text(title if incident.opened_at else incident.number, "bold"), Text()]
    if finding := report.finding:
        lines += [
            _text(phrases.verdict(finding), _BAND_STYLES[finding.band]),
            _text(phrases.explanation(finding)),
            Text(),
        ]
        rows += _finding_rows(finding, report)
    rows += _advice_rows(report.advice)
    rows += [("Problem", _text(problem, "red")) for problem in phrases.failures(report)]
    if evidence := report.evidence:
        summary = f"{counted(evidence.lines_scanned, 'line')}, {phrases.window(evidence.window)}"
        took = f"{phrases.answered_by(report)}, in {report.duration_ms / 1000:.1f} s"
        rows.append(
            ("Logs", _text("\n".join([summary, *phrases.trail(evidence), *phrases.coverage(evidence), took]), "dim"))
        )
    for label, text in rows:
        wrapped = text.wrap(console, max(20, console.width - _LABEL_WIDTH)) if console.is_terminal else text.split()
        lines += [
            Text.assemble((f"{label * (row == 0):<{_LABEL_WIDTH}}", "bold"), part) for row, part in enumerate(wrapped)
        ]
    return Text("\n").join([*lines, Text()])


def _finding_rows(finding: Finding, report: Report) -> list[tuple[str, Text]]:
    rows, contrast = [], differences.contrast(report)
    for number, citation in enumerate(finding.citations):
        rows.append(("Evidence" * (number == 0), _quoted(citation)))
        if contrast and citation == contrast.tonight:
            source = _text(f"{differences.good_run(contrast.before)}\n", "dim")
            rows.append(("", Text.assemble(source, _text(differences.first_line(contrast.before), "cyan"))))
    rows += [("Compared" * (row == 0), _text(each)) for row, each in enumerate(differences.lines(report))]
    if finding.values:
        rows.append(("Values", _text(", ".join(f"{name}: {value}" for name, value in finding.values))))
    if finding.symptom:
        rows.append(("Symptom", _quoted(finding.symptom)))
    rows += [("Suspects" * (row == 0), _text(each)) for row, each in enumerate(phrases.suspect_list(finding))]
    rows += [("Runner-up", _text(f"{rival.label} ({rival.error_class})")) for rival in finding.rivals[:1]]
    rows += [
        ("Because" * (number == 1), _text(f"{number}. {_step(link)}")) for number, link in enumerate(finding.chain, 1)
    ]
    if doubts := " ".join([*finding.dissent, *finding.doubts, finding.to_settle]).strip():
        rows.append(("Doubts", _text(doubts)))
    for number, step in enumerate(finding.next_steps, 1):
        command = f"\n   $ {step.command}" if step.command else ""
        rows.append(("Next" * (number == 1), _text(f"{number}. {phrases.step(step)}{command}")))
    if finding.warning:
        rows.append(("Warning", _text(finding.warning, "yellow")))
    return rows


def _advice_rows(advice: Advice) -> list[tuple[str, Text]]:
    memories = [each.memory for each in advice.precedents[:1]]
    rows = [("Seen", f"{memory.incident_number}: {memory.fix or memory.label}") for memory in memories]
    rows += [("Runbook", f"{each.title} ({each.path})") for each in advice.runbooks[:1]]
    rows += [("Affects", phrases.some([each.name for each in advice.impact.services]))] if advice.impact else []
    rows += [("Deadline", deadline_of(each)) for each in advice.impact.deadlines[:3]] if advice.impact else []
    rows += [("Change", f"{each.number} on {each.ci}: {each.title}") for each in advice.changes[:3]]
    return [(label, _text(text)) for label, text in rows if text]


def _step(link: Link) -> str:
    record = link.citations[0].record
    return f"{f'{record.first_seen:%H:%M:%S} ' if record.first_seen else ''}{record.host}: {link.claim}"


def _quoted(citation: Citation) -> Text:
    record = citation.record
    source = _text(f"{record.host}  {phrases.short_path(record.path)}  {phrases.when(record)}\n", "dim")
    return Text.assemble(source, _text(citation.quote, "cyan"))


def _text(text: str, style: str = "") -> Text:
    return Text(displayable(text), style)
