"""Further looks at an incident's logs, for the model's tools and for people's requests.

A look names a host, never a path, and reaches only what a configured source covers and the incident has a tie to.
"""

import asyncio
import hashlib
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial

from agents.classifier.anomalies import anomalies_in, record_of
from agents.common.focus import Focus
from agents.common.host_names import hosts_named, same_host, short_name
from agents.extractor.extractor import Extractor, known_hosts
from agents.extractor.patterns import PatternTable
from agents.extractor.periods import Periods
from agents.extractor.ranking import as_found, rank
from agents.extractor.scanning import Task
from agents.extractor.searching import around, with_words
from agents.models import (
    ConfigurationItem,
    Evidence,
    LogPattern,
    LogQuery,
    Report,
    SourceOutcome,
    Target,
    Targets,
    Window,
)
from agents.ports import Cmdb, LogSource, UpstreamError, Workers
from agents.specialists.panel import Panel, Signals, entities_of

MOST_FOUND = 12
_MOST_AROUND = 17
_FURTHEST = timedelta(days=7)
_NEARBY = timedelta(minutes=10)


@dataclass(frozen=True)
class Look:
    records: tuple[LogPattern, ...]
    outcomes: tuple[SourceOutcome, ...]


class LogSearch:
    def __init__(self, report: Report, extractor: Extractor, cmdb: Cmdb | None = None, may_roam: bool = False) -> None:
        self.report = report
        self.cmdb = cmdb
        self._extractor = extractor
        self._may_roam = may_roam
        self._evidence = report.evidence or Evidence()
        measured = map(record_of, anomalies_in(self._evidence))
        self.records = {record.id: record for record in (*self._evidence.patterns, *measured)}
        """Every record that may be cited."""
        self._outcomes = {(outcome.source, outcome.host): outcome for outcome in self._evidence.outcomes}
        self._signals: dict[tuple[str, ...], tuple[Signals, Signals]] = {}

    @property
    def workers(self) -> Workers:
        return self._extractor.workers

    @property
    def sources(self) -> Sequence[LogSource]:
        return self._extractor.sources

    @property
    def window(self) -> Window:
        return self._evidence.window

    @property
    def anchor(self) -> datetime:
        return self.report.incident.opened_at or self.window.end or datetime.now(UTC)

    @property
    def targets_read(self) -> list[Target]:
        targets = (outcome.target for outcome in self._outcomes.values() if outcome.status != "failed")
        return [target for target in dict.fromkeys(targets) if target and self._extractor.sources_for(target)]

    def evidence(self, cited: Iterable[LogPattern] = ()) -> Evidence:
        """The run's evidence, with the hosts read since and the new records that were cited."""
        patterns = {record.id: record for record in (*self._evidence.patterns, *cited)}
        return self._evidence.model_copy(
            update={"patterns": tuple(patterns.values()), "outcomes": tuple(self._outcomes.values())}
        )

    async def target(self, name: str) -> Target | None:
        """None unless a source covers it. People say worker-07 for cdp-worker-07, which does if only one host fits."""
        targets = self.report.targets
        known = [*self.targets_read, *(targets.neighbours if targets else ())]
        known += [Target(name=host) for host in await known_hosts(self._extractor.sources)]
        exact = [each for each in known if same_host(each.name, name)]
        alike = [each for each in known if short_name(each.name).endswith(f"-{name.lower()}")]
        found = exact or (alike if len({short_name(each.name) for each in alike}) == 1 else [Target(name=name)])
        if not self._extractor.sources_for(target := found[0]):
            return None
        items: Sequence[ConfigurationItem] = ()
        if self.cmdb and not (target.address or target.reference):
            with suppress(UpstreamError):
                items = await self.cmdb.find_items([target.name])
        target = Target(name=target.name, address=items[0].address) if items else target
        if not (self._may_roam or self._is_named(target) or await self._is_neighbour(items)):
            raise UpstreamError(
                "forbidden",
                f"Nothing ties {target.name} to this incident, so I read it only for someone who is named in "
                "slack.readers or slack.approvers.",
            )
        return target

    def _is_named(self, target: Target) -> bool:
        """By the ticket, by the CMDB's neighbours, or by a record that was read for the incident."""
        incident, targets = self.report.incident, self.report.targets or Targets()
        if target in self.targets_read:
            return True
        texts = [incident.ci, incident.short_description, incident.description]
        texts += [each.name for each in (*targets.hosts, *targets.neighbours)]
        texts += [each.host for each in self._outcomes.values()]
        texts += [f"{record.host} {record.text}" for record in self.records.values()]
        return bool(hosts_named("\n".join(texts), [name for name in (target.name, target.address) if name]))

    async def _is_neighbour(self, items: Sequence[ConfigurationItem]) -> bool:
        if not (self.cmdb and items):
            return False
        related = [relation.item.name for relation in await self.cmdb.relations(items[0])]
        ours = [self.report.incident.ci, *(target.name for target in self.targets_read)]
        return any(same_host(one, other) for one in related for other in ours)

    def time_of(self, text: str) -> datetime | None:
        """UTC. A time of day is the one nearest the incident."""
        if clock := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))? ?(?:UTC|Z)?", text.strip(), re.IGNORECASE):
            today = self.anchor.replace(
                hour=int(clock[1]), minute=int(clock[2]), second=int(clock[3] or 0), microsecond=0
            )
            return min(
                (today + timedelta(days=shift) for shift in (-1, 0, 1)), key=lambda time: abs(time - self.anchor)
            )
        try:
            time = datetime.fromisoformat(text.strip().removesuffix("UTC").strip())
            time = time if time.tzinfo else time.replace(tzinfo=UTC)
            return time if abs(time - self.anchor) <= _FURTHEST else None
        except (ValueError, OverflowError):
            return None

    async def search(self, targets: Sequence[Target], words: Sequence[str] = (), window: Window | None = None) -> Look:
        """With no words, the most telling records."""
        window, wanted, workers = (
            window or self.window,
            tuple(word[:100] for word in words[:6]),
            self._extractor.workers,
        )
        task = partial(with_words, words=wanted) if wanted else None
        table, periods, outcomes = await self._fetch(targets, window, wanted, task)
        if wanted:
            return self._remember(await workers.run(as_found, table, wanted, MOST_FOUND), outcomes)
        ranked = await workers.run(rank, table, periods, Focus(), self._extractor.site_files)
        return self._remember(ranked.patterns[:MOST_FOUND], outcomes)

    async def around(self, record: LogPattern) -> Look:
        holders = (each.target for each in self._outcomes.values() if record.host in each.log_hosts)
        targets = [target for target in holders if target and self._extractor.sources_for(target)][:1]
        seen = record.first_seen
        window = Window(start=seen - _NEARBY, end=seen + _NEARBY) if seen else self.window
        # Redaction and cutting change a record, but not what comes before the first of either.
        opening = re.split(r"\[REDACTED\]| ?…|\n", record.text, maxsplit=1)[0][:200]
        task = partial(around, path_ending=record.path.rpartition("[REDACTED]")[2], opening=opening)
        table, _, outcomes = await self._fetch(targets, window, (), task)
        return self._remember(await self._extractor.workers.run(as_found, table, (), _MOST_AROUND), outcomes)

    async def signals(self, entity: str) -> tuple[Signals, Signals]:
        """The metrics and traces of the incident's window, with this entity's among them, and those of the baseline."""
        known = entities_of(self.report.incident, self.report.targets or Targets())
        # A source may search for only the first few names.
        names = tuple(dict.fromkeys([entity, *known]))
        if names not in self._signals:
            panel = Panel(self._extractor, self.window)
            self._signals[names] = await panel.fetch(names, self._extractor.budget.most_seconds)
        return self._signals[names]

    async def _fetch(
        self, targets: Sequence[Target], window: Window, words: tuple[str, ...], task: Task | None
    ) -> tuple[PatternTable, Periods, list[SourceOutcome]]:
        periods = Periods.of(window, self.anchor.timestamp(), has_baseline=task is None)
        extractor, table = self._extractor, PatternTable()
        queries = (LogQuery(target=target, window=window, words=words) for target in targets)
        deadline = extractor.new_deadline()
        results = [
            result
            for each in await asyncio.gather(*(extractor.fetch(query, periods, deadline, task) for query in queries))
            for result in each
        ]
        for result in results:
            table.merge(result.table)
        return table, periods, [result.outcome for result in results]

    def _remember(self, found: Sequence[LogPattern], outcomes: list[SourceOutcome]) -> Look:
        records = []
        for record in found:
            # An id names a pattern, and this may be another record of one that is already cited.
            if (known := self.records.get(record.id)) and (known.text, known.host) != (record.text, record.host):
                own = hashlib.blake2b(f"{record.host}{record.text}".encode(), digest_size=5).hexdigest()
                record = record.model_copy(update={"id": own})
            records.append(self.records.setdefault(record.id, record))
        for outcome in outcomes:
            earlier = self._outcomes.get((outcome.source, outcome.host))
            if earlier is None or (earlier.status == "failed" and outcome.lines):
                self._outcomes[outcome.source, outcome.host] = outcome
        return Look(tuple(records), tuple(outcomes))
