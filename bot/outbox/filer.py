"""Opens the records that people asked for, once each. Each carries a marker."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

from agents.common.events import log_event
from agents.models import OperatingMode
from agents.models.filing import MARKER, RECORD_NAMES, Filed, Filing, FilingKind, Tracker
from agents.ports import UpstreamError
from blocks.common.kit import line, notice
from bot.dispatch.sender import MOST_ATTEMPTS, Sender
from storage.repositories.filings import Filings


@dataclass(frozen=True)
class Filer(Sender[Filing]):
    filings: Filings
    trackers: Mapping[FilingKind, Tracker]
    mode: OperatingMode

    async def due(self) -> list[Filing]:
        return await self.filings.due()

    async def send(self, item: Filing) -> None:
        tracker = self._tracker(item)
        if self.mode == "inform" or item.document is None:
            raise UpstreamError("rejected", "ARIA is now in inform mode.")
        if item.sends >= MOST_ATTEMPTS:  # A tracker that makes records, fails and hides them must not be fed for ever.
            raise UpstreamError("rejected", f"{MOST_ATTEMPTS} requests got no clear answer.")
        async with self.marked(item, self.filings.swap_mark):
            filed = await tracker.create(item.document, item.id)
        await self._succeed(item, filed)

    async def find(self, item: Filing) -> bool:
        if filed := await self._tracker(item).find(item):
            await self._succeed(item, filed)
        return filed is not None

    def settle_seconds(self, item: Filing) -> float:
        return self._tracker(item).settle_seconds

    async def postpone(self, item: Filing, error: UpstreamError, seconds: float) -> None:
        log_event("filing_delayed", logging.WARNING, incident_number=item.incident_number, reason=str(error))
        await self.filings.postpone(item, str(error), seconds)

    async def give_up(self, item: Filing, error: UpstreamError) -> None:
        outcome = f"may or may not exist; search for “{MARKER}{item.id}”" if item.attempted_at else "was not opened"
        problem = f"The {RECORD_NAMES[item.kind]} {outcome}. {error}"
        log_event("filing_failed", logging.ERROR, incident_number=item.incident_number, reason=problem)
        await self.filings.fail(item, problem, notice(f"<@{item.requested_by}> {line(problem, 500)}"))

    def _tracker(self, filing: Filing) -> Tracker:
        if filing.kind not in self.trackers:
            raise UpstreamError("rejected", "It is no longer set up under follow_up.")
        return self.trackers[filing.kind]

    async def _succeed(self, filing: Filing, filed: Filed) -> None:
        await self.filings.succeed(filing, filed)
        log_event("record_filed", incident_number=filing.incident_number, kind=filing.kind, record=filed.key)
