"""What the model is told. Instructions live in the Markdown files here; outside text only ever goes in as data."""

from collections.abc import Sequence
from functools import cache
from importlib import resources

from agents.classifier.anomalies import anomalies_in, record_of
from agents.models import (
    Actor,
    Change,
    Citation,
    Comparison,
    Evidence,
    Finding,
    Incident,
    LogPattern,
    Memory,
    Report,
    SourceOutcome,
    SpecialistFinding,
)
from agents.prompts.citable import CitableRecords, citations_of, records_of
from agents.prompts.comparisons import lines_of, stamp, trimmed

_REFERENCES = {"investigate": ("records", "classes"), "review": ("records", "classes"), "answer": ("records",)}
_MOST_HOSTS = 6
_LONGEST_PATH = 80
_MOST_COMPARISONS = 6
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
    parts = ("ground_rules", name, *_REFERENCES.get(name, ()))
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
    path = record.path if len(record.path) <= _LONGEST_PATH else f"…{record.path[-_LONGEST_PATH:]}"
    first, last, hosts = record.first_seen, record.last_seen, record.hosts
    attributes = f"id={record.id} host={record.host} file={path} utc={stamp(first) if first else 'unknown'}"
    attributes += f" count={record.count}" if record.count > 1 else ""
    attributes += f" last={stamp(last)}" if last and last != first else ""
    if len(hosts) > 1:
        more = f",+{len(hosts) - _MOST_HOSTS}" if hosts[_MOST_HOSTS:] else ""
        attributes += f" hosts={','.join(hosts[:_MOST_HOSTS])}{more}"
    attributes += f" history={record.novelty}" if record.novelty != "unknown" else ""
    attributes += f" repeating_since={stamp(record.since)}" if record.since else ""
    ranges = (
        f"\n[a number in it ran from {each.low:.12g} to {each.high:.12g}] {each.text}" for each in record.extremes
    )
    return tagged("record", record.text + "".join(ranges), attributes)


def describe_comparison(comparison: Comparison, records: CitableRecords) -> str:
    """Its records are named by id, and are the caller's to show."""
    return tagged("comparison", "\n".join(lines_of(comparison, records)))


def describe_finding(finding: Finding, records: CitableRecords) -> str:
    def ids(citations: Sequence[Citation]) -> str:
        return ", ".join(dict.fromkeys(records.id_of(citation.record) for citation in citations))

    lines = [
        f"class: {finding.error_class} (confidence {finding.confidence:.2f})",
        f"culprit: {finding.culprit or 'none'}",
        f"{finding.label}: {finding.explanation}",
        f"rerun: {finding.rerun}",
        f"records: {ids(finding.citations) or 'none'}",
        *(f"because: {link.claim} [{ids(link.citations)}]" for link in finding.chain),
        *(f"doubt: {doubt}" for doubt in finding.doubts),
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
    """What it found is named by id, so that it can be cited."""
    lines = [f"examined: {finding.examined}" if finding.examined else "It had no data."]
    lines += [
        f"{record_of(each).id}: {each.kind} on {each.entity}, strength {each.strength:.2f}"
        + (f", explained by an anomaly of {each.follows}" if each.follows else "")
        for each in finding.anomalies
    ] or ["Nothing was abnormal."] * bool(finding.examined)
    return tagged("specialist", "\n".join(lines), f"name={finding.specialist}")


def describe_change(change: Change) -> str:
    return f"{change.number} on {change.ci}, {change.state}, began {change.began_at or 'unknown'}: {change.title[:150]}"


def describe_report(report: Report, records: CitableRecords | None = None) -> str:
    """Every id that it names is that of a record which it shows, once."""
    records = CitableRecords(report) if records is None else records
    parts = [describe_ticket(report.incident), *(tagged("hint", hint.text) for hint in report.hints)]
    if evidence := report.evidence:
        compared = sorted(evidence.comparisons, key=lambda each: not each.is_named)[:_MOST_COMPARISONS]
        parts += [_describe_sources(report, evidence), *(describe_comparison(each, records) for each in compared)]
        if left_out := len(evidence.comparisons) - len(compared):
            parts.append(f"Comparisons not shown: {left_out}.")
        parts += (_describe_actor(each, records) for each in evidence.actors)
        parts += map(describe_specialist, evidence.specialists)
        shown = [record for each in compared for record in records_of(trimmed(each))]
        shown += (actor.record for actor in evidence.actors)
        shown += [*map(record_of, anomalies_in(evidence)), *(each.record for each in citations_of(report.finding))]
        ids = dict.fromkeys(map(records.id_of, (*shown, *evidence.patterns)))
        parts += (describe_record(records[key]) for key in ids)
    advice = [
        *(describe_memory(each.memory) for each in report.advice.precedents),
        *map(describe_change, report.advice.changes),
    ]
    parts += [tagged("advice", "\n".join(advice))] if advice else []
    parts += [tagged("verdict", describe_finding(report.finding, records))] if report.finding else []
    return "\n".join(parts)


def _describe_actor(actor: Actor, records: CitableRecords) -> str:
    facts = ", ".join(f"{name} {value}" for name, value in actor.facts)
    share = f" ({actor.count} of {actor.among})" if actor.among > 1 else ""
    return tagged("actor", f"{actor.part} in {actor.about}: {actor.id}{share}, {facts} [{records.id_of(actor.record)}]")


def _describe_sources(report: Report, evidence: Evidence) -> str:
    neighbours = [each.name for each in report.targets.neighbours[:_MOST_NEIGHBOURS]] if report.targets else []
    start, end = evidence.window.start, evidence.window.end
    lines = [
        f"window: {stamp(start) if start else 'the start of the logs'} to {stamp(end) if end else 'their end'}",
        *map(describe_outcome, evidence.outcomes[:_MOST_NEIGHBOURS]),
        *map(describe_outcome, evidence.signal_outcomes),
        *(f"{name}: not read" for name in neighbours if all(name != each.host for each in evidence.outcomes)),
        f"the job's ending: {evidence.job_ending}",
    ]
    return tagged("sources", "\n".join(lines))
