"""The window behind the Evidence button: what was read, compared and measured, and the most telling records."""

from collections.abc import Sequence

from agents.common.wording import counted
from agents.models import Anomaly, Citation, Comparison, Difference, Evidence, Report, SpecialistFinding
from blocks.common import differences, phrases
from blocks.common.kit import (
    LONGEST_TEXT,
    Block,
    code,
    context,
    fenced,
    for_bold,
    joined,
    line,
    plain,
    section,
    sent_length,
    shortened,
)
from blocks.slack.card import source_of

_RECORDS_SHOWN = 12
_ANOMALIES_SHOWN = 3
_ROOM = 8_000
"""For all that follows the first line. The records get what the metrics and traces leave."""
_ROOM_FOR_A_RECORD = 2_600
_BLOCK_OVERHEAD = 90


def evidence_modal(report: Report) -> Block:
    blocks = _blocks(report.evidence) if report.evidence else [section("No logs were read.")]
    return {"type": "modal", "title": plain("Evidence"), "close": plain("Close"), "blocks": blocks}


def _blocks(evidence: Evidence) -> list[Block]:
    scope = [phrases.window(evidence.window), counted(evidence.lines_scanned, "line"), *phrases.coverage(evidence)]
    findings = [_finding(each) for each in evidence.specialists]
    sources = _signal_sources(evidence)
    room = _ROOM - sum(sent_length(text) + _BLOCK_OVERHEAD for text in (*findings, *sources))
    compared = _comparisons(evidence.comparisons, room - _ROOM_FOR_A_RECORD)
    room -= sum(sent_length(text) + _BLOCK_OVERHEAD for text in compared)
    return [
        context(line(joined("Most telling first", *scope), 1_500)),
        *map(section, [*compared, *findings]),
        *map(context, sources),
        *_records(evidence, room),
    ]


def _comparisons(comparisons: Sequence[Comparison], room: int) -> list[str]:
    """Every difference with its lines if they all fit, and otherwise as many as fit, in words alone."""
    texts = [text for each in comparisons for text in _comparison(each, with_lines=True)]
    if sum(sent_length(text) + _BLOCK_OVERHEAD for text in texts) <= room:
        return texts
    kept: list[str] = []
    rows = [text for each in comparisons for text in _comparison(each, with_lines=False)]
    for place, row in enumerate(rows):
        room -= sent_length(row) + 2
        if room < 4 * _BLOCK_OVERHEAD:
            return [*kept, f"{len(rows) - place} more on the dashboard's page of this run."]
        if kept and len(kept[-1]) + len(row) < LONGEST_TEXT:
            kept[-1] += f"\n{row}"
        else:
            kept.append(row)
    return kept


def _comparison(comparison: Comparison, with_lines: bool) -> list[str]:
    about = line(f"{differences.scope(comparison)} {differences.path(comparison)}", 600)
    title = f"*{differences.SINCE} of {for_bold(comparison.job, 80)}*\n{about}"
    return [title, *(_difference(each, with_lines) for each in comparison.differences)]


def _difference(difference: Difference, with_lines: bool) -> str:
    said = f"• {line(difference.summary, 280)}"
    records = filter(None, [difference.tonight, difference.before])
    quotes = "\n".join(shortened(differences.first_line(record), 250) for record in records)
    return f"{said}\n{fenced(quotes, 600)}" if with_lines else said


def _finding(finding: SpecialistFinding) -> str:
    lines = [f"*{finding.specialist.capitalize()} specialist:* {line(phrases.examination(finding), 160)}"]
    origins_first = sorted(finding.anomalies, key=lambda each: each.follows not in ("", each.entity))
    lines += map(_anomaly, origins_first[:_ANOMALIES_SHOWN])
    if others := origins_first[_ANOMALIES_SHOWN:]:
        lines.append(f"Other anomalies not shown: {len(others)}")
    return "\n".join(lines)


def _anomaly(anomaly: Anomaly) -> str:
    return f"• {code(anomaly.entity, 60)}: {line(anomaly.summary, 280)} ({line(phrases.weight(anomaly), 110)})"


def _signal_sources(evidence: Evidence) -> list[str]:
    """The first line already names those that failed or held nothing."""
    given = [f"{phrases.measured(each)} from {each.source}" for each in evidence.signal_outcomes if each.lines]
    return [line(joined(*given), 400)] if given else []


def _records(evidence: Evidence, room: int) -> list[Block]:
    blocks: list[Block] = []
    for record in evidence.patterns[:_RECORDS_SHOWN]:
        text = f"{source_of(Citation(record=record, quote=''))}\n{fenced(record.text, 2_000)}"
        room -= sent_length(text) + _BLOCK_OVERHEAD
        if room < 0 and blocks:
            break
        blocks.append(section(text))
    if left_out := len(evidence.patterns) - len(blocks):
        blocks.append(context(f"Less telling records not shown: {left_out:,}"))
    return blocks
