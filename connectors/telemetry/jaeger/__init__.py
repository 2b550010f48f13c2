"""Jaeger, through the query API that its own UI uses."""

from connectors.telemetry.jaeger.source import JaegerSettings, JaegerSource

__all__ = ["JaegerSettings", "JaegerSource"]
