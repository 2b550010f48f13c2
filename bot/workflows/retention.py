"""Applies `runtime.retention_days`, a little at a time, so that nothing else waits for it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from agents.common.events import log_event
from bot.workflows.engine import Engine
from storage.repositories.pruning import BATCH, Pruning

_SECONDS_BETWEEN_BATCHES = 0.5
_SECONDS_WHEN_DONE = 3600


@dataclass(frozen=True)
class Retention:
    pruning: Pruning
    engine: Engine
    days: int

    async def prune(self) -> float:
        """Gives the seconds to wait before the next."""
        before = datetime.now(UTC) - timedelta(days=self.days)
        rows, workflows = await self.pruning.prune(before), await self.engine.forget_finished(before, BATCH)
        if not (rows or workflows):
            return _SECONDS_WHEN_DONE
        log_event("old_data_pruned", rows=rows, workflows=workflows)
        return _SECONDS_BETWEEN_BATCHES
