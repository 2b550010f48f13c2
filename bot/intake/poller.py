"""Asks ServiceNow for new tickets. Its cursor is stored, so it catches up after downtime."""

import json
import logging
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from agents.common.events import log_event
from agents.models import Incident
from agents.ports import Tickets, UpstreamError
from bot.intake.intake import Intake
from connectors.servicenow.settings import ServiceNowSettings
from storage.store import Bookmarks

FIRST_LOOK_BACK = timedelta(minutes=15)
_OVERLAP = timedelta(minutes=1)
_OLDEST_BACKLOG = timedelta(days=365)
_HANDED_OVER_WITHIN = timedelta(hours=24)
"""When the groups change, a ticket this young is not yet their backlog."""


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
    _offered: set[str] = field(default_factory=set)
    """The last poll's tickets. Polls overlap, so most come again."""

    async def poll(self) -> float:
        """Gives the seconds to wait before the next."""
        pause = await self._poll()
        self.due_at = time.monotonic() + pause
        return pause

    async def _poll(self) -> float:
        try:
            await self._admit_news()
        except UpstreamError as error:
            if str(error) != self.problem:
                log_event("poll_failed", logging.WARNING, reason=str(error))
            self.problem = str(error)
            return max(self.settings.poll_seconds, error.retry_after or 0)
        self.last_success, self.problem = datetime.now(UTC), ""
        return self.settings.poll_seconds

    async def _admit_news(self) -> None:
        """Every time here is ServiceNow's."""
        began = await self.tickets.now()
        watching_since = await self._bookmark("poller.watching_since", began - FIRST_LOOK_BACK, began)
        cursor = await self._bookmark("poller.cursor", watching_since, began)
        groups = self.settings.assignment_groups if isinstance(self.settings.assignment_groups, tuple) else None
        backlog = await self._backlog(groups, max(watching_since, cursor - _HANDED_OVER_WITHIN)) if groups else None
        changed = await self.tickets.changed_since(cursor - _OVERLAP, groups)
        self._offered &= {ticket.number for ticket in changed}
        for ticket in sorted(changed, key=lambda each: each.priority):
            is_old = ticket.number in backlog if backlog is not None else _made_before(ticket, watching_since)
            if ticket.is_open and (ticket.priority == "P1" or not is_old) and ticket.number not in self._offered:
                await self.intake.admit(ticket, "poll")
                self._offered.add(ticket.number)
        if changed or began - cursor > _OVERLAP:  # A quiet poll is not worth a write.
            await self.bookmarks.set("poller.cursor", began.isoformat())

    async def _backlog(self, groups: tuple[str, ...], before: datetime) -> set[str] | None:
        """What the groups held when ARIA began to watch them. Any other ticket is news there, however old it is.

        None if that is more than can be listed.
        """
        stored = json.loads(await self.bookmarks.get("poller.backlog") or "{}")
        if stored.get("groups") != sorted(groups):
            try:
                held = await self.tickets.changed_since(before - _OLDEST_BACKLOG, groups)
                numbers = [each.number for each in held if each.is_open and _made_before(each, before)]
            except UpstreamError as error:
                if error.failure != "rejected":
                    raise
                numbers = None
            stored = {"groups": sorted(groups), "numbers": numbers}
            await self.bookmarks.set("poller.backlog", json.dumps(stored))
        return None if stored["numbers"] is None else set(stored["numbers"])

    async def _bookmark(self, name: str, default: datetime, now: datetime) -> datetime:
        """One in the future was set by a clock that was wrong."""
        stored = await self.bookmarks.get(name)
        if stored and (when := datetime.fromisoformat(stored)) <= now + _OVERLAP:
            return when
        await self.bookmarks.set(name, default.isoformat())
        return default


def _made_before(ticket: Incident, when: datetime) -> bool:
    made = ticket.created_at or ticket.opened_at
    return made is not None and made < when
