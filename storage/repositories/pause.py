"""Whether an approver has stopped all unattended writes."""

import uuid

from storage.drivers.database import Query, Repository, transactional
from storage.repositories.audit import record
from storage.repositories.posts import Content, add_direct_post

PAUSED_BY = "SELECT value FROM bookmarks WHERE name = 'paused_by'"


class Pause(Repository):
    async def by(self) -> str | None:
        return next((row["value"] for row in await self._db.rows(PAUSED_BY)), None)

    @transactional
    def switch(self, query: Query, is_on: bool, user: str, channel: str, notice: Content) -> bool:
        """False if it was so already."""
        if bool(query(PAUSED_BY)) == is_on:
            return False
        if is_on:
            query("INSERT INTO bookmarks (name, value) VALUES ('paused_by', :user)", user=user)
        else:
            query("DELETE FROM bookmarks WHERE name = 'paused_by'")
        event = "paused" if is_on else "resumed"
        record(query, user, event, "", summary=f"Unattended writes were {event}.")
        add_direct_post(query, f"{event}:{uuid.uuid4().hex}", channel, None, notice)
        return True
