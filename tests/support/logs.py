"""Logs in memory, and the engine over them."""

from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from agents.common.windows import WindowRequest
from agents.extractor.extractor import Extractor
from agents.extractor.periods import Periods
from agents.extractor.scanning import Budget, Scan
from agents.models import Incident
from agents.pipeline import Pipeline
from agents.ports import LogFile, LogListing, LogSource, UpstreamError
from agents.reader.reader import Reader
from bot.wiring.pipeline import InlineWorkers

OPENED = datetime(2026, 3, 4, 3, 12, tzinfo=UTC)
AROUND_OPENED = Periods(OPENED.timestamp() - 1800, OPENED.timestamp() + 1800, OPENED.timestamp())


def at(minutes, text):
    """A line logged this many minutes after the ticket opened."""
    return f"{OPENED + timedelta(minutes=minutes):%Y-%m-%d %H:%M:%S},000 {text}\n"


def log_file(data, host="edge-01", path="app.log", reads=None, **fields):
    data = data.encode() if isinstance(data, str) else data

    async def read(offset, length):
        if reads is not None:
            reads.append(length)
        return data[offset : offset + length]

    return LogFile(host, path, len(data), read, **fields)


async def scan(*files, periods=AROUND_OPENED, **budget):
    scanned = Scan(periods, InlineWorkers(), budget=Budget(**budget))
    await scanned.read(files)
    return scanned


class MemorySource(LogSource):
    """For each host: its log, a dict of logs by path, or the error that reading it gives."""

    name = "memory"

    def __init__(self, hosts):
        self.hosts = hosts
        self.opened = []

    async def known_hosts(self):
        return list(self.hosts)

    def serves(self, host):
        return host in self.hosts

    @asynccontextmanager
    async def open(self, query):
        host = query.target.name
        self.opened.append(host)
        if isinstance(logs := self.hosts[host], UpstreamError):
            raise logs
        by_path = logs if isinstance(logs, dict) else {"app.log": logs}
        yield LogListing([log_file(data, host, path) for path, data in by_path.items()])


def ticket(**fields):
    defaults = {"number": "INC0010001", "short_description": "orders_daily failed", "ci": "edge-01"}
    return Incident(**{**defaults, "opened_at": OPENED, **fields})


def chain_over(source, site_files=(), cmdb=None, **fields):
    return Pipeline(Reader([source], cmdb), Extractor([source], InlineWorkers(), site_files), **fields)


async def triage(logs, site_files=(), **ticket_fields):
    source = (
        logs if isinstance(logs, MemorySource) else MemorySource(logs if isinstance(logs, dict) else {"edge-01": logs})
    )
    chain = chain_over(source, site_files)
    report = await chain.triage(chain.begin(ticket(**ticket_fields)), WindowRequest())
    assert report.failed_steps == ()
    return report
