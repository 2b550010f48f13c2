"""A report in the shapes that `--json` and the HTTP routes answer in."""

from typing import Any, Literal

from pydantic import BaseModel

from agents.models import Comparison, Evidence, Finding, LogPattern, Report, Targets
from blocks.envelope.shapes import (
    AgentKey,
    Claim,
    Classification,
    Envelope,
    IncidentMetadata,
    LogActor,
    LogLine,
    LogResult,
    PipelineResult,
    RankedSuspect,
    RivalClass,
    RunComparison,
    SourceRead,
    SpecialistResult,
)

Json = dict[str, Any]


def envelope(
    number: str | None,
    data: BaseModel | Json | None,
    error: str | None = None,
    duration_ms: int = 0,
    agent: Literal[AgentKey, "pipeline"] = "pipeline",
) -> Json:
    return Envelope(
        status="error" if error else "success",
        agent=agent,
        incident_number=number,
        duration_ms=duration_ms,
        data=data.model_dump(mode="json") if isinstance(data, BaseModel) else data,
        error=error,
    ).model_dump(mode="json")


def pipeline_envelope(report: Report) -> Json:
    if report.finding is None:
        return envelope(report.incident.number, None, problem(report) or "No diagnosis was made.", report.duration_ms)
    return envelope(report.incident.number, pipeline_result(report), None, report.duration_ms)


def problem(report: Report) -> str | None:
    return " ".join(f"The {step.agent} failed: {step.detail}" for step in report.failed_steps) or None


def pipeline_result(report: Report) -> PipelineResult:
    advice, finding = report.advice, report.finding
    return PipelineResult(
        incident_metadata=incident_metadata(report),
        log_result=log_result(report) if report.evidence or finding else None,
        classification=classification(finding) if finding else None,
        runbooks=advice.runbooks,
        seen_before=tuple(each.memory.model_copy(update={"terms": ()}) for each in advice.precedents),
        impact=advice.impact,
        changes=advice.changes,
        supplied=report.supplied,
        error=problem(report),
    )


def incident_metadata(report: Report) -> IncidentMetadata:
    incident, targets = report.incident, report.targets or Targets()
    return IncidentMetadata(
        incident_number=incident.number,
        short_description=incident.short_description,
        long_description=incident.description,
        priority=incident.priority,
        state=incident.state,
        affected_ci=incident.ci or None,
        assigned_group=incident.assignment_group or None,
        caller=incident.caller or None,
        opened_at=incident.opened_at,
        llm_extraction=targets.model_extraction,
        platform_tag=targets.platform,
        hosts=tuple(host.name for host in targets.hosts),
        neighbours=tuple(host.name for host in targets.neighbours),
    )


def log_result(report: Report) -> LogResult:
    evidence, targets, hints = report.evidence or Evidence(), report.targets or Targets(), report.advice.log_hints
    used_aggregator = any(each.is_aggregator and each.lines for each in evidence.outcomes)
    return LogResult(
        log_lines=tuple(map(_log_line, evidence.patterns)),
        query_executed="; ".join(dict.fromkeys(each.query for each in evidence.outcomes if each.query)),
        total_scanned=evidence.lines_scanned,
        confidence=report.finding.band if report.finding and evidence.patterns else "low",
        tier_used="aggregator" if used_aggregator else "kb_fallback",
        kb_hint_used=bool(hints.paths or hints.keywords),
        log_query_plan={"hosts": [host.name for host in targets.hosts]} if targets.model_extraction else None,
        trail=evidence.trail,
        window=evidence.window,
        sources=tuple(SourceRead.model_validate(dict(outcome)) for outcome in evidence.outcomes),
        job_ending=evidence.job_ending,
        rounds=evidence.rounds,
        specialists=tuple(SpecialistResult.model_validate(each.model_dump()) for each in evidence.specialists),
        signal_sources=tuple(SourceRead.model_validate(dict(outcome)) for outcome in evidence.signal_outcomes),
        comparisons=tuple(map(_comparison, evidence.comparisons)),
        actors=tuple(
            LogActor.model_validate(dict(each) | {"record": _log_line(each.record)}) for each in evidence.actors
        ),
    )


def _comparison(comparison: Comparison) -> RunComparison:
    differences = [
        dict(each)
        | {
            "tonight": _log_line(each.tonight),
            "before": each.before and _log_line(each.before),
            "related": tuple(map(_log_line, each.related)),
        }
        for each in comparison.differences
    ]
    last = comparison.last_record and _log_line(comparison.last_record)
    return RunComparison.model_validate(dict(comparison) | {"last_record": last, "differences": differences})


def _log_line(record: LogPattern) -> LogLine:
    renamed = {"timestamp": record.first_seen, "message": record.text, "source": f"{record.host}:{record.path}"}
    return LogLine.model_validate(dict(record) | renamed)


def classification(finding: Finding) -> Classification:
    return Classification(
        error_class=finding.error_class,
        error_label=finding.label,
        confidence=finding.confidence,
        confidence_band=finding.band,
        supporting_evidence=tuple(citation.record.text for citation in finding.citations),
        recommended_actions=tuple(step.text for step in finding.next_steps),
        culprit=finding.culprit,
        explanation=finding.explanation,
        symptom=finding.symptom.quote if finding.symptom else None,
        values=dict(finding.values),
        rerun=finding.rerun,
        owner=finding.owner,
        warning=finding.warning or None,
        rivals=tuple(RivalClass(error_class=rival.error_class, error_label=rival.label) for rival in finding.rivals),
        suspects=tuple(RankedSuspect.model_validate(dict(suspect)) for suspect in finding.suspects),
        next_steps=finding.next_steps,
        chain=tuple(
            Claim(claim=link.claim, record_ids=tuple(each.record.id for each in link.citations))
            for link in finding.chain
        ),
        to_settle=finding.to_settle or None,
        review=finding.review,
        dissent=finding.dissent,
        doubts=finding.doubts,
        answered_by=finding.answered_by,
        given_by=finding.given_by or None,
    )
