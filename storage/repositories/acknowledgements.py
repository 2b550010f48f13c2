"""Which tickets autonomous mode has acknowledged, or has left alone. Each is decided once."""

from dataclasses import dataclass
from datetime import timedelta

from agents.models import Incident
from agents.models.acting import ARIA, Acknowledgement
from storage.drivers.database import Database, Query, now_ms
from storage.repositories.audit import record
from storage.repositories.posts import redraw_card


@dataclass(frozen=True)
class Acknowledgements:
    _db: Database

    async def get(self, number: str) -> Acknowledgement | None:
        rows = await self._db.rows("SELECT * FROM acknowledgements WHERE incident_number = :number", number=number)
        return Acknowledgement.model_validate(rows[0]) if rows else None

    async def owed(self, within: timedelta, most: int) -> list[Incident]:
        """The most urgent first."""
        rows = await self._db.rows(
            """SELECT ticket FROM incidents LEFT JOIN acknowledgements USING (incident_number)
               WHERE arrived_at >= :since AND coalesce(state, 'trying') = 'trying'
               ORDER BY priority, arrived_at LIMIT :most""",
            since=now_ms() - round(within.total_seconds() * 1000),
            most=most,
        )
        return [Incident.model_validate_json(row["ticket"]) for row in rows]

    async def save(self, number: str, acknowledgement: Acknowledgement, **detail: object) -> None:
        """One with a summary goes in the audit trail and on the card."""

        def work(query: Query) -> None:
            is_changed = query(
                """INSERT INTO acknowledgements (incident_number, state, summary, revision)
                   VALUES (:number, :state, :summary, :revision)
                   ON CONFLICT (incident_number) DO UPDATE SET state = :state, summary = :summary, revision = :revision
                   WHERE acknowledgements.state = 'trying' RETURNING 1""",
                number=number,
                **acknowledgement.model_dump(),
            )
            if is_changed and acknowledgement.summary:
                event = "acknowledged" if acknowledgement.state == "done" else "not_acknowledged"
                record(query, ARIA, event, number, summary=acknowledgement.summary, **detail)
                redraw_card(query, number)

        await self._db.transaction(work)
