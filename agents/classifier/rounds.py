"""The extractor and the classifier in turn: read, judge, and follow the evidence elsewhere or further back."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from agents.classifier.classifier import classify
from agents.classifier.confidence import MEDIUM_CAP
from agents.classifier.leads import Leads
from agents.classifier.signals import settle
from agents.common.events import log_event
from agents.common.focus import Focus
from agents.common.windows import MARGIN, WindowRequest, windows_around
from agents.extractor.extractor import Extraction, Extractor
from agents.models import Evidence, Finding, Incident, LogHints, SourceOutcome, Target, Targets, Window
from agents.ports import Cmdb
from agents.specialists.panel import Panel, Signals, entities_of

MOST_ROUNDS = 5


@dataclass
class Diagnosis:
    extractor: Extractor
    incident: Incident
    targets: Targets
    on_evidence: Callable[[Evidence], Awaitable[None]]
    hints: LogHints
    cmdb: Cmdb | None = None
    rounds: int = 0

    async def run(self, request: WindowRequest) -> tuple[Evidence, Finding]:
        opened = self.incident.opened_at
        anchor = opened or await self.extractor.last_record(self.targets.hosts)
        window, *wider = windows_around(anchor, request, has_ticket=opened is not None)
        focus = Focus.of(self.incident, self.targets, self.hints)
        extraction = Extraction(
            self.extractor, window, anchor or datetime.now(UTC), self.extractor.new_deadline(), focus
        )
        leads = Leads(extraction, self.targets.neighbours)
        panel = Panel(self.extractor, window, self.cmdb)
        (evidence, finding), signals = await asyncio.gather(
            self._follow(extraction, leads),
            panel.fetch(entities_of(self.incident, self.targets), self.extractor.budget.most_seconds),
        )
        measured = await self._consult(panel, *signals, evidence, extraction.deadline)
        # What the window's own metrics or traces explain needs no search further back.
        if (settled := settle(finding, evidence.model_copy(update=measured))).band == "low" or not settled.suspects:
            evidence, finding = await self._widen(extraction, wider, evidence, finding)
        evidence = evidence.model_copy(update=measured)
        finding = settle(finding, evidence)
        return evidence.model_copy(update={"rounds": self.rounds, "trail": leads.trail(evidence, finding)}), finding

    async def judge(self, evidence: Evidence, request: WindowRequest) -> Finding:
        """For evidence that was gathered elsewhere."""
        focus = Focus.of(self.incident, self.targets, self.hints)
        finding = await self.extractor.workers.run(classify, evidence, focus, self.extractor.site_files)
        return finding if request.since or request.until else self._allow_for_distance(finding)

    async def _follow(self, extraction: Extraction, leads: Leads) -> tuple[Evidence, Finding]:
        evidence, finding = await self._round(extraction, await self._first_targets(extraction, leads))
        while self._may_go_on(extraction) and (targets := await leads.next(evidence, finding)):
            evidence, finding = await self._round(extraction, targets)
        return evidence, finding

    async def _consult(
        self, panel: Panel, signals: Signals, healthy: Signals, evidence: Evidence, deadline: float
    ) -> dict[str, object]:
        """The fields of `Evidence` that the specialists fill. If they fail, the logs' verdict is still good."""
        read = list(dict.fromkeys(each.target for each in evidence.outcomes if each.target and each.lines))
        opened, outcomes = self.incident.opened_at, signals.outcomes
        try:
            findings = await panel.examine(signals, healthy, read, opened.timestamp() if opened else None, deadline)
        except Exception as error:  # noqa: BLE001
            log_event("agent_failed", logging.ERROR, error=error, agent_name="specialists")
            detail = f"They stopped on {type(error).__name__}; see ARIA's log."
            failure = SourceOutcome(source="the specialists", host="findings", status="failed", detail=detail)
            return {"signal_outcomes": (*outcomes, failure)}
        failed = {(each.source, each.host) for each in outcomes if each.status == "failed"}
        lacking = [
            each.model_copy(update={"host": f"earlier {each.host}"})
            for each in healthy.outcomes
            if each.status == "failed" and (each.source, each.host) not in failed
        ]
        return {"specialists": findings, "signal_outcomes": (*outcomes, *lacking)}

    async def _first_targets(self, extraction: Extraction, leads: Leads) -> list[Target]:
        found, failures = await self.extractor.find_work(self.incident, extraction.window, extraction.deadline)
        extraction.outcomes += failures
        work = leads.unread(("", Target.of(reference)) for reference in (*found, *self.targets.references))
        # When a platform knows the work, a configuration item that no source covers is only its label.
        hosts = [host for host in self.targets.hosts if not work or self.extractor.sources_for(host)]
        return [*work, *hosts]

    def _may_go_on(self, extraction: Extraction) -> bool:
        return self.rounds < MOST_ROUNDS and time.monotonic() < extraction.deadline - 1

    async def _round(self, extraction: Extraction, targets: Sequence[Target]) -> tuple[Evidence, Finding]:
        self.rounds += 1
        log_event("react_loop_iteration", iteration=self.rounds)
        await extraction.read(targets)
        evidence = await extraction.evidence()
        await self.on_evidence(evidence)
        extractor = self.extractor
        return evidence, await extractor.workers.run(classify, evidence, extraction.focus, extractor.site_files)

    async def _widen(
        self, first: Extraction, windows: Sequence[Window], evidence: Evidence, finding: Finding
    ) -> tuple[Evidence, Finding]:
        answered = {outcome.host for outcome in evidence.outcomes if outcome.status != "failed"}
        targets = [target for target in first.targets if target.name in answered]
        unreached = [outcome for outcome in evidence.outcomes if outcome.host not in answered]
        focus = replace(first.focus, known_usual=evidence.usual_ids)
        for window in windows:
            if not (targets and self._may_go_on(first) and _holds_nothing_telling(evidence, finding)):
                break
            log_event("routing_decision", from_agent="classifier", to_agent="extractor", reason="nothing telling yet")
            extraction = Extraction(self.extractor, window, first.anchor, first.deadline, focus, list(unreached))
            found, verdict = await self._round(extraction, targets)
            verdict = self._allow_for_distance(verdict)
            if (found.patterns and not evidence.patterns) or _is_better(verdict, finding):
                evidence, finding = found, verdict
        return evidence, finding

    def _allow_for_distance(self, finding: Finding) -> Finding:
        opened = self.incident.opened_at
        record = finding.citations[0].record if finding.citations else None
        if not (opened and record and record.first_seen and record.last_seen):
            return finding
        if record.last_seen >= opened - MARGIN and record.first_seen <= opened + MARGIN:
            return finding
        doubt = "This was logged well outside the usual window, so it may belong to another incident."
        update = {"confidence": min(finding.confidence, MEDIUM_CAP), "doubts": (*finding.doubts, doubt)}
        return finding.model_copy(update=update)


def _is_better(wider: Finding, first: Finding) -> bool:
    if wider.error_class in ("none", "unknown"):
        return False
    if first.error_class == "unknown":
        return True
    return wider.band != "low" and (first.error_class == "none" or wider.confidence > first.confidence)


def _holds_nothing_telling(evidence: Evidence, finding: Finding) -> bool:
    return evidence.job_ending != "succeeded" if finding.error_class == "none" else finding.band == "low"
