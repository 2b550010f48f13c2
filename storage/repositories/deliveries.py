"""What ARIA owes the channels other than Slack: one row for each verdict and channel.

The leader lists its channels here by name, so that any replica can queue for them. No address is ever stored.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from agents.models import Incident
from agents.models.acting import ARIA
from storage.drivers.database import Query, Repository, Row, now_ms, transactional
from storage.repositories.audit import record

STALE_AFTER_MS = 3_600_000
CARD_WAIT_MS = 5_000
"""For the Slack card to link to. It is short, since these channels matter most when Slack is down."""
_PROBLEM_SHOWN_FOR_MS = 86_400_000
_PRUNED_AT_ONCE = 200

Ending = Literal["sent", "failed", "stale", "replaced", "folded", "resolved", "removed"]
_WHY_NOT_SENT: dict[Ending, str] = {
    "failed": "it was refused",
    "stale": "it could not be sent within an hour",
    "replaced": "a newer verdict replaced it",
    "folded": "the ticket has no card of its own",
    "resolved": "the incident was over",
    "removed": "the channel was taken out of the settings",
}

_SAME_TICKET = "FROM deliveries other WHERE other.incident_number = owed.incident_number AND other.channel = :channel"
# A channel may not want the ticket that has the card, so it is owed one of those under it until it has had any.
_STORM_IS_TOLD = """EXISTS (
    SELECT 1 FROM incidents kin JOIN deliveries told USING (incident_number)
    WHERE (kin.incident_number = incidents.under OR kin.under = incidents.under)
    AND told.channel = :channel AND told.state = 'sent')"""
_LEAD_MAY_YET_TELL = """EXISTS (
    SELECT 1 FROM incidents above JOIN runs ON runs.run_id = above.shown_run_id
    LEFT JOIN deliveries ahead ON ahead.run_id = above.shown_run_id AND ahead.channel = :channel
    WHERE above.incident_number = incidents.under AND (runs.status = 'running' OR ahead.state = 'waiting'))"""
_NEXT = f"""
    SELECT * FROM (
        SELECT owed.*, paused_until, posts.ts AS card_ts,
            placement = 'card' OR (placement = 'folded' AND NOT {_LEAD_MAY_YET_TELL}) AS has_its_turn,
            EXISTS (SELECT 1 {_SAME_TICKET} AND other.state = 'sent') AS is_update,
            CASE WHEN EXISTS (SELECT 1 {_SAME_TICKET} AND other.turn > owed.turn) THEN 'replaced'
                 WHEN placement = 'digest' OR (placement = 'folded' AND {_STORM_IS_TOLD}) THEN 'folded'
                 WHEN is_open = 0 THEN 'resolved'
                 WHEN owed.created_at < :stale THEN 'stale' END AS moot
        FROM deliveries owed
        JOIN channels ON channels.name = owed.channel
        JOIN incidents ON incidents.incident_number = owed.incident_number
        JOIN posts ON posts.key = 'card:' || owed.incident_number
        WHERE owed.state = 'waiting' AND owed.channel = :channel
    ) AS waiting
    WHERE moot IS NOT NULL OR (has_its_turn AND retry_at <= :now AND paused_until <= :now
                               AND (card_ts IS NOT NULL OR created_at <= :waited))
    ORDER BY moot IS NULL, priority, created_at LIMIT 1"""


@dataclass(frozen=True)
class Audience:
    """A channel, and the tickets that it wants. An empty list is no limit."""

    name: str
    priorities: Sequence[str] = ()
    assignment_groups: Sequence[str] = ()


@dataclass(frozen=True)
class Delivery:
    run_id: str
    channel: str
    incident_number: str
    problem: str = ""
    """Why the last try failed."""
    is_update: bool = False
    moot: Ending | None = None
    """Why it should no longer be sent."""
    turn: int = 1
    attempted_at = None

    @property
    def id(self) -> str:
        return f"{self.run_id}:{self.channel}:{self.turn}"


def queue_notification(query: Query, run_id: str, incident_number: str) -> None:
    """Called in the transaction that puts a run's verdict on its card."""
    channels = query("SELECT * FROM channels")
    # A held ticket may yet get a card of its own, so its rows wait for that to be settled.
    sql = "SELECT ticket FROM incidents WHERE incident_number = :number AND placement IN ('card', 'held')"
    if not (rows := channels and query(sql, number=incident_number)):
        return
    ticket = Incident.model_validate_json(rows[0]["ticket"])
    for channel in channels:
        if ticket.is_open and _wants(channel, ticket):
            query(
                """INSERT INTO deliveries (run_id, channel, incident_number, priority, created_at, turn)
                   VALUES (:id, :channel, :number, :priority, :now,
                           (SELECT coalesce(max(turn), 0) + 1 FROM deliveries WHERE incident_number = :number))
                   ON CONFLICT DO NOTHING""",
                id=run_id,
                channel=channel["name"],
                number=incident_number,
                priority=ticket.priority,
                now=now_ms(),
            )


def notify_again(query: Query, run_id: str, incident_number: str, *, only_the_untold: bool = False) -> None:
    """A run has one row a channel, so the earlier rows are kept under another id."""
    query(
        """UPDATE deliveries SET run_id = run_id || '-' || CAST(turn AS TEXT)
           WHERE run_id = :id AND (:all = 1 OR state NOT IN ('waiting', 'sent'))""",
        id=run_id,
        all=int(not only_the_untold),
    )
    queue_notification(query, run_id, incident_number)
    # One that waits for a channel that no longer wants the ticket has no successor, and goes as it is.
    query(
        """UPDATE deliveries SET run_id = :id WHERE incident_number = :number AND state = 'waiting'
           AND run_id = :id || '-' || CAST(turn AS TEXT)
           AND channel NOT IN (SELECT channel FROM deliveries WHERE run_id = :id)""",
        id=run_id,
        number=incident_number,
    )


def prune_deliveries(cutoff: int, query: Query) -> int:
    sql = """DELETE FROM deliveries WHERE (run_id, channel) IN (
                 SELECT run_id, channel FROM deliveries WHERE created_at < :cutoff AND state <> 'waiting' LIMIT :most
             ) RETURNING 1"""
    return len(query(sql, cutoff=cutoff, most=_PRUNED_AT_ONCE))


class Deliveries(Repository):
    @transactional
    def set_channels(self, query: Query, audiences: Sequence[Audience]) -> None:
        """Verdicts from now on are queued for these. What waits for any other is dropped."""
        for gone in {row["name"] for row in query("SELECT name FROM channels")} - {each.name for each in audiences}:
            for row in query("SELECT * FROM deliveries WHERE state = 'waiting' AND channel = :name", name=gone):
                _end(query, Delivery(row["run_id"], gone, row["incident_number"], turn=row["turn"]), "removed", "")
            query("DELETE FROM channels WHERE name = :name", name=gone)
        for audience in audiences:
            query(
                """INSERT INTO channels (name, priorities, assignment_groups) VALUES (:name, :priorities, :groups)
                   ON CONFLICT (name) DO UPDATE SET priorities = :priorities, assignment_groups = :groups""",
                name=audience.name,
                priorities=json.dumps(audience.priorities),
                groups=json.dumps([group.casefold() for group in audience.assignment_groups]),
            )

    async def next_for(self, channel: str) -> Delivery | None:
        """One to drop, or else the most urgent that is due."""
        now = now_ms()
        rows = await self._db.rows(
            _NEXT, channel=channel, now=now, stale=now - STALE_AFTER_MS, waited=now - CARD_WAIT_MS
        )
        if not rows:
            return None
        row = rows[0]
        facts = row["problem"], bool(row["is_update"]), row["moot"], row["turn"]
        return Delivery(row["run_id"], channel, row["incident_number"], *facts)

    @transactional
    def postpone(
        self, query: Query, delivery: Delivery, problem: str, seconds: float, channel_pause: float = 0
    ) -> None:
        """`channel_pause` is a Retry-After, which speaks for all of the channel's messages."""
        query(
            """UPDATE deliveries SET failures = failures + 1, problem = :problem, retry_at = :at
               WHERE run_id = :id AND channel = :channel""",
            id=delivery.run_id,
            channel=delivery.channel,
            problem=problem,
            at=now_ms() + round(seconds * 1000),
        )
        until = now_ms() + round(min(channel_pause * 1000, STALE_AFTER_MS))
        query("UPDATE channels SET paused_until = :until WHERE name = :name", name=delivery.channel, until=until)

    async def end(self, delivery: Delivery, ending: Ending, problem: str = "") -> None:
        await self._db.transaction(lambda query: _end(query, delivery, ending, problem))

    async def problems(self) -> list[str]:
        """For each channel, what it is failing to get, or else the last that it lost since one got through."""
        retrying = await self._db.rows(
            "SELECT * FROM deliveries WHERE state = 'waiting' AND failures > 0 ORDER BY created_at"
        )
        sql = "SELECT name, problem FROM channels WHERE problem <> '' AND problem_at >= :since"
        lost = await self._db.rows(sql, since=now_ms() - _PROBLEM_SHOWN_FOR_MS)
        latest = {row["name"]: row["problem"] for row in lost} | {
            row["channel"]: f"is still owed {row['incident_number']}, and ARIA keeps trying. {row['problem']}"
            for row in retrying
        }
        return [f"The channel {name} {problem}" for name, problem in sorted(latest.items())]


def _wants(channel: Row, ticket: Incident) -> bool:
    limits = (("priorities", ticket.priority), ("assignment_groups", ticket.assignment_group.casefold()))
    return all(value in (json.loads(channel[name]) or [value]) for name, value in limits)


def _end(query: Query, delivery: Delivery, ending: Ending, problem: str) -> None:
    channel, number = delivery.channel, delivery.incident_number
    sql = """UPDATE deliveries SET state = :state, problem = :problem
             WHERE incident_number = :number AND turn = :turn AND channel = :channel AND state = 'waiting'
             RETURNING 1"""
    if not query(sql, number=number, turn=delivery.turn, channel=channel, state=ending, problem=problem):
        return
    what = f"the verdict to the channel {channel}"
    summary = f"Sent {what}." if ending == "sent" else f"Did not send {what}: {_WHY_NOT_SENT[ending]}."
    facts = {"channel": channel, "outcome": ending, "run_id": delivery.run_id}
    record(query, ARIA, "notification_ended", number, summary=summary, **facts)
    if ending == "sent" or problem:
        sql = "UPDATE channels SET problem = :problem, problem_at = :now WHERE name = :name"
        query(sql, name=channel, problem=problem and f"did not get {number}. {problem}", now=now_ms())
