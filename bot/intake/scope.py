"""ARIA's account can often read every ticket. ARIA itself sees only those of the groups that conf.yaml names."""

from collections.abc import Sequence

from agents.models import Incident
from bot.common.errors import SetupError
from connectors.servicenow.settings import NO_SCOPE, ServiceNowSettings
from connectors.servicenow.table_api import TableApi
from connectors.servicenow.tickets import ServiceNowTickets
from storage.repositories.board import Board

_FOLLOWED_ANYWHERE = {"priority", "state", "is_open", "assignment_group"}


class ScopedTickets(ServiceNowTickets):
    def __init__(self, api: TableApi, settings: ServiceNowSettings, board: Board) -> None:
        if not settings.has_scope:
            raise SetupError(NO_SCOPE)
        super().__init__(api)
        self._settings = settings
        self._board = board

    async def covers(self, ticket: Incident) -> bool:
        """An alert is ARIA's own, and so is the ticket opened from it, in whichever group that lands."""
        if self._settings.covers(ticket.assignment_group) or await self._board.alert_behind(ticket):
            return True
        entry = await self._board.entry(ticket.number)
        return bool(entry and entry.alert)

    async def get(self, number_or_sys_id: str) -> Incident | None:
        """Another group's ticket looks like none at all, so that asking tells nothing about it."""
        ticket = await super().get(number_or_sys_id)
        return ticket if ticket and await self.covers(ticket) else None

    async def refresh(self, sys_ids: Sequence[str]) -> Sequence[Incident]:
        """Of a ticket that was handed to another group, only where it went and how it stands, and no new text."""
        tickets = []
        for ticket in await super().refresh(sys_ids):
            if await self.covers(ticket):
                tickets.append(ticket)
            elif entry := await self._board.entry(ticket.number):
                tickets.append(entry.ticket.model_copy(update=ticket.model_dump(include=_FOLLOWED_ANYWHERE)))
        return tickets
