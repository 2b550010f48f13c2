"""What the model is told. Instructions live in the Markdown files here; outside text only ever goes in as data."""

from collections.abc import Sequence
from functools import cache
from importlib import resources

from agents.classifier.anomalies import record_of
from agents.models import (
    Change,
    Citation,
    Finding,
    Incident,
    LogPattern,
    Memory,
    Report,
    SourceOutcome,
    SpecialistFinding,
)

_LONGEST_TICKET = 3_000
_MOST_NEIGHBOURS = 30
_REMEDY_OUTCOMES = {
    "recovered": "it recovered",
    "still_failing": "it still failed",
    "cannot_tell": "whether that helped is not known",
}


@cache
def instructions(name: str) -> str:
    folder = resources.files("agents.prompts")
    parts = ("ground_rules", name, *(["classes"] if name in ("investigate", "review") else []))
    return "\n".join(folder.joinpath(f"{part}.md").read_text("utf-8") for part in parts)


def tagged(tag: str, text: str, attributes: str = "") -> str:
    """Outside text cannot close the tag that holds it."""
    body = text.replace("</", "<\\/")
    return f"<{tag}{attributes and ' '}{attributes.replace('>', '').replace('<', '')}>\n{body}\n</{tag}>"


def describe_ticket(incident: Incident) -> str:
    opened = f"{incident.opened_at:%Y-%m-%d %H:%M:%S} UTC" if incident.opened_at else "unknown"
    facts = f"{incident.number} {incident.priority}, opened {opened}, configuration item: {incident.ci or 'none'}"
    return tagged("ticket", f"{facts}\n{incident.text[:_LONGEST_TICKET]}")


def describe_record(record: LogPattern) -> str:
    time = f"{record.first_seen:%H:%M:%S}" if record.first_seen else "unknown"
    attributes = f"id={record.id} host={record.host} file={record.path[-48:]} utc={time}"
    attributes += f" count={record.count}" if record.count > 1 else ""
    attributes += f" history={record.novelty}" if record.novelty != "unknown" else ""
    attributes += f" repeating_since={record.since:%Y-%m-%dT%H:%M}" if record.since else ""
    ranges = (
        f"\n[a number in it ran from {each.low:.12g} to {each.high:.12g}] {each.text}" for each in record.extremes
    )
    return tagged("record", record.text + "".join(ranges), attributes)


def describe_finding(finding: Finding) -> str:
    lines = [
        f"class: {finding.error_class} (confidence {finding.confidence:.2f})",
        f"culprit: {finding.culprit or 'none'}",
        f"{finding.label}: {finding.explanation}",
        f"records: {_ids(finding.citations) or 'none'}",
        *(f"because: {link.claim} [{_ids(link.citations)}]" for link in finding.chain),
        *(f"rival: {rival.error_class}, {rival.label}" for rival in finding.rivals),
        *(f"suspect: {each.name}, {each.error_class}, {each.score:.2f}" for each in finding.suspects),
    ]
    return "\n".join(lines)


def describe_outcome(outcome: SourceOutcome) -> str:
    return f"{outcome.host} via {outcome.source}: {outcome.status} {outcome.detail}".strip()


def describe_memory(memory: Memory) -> str:
    text = f"{memory.incident_number}: {memory.error_class}, {memory.label[:150]}. Fix: {memory.fix[:300] or 'unknown'}"
    if remedy := memory.remedy:
        return f"{text.rstrip('.')}. ARIA ran: {remedy.summary[:200].rstrip('.')}; {_REMEDY_OUTCOMES[remedy.outcome]}."
    return text


def describe_specialist(finding: SpecialistFinding) -> str:
    """What it found is given as records, so that it can be cited."""
    lines = [f"examined: {finding.examined}" if finding.examined else "It had no data."]
    lines += [
        f"{record_of(each).id}: {each.kind} on {each.entity}, strength {each.strength:.2f}"
        + (f", explained by an anomaly of {each.follows}" if each.follows else "")
        for each in finding.anomalies
    ] or ["Nothing was abnormal."] * bool(finding.examined)
    records = (describe_record(record_of(each)) for each in finding.anomalies)
    return "\n".join([tagged("specialist", "\n".join(lines), f"name={finding.specialist}"), *records])


def describe_change(change: Change) -> str:
    return f"{change.number} on {change.ci}, {change.state}, began {change.began_at or 'unknown'}: {change.title[:150]}"


def describe_case(report: Report) -> str:
    """All but the verdict."""
    parts = [describe_ticket(report.incident), *(tagged("hint", hint.text) for hint in report.hints)]
    if evidence := report.evidence:
        unread = [each.name for each in report.targets.neighbours[:_MOST_NEIGHBOURS]] if report.targets else []
        unread = [name for name in unread if all(name != outcome.host for outcome in evidence.outcomes)]
        lines = [
            *map(describe_outcome, evidence.outcomes[:_MOST_NEIGHBOURS]),
            *map(describe_outcome, evidence.signal_outcomes),
            *(f"{name}: not read" for name in unread),
        ]
        parts += [tagged("sources", "\n".join(lines)), *map(describe_record, evidence.patterns)]
        parts += map(describe_specialist, evidence.specialists)
    advice = [
        *(describe_memory(each.memory) for each in report.advice.precedents),
        *map(describe_change, report.advice.changes),
    ]
    return "\n".join([*parts, tagged("advice", "\n".join(advice))] if advice else parts)


def describe_report(report: Report) -> str:
    verdict = [tagged("verdict", describe_finding(report.finding))] if report.finding else []
    return "\n".join([describe_case(report), *verdict])


def _ids(citations: Sequence[Citation]) -> str:
    return ", ".join(citation.record.id for citation in citations)
