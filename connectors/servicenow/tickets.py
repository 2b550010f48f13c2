"""Incidents and their work notes."""

import math
import re
from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime, timedelta

from agents.models import Incident, Priority
from agents.ports import UpstreamError
from connectors.servicenow.query import is_plain, one_of, roughly_after
from connectors.servicenow.references import is_sys_id, ticket_reference
from connectors.servicenow.row import Row, require_readable
from connectors.servicenow.table_api import TableApi

_TABLE = "incident"
_SERVICES = ("service_offering", "business_service")
_FIELDS = (
    "number", "short_description", "description", "priority", "state", "active", "cmdb_ci", "assignment_group",
    "assigned_to", "caller_id", "close_notes", "opened_at", "sys_created_on", "sys_updated_on", *_SERVICES,
)  # fmt: skip
_PRIORITIES: dict[str, Priority] = {"1": "P1", "2": "P2", "3": "P3", "4": "P4", "5": "P5"}
_NEW, _IN_PROGRESS = "1", "2"
_ENDED_STATES = ("6", "7", "8")
"""Resolved, Closed and Canceled. A resolved ticket is still `active`."""
_SOLVED_STATES = ("6", "7")
_SOLVED_TIMES = ("resolved_at", "closed_at")
"""A ticket can be closed without ever being resolved."""
_CLOCK_SKEW = timedelta(hours=1)
"""How far ServiceNow's clock may lag ours before its rows fail our check of the filter."""


class ServiceNowTickets:
    def __init__(self, api: TableApi) -> None:
        self._api = api

    async def get(self, number_or_sys_id: str) -> Incident | None:
        row = await self._find(number_or_sys_id, _FIELDS)
        return self._incident(row) if row else None

    async def now(self) -> datetime:
        if self._api.now is None:
            await self._api.check()
        return self._api.now or datetime.now(UTC)

    async def changed_since(self, since: datetime, groups: Sequence[str] | None) -> Sequence[Incident]:
        """Oldest first. It may reach up to two minutes further back than asked."""
        # A literal time may be read in the API user's zone; "minutes ago" has none. The spare minute covers retries.
        minutes = max(0, math.ceil(((self._api.now or datetime.now(UTC)) - since) / timedelta(minutes=1))) + 1
        conditions = ["active=true", f"sys_updated_onRELATIVEGT@minute@ago@{minutes}"]
        needed = ["number", "active", "sys_updated_on"]
        if groups is not None:
            if not groups:
                return []
            conditions.append(_in_groups(groups))
            needed.append("assignment_group")
        # Newest first, a ticket that changes between two pages pushes the rest back: some come twice, none is missed.
        rows = await self._api.rows(_TABLE, "^".join([*conditions, "ORDERBYDESCsys_updated_on"]), _FIELDS)
        require_readable(_TABLE, rows, needed)
        incidents = [self._incident(row) for row in rows if _fits(row, since, groups)]
        return sorted(incidents, key=lambda incident: (incident.opened_at or since, incident.number))

    async def refresh(self, sys_ids: Sequence[str]) -> Sequence[Incident]:
        """A ticket that was deleted, or that this account may no longer see, is left out."""
        rows = await self._api.rows_by_id(_TABLE, "sys_id", sys_ids, _FIELDS)
        require_readable(_TABLE, rows, ["number"])
        return [self._incident(row) for row in rows if row.value("number")]

    async def resolved_since(self, since: datetime, groups: Sequence[str] | None) -> AsyncIterator[Incident]:
        """Resolved and closed tickets, the last resolved first, read a page at a time."""
        conditions = [one_of(["state"], _SOLVED_STATES), roughly_after(_SOLVED_TIMES, since)]
        needed = ["number", "state", "resolved_at"]
        if groups is not None:
            if not groups:
                return
            conditions.append(_in_groups(groups))
            needed.append("assignment_group")
        query = "^".join([*conditions, "ORDERBYDESCresolved_at", "ORDERBYDESCnumber"])
        async for rows in self._api.stream(_TABLE, query, [*_FIELDS, *_SOLVED_TIMES]):
            require_readable(_TABLE, rows, needed)
            for row in rows:
                if row.value("number") and _was_solved(row, since) and _belongs(row, groups):
                    yield self._incident(row)

    async def add_work_note(self, sys_id: str, text: str) -> None:
        """An ACL can skip the field and still answer 200, so only `has_work_note` shows that the note is there."""
        await self._api.patch(_TABLE, sys_id, {"work_notes": _inert(text)})

    async def has_work_note(self, sys_id: str, marker: str) -> bool | None:
        try:
            row = await self._find(sys_id, ["number", "work_notes"])
        except UpstreamError as error:
            if error.failure == "forbidden":
                return None
            raise
        if row is None or "work_notes" not in row:
            return None
        # A journal has no stored value: all its entries come as one display string.
        return _inert(marker) in row.label("work_notes")

    async def unclaimed_revision(self, sys_id: str) -> str | None:
        fields = ["number", "state", "assigned_to", "sys_updated_on"]
        if (row := await self._find(sys_id, fields)) is None:
            return None
        require_readable(_TABLE, [row], fields)
        return row.value("sys_updated_on") if row.value("state") == _NEW and not row.value("assigned_to") else None

    async def start_progress(self, sys_id: str) -> None:
        await self._api.patch(_TABLE, sys_id, {"state": _IN_PROGRESS})
        row = await self._find(sys_id, ["number", "state"])
        if row and row.value("state") == _NEW:
            raise UpstreamError("forbidden", "ServiceNow dropped the change; let ARIA's account write incident.state.")

    async def _find(self, number_or_sys_id: str, fields: Sequence[str]) -> Row | None:
        reference = ticket_reference(number_or_sys_id)
        if reference is None:
            return None
        key = "sys_id" if is_sys_id(reference) else "number"
        rows = await self._api.rows(_TABLE, one_of([key], [reference]), fields)
        require_readable(_TABLE, rows, ["number"])
        return next((row for row in rows if row.value(key).lower() == reference.lower()), None)

    def _incident(self, row: Row) -> Incident:
        return Incident(
            number=row.value("number").upper(),
            sys_id=row.value("sys_id"),
            short_description=row.value("short_description"),
            description=row.value("description"),
            priority=_PRIORITIES.get(row.value("priority"), "P3"),
            state=row.label("state"),
            is_open=row.value("state") not in _ENDED_STATES and row.value("active") not in ("false", "0"),
            ci=row.label("cmdb_ci"),
            services=tuple(filter(None, map(row.label, _SERVICES))),
            assignment_group=row.label("assignment_group"),
            assigned_to=row.label("assigned_to"),
            caller=row.label("caller_id"),
            close_notes=row.value("close_notes"),
            opened_at=row.time("opened_at") or row.time("sys_created_on"),
            created_at=row.time("sys_created_on"),
            url=f"{self._api.url}/nav_to.do?uri=incident.do%3Fsys_id%3D{row.value('sys_id')}",
        )


def _fits(row: Row, since: datetime, groups: Sequence[str] | None) -> bool:
    updated = row.time("sys_updated_on")
    return (
        bool(row.value("number"))
        and row.value("active") in ("true", "1")
        and updated is not None
        and updated >= since - _CLOCK_SKEW
        and _belongs(row, groups)
    )


def _was_solved(row: Row, since: datetime) -> bool:
    solved = next(filter(None, map(row.time, _SOLVED_TIMES)), None)
    return row.value("state") in _SOLVED_STATES and solved is not None and solved >= since


def _in_groups(groups: Sequence[str]) -> str:
    if not all(map(is_plain, groups)):
        raise UpstreamError("rejected", "A name in servicenow.assignment_groups cannot be used in a query.")
    return one_of(["assignment_group.name"], groups)


def _belongs(row: Row, groups: Sequence[str] | None) -> bool:
    return groups is None or row.label("assignment_group").casefold() in map(str.casefold, groups)


def _inert(text: str) -> str:
    """ServiceNow renders [code]…[/code] as HTML, and may run a value that starts with `javascript:`."""
    text = re.sub(r"\[(?=/?code\])", "[ ", text, flags=re.IGNORECASE)
    return re.sub(r"\A(\s*javascript):", r"\1 :", text, flags=re.IGNORECASE)
