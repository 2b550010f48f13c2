"""Gathers the evidence in rounds: read, compare, judge, and follow what that shows elsewhere or further back."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from agents.classifier.classifier import classify
from agents.classifier.joins import with_actors
from agents.classifier.leads import Leads
from agents.common.events import log_event
from agents.common.focus import Focus
from agents.common.windows import WindowRequest, windows_around
from agents.common.wording import counted
from agents.comparer.logs.history import LogHistory
from agents.comparer.readers import RunReader, Search, compare_runs
from agents.comparer.review import in_light_of
from agents.extractor.extractor import Extraction, Extractor, known_hosts
from agents.models import Comparison, Evidence, Finding, SourceOutcome, Target, Targets, Window
from agents.ports import Cmdb, UpstreamError
from agents.progress import RunProgress
from agents.specialists.panel import Panel, entities_of

MOST_ROUNDS = 5
_BEFORE_A_RUN = timedelta(minutes=10)


class _StepFailedError(Exception):
    """The report says which step, and why."""


@dataclass
class Rounds:
    run: RunProgress
    extractor: Extractor
    run_readers: Sequence[RunReader]
    cmdb: Cmdb | None
    focus: Focus
    _rounds: int = 0
    _comparisons: tuple[Comparison, ...] = ()
    _signals: dict[str, object] = field(default_factory=dict)
    """The fields of `Evidence` that the specialists fill."""

    async def gather(self, request: WindowRequest) -> None:
        with suppress(_StepFailedError):
            await self._gather(request)

    async def _gather(self, request: WindowRequest) -> None:
        incident, targets = self.run.report.incident, self.run.report.targets or Targets()
        async with self.run.step("extractor"):
            known: list[str] = []
            with suppress(UpstreamError):
                known = await known_hosts(self.extractor.sources)
            anchor = incident.opened_at or await self.extractor.last_record(targets.hosts)
            window, *wider = windows_around(anchor, request, has_ticket=incident.opened_at is not None)
            anchor, deadline = (
                min(anchor or datetime.now(UTC), window.end or datetime.now(UTC)),
                self.extractor.new_deadline(),
            )
            history = LogHistory(incident, self.extractor.workers, anchor.timestamp(), self.extractor.site_files)
            extraction = Extraction(self.extractor, window, anchor, deadline, self.focus, on_listing=history.keep)
            leads, panel = Leads(extraction, targets.neighbours, known), Panel(self.extractor, window, self.cmdb)
            first = await leads.first(incident, targets)
        self._stop_if_failed("extractor")
        signals = asyncio.ensure_future(panel.fetch(entities_of(incident, targets), self.extractor.budget.most_seconds))
        try:
            evidence = await self._follow(extraction, leads, first)
            evidence = await self._compare(extraction, leads, history, evidence)
            if self.extractor.signal_sources:
                async with self.run.step("specialists"):
                    self._signals = await panel.consult(*await signals, evidence, incident.opened_at, deadline)
        finally:
            signals.cancel()
        evidence, finding = await self._widen(extraction, wider, evidence)
        evidence = self._whole(evidence)
        async with self.run.step("extractor"):
            evidence = await with_actors(evidence, finding, self.focus, self.extractor, deadline)
        self.run.update(evidence=evidence.model_copy(update={"trail": leads.trail(evidence, finding)}))

    async def _follow(self, extraction: Extraction, leads: Leads, first: Sequence[Target]) -> Evidence:
        evidence = await self._read(extraction, first)
        while self._may_go_on(extraction) and (targets := leads.next(evidence, await self._judge(evidence))):
            evidence = await self._read(extraction, targets)
        return evidence

    async def _compare(self, extraction: Extraction, leads: Leads, history: LogHistory, evidence: Evidence) -> Evidence:
        """The runs can name more hosts and jobs to read, whose logs are then compared too."""
        report, found = self.run.report, list[Comparison]()
        references = (*(report.targets or Targets()).references, *(each for _, each in evidence.references))
        search = Search(
            report.incident, self.focus, extraction.window, extraction.anchor.timestamp(), extraction.deadline,
            extraction.targets, references, with_event_logs=evidence.with_event_logs,
        )  # fmt: skip
        async with self.run.step("comparer"):
            found = await compare_runs(self.run_readers, search, extraction.outcomes)
            self._comparisons = (*found, *await history.compare(replace(search, found=found)))
            targets = await leads.of_runs(report.incident, self._comparisons)
        if self.run.has_failed("comparer"):
            return evidence
        if targets and self._may_go_on(extraction):
            evidence = await self._read(extraction, targets)
            async with self.run.step("comparer"):
                self._comparisons = (*found, *await history.compare(replace(search, found=found)))
        good = max((each.good_runs for each in self._comparisons if each.is_named), default=0)
        self.run.tell("comparer", counted(good, "good run") if good else "no earlier run")
        return evidence.model_copy(update={"outcomes": tuple(extraction.outcomes)})

    async def _widen(self, first: Extraction, wider: Sequence[Window], evidence: Evidence) -> tuple[Evidence, Finding]:
        """Back to the start of the job's run, and further only while nothing tells, or only a client does."""
        answered = {outcome.host for outcome in evidence.outcomes if outcome.status != "failed"}
        targets = [target for target in first.targets if target.name in answered]
        unreached: list[SourceOutcome] = [outcome for outcome in evidence.outcomes if outcome.host not in answered]

        async def read(window: Window, focus: Focus) -> Evidence:
            log_event("routing_decision", from_agent="classifier", to_agent="extractor", reason="it began earlier")
            extraction = Extraction(self.extractor, window, first.anchor, first.deadline, focus, list(unreached))
            return await self._read(extraction, targets)

        starts = [each.started for each in self._comparisons if each.is_named and each.started]
        if wider and targets and starts and first.window.start and min(starts) < first.window.start:
            evidence = await read(Window(start=min(starts) - _BEFORE_A_RUN, end=first.window.end), self.focus)
        finding, focus = await self._judge(evidence), replace(self.focus, known_usual=evidence.usual_ids)
        for window in wider:
            if not (targets and self._may_go_on(first) and (finding.band == "low" or _is_hearsay(finding, evidence))):
                break
            verdict = await self._judge(found := await read(window, focus))
            if (
                (found.patterns and not evidence.patterns)
                or _is_better(verdict, finding)
                or _is_the_servers_word(verdict, finding)
            ):
                evidence, finding = found, verdict
        return evidence, finding

    async def _read(self, extraction: Extraction, targets: Sequence[Target]) -> Evidence:
        self._rounds += 1
        log_event("react_loop_iteration", iteration=self._rounds)
        async with self.run.step("extractor"):
            await extraction.read(targets)
            evidence = await extraction.evidence()
            hosts = {outcome.host for outcome in evidence.outcomes if outcome.status != "failed"}
            self.run.update(evidence=evidence)
            self.run.tell("extractor", f"{counted(evidence.lines_scanned, 'line')} from {counted(len(hosts), 'host')}")
        self._stop_if_failed("extractor")
        return evidence

    async def _judge(self, evidence: Evidence) -> Finding:
        if known := self.run.verdict_on(whole := self._whole(evidence), self.focus):
            return known
        async with self.run.step("classifier"):
            finding = await judge(self.run, self.extractor, whole, self.focus)
        self._stop_if_failed("classifier")
        return finding

    def _whole(self, evidence: Evidence) -> Evidence:
        return in_light_of(self._comparisons, evidence).model_copy(update={**self._signals, "rounds": self._rounds})

    def _may_go_on(self, extraction: Extraction) -> bool:
        return self._rounds < MOST_ROUNDS and time.monotonic() < extraction.deadline - 1

    def _stop_if_failed(self, agent: str) -> None:
        if self.run.has_failed(agent):
            raise _StepFailedError


async def judge(run: RunProgress, extractor: Extractor, evidence: Evidence, focus: Focus) -> Finding:
    known = run.verdict_on(evidence, focus)
    finding = known or await extractor.workers.run(classify, evidence, focus, extractor.site_files)
    run.verdict = (evidence, focus), finding
    return finding


def _is_better(wider: Finding, first: Finding) -> bool:
    if wider.error_class == "unknown" or (wider.error_class == "none" and first.citations and first.confidence > 0.3):
        return False
    return first.error_class == "unknown" or (wider.band != "low" and wider.confidence > first.confidence)


def _is_hearsay(finding: Finding, evidence: Evidence) -> bool:
    """Only clients say that a service is down, and some host that was asked has been silent since it went."""
    is_from_one_host = len({citation.record.host for citation in finding.citations}) == 1
    has_silent_host = any(outcome.status == "empty" for outcome in evidence.outcomes)
    return finding.error_class == "service_down" and is_from_one_host and has_silent_host and not finding.suspects


def _is_the_servers_word(wider: Finding, first: Finding) -> bool:
    if not (wider.citations and first.citations) or first.error_class != "service_down" or wider.band == "low":
        return False
    return wider.citations[0].record.host == wider.culprit != first.citations[0].record.host
