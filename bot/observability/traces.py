"""OpenTelemetry spans, each made once its work has ended.

A trace's id and its root's come from the run's id, so a run that another process takes over stays one trace.
"""

import hashlib
import os
import secrets
import time
from contextvars import ContextVar
from importlib.metadata import version

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.util.instrumentation import InstrumentationScope
from opentelemetry.trace import SpanContext, SpanKind, Status, StatusCode, TraceFlags

from bot.observability.logs import current_run
from bot.observability.telemetry import Work

_STANDARD_NAMES = {"tokens_in": "gen_ai.usage.input_tokens", "tokens_out": "gen_ai.usage.output_tokens"}
_agent_span: ContextVar[int | None] = ContextVar("agent_span", default=None)
"""Agents run side by side, each in its own task, and the tasks that read sources inherit this from theirs."""


class Traces:
    def __init__(self) -> None:
        release = version("aria-incident-bot")
        service = os.environ.get("OTEL_SERVICE_NAME") or "aria"
        self._resource = Resource.create({"service.name": service, "service.version": release})
        self._scope = InstrumentationScope("aria", release)
        self._processor = BatchSpanProcessor(OTLPSpanExporter())

    def begin_agent(self) -> None:
        _agent_span.set(_new_span_id())

    def add(self, work: Work) -> None:
        if (run := current_run()) is None or work.kind == "decision":
            return
        run_id, incident_number = run
        digest = hashlib.sha256(run_id.encode()).digest()
        trace_id, root_id = int.from_bytes(digest[:16]), int.from_bytes(digest[16:24])
        span_id, parent_id = _place(work, root_id)
        attributes = {_STANDARD_NAMES.get(name, f"aria.{name}"): value for name, value in work.facts.items()}
        attributes |= {"aria.run_id": run_id, "aria.incident_number": incident_number, "aria.status": work.status}
        if work.kind == "model" and work.name:
            attributes["gen_ai.response.model"] = work.name
        now = time.time_ns()
        span = ReadableSpan(
            name=f"{work.kind} {work.name}".strip(),
            context=_context(trace_id, span_id),
            parent=_context(trace_id, parent_id) if parent_id else None,
            resource=self._resource,
            attributes=attributes,
            kind=SpanKind.CLIENT if work.kind in ("source", "model") else SpanKind.INTERNAL,
            status=Status(StatusCode.ERROR if work.status == "failed" else StatusCode.UNSET),
            start_time=now - round(work.seconds * 1e9),
            end_time=now,
            instrumentation_scope=self._scope,
        )
        self._processor.on_end(span)

    def close(self) -> None:
        """Sends what is left."""
        self._processor.shutdown()  # type: ignore[no-untyped-call]


def _place(work: Work, root_id: int) -> tuple[int, int | None]:
    """Its span's id, and the parent's."""
    if work.kind == "run":
        return root_id, None
    agent_id = _agent_span.get()
    if work.kind == "agent":
        _agent_span.set(None)
        return agent_id or _new_span_id(), root_id
    return _new_span_id(), agent_id or root_id


def _new_span_id() -> int:
    return secrets.randbits(64) or 1


def _context(trace_id: int, span_id: int) -> SpanContext:
    return SpanContext(trace_id, span_id, is_remote=False, trace_flags=TraceFlags(TraceFlags.SAMPLED))
