"""Jaeger, through version 3 of its query API."""

from connectors.telemetry.jaeger.source import JaegerSettings, JaegerSource

__all__ = ["JaegerSettings", "JaegerSource"]
