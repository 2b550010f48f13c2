"""Fetches metrics and traces, and puts them before the three specialists at once."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, partial
from typing import TypeVar

from agents.extractor.extractor import Extractor, why_it_failed
from agents.extractor.patterns import Statement
from agents.extractor.periods import Periods, baseline_of
from agents.extractor.statements import within_spans
from agents.models import (
    Evidence,
    Incident,
    LogQuery,
    Series,
    SignalQuery,
    SourceOutcome,
    Span,
    SpecialistFinding,
    Target,
    Targets,
    Window,
)
from agents.ports import Cmdb, SignalSource, UpstreamError
from agents.redaction.masking import redact
from agents.specialists.architecture import examine_architecture
from agents.specialists.network import examine_network
from agents.specialists.origins import with_origins
from agents.specialists.resource import examine_resources

_Item = TypeVar("_Item")

_LONGEST_NAME = 200
_MOST_ITEMS = 10
_HOSTS_AT_ONCE = 8
_EPOCH = datetime.fromtimestamp(0, UTC)


@dataclass
class Signals:
    """For one window. Every name in it is redacted."""

    series: list[Series] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    outcomes: list[SourceOutcome] = field(default_factory=list)


def entities_of(incident: Incident, targets: Targets) -> list[str]:
    hosts, neighbours = ([each.name for each in some] for some in (targets.hosts, targets.neighbours))
    return list(dict.fromkeys(filter(None, [incident.ci, *incident.hosts, *hosts, *neighbours])))


async def fetch_signals(sources: Sequence[SignalSource], query: SignalQuery, seconds: float) -> Signals:
    """It never raises: a source that fails has an outcome that says so."""
    series, spans = await asyncio.gather(
        _ask(sources, "metrics", lambda source: source.series(query), seconds),
        _ask(sources, "traces", lambda source: source.spans(query), seconds),
    )
    signals = Signals(*await asyncio.to_thread(_redacted, series[0], spans[0]), series[1] + spans[1])
    answered = {outcome.source for outcome in signals.outcomes}
    silent = dict.fromkeys(source.name for source in sources if source.name not in answered)
    signals.outcomes += [SourceOutcome(source=name, host="metrics or traces", status="empty") for name in silent]
    return signals


async def _ask(
    sources: Sequence[SignalSource],
    what: str,
    fetch: Callable[[SignalSource], Awaitable[Sequence[_Item]]],
    seconds: float,
) -> tuple[list[_Item], list[SourceOutcome]]:
    async def ask(source: SignalSource) -> tuple[Sequence[_Item], SourceOutcome]:
        try:
            items = await asyncio.wait_for(fetch(source), seconds)
        except Exception as error:  # noqa: BLE001  One broken source must not cost the others' evidence.
            return (), SourceOutcome(
                source=source.name, host=what, status="failed", detail=why_it_failed(source, error)
            )
        return items, SourceOutcome(source=source.name, host=what, status="read", lines=len(items))

    answers = await asyncio.gather(*map(ask, sources))
    outcomes = [outcome for items, outcome in answers if items or outcome.status == "failed"]
    return [item for items, _ in answers for item in items], outcomes


def _redacted(series: list[Series], spans: list[Span]) -> tuple[list[Series], list[Span]]:
    @cache
    def safe(name: str) -> str:
        return " ".join(redact(name).split())[:_LONGEST_NAME]

    return (
        [each._replace(entity=safe(each.entity), metric=safe(each.metric)) for each in series if each.times],
        [Span(*each[:3], safe(each.service), safe(each.operation), *each[5:]) for each in spans],
    )


@dataclass(frozen=True)
class Panel:
    extractor: Extractor
    window: Window
    cmdb: Cmdb | None = None

    async def fetch(self, entities: Sequence[str], seconds: float) -> tuple[Signals, Signals]:
        """The window's signals, and those to compare them with."""
        names, sources = tuple(entities), self.extractor.signal_sources
        # With no start there is no earlier window, but a source may still hold a period known to be healthy.
        earlier = baseline_of(self.window) or Window(start=_EPOCH, end=_EPOCH)
        return await asyncio.gather(
            fetch_signals(sources, SignalQuery(entities=names, window=self.window), seconds),
            fetch_signals(sources, SignalQuery(entities=names, window=earlier, is_baseline=True), seconds),
        )

    async def consult(
        self, signals: Signals, healthy: Signals, evidence: Evidence, opened: datetime | None, deadline: float
    ) -> dict[str, object]:
        """The fields of `Evidence` that the specialists fill."""
        read = list(dict.fromkeys(each.target for each in evidence.outcomes if each.target and each.lines))
        findings = await self.examine(signals, healthy, read, opened.timestamp() if opened else None, deadline)
        failed = {(each.source, each.host) for each in signals.outcomes if each.status == "failed"}
        lacking = [
            each.model_copy(update={"host": f"earlier {each.host}"})
            for each in healthy.outcomes
            if each.status == "failed" and (each.source, each.host) not in failed
        ]
        return {"specialists": findings, "signal_outcomes": (*signals.outcomes, *lacking)}

    async def examine(
        self, signals: Signals, healthy: Signals, targets: Sequence[Target], opened: float | None, deadline: float
    ) -> tuple[SpecialistFinding, ...]:
        """With no ticket, the last reading stands for when it opened."""
        if not (signals.series or signals.spans):
            return ()
        times = (*(each.times[-1] for each in signals.series), *(span.start for span in signals.spans))
        anchor, run = max(times) if opened is None else opened, self.extractor.workers.run

        async def architecture() -> SpecialistFinding:
            statements, known = await asyncio.gather(
                self._statements(signals.spans, healthy.spans, targets, anchor, deadline),
                self._known_dependencies(signals, deadline),
            )
            return await run(examine_architecture, signals.spans, healthy.spans, statements, known, anchor)

        findings = await asyncio.gather(
            run(examine_resources, signals.series, healthy.series, self.extractor.metric_names, anchor),
            run(examine_network, signals.spans, healthy.spans, anchor),
            architecture(),
        )
        return with_origins(findings)

    async def _statements(
        self, spans: list[Span], healthy: list[Span], targets: Sequence[Target], anchor: float, deadline: float
    ) -> list[Statement]:
        """From a second reading of the logs, since only now are the spans known."""
        if not spans:
            return []
        ids, services = zip(*((span.span_id, span.service) for span in (*spans, *healthy)), strict=True)
        task = partial(within_spans, span_ids=frozenset(ids), services=frozenset(services))
        periods, slots = Periods.of(self.window, anchor), asyncio.Semaphore(_HOSTS_AT_ONCE)

        async def read(target: Target) -> list[Statement]:
            async with slots:
                query = LogQuery(target=target, window=self.window, baseline=baseline_of(self.window))
                results = await self.extractor.fetch(query, periods, deadline, task)
            # A log with holes in it would make healthy requests look cut short.
            return [each for result in results if result.outcome.status == "read" for each in result.table.statements]

        return [each for statements in await asyncio.gather(*map(read, targets)) for each in statements]

    async def _known_dependencies(self, signals: Signals, deadline: float) -> list[tuple[str, str]]:
        """The CMDB knows the hosts and databases that no trace passes through. Without it, the traces must do."""
        pairs: list[tuple[str, str]] = []
        names = list(dict.fromkeys(each.entity for each in signals.series))[:_MOST_ITEMS]
        if not (self.cmdb and names):
            return pairs
        with suppress(UpstreamError, TimeoutError):
            async with asyncio.timeout((deadline - time.monotonic()) / 4):
                for item in await self.cmdb.find_items(names):
                    for relation in await self.cmdb.relations(item):
                        own, other = redact(item.name), redact(relation.item.name)
                        pairs.append((own, other) if relation.role in ("dependency", "member") else (other, own))
        return list(dict.fromkeys(pairs))
