"""The model is optional, so a failed look-up never stops the start. It is still asked: a gateway may hide only that."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from agents.common.events import log_event
from agents.models.truth import Truth
from agents.ports import UpstreamError
from storage.repositories.runs import Runs

_SECONDS = 15


@dataclass
class ModelCheck:
    reason: str = ""
    checked_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    async def problem(self, latest: Sequence[Truth], runs: Runs) -> str:
        """Until the model has answered since."""
        for truth in latest:
            run = await runs.get(truth.run_id) if self.reason and truth.found.model_calls else None
            if run and run.started_at > self.checked_at:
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
