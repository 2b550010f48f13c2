"""Prometheus, and whatever else speaks its query API."""

from connectors.telemetry.prometheus.settings import PrometheusSettings
from connectors.telemetry.prometheus.source import PrometheusSource

__all__ = ["PrometheusSettings", "PrometheusSource"]
