"""Each agent alone, and the pipeline."""

import asyncio
import time
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from aiohttp import web
from pydantic import BaseModel, ValidationError

from agents.advisers.advisers import Advisers
from agents.common.windows import WindowRequest
from agents.models import Incident, Report
from agents.pipeline import Pipeline
from agents.ports import Ledger, UpstreamError
from blocks.envelope import envelope as shaped
from blocks.envelope.parsing import cleaned, evidence_of, finding_of, incident_of, targets_of
from blocks.envelope.shapes import Classification, IncidentMetadata, LogResult, Notification, PipelineResult
from bot.observability.logs import run_context
from bot.web.api.backend import Backend
from bot.web.api.errors import AGENT, INCIDENT, bad_request
from bot.web.api.messages import RunRequest
from connectors.common.remote_agents import DELEGATED
from connectors.servicenow.references import is_sys_id, ticket_reference

_NOT_EARLIER = {
    "agent1": ("log_result", "classification"),
    "agent2": ("log_result", "classification"),
    "agent3": ("classification",),
}
"""A caller may send all that it has, and the agent that it asks for still runs."""


@dataclass(frozen=True)
class Job:
    pipeline: Pipeline
    report: Report
    window: WindowRequest
    ledger: Ledger
    is_delegated: bool


@dataclass(frozen=True)
class AgentRoutes:
    backend: Backend

    async def answer(self, work: Callable[[Job], Awaitable[BaseModel]], request: web.Request) -> web.Response:
        began, agent = time.monotonic(), request.get(AGENT)
        body = await _body(request)
        body = body.model_copy(update=dict.fromkeys(_NOT_EARLIER.get(agent or "", ())))
        request[INCIDENT] = reference = _reference(body)
        # Work that another ARIA handed over is not handed on, so no set of URLs can make a loop.
        is_delegated = DELEGATED in request.headers
        pipeline = replace(self.backend.pipeline, remote={}) if is_delegated else self.backend.pipeline
        report = pipeline.begin_again(_with_supplied(await self._incident(reference, body), body))
        request[INCIDENT] = number = report.incident.number
        window, call_id = WindowRequest(since=body.since, until=body.until), uuid.uuid4().hex
        with run_context(call_id, number):
            data = await work(Job(pipeline, report, window, self.backend.store.ledger(call_id), is_delegated))
        took = round((time.monotonic() - began) * 1000)
        return web.json_response(shaped.envelope(number, data, None, took, agent or "pipeline"))

    async def read(self, job: Job) -> IncidentMetadata:
        report = await job.pipeline.read(job.report, ledger=job.ledger)
        if report.targets is None:
            raise _failure_of(report)
        return shaped.incident_metadata(report)

    async def extract(self, job: Job) -> LogResult:
        _require_logs(job)
        report = await job.pipeline.extract(job.report, job.window, job.ledger)
        if report.failed_steps:
            raise _failure_of(report)
        return shaped.log_result(report)

    async def classify(self, job: Job) -> Classification:
        _require_logs(job)
        advisers = job.pipeline.advisers
        pipeline = replace(job.pipeline, advisers=Advisers(memories=advisers.memories, runbooks=advisers.runbooks))
        report = await pipeline.triage(job.report, job.window, job.ledger)
        if report.finding is None:
            raise _failure_of(report)
        return shaped.classification(report.finding)

    async def notify(self, job: Job) -> Notification:
        if self.backend.runner.channel is None:
            raise web.HTTPServiceUnavailable(text="This ARIA has no Slack tokens and no ARIA_AGENT4_URL.")
        run, notification = await self.backend.runner.run(job.report, job.window, job.is_delegated)
        if any(step.agent == "notifier" for step in run.report.failed_steps):
            raise _failure_of(run.report)
        if not notification.notification_sent:
            raise web.HTTPServiceUnavailable(text="Slack has not taken the message yet; ARIA keeps trying.")
        return notification

    async def run_pipeline(self, job: Job) -> PipelineResult:
        run, notification = await self.backend.runner.run(job.report, job.window, job.is_delegated)
        if run.status == "failed":
            raise _failure_of(run.report)
        update = {"run_id": run.run_id, "notification_sent": notification.notification_sent}
        return shaped.pipeline_result(run.report).model_copy(update=update)

    async def _incident(self, reference: str, body: RunRequest) -> Incident:
        if body.incident_metadata:
            return incident_of(reference, body.incident_metadata)
        if self.backend.tickets is None:
            raise web.HTTPServiceUnavailable(text="ServiceNow is not set up here; send `incident_metadata`.")
        if (incident := await self.backend.tickets.get(reference)) is None:
            raise web.HTTPNotFound(text=f"ServiceNow has no ticket {reference} that ARIA may read.")
        return incident


async def _body(request: web.Request) -> RunRequest:
    try:
        body = RunRequest.model_validate_json(await request.read())
    except ValidationError as error:
        raise bad_request(error) from None
    if body.since and body.until and body.since > body.until:
        raise web.HTTPBadRequest(text="`since` should not be after `until`.")
    return await asyncio.to_thread(cleaned, body)


def _reference(body: RunRequest) -> str:
    reference, metadata = ticket_reference(body.incident_number), body.incident_metadata
    if reference is None:
        raise web.HTTPBadRequest(text="`incident_number` should be a ticket's number, such as INC0010001.")
    # A card is filed under the number, so a ticket that went by another name would get a second card.
    if metadata and (is_sys_id(reference) or metadata.incident_number.upper() not in ("", reference)):
        raise web.HTTPBadRequest(text="`incident_number` should be the number of the ticket in `incident_metadata`.")
    return reference


def _with_supplied(incident: Incident, body: RunRequest) -> Report:
    parts: dict[str, object] = {}
    if metadata := body.incident_metadata:
        parts["incident"] = incident
        if metadata.hosts or body.log_result or body.classification:
            parts["targets"] = targets_of(metadata)
    evidence = evidence_of(body.log_result) if body.log_result else None
    if evidence:
        parts["evidence"] = evidence
    if body.classification:
        parts["finding"] = finding_of(body.classification, evidence)
    return Report.model_validate({"incident": incident, **parts, "supplied": tuple(parts)})


def _require_logs(job: Job) -> None:
    if not (job.report.evidence or job.pipeline.reads_logs):
        raise web.HTTPServiceUnavailable(text="conf.yaml lists no `sources`, so there are no logs to read.")


def _failure_of(report: Report) -> Exception:
    reason = shaped.problem(report) or "No diagnosis was made."
    failure = next((step.failure for step in report.failed_steps if not step.is_advice), "")
    if not failure:
        return web.HTTPInternalServerError(text=reason)
    return UpstreamError("refused" if failure in ("refused", "forbidden") else "unreachable", reason)
