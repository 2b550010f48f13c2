import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from agents.models import Incident
from agents.ports import UpstreamError
from bot.common.errors import SetupError
from bot.doctor.outcome import Outcome, failed, outcome_of, skipped
from bot.settings.environment import from_environment
from connectors.common.network import Network
from connectors.servicenow.settings import NO_SCOPE, ServiceNowLogin, ServiceNowSettings
from connectors.servicenow.table_api import TableApi
from connectors.servicenow.tickets import ServiceNowTickets

_SIGN_IN, _INCIDENTS, _NOTES, _CMDB = (f"ServiceNow {part}" for part in ("sign-in", "incidents", "work notes", "CMDB"))
_LOOKS_BACK = (timedelta(minutes=10), timedelta(hours=6), timedelta(days=30))
"""The shortest first, since a busy instance changes thousands of tickets a day."""
_ROWS_TRIED = 50


async def check_servicenow(settings: ServiceNowSettings, network: Network) -> list[Outcome]:
    try:
        servicenow = _ServiceNow(TableApi(from_environment(ServiceNowLogin), network), settings)
        sign_in = await outcome_of(_SIGN_IN, servicenow.sign_in())
    except SetupError as error:
        sign_in = failed(_SIGN_IN, error)
    if sign_in.status != "ok":
        return [sign_in, *skipped("the sign-in", _INCIDENTS, _NOTES, _CMDB)]
    incidents, cmdb = await asyncio.gather(
        outcome_of(_INCIDENTS, servicenow.incidents()), outcome_of(_CMDB, servicenow.cmdb())
    )
    if cmdb.status != "ok":
        cmdb = replace(cmdb, status="warn", detail=f"{cmdb.detail} Without it, hosts come from the ticket alone.")
    if incidents.status != "ok":
        notes = skipped("the incidents", _NOTES)
    elif servicenow.sample:
        notes = [await outcome_of(_NOTES, servicenow.work_notes(servicenow.sample))]
    else:
        detail = "No open one changed in 30 days; check servicenow.assignment_groups and the account's roles."
        incidents, notes = (
            Outcome(_INCIDENTS, "warn", detail),
            [Outcome(_NOTES, "skip", "There is no incident to try.")],
        )
    return [sign_in, incidents, *notes, cmdb]


class _ServiceNow:
    def __init__(self, api: TableApi, settings: ServiceNowSettings) -> None:
        self._api = api
        self._tickets = ServiceNowTickets(api)
        self._groups = settings.assignment_groups
        self._has_scope = settings.has_scope
        self.sample: Incident | None = None

    async def sign_in(self) -> str:
        try:
            await self._api.check()
        except UpstreamError as error:
            if error.failure != "forbidden":  # That is about rights, which the next check reports.
                raise
        return self._api.url

    async def incidents(self) -> str:
        """The poller's own query."""
        if not self._has_scope:
            raise SetupError(NO_SCOPE)
        groups = self._groups if isinstance(self._groups, tuple) else None
        for span in _LOOKS_BACK:
            if found := await self._tickets.changed_since(datetime.now(UTC) - span, groups):
                self.sample = found[-1]
                unpolled = "" if self._groups else "; none is polled until servicenow.assignment_groups is set"
                return f"read {self.sample.number}{unpolled}"
        await self._readable("incident")
        return ""

    async def work_notes(self, incident: Incident) -> str:
        if await self._tickets.has_work_note(incident.sys_id, "") is None:
            raise SetupError("ARIA cannot read them, so it cannot confirm its own; allow reading incident.work_notes.")
        return "readable; writing is not tried"

    async def cmdb(self) -> str:
        items, links = [await self._readable(table) for table in ("cmdb_ci", "cmdb_rel_ci")]
        if not items:
            raise SetupError("It holds no item.")
        said = f"read items, and {'relationships' if links else 'found no relationship'}"
        try:
            await self._readable("svc_ci_assoc")
        except UpstreamError:
            return f"{said}; svc_ci_assoc is not readable, so dynamic groups have no members"
        return said

    async def _readable(self, table: str) -> int:
        """Of the first few rows. Row ACLs hide rows with a 200, so only the count shows that there are some."""
        rows = await self._api.first(table, "", ["sys_id"], _ROWS_TRIED)
        if not rows and (total := await self._api.count(table, "")):
            said = f"Of {total:,} in the {table} table, ARIA tried {min(total, _ROWS_TRIED)} and may read none"
            raise UpstreamError("forbidden", f"{said}; ask an admin for the role.")
        return len(rows)
