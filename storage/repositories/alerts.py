"""Alerts that came with no ticket. Each firing has a number, under which it is on the board like any ticket.

A row holds only hashes of what the sender said. Like an incident it is never dropped, or a repeat would get a card.
"""

from datetime import datetime, timedelta

from agents.models import Incident
from agents.models.acting import ARIA
from storage.drivers.database import Query, Repository, now_ms, transactional
from storage.repositories.audit import record
from storage.repositories.fixes import withdraw_fixes
from storage.repositories.posts import redraw_card

FIRING, RESOLVED = "Firing", "Resolved"
QUIET_GAP = timedelta(hours=1)
"""When a sender cannot tell its firings apart, this long a silence does."""


class Alerts(Repository):
    @transactional
    def fire(self, query: Query, sender: str, subject: str, firing: str, started_at: datetime) -> str:
        """The firing's number, which a repeat gets too. `subject` is what is watched, and `firing` may be empty."""
        known = query(
            """SELECT incident_number, resolved_at FROM alerts WHERE subject = :subject AND firing = :firing
               AND (firing <> '' OR (resolved_at IS NULL AND heard_at >= :since)) ORDER BY serial DESC LIMIT 1""",
            subject=subject,
            firing=firing,
            since=now_ms() - round(QUIET_GAP.total_seconds() * 1000),
        )
        if not known:
            return _add(query, sender, subject, firing, started_at)
        number = str(known[0]["incident_number"])
        sql = "UPDATE alerts SET heard_at = :now, resolved_at = NULL WHERE incident_number = :number"
        query(sql, now=now_ms(), number=number)
        if known[0]["resolved_at"] is not None:
            _show(query, number, FIRING)
            record(query, ARIA, "alert_fired", number, summary="The alert is firing again.")
        return number

    @transactional
    def resolve(self, query: Query, subject: str, ended_at: datetime) -> list[str]:
        """Gives the numbers of the firings that this ended. One that began later is left alone."""
        ended = query(
            """UPDATE alerts SET resolved_at = :at WHERE subject = :subject AND resolved_at IS NULL
               AND started_at <= :at RETURNING incident_number""",
            subject=subject,
            at=round(ended_at.timestamp() * 1000),
        )
        numbers = sorted(row["incident_number"] for row in ended)
        for number in numbers:
            _show(query, number, RESOLVED)
            record(query, ARIA, "alert_resolved", number, summary="The alert's sender reported it resolved.")
        return numbers


def board_ticket(query: Query, number: str) -> Incident | None:
    rows = query("SELECT ticket FROM incidents WHERE incident_number = :number", number=number)
    return Incident.model_validate_json(rows[0]["ticket"]) if rows else None


def set_board_ticket(query: Query, ticket: Incident) -> bool:
    """False if nothing that the card shows has changed."""
    changed = query(
        """UPDATE incidents SET ticket = :ticket, is_open = :is_open, priority = :priority
           WHERE incident_number = :number AND ticket <> :ticket RETURNING 1""",
        number=ticket.number,
        ticket=ticket.model_dump_json(exclude={"description"}),
        is_open=int(ticket.is_open),
        priority=int(ticket.priority[1]),
    )
    if changed and not ticket.is_open:
        withdraw_fixes(query, ticket.number, "The incident is no longer open.")
    return bool(changed)


def _add(query: Query, sender: str, subject: str, firing: str, started_at: datetime) -> str:
    serial = query("SELECT coalesce(max(serial), 0) + 1 AS next FROM alerts")[0]["next"]
    # An API caller may have used any number.
    while board_ticket(query, number := f"ALERT{serial:07}"):
        serial += 1
    query(
        """INSERT INTO alerts (incident_number, serial, sender, subject, firing, started_at, heard_at)
           VALUES (:number, :serial, :sender, :subject, :firing, :started_at, :now)""",
        number=number,
        serial=serial,
        sender=sender,
        subject=subject,
        firing=firing,
        started_at=round(started_at.timestamp() * 1000),
        now=now_ms(),
    )
    record(query, ARIA, "alert_fired", number, summary=f"Received the alert from {sender}.")
    return number


def _show(query: Query, number: str, state: str) -> None:
    """Once there is a ticket, its state says whether the incident is over."""
    if (ticket := board_ticket(query, number)) and not ticket.sys_id:
        set_board_ticket(query, ticket.model_copy(update={"state": state, "is_open": state == FIRING}))
    redraw_card(query, number)
