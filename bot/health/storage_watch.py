"""Notices when the database takes no writes, as on a full disk, and says so without it."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from agents.common.events import log_event
from blocks.common.kit import line, notice
from bot.slack_client.connection import SLACK_FAILURES, Workspace
from storage.drivers.database import StorageError, now_ms
from storage.store import Bookmarks

_PROBE_SECONDS = 120
"""Any write that fails brings the next probe forward."""
_QUIET_MS = 3_600_000
"""A disk that is nearly full takes some writes and not others."""


@dataclass
class StorageWatch:
    bookmarks: Bookmarks
    workspace: Workspace
    channel: str
    is_leader: Callable[[], bool]
    problem: str = ""
    _told_at: int = 0

    async def probe_storage(self) -> float:
        try:
            await self.bookmarks.set("storage.probed_at", str(now_ms()))
        except StorageError as error:
            if not self.problem:
                log_event("storage_failed", logging.ERROR, reason=str(error))
            self.problem = str(error)
            await self._tell_the_channel()
            raise
        self.problem = ""
        return _PROBE_SECONDS

    async def _tell_the_channel(self) -> None:
        if self.is_leader() and now_ms() - self._told_at > _QUIET_MS:
            message = notice(f"⚠️ {line(self.problem, 400)} Until then, tickets and approvals wait.")
            with suppress(*SLACK_FAILURES):
                await self.workspace.client.chat_postMessage(channel=self.channel, **message)
                self._told_at = now_ms()
