"""Failed YARN applications: their diagnostics, their containers' logs and the health of their nodes."""

from connectors.logs.yarn.settings import YarnSettings
from connectors.logs.yarn.source import YarnSource

__all__ = ["YarnSettings", "YarnSource"]
