"""From a ticket through pieces of work to a host, with no model."""

import asyncio
from contextlib import asynccontextmanager

from agents.common.windows import WindowRequest
from agents.extractor.extractor import Extractor
from agents.extractor.scanning import Budget
from agents.models import Reference, RunFacts, Target
from agents.pipeline import Pipeline
from agents.ports import LogFile, LogListing, LogSource, UpstreamError
from agents.reader.reader import Reader
from blocks.common.phrases import coverage, trail
from bot.wiring.pipeline import InlineWorkers
from tests.support.logs import MemorySource, at, ticket

DISK = at(-3, "ERROR Writer: No space left on device")
NOISE = "ERROR Metrics: java.net.ConnectException: Connection refused"


class Scheduler(LogSource):
    name = "scheduler"

    def follows(self, reference):
        return reference.kind == "dag"

    async def find(self, incident, window):
        return [Reference(kind="dag", value="orders_daily")]

    @asynccontextmanager
    async def open(self, query):
        name = query.target.name
        failed = at(-900, NOISE) + at(-899, "ERROR the step on the worker ended badly")
        files = [
            LogFile.of_text(name, "try=2", failed, is_failed_run=True),
            LogFile.of_text(name, "good", at(-2000, NOISE), is_baseline=True),
        ]
        facts = RunFacts(title="task load of orders_daily", seconds=1800, last_good_seconds=60, is_retrying=True)
        yield LogListing(files, leads=[Target(name="worker-02"), Target(name="not-configured")], run=facts)


class Aggregator(MemorySource):
    name = "aggregator"
    is_aggregator = True


class Hanging(MemorySource):
    name = "hanging"

    @asynccontextmanager
    async def open(self, query):
        yield await asyncio.Event().wait()


async def triage(*sources, seconds=30):
    chain = Pipeline(Reader(sources), Extractor(sources, InlineWorkers(), budget=Budget(most_seconds=seconds)))
    return await chain.triage(chain.begin(ticket()), WindowRequest())


async def test_a_run_is_compared_with_the_last_good_one_and_its_lead_is_followed():
    hosts = MemorySource({"worker-02": DISK})
    report = await triage(Scheduler(), hosts)

    assert (report.finding.error_class, report.finding.culprit, report.finding.rivals) == ("disk", "worker-02", ())
    assert set(hosts.opened) == {"worker-02"}
    assert trail(report.evidence) == [
        "Trail: task load of orders_daily → worker-02",
        "task load of orders_daily: ran 30 min against 60 s in the last good run; "
        "1 kind of error that the last good run did not log; a retry is already running",
    ]


async def test_an_aggregator_that_has_the_records_spares_the_host():
    own = MemorySource({"edge-01": DISK})
    report = await triage(own, Aggregator({"edge-01": DISK}))
    assert (report.finding.error_class, own.opened) == ("disk", [])


async def test_the_host_is_the_fallback_and_the_aggregators_failure_is_shown_but_costs_no_confidence():
    alone = await triage(MemorySource({"edge-01": DISK}))
    report = await triage(
        MemorySource({"edge-01": DISK}), Aggregator({"edge-01": UpstreamError("timeout", "It hung.")})
    )
    assert report.finding.confidence == alone.finding.confidence
    assert "It hung" in " ".join(coverage(report.evidence))


async def test_a_source_that_hangs_is_cut_off_at_the_deadline_and_the_others_evidence_stands():
    report = await triage(Hanging({"edge-01": ""}), MemorySource({"edge-01": DISK}), seconds=2)
    assert report.finding.error_class == "disk"
    assert {outcome.source: outcome.status for outcome in report.evidence.outcomes} == {
        "hanging": "failed",
        "memory": "read",
    }
