"""From Jaeger's JSON to spans."""

from functools import lru_cache
from typing import Any

from agents.models import Span
from agents.redaction.masking import redact

Json = dict[str, Any]

_LONGEST_NAME = 200


def spans_of(trace: Json) -> list[Span]:
    """A span that was stored twice counts once."""
    processes = trace.get("processes") or {}
    spans = (_span(str(trace["traceID"]), span, processes) for span in trace["spans"] or ())
    return list({span.span_id: span for span in spans}.values())


def _span(trace_id: str, span: Json, processes: Json) -> Span:
    process = span.get("process") or processes.get(span.get("processID", "")) or {}
    return Span(
        trace_id=trace_id,
        span_id=str(span["spanID"]),
        parent_id=_parent(span),
        service=_name((process.get("serviceName") or "unknown")[:2000]),
        operation=_name((span.get("operationName") or "")[:2000]),
        start=int(span["startTime"]) / 1e6,
        duration_ms=max(0, int(span["duration"])) / 1e3,
        is_error=any(map(_marks_an_error, span.get("tags") or ())),
    )


def _parent(span: Json) -> str:
    """A reference into another trace is a link, such as from a batch to its messages, and not a parent."""
    references = [
        each
        for each in span.get("references") or ()
        if each["traceID"] == span["traceID"] and each["spanID"] != span["spanID"]
    ]
    references.sort(key=lambda each: each["refType"] != "CHILD_OF")
    return str(references[0]["spanID"]) if references else ""


def _marks_an_error(tag: Json) -> bool:
    match tag["key"]:
        case "error":
            return str(tag["value"]).lower() == "true"
        case "otel.status_code":
            return bool(tag["value"] == "ERROR")
        case "http.status_code" | "http.response.status_code":
            return len(status := str(tag["value"])) == 3 and status.startswith("5")
    return False


@lru_cache(maxsize=4096)
def _name(text: str) -> str:
    """Some tracers name an operation by its whole URL or statement."""
    return redact(text)[:_LONGEST_NAME]
