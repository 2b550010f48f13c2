"""Where a run's bars go, as percentages of a chart's width."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from agents.models import AgentStep, Report

_SLOTS = 48
_THINNEST = 0.6


@dataclass(frozen=True)
class Lane:
    step: AgentStep
    left: float
    width: float


@dataclass(frozen=True)
class ErrorChart:
    start: datetime
    end: datetime
    records: list[float]
    cited: list[float]
    """The part of each slot's records that the verdict rests on."""
    opened: float | None
    """Where the ticket was opened, if that is in view."""

    @property
    def slot_ms(self) -> float:
        return (self.end - self.start).total_seconds() * 1000 / _SLOTS


def timeline(steps: Sequence[AgentStep], now: datetime) -> list[Lane]:
    """A step with no start time, such as one that is still waiting, follows the one before it."""
    first = min((step.started_at for step in steps if step.started_at), default=now)
    spans, end = [], 0.0
    for step in steps:
        start = (step.started_at - first).total_seconds() if step.started_at else end
        end = (now - first).total_seconds() if step.state == "running" else start + step.duration_ms / 1000
        spans.append((start, end))
    whole = max((end for _, end in spans), default=0) or 1
    return [
        Lane(step, min(100 * start / whole, 100 - _THINNEST), max(100 * (end - start) / whole, _THINNEST))
        for step, (start, end) in zip(steps, spans, strict=True)
    ]


def error_chart(report: Report) -> ErrorChart | None:
    """Only a pattern's count and its first and last times are kept, so its records are spread evenly between them."""
    patterns = report.evidence.patterns if report.evidence else ()
    spans = [
        (each, each.first_seen, max(each.first_seen, each.last_seen or each.first_seen))
        for each in patterns
        if each.first_seen
    ]
    if not spans:
        return None
    start, end = min(first for _, first, _ in spans), max(last for _, _, last in spans)
    opened_at = report.incident.opened_at
    if opened_at and start - timedelta(hours=1) <= opened_at <= end + timedelta(hours=1):
        start, end = min(start, opened_at), max(end, opened_at)
    margin = max((end - start) / 20, timedelta(seconds=30))
    start, end = start - margin, end + margin
    # A comparison cites a line under an id of its own.
    proof = [citation.record for citation in report.finding.citations] if report.finding else []
    records, cited = [0.0] * _SLOTS, [0.0] * _SLOTS
    for pattern, first, last in spans:
        left, right = (int(_SLOTS * ((moment - start) / (end - start))) for moment in (first, last))
        share = pattern.count / (right - left + 1)
        is_cited = any(each.id == pattern.id or (each.text, each.first_seen) == (pattern.text, first) for each in proof)
        for slot in range(left, right + 1):
            records[slot] += share
            cited[slot] += share if is_cited else 0
    opened = 100 * ((opened_at - start) / (end - start)) if opened_at and start <= opened_at <= end else None
    return ErrorChart(start, end, records, cited, opened)
