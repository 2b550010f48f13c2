"""Asks ServiceNow for new tickets. Its cursor is stored, so it catches up after downtime."""

import logging
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from agents.common.events import log_event
from agents.ports import Tickets, UpstreamError
from bot.intake.intake import Intake
from connectors.servicenow.settings import ServiceNowSettings
from storage.store import Bookmarks

FIRST_LOOK_BACK = timedelta(minutes=15)
_OVERLAP = timedelta(minutes=1)
_HANDED_OVER_WITHIN = timedelta(hours=24)
"""A ticket often reaches its group some time after it was made. An old one that was merely edited is not news."""


@dataclass
class Poller:
    tickets: Tickets
    intake: Intake
    bookmarks: Bookmarks
    settings: ServiceNowSettings
    last_success: datetime | None = None
    problem: str = ""
    due_at: float = field(default_factory=time.monotonic)
    """When the next poll should begin, on the monotonic clock."""

    async def poll(self) -> float:
        """Gives the seconds to wait before the next."""
        pause = await self._poll()
        self.due_at = time.monotonic() + pause
        return pause

    async def _poll(self) -> float:
        began = datetime.now(UTC)
        watching_since = await self._bookmark("poller.watching_since", began - FIRST_LOOK_BACK)
        cursor = await self._bookmark("poller.cursor", watching_since)
        groups = self.settings.assignment_groups
        try:
            changed = await self.tickets.changed_since(cursor - _OVERLAP, groups if isinstance(groups, tuple) else None)
        except UpstreamError as error:
            if str(error) != self.problem:
                log_event("poll_failed", logging.WARNING, reason=str(error))
            self.problem = str(error)
            return max(self.settings.poll_seconds, error.retry_after or 0)
        oldest_news = max(watching_since, cursor - _HANDED_OVER_WITHIN)
        for incident in sorted(changed, key=lambda each: each.priority):
            made = incident.created_at or incident.opened_at
            if incident.is_open and (made is None or made >= oldest_news):
                await self.intake.admit(incident, "poll")
        await self.bookmarks.set("poller.cursor", began.isoformat())
        self.last_success, self.problem = began, ""
        return self.settings.poll_seconds

    async def _bookmark(self, name: str, default: datetime) -> datetime:
        if stored := await self.bookmarks.get(name):
            return datetime.fromisoformat(stored)
        await self.bookmarks.set(name, default.isoformat())
        return default
