"""`aria learn`."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import datetime

from agents.advisers.memory import imported
from agents.models import Incident
from agents.pipeline import redacted
from agents.ports import UpstreamError
from bot.cli.since import start_of
from bot.cli.start import configure_process
from bot.common.errors import SetupError
from bot.observability.logs import configure_logs
from bot.settings.environment import from_environment, load_environment
from bot.settings.network import build_network
from bot.wiring.stores import open_database
from connectors.servicenow.settings import ServiceNowLogin
from connectors.servicenow.table_api import TableApi
from connectors.servicenow.tickets import ServiceNowTickets
from storage.drivers.database import StorageError
from storage.repositories.memories import Memories


@dataclass
class _Tally:
    read: int = 0
    learnt: int = 0


def run_learn(since: str, limit: int | None) -> int:
    """The exit status: 1 if ServiceNow failed before the end."""
    start = start_of(since)
    try:
        return asyncio.run(_learn(start, limit))
    except StorageError as error:
        raise SetupError(str(error)) from None


async def _learn(since: datetime, limit: int | None) -> int:
    environment = load_environment()
    config = configure_process(environment)
    groups = config.servicenow.assignment_groups
    if groups is None:
        raise SetupError("Set servicenow.assignment_groups to the groups whose incidents ARIA should learn, or `all`.")
    configure_logs(environment, sys.stderr, "info" if environment.aria_log_format else "critical")
    tickets = ServiceNowTickets(TableApi(from_environment(ServiceNowLogin), build_network(config.network)))
    async with AsyncExitStack() as cleanup:
        memories, tally = Memories(await open_database(environment, cleanup, exclusive=False)), _Tally()
        try:
            await _import(tickets.resolved_since(since, None if groups == "all" else groups), limit, memories, tally)
        except UpstreamError as error:
            print(f"aria: {error} What was learnt so far is kept.", file=sys.stderr)
            return 1
        finally:
            total = await memories.count()
            print(f"Resolved incidents read: {tally.read:,}. New or changed: {tally.learnt:,}. Remembered: {total:,}.")
    return 0


async def _import(incidents: AsyncIterator[Incident], limit: int | None, memories: Memories, tally: _Tally) -> None:
    async for incident in incidents:
        tally.read += 1
        # One at a time, so that a running bot gets its turn at the database and an interruption loses nothing.
        if memory := imported(redacted(incident)):
            tally.learnt += await memories.remember_many([memory])
        if tally.read == limit:
            return
