"""Which tickets autonomous mode has acknowledged, or has left alone. Each is decided once."""

from typing import NamedTuple

from agents.models import Incident
from agents.models.acting import ARIA, Acknowledgement
from storage.drivers.database import Query, Repository, moment, ms_from_now, now_ms, transactional
from storage.repositories.audit import record
from storage.repositories.marks import Mark, swap_mark
from storage.repositories.posts import redraw_card

_STILL_NEW_SECONDS = 3600


class NewTicket(NamedTuple):
    id: str
    ticket: Incident
    revision: str | None
    """The ticket's, when a write was last tried."""
    attempted_at: Mark


class Acknowledgements(Repository):
    async def get(self, number: str) -> Acknowledgement | None:
        rows = await self._db.rows("SELECT * FROM acknowledgements WHERE incident_number = :number", number=number)
        return Acknowledgement.model_validate(rows[0]) if rows else None

    async def due(self) -> list[NewTicket]:
        """The most urgent first."""
        rows = await self._db.rows(
            """SELECT ticket, revision, attempted_at FROM incidents LEFT JOIN acknowledgements USING (incident_number)
               WHERE arrived_at >= :since AND (state IS NULL OR (state = 'trying' AND retry_at <= :now))
               ORDER BY priority, arrived_at LIMIT 8""",
            since=ms_from_now(-_STILL_NEW_SECONDS),
            now=now_ms(),
        )
        return [
            NewTicket(ticket.number, ticket, row["revision"], row["attempted_at"] and moment(row["attempted_at"]))
            for row in rows
            for ticket in [Incident.model_validate_json(row["ticket"])]
        ]

    @transactional
    def swap_mark(self, query: Query, new: NewTicket, before: Mark, at: Mark) -> bool:
        return swap_mark("acknowledgements", "incident_number = :key AND state = 'trying'", new.id, before, at, query)

    async def postpone(self, new: NewTicket, seconds: float) -> None:
        sql = """INSERT INTO acknowledgements (incident_number, state, summary, revision, retry_at)
                 VALUES (:number, 'trying', '', '', :at) ON CONFLICT (incident_number) DO UPDATE SET retry_at = :at"""
        await self._db.rows(sql, number=new.id, at=ms_from_now(seconds))

    @transactional
    def save(self, query: Query, /, number: str, acknowledgement: Acknowledgement, **detail: object) -> None:
        """One with a summary goes in the audit trail and on the card."""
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
