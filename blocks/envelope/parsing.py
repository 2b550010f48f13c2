"""Agents' output that was made elsewhere, by a caller or another ARIA, as the chain's own values."""

import hashlib
import math
import re
from collections.abc import Iterable
from datetime import datetime
from itertools import islice
from typing import TypeVar

from pydantic import BaseModel

from agents.common.references import references_in
from agents.extractor.excerpts import quote
from agents.models import (
    Citation,
    Comparison,
    Evidence,
    Finding,
    Incident,
    Link,
    LogPattern,
    NextStep,
    Rival,
    SourceOutcome,
    SpecialistFinding,
    Suspect,
    Target,
    Targets,
)
from agents.models.evidence import Actor
from agents.reader.reader import MOST_HOSTS
from agents.redaction.masking import redact
from blocks.envelope.shapes import Classification, IncidentMetadata, LogLine, LogResult, RunComparison

Reply = TypeVar("Reply", bound=BaseModel)

LONGEST_TEXT = 8_000
MOST_ITEMS = 200
YEARS = range(1971, 2200)
_LARGEST_NUMBER = 10**9
_HOST_NAME = re.compile(r"\w[\w.-]{0,252}")
_NO_HOST = "supplied"


def cleaned(reply: Reply) -> Reply:
    """With every text redacted, and every text, list, number and time bounded."""
    return reply.model_validate(_cleaned(reply.model_dump()))


def _cleaned(value: object) -> object:
    match value:
        case str():
            # Cutting first could leave half a secret, in no shape that redaction knows.
            return redact(value.replace("\0", ""))[:LONGEST_TEXT]
        case {"low": float(low), "high": float(high), "text": str(text)} if math.isfinite(high - low):
            return {"low": low, "high": high, "text": _cleaned(text)}  # A log's own numbers have no bounds.
        case dict():
            return {_cleaned(key): _cleaned(item) for key, item in islice(value.items(), MOST_ITEMS)}
        case list() | tuple():
            return [_cleaned(item) for item in value[:MOST_ITEMS]]
        case datetime():
            return value if value.year in YEARS else None
        case int() | float():
            return min(value, _LARGEST_NUMBER) if value >= 0 else 0
    return value


def incident_of(number: str, metadata: IncidentMetadata) -> Incident:
    """It has no sys_id and no link, so it can neither steer a write nor put a URL on a card."""
    return Incident(
        number=number,
        short_description=metadata.short_description,
        description=metadata.long_description or "",
        priority=metadata.priority,
        state=metadata.state,
        ci=metadata.affected_ci or "",
        assignment_group=metadata.assigned_group or "",
        caller=metadata.caller or "",
        opened_at=metadata.opened_at,
    )


def targets_of(metadata: IncidentMetadata) -> Targets:
    return Targets(
        hosts=_hosts(metadata.hosts),
        neighbours=_hosts(metadata.neighbours),
        platform=metadata.platform_tag,
        references=references_in(f"{metadata.short_description}\n{metadata.long_description or ''}"),
        resolution_path="given",
        model_extraction=metadata.llm_extraction,
    )


def _hosts(names: Iterable[str]) -> tuple[Target, ...]:
    return tuple(Target(name=name) for name in dict.fromkeys(names) if _HOST_NAME.fullmatch(name))[:MOST_HOSTS]


def evidence_of(result: LogResult) -> Evidence:
    patterns = tuple(map(_pattern, result.log_lines))
    whole = SourceOutcome(
        source="api",
        host=_NO_HOST,
        status="read" if patterns else "empty",
        query=result.query_executed,
        lines=max(result.total_scanned, len(patterns)),
        is_aggregator=result.tier_used == "aggregator",
    )
    return Evidence(
        patterns=patterns,
        outcomes=tuple(SourceOutcome.model_validate(dict(source)) for source in result.sources) or (whole,),
        window=result.window,
        job_ending=result.job_ending,
        rounds=result.rounds,
        trail=result.trail,
        specialists=tuple(SpecialistFinding.model_validate(each.model_dump()) for each in result.specialists),
        signal_outcomes=tuple(SourceOutcome.model_validate(dict(source)) for source in result.signal_sources),
        comparisons=tuple(map(_comparison, result.comparisons)),
        actors=tuple(Actor.model_validate(dict(each) | {"record": _pattern(each.record)}) for each in result.actors),
    )


def _comparison(comparison: RunComparison) -> Comparison:
    differences = [
        dict(each)
        | {
            "tonight": _pattern(each.tonight),
            "before": each.before and _pattern(each.before),
            "related": tuple(map(_pattern, each.related)),
        }
        for each in comparison.differences
    ]
    last = comparison.last_record and _pattern(comparison.last_record)
    return Comparison.model_validate(dict(comparison) | {"last_record": last, "differences": differences})


def _pattern(line: LogLine) -> LogPattern:
    host = line.host or line.source.partition(":")[0] or _NO_HOST
    filled = {
        "id": line.id or hashlib.sha256(f"{line.source} {line.message}".encode()).hexdigest()[:8],
        "text": line.message,
        "host": host,
        "hosts": line.hosts or (host,),
        "path": line.source.removeprefix(host).removeprefix(":"),
        "first_seen": line.timestamp,
        "last_seen": line.last_seen or line.timestamp,
    }
    return LogPattern.model_validate(dict(line) | filled)


def finding_of(verdict: Classification, evidence: Evidence | None) -> Finding:
    records = evidence.patterns if evidence else ()

    def cite(text: str) -> Citation:
        record = next((each for each in records if text in each.text), None) or _pattern(LogLine(message=text))
        return Citation(record=record, quote=quote(text))

    links = [(link.claim, [each for each in records if each.id in link.record_ids]) for link in verdict.chain]
    return Finding(
        error_class=verdict.error_class,
        label=verdict.error_label.strip() or verdict.error_class,
        explanation=verdict.explanation,
        confidence=verdict.confidence,
        culprit=verdict.culprit,
        citations=tuple(cite(text) for text in verdict.supporting_evidence if text.strip()),
        symptom=cite(verdict.symptom) if verdict.symptom else None,
        values=tuple(verdict.values.items()),
        rerun=verdict.rerun,
        owner=verdict.owner,
        next_steps=verdict.next_steps or tuple(NextStep(text=text) for text in verdict.recommended_actions),
        warning=verdict.warning or "",
        rivals=tuple(Rival(error_class=rival.error_class, label=rival.error_label) for rival in verdict.rivals),
        suspects=tuple(Suspect.model_validate(dict(suspect)) for suspect in verdict.suspects),
        doubts=verdict.doubts,
        chain=tuple(
            Link(claim=claim, citations=tuple(Citation(record=each, quote=quote(each.text)) for each in cited[:3]))
            for claim, cited in links[:8]
            if cited
        ),
        to_settle=verdict.to_settle or "",
        review=verdict.review,
        dissent=verdict.dissent,
        answered_by=verdict.answered_by,
    )
