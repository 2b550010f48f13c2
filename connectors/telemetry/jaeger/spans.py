"""From the OpenTelemetry JSON that Jaeger answers in, to spans."""

from base64 import b64decode
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from agents.models import Span
from agents.redaction.masking import redact

Json = dict[str, Any]

_LONGEST_NAME = 200


def traces_of(resources: Iterable[Json]) -> list[list[Span]]:
    """A trace's spans come under their services, among other traces'. One that was stored twice counts once."""
    traces: dict[str, dict[str, Span]] = {}
    for resource in resources:
        service = _attributes(resource.get("resource") or {}).get("service.name") or "unknown"
        for scope in resource.get("scopeSpans") or resource.get("instrumentationLibrarySpans") or ():
            for span in (_span(service, each) for each in scope.get("spans") or ()):
                traces.setdefault(span.trace_id, {})[span.span_id] = span
    return [list(spans.values()) for spans in traces.values()]


def _span(service: str, span: Json) -> Span:
    start, span_id, parent_id = int(span["startTimeUnixNano"]), _id(span["spanId"]), _id(span.get("parentSpanId") or "")
    return Span(
        trace_id=_id(span["traceId"]),
        span_id=span_id,
        parent_id=parent_id if parent_id.strip("0") and parent_id != span_id else "",
        service=_name(service[:2000]),
        operation=_name((span.get("name") or "")[:2000]),
        start=start / 1e9,
        duration_ms=max(0, int(span.get("endTimeUnixNano") or start) - start) / 1e6,
        is_error=_has_failed(span),
    )


def _id(text: str) -> str:
    """Jaeger 1 wrote them in Base64, where eight or sixteen bytes always end in a sign that hex does not have."""
    return b64decode(text).hex() if text.endswith("=") else text


def _has_failed(span: Json) -> bool:
    said = _attributes(span)
    status = said.get("http.response.status_code") or said.get("http.status_code", "")
    is_marked = (span.get("status") or {}).get("code") in (2, "STATUS_CODE_ERROR")
    return is_marked or said.get("error", "").lower() == "true" or (len(status) == 3 and status.startswith("5"))


def _attributes(holder: Json) -> dict[str, str]:
    """Each value comes in an object that names its type."""
    pairs = holder.get("attributes") or ()
    return {pair["key"]: str(value) for pair in pairs for value in (pair.get("value") or {}).values()}


@lru_cache(maxsize=4096)
def _name(text: str) -> str:
    """Some tracers name an operation by its whole URL or statement."""
    return redact(text)[:_LONGEST_NAME]
