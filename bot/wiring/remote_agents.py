"""Under ARIA_MODE=api, hands each agent that has a URL to another ARIA."""

from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

from agents.common.windows import WindowRequest
from agents.models import Evidence, Finding, Report, Targets
from agents.pipeline import Pipeline
from agents.stages import Stage, StageName, remote_stage
from blocks.envelope import envelope as shaped
from blocks.envelope.parsing import Reply, cleaned, evidence_of, finding_of, targets_of
from blocks.envelope.shapes import AgentKey, Classification, IncidentMetadata, LogResult, Notification
from bot.common.errors import SetupError
from bot.settings.config import Config
from bot.settings.environment import Environment
from connectors.common.http import reading_reply
from connectors.common.remote_agents import RemoteAgent

Notifier = Callable[[Report], Awaitable[Notification]]


def with_remote_agents(
    pipeline: Pipeline, environment: Environment, config: Config, cleanup: AsyncExitStack
) -> Pipeline:
    connect = partial(_connect, environment, config, cleanup)
    stages: dict[StageName, Stage] = {}
    if reader := connect("agent1", environment.aria_agent1_url):
        stages |= remote_stage("reader", partial(_read, reader))
    if extractor := connect("agent2", environment.aria_agent2_url):
        stages |= remote_stage("extractor", partial(_extract, extractor))
    if classifier := connect("agent3", environment.aria_agent3_url):
        stages |= remote_stage("classifier", partial(_classify, classifier))
    return replace(pipeline, remote=stages)


def remote_notifier(environment: Environment, config: Config, cleanup: AsyncExitStack) -> Notifier | None:
    remote = _connect(environment, config, cleanup, "agent4", environment.aria_agent4_url)
    return partial(_ask, remote, Notification) if remote else None


def _connect(
    environment: Environment, config: Config, cleanup: AsyncExitStack, agent: AgentKey, url: str | None
) -> RemoteAgent | None:
    if environment.aria_mode != "api" or url is None:
        return None
    if (token := environment.aria_agent_token or environment.aria_api_token) is None:
        raise SetupError(f"Set ARIA_AGENT_TOKEN to the API token of the ARIA at ARIA_{agent.upper()}_URL.")
    remote = RemoteAgent(agent, url, token, config.network)
    cleanup.push_async_callback(remote.close)
    return remote


async def _read(remote: RemoteAgent, report: Report, _: WindowRequest) -> Targets:
    return targets_of(await _ask(remote, IncidentMetadata, report))


async def _extract(remote: RemoteAgent, report: Report, window: WindowRequest) -> Evidence:
    since = window.since
    if isinstance(since, timedelta):
        anchor = report.incident.opened_at or datetime.now(UTC)
        since = min(anchor, window.until or anchor) - since
    bounds = {name: moment.isoformat() for name, moment in (("since", since), ("until", window.until)) if moment}
    return evidence_of(await _ask(remote, LogResult, report, **bounds))


async def _classify(remote: RemoteAgent, report: Report, _: WindowRequest) -> Finding:
    return finding_of(await _ask(remote, Classification, report), report.evidence)


async def _ask(remote: RemoteAgent, reply: type[Reply], report: Report, **more: str) -> Reply:
    """The ticket always goes along, so the other ARIA needs no way to ServiceNow."""
    so_far = {
        "incident_metadata": shaped.incident_metadata(report),
        "log_result": shaped.log_result(report) if report.evidence else None,
        "classification": shaped.classification(report.finding) if report.finding else None,
    }
    body = {name: cleaned(part).model_dump(mode="json") for name, part in so_far.items() if part}
    data = await remote.run({"incident_number": report.incident.number, **body, **more})
    with reading_reply(remote.name):
        return cleaned(reply.model_validate(data))
