"""Past runs, found by their indexed columns so that a list stays quick however many there are."""

import re
from dataclasses import dataclass
from datetime import datetime

from agents.models.truth import Truth
from storage.drivers.database import Repository
from storage.repositories.runs import Run, run_of
from storage.repositories.truths import Truths


@dataclass(frozen=True)
class RunFilter:
    since: datetime | None = None
    until: datetime | None = None
    status: str | None = None
    error_class: str | None = None
    band: str | None = None
    incident_number: str | None = None
    """A ticket's number, or else a part of one."""


class RunSearch(Repository):
    async def runs(self, wanted: RunFilter, limit: int, offset: int = 0) -> tuple[list[tuple[Run, Truth]], int]:
        """A page of runs, newest first, each with what stands of it; and how many there are in all."""
        is_whole = wanted.incident_number and await self._db.rows(
            "SELECT 1 FROM runs WHERE incident_number = :number LIMIT 1", number=wanted.incident_number
        )
        # Unlike LIKE, replace() gives no character a meaning of its own.
        holds = "replace(upper(incident_number), upper(:number), '') <> upper(incident_number)"
        conditions = {
            "started_at >= :since": wanted.since and round(wanted.since.timestamp() * 1000),
            "started_at <= :until": wanted.until and round(wanted.until.timestamp() * 1000),
            "status = :status": wanted.status,
            "error_class = :error_class": wanted.error_class,
            "band = :band": wanted.band,
            "incident_number = :number" if is_whole else holds: wanted.incident_number,
        }
        given = {condition: value for condition, value in conditions.items() if value is not None}
        where = " AND ".join(given) or "1 = 1"
        values = {re.findall(r":(\w+)", condition)[0]: value for condition, value in given.items()}
        page = f"SELECT run_id FROM runs WHERE {where} ORDER BY started_at DESC LIMIT :limit OFFSET :offset"
        rows = await self._db.rows(
            f"SELECT * FROM runs WHERE run_id IN ({page}) ORDER BY started_at DESC",
            limit=limit,
            offset=offset,
            **values,
        )
        total = (await self._db.rows(f"SELECT count(*) AS n FROM runs WHERE {where}", **values))[0]["n"]
        runs = list(map(run_of, rows))
        truths = await Truths(self._db).of_runs([(run.run_id, run.report) for run in runs])
        return list(zip(runs, truths, strict=True)), total
