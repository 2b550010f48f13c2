"""The model is optional, so a failed look-up never stops the start. It is still asked: a gateway may hide only that."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from agents.common.events import log_event
from agents.ports import UpstreamError
from storage.repositories.runs import Run

_SECONDS = 15


@dataclass
class ModelCheck:
    reason: str = ""
    checked_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    def problem(self, latest: Sequence[Run]) -> str:
        """Until the model has answered since."""
        findings = (run.report.finding for run in latest if run.started_at > self.checked_at)
        if any(finding and finding.answered_by == "model" for finding in findings):
            self.reason = ""
        return self.reason and f"A model could not be looked up. Signatures answer whenever it fails. {self.reason}"


async def check_models(checks: Sequence[Callable[[], Awaitable[None]]]) -> ModelCheck:
    try:
        async with asyncio.timeout(_SECONDS):
            for check in checks:
                await check()
    except (UpstreamError, TimeoutError) as error:
        reason = str(error) or "It did not answer."
        log_event("upstream_down", logging.WARNING, reason=reason)
        return ModelCheck(reason)
    return ModelCheck()
