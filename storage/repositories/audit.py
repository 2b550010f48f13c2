"""The audit trail. Entries are only ever added, each in the transaction of what it records.

Each entry's hash covers the one before it, so an entry that was changed or removed shows in the next export.
"""

import hashlib
import json
from collections.abc import AsyncIterator

from storage.drivers.database import Query, Repository, Row, now_ms

_PAGE = 500


def record(query: Query, actor: str, event: str, incident_number: str, **detail: object) -> None:
    """`actor` is a Slack user id, or `ARIA`. Writers take turns in both databases, so no position is given twice."""
    last = query("SELECT position, hash FROM audit ORDER BY position DESC LIMIT 1")
    entry = {
        "position": last[0]["position"] + 1 if last else 1,
        "made_at": now_ms(),
        "actor": actor,
        "event": event,
        "incident_number": incident_number,
        "detail": json.dumps(detail, sort_keys=True),
    }
    query(
        """INSERT INTO audit (position, made_at, actor, event, incident_number, detail, hash)
           VALUES (:position, :made_at, :actor, :event, :incident_number, :detail, :hash)""",
        **entry,
        hash=hash_of(entry, last[0]["hash"] if last else ""),
    )


def hash_of(entry: Row, previous_hash: str) -> str:
    fields = [entry[name] for name in ("position", "made_at", "actor", "event", "incident_number", "detail")]
    return hashlib.sha256(json.dumps([previous_hash, *fields]).encode()).hexdigest()


class Audit(Repository):
    async def record(self, actor: str, event: str, incident_number: str, **detail: object) -> None:
        await self._db.transaction(lambda query: record(query, actor, event, incident_number, **detail))

    async def of_incident(self, number: str) -> list[Row]:
        """Oldest first. `detail` is JSON."""
        sql = "SELECT * FROM audit WHERE incident_number = :number ORDER BY position LIMIT :most"
        return await self._db.rows(sql, number=number, most=_PAGE)

    async def entries(self) -> AsyncIterator[Row]:
        """All of them, oldest first."""
        sql, after = "SELECT * FROM audit WHERE position > :after ORDER BY position LIMIT :most", 0
        while page := await self._db.rows(sql, after=after, most=_PAGE):
            for entry in page:
                yield entry
            after = page[-1]["position"]
