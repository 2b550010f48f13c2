"""Finds the hosts of a job that a ticket only names, from the names of their logs."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from agents.common.job_names import jobs_named
from agents.comparer.logs.names import log_of, names_of
from agents.models import Incident, LogQuery, Target, Window
from agents.ports import LogSource, UpstreamError

_MOST_HOSTS = 200
_MOST_FOUND = 5
_AT_ONCE = 8
_SECONDS = 5


async def hosts_with_logs_of(incident: Incident, sources: Sequence[LogSource]) -> tuple[Target, ...]:
    """Only folders are listed, and no log is read. An aggregator has no files to list."""
    names: dict[str, set[str]] = {}
    slots = asyncio.Semaphore(_AT_ONCE)

    async def list_host(source: LogSource, host: str) -> None:
        with suppress(UpstreamError):
            async with slots, source.open(LogQuery(target=Target(name=host), window=Window())) as listing:
                names[host] = {name for file in listing.files for name in names_of(log_of(file.path))[:1]}

    async def list_source(source: LogSource) -> None:
        with suppress(UpstreamError):
            await asyncio.gather(*(list_host(source, host) for host in (await source.known_hosts())[:_MOST_HOSTS]))

    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS):
            await asyncio.gather(*(list_source(source) for source in sources if not source.is_aggregator))
    named = {name for fit in jobs_named(incident, set().union(*names.values())) for name in fit}
    # A name that many hosts' logs have, such as `messages`, is no job's.
    hosts = [found for name in sorted(named) if len(found := [h for h in names if name in names[h]]) <= _MOST_FOUND]
    return tuple(Target(name=host) for host in sorted({host for found in hosts for host in found}))
