"""Further looks at an incident's logs, for the model's tools and for people's requests.

A look names a host, never a path, and reaches only what a configured source covers and the incident has a tie to.
"""

import asyncio
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial

from agents.common.focus import Focus
from agents.common.host_names import hosts_named, same_host, short_name
from agents.extractor.extractor import Extractor, known_hosts
from agents.extractor.patterns import PatternTable
from agents.extractor.periods import Periods
from agents.extractor.ranking import rank
from agents.extractor.scanning import Task
from agents.extractor.searching import around, as_found, last_lines, latest, with_words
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
from agents.prompts.citable import CitableRecords
from agents.redaction.masking import redact
from agents.signatures.catalogue import SiteFiles
from agents.specialists.panel import Panel, Signals, entities_of

MOST_FOUND = 12
_MOST_AROUND = 17
LONGEST_WHOLE = 8_000
_NEARBY = timedelta(minutes=10)


@dataclass(frozen=True)
class Look:
    records: tuple[LogPattern, ...]
    outcomes: tuple[SourceOutcome, ...]
    left_out: int = 0
    """How many more patterns there were."""
    other_files: tuple[str, ...] = ()


class LogSearch:
    def __init__(self, report: Report, extractor: Extractor, cmdb: Cmdb | None = None, may_roam: bool = False) -> None:
        self.report = report
        self.cmdb = cmdb
        self._extractor = extractor
        self._may_roam = may_roam
        self._evidence = report.evidence or Evidence()
        self.records = CitableRecords(report)
        self._outcomes = {(outcome.source, outcome.host): outcome for outcome in self._evidence.outcomes}
        self._signals: dict[tuple[str, ...], tuple[Signals, Signals]] = {}

    @property
    def workers(self) -> Workers:
        return self._extractor.workers

    @property
    def sources(self) -> Sequence[LogSource]:
        return self._extractor.sources

    @property
    def site_files(self) -> SiteFiles:
        return self._extractor.site_files

    def has_signals(self, kind: str) -> bool:
        """Whether a source gave metrics, or traces, or may yet for another name."""
        outcomes = self._evidence.signal_outcomes
        return bool(self._extractor.signal_sources) and any(
            kind in each.host and each.status != "failed" for each in outcomes
        )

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
        known = await self._known()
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
        if not (self._may_roam or self._named([target]) or await self._is_neighbour(items)):
            raise UpstreamError(
                "forbidden",
                f"Nothing ties {target.name} to this incident, so I read it only for someone who is named in "
                "slack.readers or slack.approvers.",
            )
        return target

    async def readable(self) -> list[Target]:
        """Those that `target` gives without asking the CMDB. A host with no tie is not even named."""
        targets = [each for each in await self._known() if self._extractor.sources_for(each)]
        return targets if self._may_roam else self._named(targets)

    async def _known(self) -> list[Target]:
        targets = self.report.targets
        listed = (Target(name=host) for host in await known_hosts(self._extractor.sources))
        return [*self.targets_read, *(targets.neighbours if targets else ()), *listed]

    def _named(self, among: Sequence[Target]) -> list[Target]:
        """By the ticket, by the CMDB's neighbours, or by a record that was read for the incident."""
        incident, targets, read = self.report.incident, self.report.targets or Targets(), self.targets_read
        texts = [incident.ci, incident.short_description, incident.description]
        texts += [each.name for each in (*targets.hosts, *targets.neighbours)]
        texts += [each.host for each in self._outcomes.values()]
        texts += [f"{record.host} {record.text}" for record in self.records.values()]
        named = set(
            hosts_named("\n".join(texts), [name for each in among for name in (each.name, each.address) if name])
        )
        return [each for each in among if each in read or each.name in named or each.address in named]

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
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            return None

    async def search(self, targets: Sequence[Target], words: Sequence[str] = (), window: Window | None = None) -> Look:
        """With no words, the most telling records."""
        wanted = tuple(word[:100] for word in words[:6])
        task = partial(with_words, words=wanted) if wanted else None
        table, periods, outcomes = await self._fetch(targets, window or self.window, wanted, task)
        if wanted:
            found = await self.workers.run(as_found, table, wanted, MOST_FOUND)
        else:
            found = (await self.workers.run(rank, table, periods, Focus(), self.site_files)).patterns[:MOST_FOUND]
        kinds = len(table.sightings) if wanted else len({key for key, _ in table.sightings} | table.routine.keys())
        return self._remember(found, outcomes, kinds - len(found))

    async def around(self, record: LogPattern, is_alone: bool = False) -> Look:
        """Alone, it is read whole."""
        holders = (each.target for each in self._outcomes.values() if record.host in each.log_hosts)
        targets = [target for target in holders if target and self._extractor.sources_for(target)][:1]
        seen = record.first_seen
        window = Window(start=seen - _NEARBY, end=seen + _NEARBY) if seen else self.window
        task = partial(around, record=record, each_side=0) if is_alone else partial(around, record=record)
        table, _, outcomes = await self._fetch(targets, window, (), task)
        shown = (1, LONGEST_WHOLE) if is_alone else (_MOST_AROUND,)
        return self._remember(await self.workers.run(as_found, table, (), *shown), outcomes)

    async def last_lines(self, target: Target, path_part: str = "", until: datetime | None = None) -> Look:
        """A log that fell silent long before is followed back for a day."""
        end, task = until or self.window.end, partial(last_lines, path_part=path_part)
        for reach in (timedelta(hours=1), timedelta(days=1)):
            table, _, outcomes = await self._fetch([target], Window(start=end and end - reach, end=end), (), task)
            if table.sightings or end is None:
                break
        found = await self.workers.run(latest, table)
        files = {redact(path) for _, (_, path) in table.sightings} - {each.path for each in found}
        return replace(self._remember(found, outcomes), other_files=tuple(sorted(files)))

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

    def _remember(self, found: Sequence[LogPattern], outcomes: list[SourceOutcome], left_out: int = 0) -> Look:
        records = self.records.add_all(found)
        for outcome in outcomes:
            earlier = self._outcomes.get((outcome.source, outcome.host))
            if earlier is None or (earlier.status == "failed" and outcome.lines):
                self._outcomes[outcome.source, outcome.host] = outcome
        return Look(tuple(records), tuple(outcomes), left_out)
