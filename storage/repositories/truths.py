"""Reads what stands of an incident, in the same few statements for one run or a page of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from agents.models import Finding, Incident, Proposal, Report
from agents.models.acting import Fix, Plan
from agents.models.truth import Correction, Judgement, Truth
from storage.drivers.database import Query, Repository, Row, moment

_SHOWN = """SELECT run_id, report FROM incidents JOIN runs ON run_id = shown_run_id
            WHERE incidents.incident_number = :key"""
_OF_RUN = "SELECT run_id, report FROM runs WHERE run_id = :key"
_PARTS = {
    "tickets": "SELECT incident_number, ticket FROM incidents WHERE incident_number IN ({0})",
    "notes": """SELECT proposals.*, CASE WHEN state IN ('approved', 'written', 'unwritten') THEN report END AS report
                FROM proposals JOIN runs USING (run_id) WHERE proposals.incident_number IN ({0}) ORDER BY started_at""",
    "judgements": """SELECT judgements.*, report FROM judgements JOIN runs USING (run_id)
                     WHERE judgements.incident_number IN ({0}) ORDER BY judged_at, started_at""",
    "fixes": "SELECT * FROM fixes WHERE incident_number IN ({0}) ORDER BY proposed_at",
    "people": """SELECT incident_number, requested_by AS person FROM runs
                 WHERE incident_number IN ({0}) AND requested_by <> ''
                 UNION SELECT incident_number, actor FROM audit WHERE incident_number IN ({0}) AND actor <> 'aria'
                 AND (substr(event, 1, 4) IN ('note', 'fix_') OR substr(event, 1, 8) = 'verdict_') ORDER BY person""",
}

Runs = Sequence[tuple[str, Report]]
"""Each one's id and report."""


class Truths(Repository):
    async def of(self, incident_number: str) -> Truth | None:
        """For the run that its card shows."""
        return next(iter(await self.of_runs(_runs(await self._db.rows(_SHOWN, key=incident_number)))), None)

    async def of_run(self, run_id: str) -> Truth | None:
        return next(iter(await self.of_runs(_runs(await self._db.rows(_OF_RUN, key=run_id)))), None)

    async def audience(self, incident_number: str, actor: str = "") -> tuple[str, ...]:
        truth = await self.of(incident_number)
        return truth.audience(actor) if truth else ()

    async def latest(self, limit: int) -> list[Truth]:
        sql = (
            "SELECT run_id, report FROM runs JOIN incidents ON run_id = shown_run_id ORDER BY started_at DESC LIMIT :n"
        )
        return await self.of_runs(_runs(await self._db.rows(sql, n=limit)))

    async def of_runs(self, runs: Runs) -> list[Truth]:
        statements, numbers = _statements(runs)
        return _assembled(runs, {part: await self._db.rows(sql, **numbers) for part, sql in statements.items()})


def truth_of(query: Query, incident_number: str) -> Truth | None:
    return _first(query, _runs(query(_SHOWN, key=incident_number)))


def truth_of_run(query: Query, run_id: str) -> Truth | None:
    return _first(query, _runs(query(_OF_RUN, key=run_id)))


def proposal_of(row: Row) -> Proposal:
    return Proposal.model_validate(row | {at: row[at] and moment(row[at]) for at in ("decided_at", "attempted_at")})


def fix_of(row: Row) -> Fix:
    times = {name: row[name] and moment(row[name]) for name in ("expires_at", "started_at")}
    return Fix.model_validate(row | times | {"plan": Plan.model_validate_json(row["plan"])})


def _first(query: Query, runs: Runs) -> Truth | None:
    statements, numbers = _statements(runs)
    return next(iter(_assembled(runs, {part: query(sql, **numbers) for part, sql in statements.items()})), None)


def _runs(rows: Sequence[Row]) -> Runs:
    return [(row["run_id"], Report.model_validate_json(row["report"])) for row in rows]


def _statements(runs: Runs) -> tuple[dict[str, str], dict[str, str]]:
    numbers = {f"number{place}": report.incident.number for place, (_, report) in enumerate(runs)}
    names = ", ".join(f":{name}" for name in numbers)
    return {part: sql.format(names) for part, sql in _PARTS.items() if runs}, numbers


def _assembled(runs: Runs, parts: Mapping[str, Sequence[Row]]) -> list[Truth]:
    rows: defaultdict[tuple[str, str], list[Row]] = defaultdict(list)
    for part, found in parts.items():
        for row in found:
            rows[part, row["incident_number"]].append(row)
    findings = {run_id: report.finding for run_id, report in runs}

    def finding(row: Row) -> Finding | None:
        if row["run_id"] not in findings:
            findings[row["run_id"]] = Report.model_validate_json(row["report"]).finding
        return findings[row["run_id"]]

    def truth(run_id: str, report: Report) -> Truth:
        number = report.incident.number
        tickets = (Incident.model_validate_json(row["ticket"]) for row in rows["tickets", number])
        notes = [row for row in rows["notes", number] if row["report"] or row["run_id"] == run_id]
        return Truth(
            run_id=run_id,
            found=report,
            ticket=next(tickets, report.incident),
            notes=tuple((proposal_of(row), finding(row)) for row in notes),
            judgements=tuple(_judgement(row, said) for row in rows["judgements", number] if (said := finding(row))),
            fixes=tuple(map(fix_of, rows["fixes", number])),
            people=tuple(row["person"] for row in rows["people", number]),
        )

    return [truth(*run) for run in runs]


def _judgement(row: Row, finding: Finding) -> Judgement:
    correction = row["correction"] and Correction.model_validate_json(row["correction"])
    read = {"finding": finding, "correction": correction, "judged_at": moment(row["judged_at"])}
    return Judgement.model_validate(row | read)
