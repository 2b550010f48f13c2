"""The agents that run somewhere else. Each raises `UpstreamError`."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from agents.common.windows import WindowRequest
from agents.models import Evidence, Finding, Report, Targets


@dataclass(frozen=True)
class Delegates:
    reader: Callable[[Report], Awaitable[Targets]] | None = None
    extractor: Callable[[Report, WindowRequest], Awaitable[Evidence]] | None = None
    classifier: Callable[[Report], Awaitable[Finding]] | None = None
    """It stands in for the investigator too."""
