"""Applies `runtime.retention_days`, a little at a time, so that nothing else waits for it."""

from datetime import UTC, datetime, timedelta

from agents.common.events import log_event
from bot.workflows.engine import Engine
from storage.repositories.pruning import BATCH, Pruning

_SECONDS_BETWEEN_BATCHES = 0.5
_SECONDS_WHEN_DONE = 3600


async def prune(pruning: Pruning, engine: Engine, days: int) -> float:
    before = datetime.now(UTC) - timedelta(days=days)
    rows, workflows = await pruning.prune(before), await engine.forget_finished(before, BATCH)
    if rows or workflows:
        log_event("old_data_pruned", rows=rows, workflows=workflows)
    return _SECONDS_BETWEEN_BATCHES if rows or workflows else _SECONDS_WHEN_DONE
