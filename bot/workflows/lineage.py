"""Keeps the lineage history within its retention, and its exposures' owners as dbt's manifests have them."""

import asyncio
import logging
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from agents.common.events import log_event
from agents.comparer.lineage.dbt import exposures_in
from agents.comparer.lineage.graph import Node
from bot.common.errors import SetupError
from bot.common.lineage_files import read_artifact
from bot.settings.lineage import LineageSettings
from storage.repositories.lineage import LineageHistory

_SECONDS_BETWEEN_BATCHES = 0.5
_SECONDS_WHEN_DONE = 3600


@dataclass(frozen=True)
class LineageUpkeep:
    history: LineageHistory
    settings: LineageSettings

    async def keep_up(self) -> float:
        """Gives the seconds to wait before the next."""
        if rows := await self.history.prune(datetime.now(UTC) - timedelta(days=self.settings.retention_days)):
            log_event("old_lineage_pruned", rows=rows)
            return _SECONDS_BETWEEN_BATCHES
        for path in self.settings.manifests:
            try:
                await self.history.describe(await asyncio.to_thread(_exposures, path))
            except SetupError as error:
                # dbt may be rewriting it, and what was read before still stands.
                log_event("manifest_unread", logging.WARNING, reason=str(error))
        return _SECONDS_WHEN_DONE


def _exposures(path: Path) -> list[Node]:
    return list(exposures_in(read_artifact(path, "nodes")))
