"""Runs the probes on a host. Whatever goes wrong here is reported, and costs none of its logs."""

import asyncio
from datetime import UTC, datetime

import asyncssh

from agents.models import Window
from agents.ports import LogFile, LogListing, UpstreamError
from connectors.logs import snapshots
from connectors.logs.ssh.commands import run_command
from connectors.logs.ssh.probes import PROBES
from connectors.logs.ssh.settings import ProbeName, SshSettings

LONGEST_SECONDS = 5
MOST_BYTES = 1 << 20
_GREETING = "aria-probes"


async def probe(
    connection: asyncssh.SSHClientConnection, host: str, window: Window, settings: SshSettings
) -> LogListing:
    names = list(dict.fromkeys(PROBES if settings.probes is None else settings.probes))
    if not names or not snapshots.is_current(window):
        return LogListing([])
    seconds = min(settings.timeout_seconds, LONGEST_SECONDS)
    try:
        # An SFTP-only account accepts any command and then runs something else, so only the output tells.
        may_run = _GREETING in (await run_command(connection, f"echo {_GREETING}", seconds, MOST_BYTES)).text.split()
    except UpstreamError as error:
        if error.failure != "forbidden":
            return LogListing([], left_out=f"the probes {error}")
        may_run = False
    if not may_run:
        return LogListing([], left_out="the account may not run the probes" if settings.probes else "")
    results = await asyncio.gather(*(_one(connection, host, name, seconds) for name in names))
    return LogListing(
        [file for file, _ in results if file],
        query=f"probes: {' '.join(names)}",
        left_out="; ".join(f"the {name} probe {gap}" for name, (_, gap) in zip(names, results, strict=True) if gap),
    )


async def _one(
    connection: asyncssh.SSHClientConnection, host: str, name: ProbeName, seconds: float
) -> tuple[LogFile | None, str]:
    """What it found, and what kept that from being complete."""
    chosen = PROBES[name]
    try:
        output = await run_command(connection, chosen.command, seconds, MOST_BYTES)
    except UpstreamError as error:
        return None, str(error)
    # df still lists the other volumes when it cannot read one.
    gap = "gave more output than ARIA reads" if output.is_cut else ""
    if output.status:
        gap = f"ended with status {output.status}; allow it, or leave it out of `probes`"
    try:
        records = chosen.read(output.text, datetime.now(UTC))
    except (ValueError, LookupError, OverflowError):
        return None, gap or "gave output that ARIA does not know"
    file = LogFile.of_records(host, f"probe:{name}", records, is_failed_run=chosen.describes_now)
    return file if records else None, gap
