"""Opens the records that people asked for, once each. No tracker has an idempotency key, so each carries a marker."""

import asyncio
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from agents.common.events import log_event
from agents.models import OperatingMode
from agents.models.filing import MARKER, RECORD_NAMES, Document, Filed, Filing, FilingKind, Tracker
from agents.ports import UpstreamError
from blocks.common.kit import line, notice
from storage.repositories.filings import Filings

_IDLE_SECONDS = 0.5
_LONGEST_WAIT = 300
_MOST_SENDS = 3
"""For one click. A tracker that makes records, fails and then hides them must not be fed for ever."""
_SURELY_NOT_MADE = ("rate_limited", "refused", "forbidden", "rejected")


@dataclass(frozen=True)
class Filer:
    filings: Filings
    trackers: Mapping[FilingKind, Tracker]
    mode: OperatingMode

    async def file_due(self) -> float:
        """Gives the seconds to wait before the next."""
        tries = await asyncio.gather(*map(self._try, await self.filings.due()), return_exceptions=True)
        for outcome in tries:
            if isinstance(outcome, BaseException):
                raise outcome
        return _IDLE_SECONDS

    async def _try(self, filing: Filing) -> None:
        tracker = self.trackers.get(filing.kind)
        if tracker is None or filing.document is None:
            await self._give_up(filing, "It is no longer set up under follow_up.")
            return
        # Taken before the search, which proves nothing if it began too early.
        is_settling = filing.attempted_at and _seconds_since(filing.attempted_at) < tracker.settle_seconds
        try:
            if filing.attempted_at and (filed := await tracker.find(filing)):
                await self._succeed(filing, filed)
            elif is_settling:
                await self._postpone(filing, "The first request may have arrived, so ARIA is looking for it.")
            elif self.mode == "inform":
                await self._give_up(filing, "ARIA is now in inform mode.")
            elif filing.sends >= _MOST_SENDS:
                await self._give_up(filing, f"{_MOST_SENDS} requests got no clear answer.")
            else:
                await self._send(filing, filing.document, tracker)
        except UpstreamError as error:
            if error.is_passing:
                log_event("filing_delayed", logging.WARNING, incident_number=filing.incident_number, reason=str(error))
                await self._postpone(filing, str(error), error.retry_after or 0)
            else:
                await self._give_up(filing, str(error))

    async def _send(self, filing: Filing, document: Document, tracker: Tracker) -> None:
        if not await self.filings.begin_send(filing):
            return
        try:
            filed = await tracker.create(document, filing.id)
        except UpstreamError as error:
            if error.failure in _SURELY_NOT_MADE:
                await self.filings.undo_send(filing)
            raise
        await self._succeed(filing, filed)

    async def _succeed(self, filing: Filing, filed: Filed) -> None:
        await self.filings.succeed(filing, filed)
        log_event("record_filed", incident_number=filing.incident_number, kind=filing.kind, record=filed.key)

    async def _postpone(self, filing: Filing, problem: str, at_least: float = 0) -> None:
        delay = max(at_least, min(_seconds_since(filing.requested_at) / 4, _LONGEST_WAIT), 1)
        await self.filings.postpone(filing, problem, delay)

    async def _give_up(self, filing: Filing, reason: str) -> None:
        name = RECORD_NAMES[filing.kind]
        if filing.attempted_at:
            problem = f"The {name} may or may not exist; search for “{MARKER}{filing.id}”. {reason}"
        else:
            problem = f"The {name} was not opened. {reason}"
        log_event("filing_failed", logging.ERROR, incident_number=filing.incident_number, reason=problem)
        await self.filings.fail(filing, problem, notice(f"<@{filing.requested_by}> {line(problem, 500)}"))


def _seconds_since(moment: datetime) -> float:
    return (datetime.now(UTC) - moment).total_seconds()
