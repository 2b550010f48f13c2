"""Totals for the dashboard and the metrics. Each reads a range of one index, and never a stored report."""

import math
import statistics
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from storage.drivers.database import Repository

_DAY_MS = 86_400_000


@dataclass(frozen=True)
class Approvals:
    band: str
    decided: int = 0
    approved: int = 0
    edited: int = 0


@dataclass(frozen=True)
class Day:
    """The runs that began on one UTC day and have ended, and that day's model calls."""

    day: date
    runs: int
    median_ms: int
    ninetieth_ms: int
    model_calls: int
    cost_usd: float


@dataclass(frozen=True)
class Backlog:
    posts: int
    notes_to_decide: int
    notes_to_write: int
    runs: int


class Figures(Repository):
    async def approvals(self, days: int) -> list[Approvals]:
        """A note approved along with its storm's has no band, and does not count."""
        rows = await self._db.rows(
            """SELECT band, count(*) AS decided, count(CASE WHEN state <> 'rejected' THEN 1 END) AS approved,
                   count(CASE WHEN edited = 1 THEN 1 END) AS edited
               FROM proposals WHERE decided_at >= :since GROUP BY band""",
            since=_midnight(_last_days(days)[0]),
        )
        found = {row["band"]: Approvals(**row) for row in rows}
        return [found.get(band, Approvals(band)) for band in ("high", "medium", "low")]

    async def by_day(self, days: int) -> list[Day]:
        """A day at a time, because on SQLite the bot's own writes wait for any query that is running."""
        return [await self._day(day) for day in _last_days(days)]

    async def backlog(self) -> Backlog:
        [row] = await self._db.rows(
            """SELECT (SELECT count(*) FROM posts WHERE revision > sent_revision) AS posts,
                   (SELECT count(*) FROM proposals WHERE state = 'waiting') AS notes_to_decide,
                   (SELECT count(*) FROM proposals WHERE state = 'approved') AS notes_to_write,
                   (SELECT count(*) FROM runs WHERE status = 'running') AS runs"""
        )
        return Backlog(**row)

    async def _day(self, day: date) -> Day:
        span = {"start": _midnight(day), "end": _midnight(day) + _DAY_MS}
        rows = await self._db.rows(
            """SELECT ended_at - started_at AS ms FROM runs
               WHERE started_at >= :start AND started_at < :end AND ended_at IS NOT NULL""",
            **span,
        )
        [spend] = await self._db.rows(
            """SELECT count(*) AS calls, coalesce(sum(cost_usd), 0) AS cost FROM model_calls
               WHERE made_at >= :start AND made_at < :end""",
            **span,
        )
        times = sorted(row["ms"] for row in rows)
        median = round(statistics.median(times or [0]))
        return Day(day, len(times), median, _quantile(times, 0.9), spend["calls"], float(spend["cost"]))


def _last_days(count: int) -> list[date]:
    today = datetime.now(UTC).date()
    return [today - timedelta(days=back) for back in reversed(range(count))]


def _midnight(day: date) -> int:
    return round(datetime.combine(day, time(), UTC).timestamp() * 1000)


def _quantile(ordered: list[int], share: float) -> int:
    return ordered[math.ceil(share * len(ordered)) - 1] if ordered else 0
