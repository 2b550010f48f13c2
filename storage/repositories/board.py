"""Where each ticket is shown: on its own card, folded under another's, or in a digest."""

import re
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta

from agents.advisers.folding import stored_profile
from agents.models import Incident
from agents.models.board import AlertState, Arrival, Entry
from agents.models.filing import MARKER
from storage.drivers.database import Query, Repository, Row, moment, now_ms, transactional
from storage.repositories.filings import filing_of
from storage.repositories.judgements import share_rejection
from storage.repositories.posts import (
    SOMEONE_IS_WAITING,
    add_card,
    put_posts_to_sleep,
    redraw_card,
    verdict_key,
    wake_posts,
)
from storage.repositories.truths import truth_of

Holding = Callable[[int, str, Sequence[Arrival]], bool]
Placing = Callable[[Sequence[Arrival], Sequence[Arrival]], Iterable[tuple[str, str]]]

DIGEST_PREFIX = "digest-"
_TICKETS_A_DIGEST = 20
_RECENT = timedelta(minutes=5)
_FOLLOWED_FOR = timedelta(days=14)

_ENTRIES = """
    SELECT filings.*, incidents.ticket, incidents.placement, incidents.under, incidents.channel, posts.ts,
           proposals.state AS note_state, alerts.sender, alerts.resolved_at, runs.status AS run_status
    FROM incidents
    JOIN posts ON posts.key = 'card:' || incidents.incident_number
    LEFT JOIN proposals ON proposals.id = shown_run_id
    LEFT JOIN alerts ON alerts.incident_number = incidents.incident_number
    LEFT JOIN runs ON runs.run_id = shown_run_id AND alerts.sender IS NOT NULL
    LEFT JOIN filings ON filings.incident_number = alerts.incident_number AND filings.kind = 'incident'"""
_ARRIVALS = """SELECT incident_number, channel, priority, ci, profile, arrived_at, placement, sender
               FROM incidents LEFT JOIN alerts USING (incident_number)"""
_UNSENT_CARDS = """SELECT incident_number, channel, priority FROM posts
    WHERE revision > sent_revision AND content IS NULL AND ts IS NULL AND attempted_at IS NULL
    ORDER BY priority, created_at"""
_CARD_NUMBER = """coalesce(
    (SELECT min(incident_number) FROM filings WHERE kind = 'incident' AND state = 'filed' AND record_key = :number),
    :number)"""
"""A ticket that was opened from an alert is shown on the alert's card."""


def _ago(duration: timedelta) -> int:
    return now_ms() - round(duration.total_seconds() * 1000)


def place_new_ticket(query: Query, ticket: Incident, run_id: str, channel: str, holds: Holding | None) -> bool:
    """False if it is on the board already."""
    priority = int(ticket.priority[1])
    waits = holds is not None and holds(priority, ticket.ci, _recent(query, channel))
    is_new = query(
        """INSERT INTO incidents (incident_number, shown_run_id, ticket, is_open, channel, ci, priority, placement,
                                  arrived_at, joined_at)
           VALUES (:number, :run_id, :ticket, :is_open, :channel, :ci, :priority, :placement, :now, :now)
           ON CONFLICT DO NOTHING RETURNING 1""",
        number=ticket.number,
        run_id=run_id,
        ticket=ticket.model_dump_json(exclude={"description"}),
        is_open=int(ticket.is_open),
        channel=channel,
        ci=ticket.ci,
        priority=priority,
        placement="held" if waits else "card",
        now=now_ms(),
    )
    if is_new:
        add_card(query, ticket.number, channel, priority, is_asleep=waits)
    return bool(is_new)


def _recent(query: Query, channel: str) -> list[Arrival]:
    """The latest tickets, and the latest P1s, which a flood of others would push out."""
    latest = f"""SELECT * FROM ({_ARRIVALS} WHERE arrived_at >= :since AND channel = :channel AND priority <= {{0}}
                               ORDER BY arrived_at DESC LIMIT 10) p{{0}}"""
    sql = f"{latest.format(5)} UNION {latest.format(1)} ORDER BY arrived_at"
    return list(map(_arrival, query(sql, channel=channel, since=_ago(_RECENT))))


class Board(Repository):
    async def entry(self, number: str) -> Entry | None:
        rows = await self._db.rows(f"{_ENTRIES} WHERE incidents.incident_number = {_CARD_NUMBER}", number=number)
        return _entry(rows[0]) if rows else None

    async def card_number(self, number: str) -> str:
        return str((await self._db.rows(f"SELECT {_CARD_NUMBER} AS number", number=number))[0]["number"])

    async def alert_behind(self, ticket: Incident) -> str | None:
        """The alert that this ticket was opened from. Until ServiceNow's reply is stored, only its marker tells."""
        marked = re.search(rf"{MARKER}([0-9a-f]{{32}})", ticket.description)
        rows = await self._db.rows(
            """SELECT incident_number FROM filings WHERE kind = 'incident'
               AND ((state = 'filed' AND record_key = :number) OR (state <> 'filed' AND id = :id))""",
            number=ticket.number,
            id=marked[1] if marked else "",
        )
        return rows[0]["incident_number"] if rows else None

    async def under(self, number: str) -> list[Entry]:
        """In the order that they joined."""
        sql = f"{_ENTRIES} WHERE under = :number ORDER BY joined_at, incidents.incident_number"
        return list(map(_entry, await self._db.rows(sql, number=number)))

    async def open_tickets(self, limit: int) -> list[Entry]:
        """The most urgent first."""
        sql = f"""{_ENTRIES} WHERE is_open = 1 AND arrived_at >= :since
                  ORDER BY incidents.priority, arrived_at DESC LIMIT :limit"""
        return list(map(_entry, await self._db.rows(sql, since=_ago(_FOLLOWED_FOR), limit=limit)))

    async def followed(self, limit: int) -> list[Entry]:
        """The recent tickets that may still change. A resolved one is yet to be closed, and may be reopened."""
        sql = f"{_ENTRIES} WHERE arrived_at >= :since ORDER BY is_open DESC, arrived_at DESC LIMIT :limit"
        return list(map(_entry, await self._db.rows(sql, since=_ago(_FOLLOWED_FOR), limit=limit)))

    @transactional
    def set_profile(self, query: Query, number: str, profile: str) -> None:
        query("UPDATE incidents SET profile = :profile WHERE incident_number = :number", number=number, profile=profile)
        for mark in stored_profile(profile).marks:
            query("INSERT INTO profile_marks VALUES (:mark, :number) ON CONFLICT DO NOTHING", mark=mark, number=number)

    async def give_card(self, number: str) -> bool:
        """For someone who asked, so it goes to the front of the queue. False if it has one already."""
        shown = await self.card_number(number)
        return await self._db.transaction(lambda query: _give_card(query, shown, SOMEONE_IS_WAITING))

    @transactional
    def hold_again(self, query: Query, number: str) -> None:
        """A folded ticket is placed afresh, so that many which turn out to share another cause still make one card."""
        sql = "SELECT under FROM incidents WHERE incident_number = :number AND placement = 'folded'"
        for row in query(sql, number=number):
            _place(query, number, "held", "")
            redraw_card(query, row["under"])

    @transactional
    def place_held(self, query: Query, decide: Placing, joined_within: timedelta) -> None:
        """`decide` runs inside the transaction, so that two callers cannot each give one storm a card."""
        held = query(f"{_ARRIVALS} WHERE placement = 'held'")
        if not (profiles := [row["profile"] for row in held if row["profile"]]):
            return
        cards = _possible_leads(query, profiles, _ago(joined_within))
        for number, lead in decide(list(map(_arrival, held)), cards):
            if lead:
                _place(query, number, "folded", lead)
                share_rejection(query, lead, only=number)
                query("UPDATE incidents SET joined_at = :now WHERE incident_number = :lead", lead=lead, now=now_ms())
                redraw_card(query, lead)
            else:
                _give_card(query, number)

    @transactional
    def digest(self, query: Query, choose: Callable[[list[tuple[str, int]]], list[str]]) -> None:
        queued = defaultdict(list)
        for row in query(_UNSENT_CARDS):
            if not row["incident_number"].startswith(DIGEST_PREFIX):
                queued[row["channel"]].append((row["incident_number"], row["priority"]))
        for channel, cards in queued.items():
            _digest(query, channel, choose(cards))


def _possible_leads(query: Query, profiles: Sequence[str], since: int) -> list[Arrival]:
    """The cards that share a mark with one of these profiles, or have no profile yet."""
    # As an expression, the placement keeps SQLite from starting with its index, and so with every recent card.
    cards = f"{_ARRIVALS} WHERE placement || '' IN ('card', 'digest') AND joined_at >= :since AND is_open = 1"
    rows = query(f"{cards} AND profile IS NULL", since=since)
    marked = f"{cards} AND incident_number IN (SELECT incident_number FROM profile_marks WHERE mark = :mark)"
    for mark in {"", *(mark for profile in profiles for mark in stored_profile(profile).marks)}:
        rows += query(marked, since=since, mark=mark)
    return [_arrival(row) for row in {row["incident_number"]: row for row in rows}.values()]


def _give_card(query: Query, number: str, priority: int | None = None) -> bool:
    before = query("SELECT under FROM incidents WHERE incident_number = :number AND placement <> 'card'", number=number)
    if before:
        _place(query, number, "card", "")
        if before[0]["under"] and (truth := truth_of(query, number)) and truth.rejection:
            query("DELETE FROM posts WHERE key = :key AND revision = 0", key=verdict_key(truth.run_id))
        wake_posts(query, number, priority)
        redraw_card(query, before[0]["under"])
    return bool(before)


def _place(query: Query, number: str, placement: str, under: str) -> None:
    query(
        "UPDATE incidents SET placement = :placement, under = :under, joined_at = :now WHERE incident_number = :number",
        number=number,
        placement=placement,
        under=under,
        now=now_ms(),
    )


def _digest(query: Query, channel: str, numbers: Sequence[str]) -> None:
    if not numbers:
        return
    latest = query(
        """SELECT under, count(*) AS size FROM incidents WHERE joined_at >= :since AND under = (
               SELECT under FROM incidents WHERE placement = 'digest' AND joined_at >= :since AND channel = :channel
               ORDER BY joined_at DESC, incident_number DESC LIMIT 1
           ) GROUP BY under""",
        channel=channel,
        since=_ago(_RECENT),
    )
    digest, size = (latest[0]["under"], latest[0]["size"]) if latest else ("", _TICKETS_A_DIGEST)
    for number in numbers:
        if size >= _TICKETS_A_DIGEST:
            digest, size = f"{DIGEST_PREFIX}{uuid.uuid4().hex}", 0
            add_card(query, digest, channel, priority=2, is_asleep=False)
        _place(query, number, "digest", digest)
        put_posts_to_sleep(query, number)
        redraw_card(query, digest)
        size += 1


def _arrival(row: Row) -> Arrival:
    age, is_held = timedelta(milliseconds=now_ms() - row["arrived_at"]), row["placement"] == "held"
    known = (row["incident_number"], row["channel"], row["priority"], row["ci"], row["profile"] or "")
    return Arrival(*known, age, is_held, bool(row["sender"]))


def _entry(row: Row) -> Entry:
    return Entry(
        ticket=Incident.model_validate_json(row["ticket"]),
        placement=row["placement"],
        under=row["under"],
        channel=row["channel"],
        ts=row["ts"],
        note_state=row["note_state"] or "",
        alert=_alert(row) if row["sender"] else None,
    )


def _alert(row: Row) -> AlertState:
    return AlertState(
        sender=row["sender"],
        resolved_at=row["resolved_at"] and moment(row["resolved_at"]),
        has_verdict=row["run_status"] != "running",
        opening=filing_of(row) if row["id"] else None,
    )
