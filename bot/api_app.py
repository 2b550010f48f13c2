"""ARIA without Slack: it polls nothing and posts nothing, and runs agents for whoever holds the API token."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from agents.common.events import log_event
from agents.common.windows import WindowRequest
from agents.models import Report
from agents.pipeline import Pipeline
from agents.progress import RunProgress
from blocks.envelope.shapes import Notification
from bot.intake.scope import ScopedTickets
from bot.observability.logs import run_context
from bot.observability.run_record import log_end, log_start
from bot.settings.config import Config
from bot.settings.environment import Environment
from bot.settings.network import build_network
from bot.web.api.backend import Backend
from bot.web.server import api_app, serving
from bot.wiring.agents import start_pipeline
from bot.wiring.language_models import build_models
from bot.wiring.pipeline import build_lineage
from bot.wiring.remote_agents import Notifier, remote_notifier
from bot.wiring.stores import open_store
from connectors.servicenow.settings import ServiceNowLogin
from connectors.servicenow.table_api import TableApi
from storage.repositories.runs import Run, Status
from storage.store import Ledgers, Runs


@asynccontextmanager
async def running_agents(
    environment: Environment, config: Config, login: ServiceNowLogin | None
) -> AsyncIterator[None]:
    async with AsyncExitStack() as stack:
        store = await open_store(environment, stack)
        servicenow = TableApi(login, build_network(config.network)) if login else None
        models = build_models(environment, config, stack)
        lineage = build_lineage(config, store.database)
        pipeline = await start_pipeline(environment, config, models, store.memories, servicenow, stack, lineage)
        agents = _Agents(store.ledger, store.runs, pipeline, remote_notifier(environment, config, stack))
        tickets = ScopedTickets(servicenow, config.servicenow, store.board) if servicenow else None
        backend = Backend(store, pipeline, tickets, agents, agents)
        await stack.enter_async_context(serving(api_app(backend, environment.aria_api_token), config.http))
        log_event("agents_started", port=config.http.port, has_servicenow=login is not None)
        yield


@dataclass(frozen=True)
class _Agents:
    ledger: Ledgers
    runs: Runs
    pipeline: Pipeline
    notifier: Notifier | None

    @property
    def channel(self) -> str | None:
        return "remote" if self.notifier else None

    def readiness(self) -> dict[str, bool]:
        has_logs = self.pipeline.reads_logs
        return {"agent1": True, "agent2": has_logs, "agent3": True} | ({"agent4": True} if self.notifier else {})

    async def faults(self) -> list[str]:
        return []  # With no socket and no poller, to answer at all is to be alive.

    async def run(self, report: Report, window: WindowRequest, is_delegated: bool) -> tuple[Run, Notification]:
        """Nothing here would resume a run after a crash, so it is stored only once it has ended."""
        pipeline = replace(self.pipeline, remote={}) if is_delegated else self.pipeline
        run, notification = Run.new(report, "api", window=window), Notification(notification_sent=False)
        with run_context(run.run_id, run.incident_number):
            log_start(run)
            running = RunProgress(await pipeline.triage(report, window, self.ledger(run.run_id)))
            if self.notifier and not is_delegated:
                async with running.step("notifier"):
                    notification = await self.notifier(running.report)
            report = running.report
            status: Status = "success" if report.finding else "partial" if notification.notification_sent else "failed"
            run = replace(run, report=report, status=status, ended_at=datetime.now(UTC))
            await self.runs.record(run)
            log_end(run)
        return run, notification
