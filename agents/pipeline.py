"""The agents in order. Slack, the command line and the API all run this."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from agents.advisers.advisers import Adviser, Advisers
from agents.advisers.memory import with_correction
from agents.classifier.anomalies import anomalies_in
from agents.classifier.rounds import Diagnosis
from agents.common.events import log_event
from agents.common.host_names import UNNAMED_HOST
from agents.common.windows import WindowRequest
from agents.common.wording import counted
from agents.conversation.answering import Exchange, answer_question
from agents.conversation.pasted import PASTED_LOG, NamedLog, PastedLogs
from agents.delegates import Delegates
from agents.extractor.extractor import Extractor, known_hosts
from agents.investigator.budget import Limits, ModelBudget
from agents.investigator.investigator import Investigator
from agents.investigator.log_search import LogSearch
from agents.models import AgentStep, Answer, Evidence, Finding, Hint, Incident, Report, Target, Targets
from agents.ports import Ledger, Progress, UpstreamError
from agents.progress import RunProgress
from agents.reader.reader import Reader
from agents.redaction.masking import redact

_ADVICE_SECONDS = 8
_MADE_BY = {"targets": ("reader",), "evidence": ("extractor",), "finding": ("extractor", "classifier", "investigator")}


async def _no_progress(report: Report) -> None:
    pass


def redacted(incident: Incident) -> Incident:
    free_text = ("short_description", "description", "ci", "assignment_group", "assigned_to", "caller", "close_notes")
    return incident.model_copy(update={name: redact(getattr(incident, name)) for name in free_text})


@dataclass(frozen=True)
class Pipeline:
    reader: Reader
    extractor: Extractor
    investigator: Investigator | None = None
    limits: Limits = field(default_factory=Limits)
    advisers: Advisers = field(default_factory=Advisers)
    delegates: Delegates = field(default_factory=Delegates)

    def begin(self, incident: Incident, targets: Targets | None = None, hints: Sequence[Hint] = ()) -> Report:
        """With `targets`, as for a bundle, the reader has no hosts to find."""
        agents = ["reader", "extractor", "classifier", *(["investigator"] if self.investigator else [])]
        steps = [AgentStep(agent=name) for name in agents]
        steps += [
            AgentStep(agent=name, is_advice=True) for name in self.advisers.on_the_ticket | self.advisers.on_the_verdict
        ]
        return Report(incident=redacted(incident), hints=tuple(hints), targets=targets, steps=tuple(steps))

    def begin_again(self, report: Report) -> Report:
        """Only what people and callers gave is kept. An agent whose output was supplied has no step."""
        fresh = self.begin(report.incident, hints=report.hints)
        spared = {agent for part in report.supplied for agent in _MADE_BY.get(part, ())}
        steps = tuple(step for step in fresh.steps if step.agent not in spared)
        kept: dict[str, object] = {part: getattr(report, part) for part in report.supplied}
        return fresh.model_copy(update={**kept, "steps": steps, "supplied": report.supplied})

    async def read(self, report: Report, progress: Progress = _no_progress, ledger: Ledger | None = None) -> Report:
        """The reader alone."""
        run = RunProgress(report, progress)
        if "targets" in report.supplied or self.delegates.reader:
            # A source learns of new hosts when it lists them, which the reader would have had it do.
            with suppress(UpstreamError):
                await known_hosts(self.extractor.sources)
        if "targets" not in report.supplied:
            async with run.step("reader"):
                await self._read_ticket(run, ModelBudget(self.limits, ledger))
        return run.report

    async def extract(self, report: Report, window: WindowRequest, ledger: Ledger | None = None) -> Report:
        """As far as the extractor. Any finding is the one that steered its search."""
        run = RunProgress(await self.read(report, ledger=ledger), _no_progress)
        if targets := run.report.targets:
            finding = await self._gather(run, targets, window)
            if (evidence := run.report.evidence) and not run.report.failed_steps:
                run.update(finding=finding or await self._diagnosis(run, targets).judge(evidence, window))
        return run.report

    async def diagnose(
        self, report: Report, window: WindowRequest, progress: Progress = _no_progress, ledger: Ledger | None = None
    ) -> Report:
        """A first verdict, from the signatures. It never raises: a failure is a failed step."""
        run = RunProgress(await self.read(report, progress, ledger), progress)
        if targets := run.report.targets:
            await asyncio.gather(self._find_cause(run, targets, window), self._advise(run, self.advisers.on_the_ticket))
        return run.report

    async def investigate(
        self, report: Report, progress: Progress = _no_progress, ledger: Ledger | None = None
    ) -> Report:
        """The model's verdict, if there is a model, something to show it, and its answer holds up."""
        first, has_evidence = (
            report.finding,
            report.evidence and (report.evidence.patterns or anomalies_in(report.evidence)),
        )
        if not (self.investigator and first and has_evidence) or first.answered_by == "model":
            return report
        if self.delegates.classifier or "finding" in report.supplied:
            return report
        run, log_search = RunProgress(report, progress), LogSearch(report, self.extractor, self.reader.cmdb)
        model_budget = ModelBudget(self.limits, ledger, list(report.model_calls))
        async with run.step("investigator"):
            try:
                finding = await self.investigator.investigate(log_search, first, model_budget)
                cited = (citation.record for link in finding.chain for citation in link.citations)
                run.update(finding=finding, evidence=log_search.evidence(cited))
            finally:
                run.update(model_calls=tuple(model_budget.calls))
        if run.report.finding is not first:
            await self._advise(run, self.advisers.on_the_verdict)
        return run.report

    def conclude(self, report: Report) -> Report:
        if finding := report.finding:
            log_event(
                "classification_completed",
                error_class=finding.error_class,
                confidence=finding.confidence,
                confidence_band=finding.band,
                evidence_count=len(finding.citations),
            )
        steps = tuple(step for step in report.steps if step.state != "waiting")
        return report.model_copy(update={"final": True, "steps": steps})

    async def triage(self, report: Report, window: WindowRequest, ledger: Ledger | None = None) -> Report:
        diagnosed = await self.diagnose(report, window, ledger=ledger)
        return self.conclude(await self.investigate(diagnosed, ledger=ledger))

    async def triage_pasted(self, files: Sequence[NamedLog], remark: str, ledger: Ledger | None = None) -> Report:
        extractor = replace(self.extractor, sources=[PastedLogs(files)])
        pipeline = replace(self, extractor=extractor, advisers=replace(self.advisers, cmdb=None), delegates=Delegates())
        targets = Targets(hosts=(Target(name=UNNAMED_HOST),), resolution_path="given")
        report = pipeline.begin(Incident(number=PASTED_LOG, description=remark), targets)
        return await pipeline.triage(report, WindowRequest(), ledger)

    async def answer(
        self,
        question: str,
        earlier: Sequence[Exchange],
        report: Report,
        ledger: Ledger | None = None,
        may_roam: bool = False,
    ) -> Answer:
        # Anyone can paste a log that names any host, so it ties none to the question.
        is_sealed = report.incident.number == PASTED_LOG and not may_roam
        extractor = replace(self.extractor, sources=(), signal_sources=()) if is_sealed else self.extractor
        log_search = LogSearch(report, extractor, self.reader.cmdb, may_roam)
        return await answer_question(question, earlier, log_search, self.investigator, ModelBudget(self.limits, ledger))

    async def _read_ticket(self, run: RunProgress, model_budget: ModelBudget) -> None:
        targets, note = run.report.targets, ""
        if targets is None and self.delegates.reader:
            targets = await self.delegates.reader(run.report)
        if targets is None:
            resolution = await self.reader.resolve(run.report.incident, model_budget)
            targets, note = resolution.targets, resolution.note
            run.update(model_calls=tuple(resolution.model_calls))
        hinted = (host for hint in run.report.hints for host in hint.hosts)
        hosts = {host.name: host for host in (*targets.hosts, *hinted)}
        run.update(targets=targets.model_copy(update={"hosts": tuple(hosts.values())}))
        found = ", ".join([*hosts][:3]) + (f" and {len(hosts) - 3} more" if len(hosts) > 3 else "")
        await run.tell("reader", f"{found or 'no host named'}{note and '. '}{note}")
        log_event(
            "ci_resolved", resolution_path=targets.resolution_path, platform_tag=targets.platform, ci_count=len(hosts)
        )

    def _diagnosis(self, run: RunProgress, targets: Targets) -> Diagnosis:
        report = run.report
        return Diagnosis(
            self.extractor,
            report.incident,
            targets,
            partial(_note_evidence, run),
            report.advice.log_hints,
            self.reader.cmdb,
        )

    async def _gather(self, run: RunProgress, targets: Targets, window: WindowRequest) -> Finding | None:
        """Reading here also gives a verdict, since each round is steered by the one before."""
        if "evidence" in run.report.supplied:
            return None
        finding = None
        log_event("routing_decision", from_agent="reader", to_agent="extractor", reason="the ticket is read")
        async with run.step("extractor"):
            hints = await self.advisers.log_hints(run.report)
            run.update(advice=run.report.advice.model_copy(update={"log_hints": hints}))
            if self.delegates.extractor:
                evidence = await self.delegates.extractor(run.report, window)
            else:
                evidence, finding = await self._diagnosis(run, targets).run(window)
            await _note_evidence(run, evidence)
        return finding

    async def _find_cause(self, run: RunProgress, targets: Targets, window: WindowRequest) -> None:
        if "finding" in run.report.supplied:
            await self._advise(run, self.advisers.on_the_verdict)
            return
        first = await self._gather(run, targets, window)
        evidence = run.report.evidence
        if evidence is None or any(step.agent == "extractor" for step in run.report.failed_steps):
            return
        log_event("routing_decision", from_agent="extractor", to_agent="classifier", reason="the logs are read")
        async with run.step("classifier"):
            if self.delegates.classifier:
                run.update(finding=await self.delegates.classifier(run.report))
            else:
                run.update(finding=first or await self._diagnosis(run, targets).judge(evidence, window))
        if (finding := run.report.finding) is None:
            return
        await self._advise(run, self.advisers.on_the_verdict)
        if (corrected := with_correction(finding, run.report.advice.precedents)) != finding:
            run.update(finding=corrected)
            await self._advise(run, self.advisers.on_the_verdict)

    async def _advise(self, run: RunProgress, advisers: Mapping[str, Adviser]) -> None:
        async def ask(name: str, adviser: Adviser) -> None:
            async with run.step(name):
                try:
                    found = await asyncio.wait_for(adviser(run.report), _ADVICE_SECONDS)
                except UpstreamError as error:
                    # A site that does not let ARIA read a table has chosen so, and needs no warning on every card.
                    if error.failure != "forbidden":
                        raise
                else:
                    run.update(advice=run.report.advice.model_copy(update=found))

        await asyncio.gather(*(ask(name, adviser) for name, adviser in advisers.items()))


async def _note_evidence(run: RunProgress, evidence: Evidence) -> None:
    run.update(evidence=evidence)
    await run.tell("extractor", _describe_reading(evidence))


def _describe_reading(evidence: Evidence) -> str:
    hosts = {outcome.host for outcome in evidence.outcomes if outcome.status != "failed"}
    return f"{counted(evidence.lines_scanned, 'line')} from {counted(len(hosts), 'host')}"
