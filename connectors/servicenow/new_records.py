"""Opens an incident or a problem. Both extend the task table, so they take the same fields."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from agents.models import Priority
from agents.models.filing import MARKER, Document, Filed, Filing
from agents.ports import UpstreamError
from connectors.servicenow.failures import LONGEST_TRANSACTION_SECONDS
from connectors.servicenow.query import is_plain, one_of, roughly_after
from connectors.servicenow.references import is_sys_id
from connectors.servicenow.row import Row, require_readable
from connectors.servicenow.table_api import TableApi

_LONGEST_TITLE = 160
_SOUGHT = ("number", "correlation_id", "description")
_IMPACT_AND_URGENCY: dict[Priority, tuple[str, str]] = {
    "P1": ("1", "1"), "P2": ("2", "1"), "P3": ("2", "2"), "P4": ("3", "2"), "P5": ("3", "3"),
}  # fmt: skip
"""Priority cannot be written. The default look-up table derives it from these."""


@dataclass(frozen=True)
class NewRecords:
    api: TableApi
    table: Literal["incident", "problem"]
    site_fields: Mapping[str, str]
    settle_seconds: float = LONGEST_TRANSACTION_SECONDS
    """A request that ARIA gave up on may still be running there."""

    async def create(self, document: Document, filing_id: str) -> Filed:
        about = document.about
        impact, urgency = _IMPACT_AND_URGENCY[about.priority]
        parts = ("\n".join([part.heading.upper(), *part.lines]) for part in document.parts)
        derived = {
            "impact": impact,
            "urgency": urgency,
            "cmdb_ci": await self._id_of("cmdb_ci", about.ci),
            "assignment_group": await self._id_of("sys_user_group", about.assignment_group),
            "first_reported_by_task": about.sys_id if self.table == "problem" else "",
        }
        values = {
            **self.site_fields,
            **{name: value for name, value in derived.items() if value},
            "short_description": document.title[:_LONGEST_TITLE],
            # The marker comes first, where no limit on the field's length can cut it off.
            "description": "\n\n".join([f"{MARKER}{filing_id}", *parts]),
            "correlation_id": filing_id,
            "correlation_display": "ARIA",
        }
        row = await self.api.create(self.table, values, ["sys_id", "number"])
        if not (row.value("number") and is_sys_id(row.value("sys_id"))):
            raise UpstreamError("garbled", f"ServiceNow took the {self.table} but did not say its number.")
        return self._filed(row)

    async def find(self, filing: Filing) -> Filed | None:
        """An access rule can drop either field from a write, so the marker is looked for in both."""
        recent = roughly_after(["sys_created_on"], filing.attempted_at or filing.requested_at)
        query = f"{recent}^correlation_id={filing.id}^ORdescriptionLIKE{filing.id}"
        rows = await self.api.rows(self.table, f"{query}^ORDERBYsys_created_on", _SOUGHT)
        require_readable(self.table, rows, ["number"])
        for row in rows:
            if filing.id == row.value("correlation_id") or filing.id in row.value("description"):
                return self._filed(row)
        require_readable(self.table, rows, ["description"])
        if (await self.api.count(self.table, query) or 0) > len(rows):
            # Or it was made between the two reads, which the next look will show.
            raise UpstreamError("garbled", f"ServiceNow has such a {self.table}, but does not show it to ARIA.")
        return None

    async def _id_of(self, table: str, name: str) -> str:
        """Empty unless exactly one record has the name. The record is worth opening without it."""
        try:
            rows = await self.api.rows(table, one_of(["name"], [name]), ["name"]) if is_plain(name) else []
        except UpstreamError as error:
            if error.failure not in ("forbidden", "rejected"):
                raise
            return ""
        named = [row for row in rows if row.value("name").casefold() == name.casefold()]
        return named[0].value("sys_id") if len(named) == 1 else ""

    def _filed(self, row: Row) -> Filed:
        sys_id = row.value("sys_id")
        url = f"{self.api.url}/nav_to.do?uri={self.table}.do%3Fsys_id%3D{sys_id}"
        return Filed(key=row.value("number").upper(), url=url, sys_id=sys_id)
