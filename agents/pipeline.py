"""The agents in order. Slack, the command line and the API all run this."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, tzinfo
from functools import partial

from agents.advisers.advisers import Adviser, Advisers
from agents.advisers.memory import with_correction
from agents.classifier.anomalies import anomalies_in
from agents.common.events import log_event
from agents.common.focus import Focus
from agents.common.host_names import UNNAMED_HOST
from agents.common.windows import WindowRequest
from agents.comparer.readers import RunReader
from agents.comparer.spark.reader import SparkReader
from agents.conversation.answering import Exchange, answer_question
from agents.conversation.asked import Asked
from agents.conversation.pasted import PASTED_LOG, NamedLog, PastedLogs
from agents.extractor.extractor import Extractor
from agents.investigator.budget import Limits, ModelBudget
from agents.investigator.investigator import Investigator
from agents.investigator.log_search import LogSearch
from agents.models import AgentStep, Answer, Evidence, Hint, Incident, Report, Target, Targets, Window
from agents.ports import Ledger, Progress, UpstreamError
from agents.progress import RunProgress, unwatched
from agents.reader.reader import Reader
from agents.redaction.masking import redact
from agents.rounds import Rounds, judge
from agents.stages import Request, Stage, StageName, nothing_to_do, supplied_stages

_ADVICE_SECONDS = 8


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
    run_readers: Sequence[RunReader] = ()
    """Those of the comparer's readers that have a source of their own. Plain logs are always compared."""
    remote: Mapping[StageName, Stage] = field(default_factory=dict)

    @property
    def reads_logs(self) -> bool:
        return bool(self.extractor.sources) or "extractor" in self.remote

    def begin(self, incident: Incident, targets: Targets | None = None, hints: Sequence[Hint] = ()) -> Report:
        """With `targets`, as for a bundle, the reader has no hosts to find."""
        return self._with_steps(Report(incident=redacted(incident), hints=tuple(hints), targets=targets))

    def begin_again(self, report: Report) -> Report:
        """Only what people and callers gave is kept."""
        kept = {part: getattr(report, part) for part in (*report.supplied, "supplied")}
        return self._with_steps(self.begin(report.incident, hints=report.hints).model_copy(update=kept))

    async def read(self, report: Report, progress: Progress = unwatched, ledger: Ledger | None = None) -> Report:
        """The reader alone."""
        run = RunProgress(report, progress)
        await self._stage("reader", report)(run, Request(WindowRequest(), ledger))
        return _with_hinted_hosts(run.report)

    async def extract(self, report: Report, window: WindowRequest, ledger: Ledger | None = None) -> Report:
        """As far as the extractor, with a finding that says how telling its evidence is."""
        run, request = RunProgress(await self.read(report, ledger=ledger)), Request(window, ledger)
        if await self._gather(run, request):
            await self._classify(run, request)
        return run.report

    async def diagnose(
        self, report: Report, window: WindowRequest, progress: Progress = unwatched, ledger: Ledger | None = None
    ) -> Report:
        """A first verdict, with no model. It never raises: a failure is a failed step."""
        run = RunProgress(await self.read(report, progress, ledger), progress)
        if run.report.targets:
            cause = self._find_cause(run, Request(window, ledger))
            await asyncio.gather(cause, self._advise(run, self.advisers.on_the_ticket))
            await self._advise(run, self.advisers.on_the_origin(run.report))
        return run.report

    async def investigate(self, report: Report, progress: Progress = unwatched, ledger: Ledger | None = None) -> Report:
        """The model's verdict, if there is a model, something to show it, and its answer holds up."""
        run = RunProgress(report, progress)
        await self._stage("investigator", report)(run, Request(WindowRequest(), ledger))
        if run.report.finding is not report.finding:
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
        extractor, advisers = replace(self.extractor, sources=[PastedLogs(files)]), replace(self.advisers, cmdb=None)
        readers = [SparkReader(extractor.workers, extractor.sources)]
        pipeline = replace(self, extractor=extractor, advisers=advisers, run_readers=readers, remote={})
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
        zone: tzinfo = UTC,
    ) -> Answer:
        # Anyone can paste a log that names any host, so it ties none to the question.
        is_sealed = report.incident.number == PASTED_LOG and not may_roam
        extractor = replace(self.extractor, sources=(), signal_sources=()) if is_sealed else self.extractor
        log_search = LogSearch(report, extractor, self.reader.cmdb, may_roam)
        asked = Asked(question, zone, log_search, extractor, partial(self._look_again, report))
        return await answer_question(asked, earlier, self.investigator, ModelBudget(self.limits, ledger))

    async def _look_again(self, report: Report, window: Window) -> Report:
        """As if the ticket had opened at the window's end, on every host that was read for it."""
        evidence = report.evidence or Evidence()
        hosts = dict.fromkeys(each.target for each in evidence.outcomes if each.target and not each.target.reference)
        targets = (report.targets or Targets()).model_copy(update={"hosts": tuple(hosts)})
        ticket = report.incident.model_copy(update={"opened_at": window.end})
        starts = (each.started for each in evidence.comparisons if each.is_named and each.started)
        request = WindowRequest(since=window.start, until=window.end, trouble_began=min(starts, default=None))
        pipeline = replace(self, advisers=Advisers())
        return await pipeline.diagnose(pipeline.begin(ticket, targets), request)

    def _stage(self, name: StageName, report: Report) -> Stage:
        own: dict[StageName, Stage] = {
            "reader": self._read_ticket,
            "extractor": self._extract,
            "classifier": self._classify,
            "investigator": self._investigate if self.investigator else nothing_to_do,
        }
        return {**own, **self.remote, **supplied_stages(report)}[name]

    def _with_steps(self, report: Report) -> Report:
        names: tuple[StageName, ...] = ("reader", "extractor", "classifier", "investigator")
        agents: list[str] = [name for name in names if self._stage(name, report) is not nothing_to_do]
        if self._stage("extractor", report) == self._extract:
            at = agents.index("extractor") + 1
            agents[at:at] = ["comparer", *["specialists"] * bool(self.extractor.signal_sources)]
        advisers = self.advisers.on_the_ticket | self.advisers.on_the_verdict
        steps = [AgentStep(agent=name, is_advice=name in advisers) for name in (*agents, *advisers)]
        return report.model_copy(update={"steps": tuple(steps)})

    async def _gather(self, run: RunProgress, request: Request) -> bool:
        if run.report.targets:
            log_event("routing_decision", from_agent="reader", to_agent="extractor", reason="the ticket is read")
            await self._stage("extractor", run.report)(run, request)
        return run.report.evidence is not None and not run.has_failed("extractor")

    async def _find_cause(self, run: RunProgress, request: Request) -> None:
        given = run.report.finding
        if await self._gather(run, request):
            log_event("routing_decision", from_agent="extractor", to_agent="classifier", reason="the logs are read")
            await self._stage("classifier", run.report)(run, request)
        if (finding := run.report.finding) is None:
            return
        await self._advise(run, self.advisers.on_the_verdict)
        if finding is not given and (corrected := with_correction(finding, run.report.advice.precedents)) != finding:
            run.update(finding=corrected)
            await self._advise(run, self.advisers.on_the_verdict)

    async def _read_ticket(self, run: RunProgress, request: Request) -> None:
        async with run.step("reader"):
            targets, note = run.report.targets, ""
            if targets is None:
                resolution = await self.reader.resolve(run.report.incident, ModelBudget(self.limits, request.ledger))
                targets, note = resolution.targets, resolution.note
                run.update(targets=targets, model_calls=tuple(resolution.model_calls))
            names = [host.name for host in targets.hosts]
            found = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
            run.tell("reader", f"{found or 'no host named'}{note and '. '}{note}")
            path, platform = targets.resolution_path, targets.platform
            log_event("ci_resolved", resolution_path=path, platform_tag=platform, ci_count=len(names))

    async def _extract(self, run: RunProgress, request: Request) -> None:
        hints = await self.advisers.log_hints(run.report)
        run.update(advice=run.report.advice.model_copy(update={"log_hints": hints}))
        focus = Focus.of(run.report, request.window)
        await Rounds(run, self.extractor, self.run_readers, self.reader.cmdb, focus).gather(request.window)

    async def _classify(self, run: RunProgress, request: Request) -> None:
        async with run.step("classifier"):
            if evidence := run.report.evidence:
                run.update(finding=await judge(run, self.extractor, evidence, Focus.of(run.report, request.window)))

    async def _investigate(self, run: RunProgress, request: Request) -> None:
        report, first, evidence = run.report, run.report.finding, run.report.evidence
        has_evidence = evidence and (evidence.patterns or evidence.comparisons or anomalies_in(evidence))
        if not (self.investigator and first and has_evidence) or first.answered_by == "model":
            return
        log_search = LogSearch(report, self.extractor, self.reader.cmdb)
        model_budget = ModelBudget(self.limits, request.ledger, list(report.model_calls))
        async with run.step("investigator"):
            try:
                finding = await self.investigator.investigate(log_search, first, model_budget)
                cited = (citation.record for link in finding.chain for citation in link.citations)
                run.update(finding=finding, evidence=log_search.evidence(cited))
            finally:
                run.update(model_calls=tuple(model_budget.calls))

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


def _with_hinted_hosts(report: Report) -> Report:
    if report.targets is None:
        return report
    hinted = (host for hint in report.hints for host in hint.hosts)
    hosts = {host.name: host for host in (*report.targets.hosts, *hinted)}
    return report.model_copy(update={"targets": report.targets.model_copy(update={"hosts": tuple(hosts.values())})})
