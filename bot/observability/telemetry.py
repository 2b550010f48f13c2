"""Reads the log events as pieces of finished work, from which both the metrics and the traces are made.

Only the fields named here leave ARIA, and none of them holds ticket or log text.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from agents.common.events import listening
from bot.common.errors import SetupError

Kind = Literal["run", "agent", "source", "model", "decision"]
_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


@dataclass(frozen=True)
class Work:
    kind: Kind
    name: str
    """Of the agent, the source or the model."""
    status: str
    seconds: float
    facts: Mapping[str, Any]


@dataclass(frozen=True)
class _Reading:
    kind: Kind
    named_by: str = ""
    status: str = "done"
    """For an event that has none of its own."""
    facts: tuple[str, ...] = ()


_READINGS = {
    "pipeline_completed": _Reading(
        "run", facts=("error_class", "confidence", "confidence_band", "react_loop_iterations")
    ),
    "agent_completed": _Reading("agent", "agent_name"),
    "agent_failed": _Reading("agent", "agent_name", "failed", ("error_class",)),
    "log_query_completed": _Reading("source", "connector", facts=("lines_returned", "total_scanned")),
    "llm_call_completed": _Reading("model", "model", facts=("purpose", "tokens_in", "tokens_out", "cost_usd")),
    "llm_call_failed": _Reading("model", status="failed", facts=("purpose",)),
    "decision_made": _Reading("decision", facts=("decision",)),
}


def watching(
    on_work: Callable[[Work], None], on_agent_start: Callable[[], None] = lambda: None
) -> AbstractContextManager[None]:
    def listen(event: str, fields: Mapping[str, Any]) -> None:
        if event == "agent_started":
            on_agent_start()
        elif reading := _READINGS.get(event):
            facts = {name: fields[name] for name in reading.facts if fields.get(name) is not None}
            name, status = fields.get(reading.named_by, ""), fields.get("status", reading.status)
            on_work(Work(reading.kind, name, status, (fields.get("duration_ms") or 0) / 1000, facts))

    return listening(listen)


@contextmanager
def tracing() -> Iterator[None]:
    """Does nothing unless one of OpenTelemetry's own variables names a collector."""
    variable = next((name for name in _ENDPOINTS if os.environ.get(name)), None)
    if variable is None or os.environ.get("OTEL_SDK_DISABLED", "").lower() == "true":
        yield
        return
    try:
        from bot.observability.traces import Traces
    except ImportError:
        raise SetupError(f'{variable} needs an extra; in ARIA\'s clone, run pip install ".[tracing]"') from None
    traces = Traces()
    try:
        with watching(traces.add, traces.begin_agent):
            yield
    finally:
        traces.close()
