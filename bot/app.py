"""The whole bot in one process. Everything is checked and warm before Slack connects."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta

import aiohttp
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_sdk.socket_mode.aiohttp import SocketModeClient

from agents.common.events import log_event
from agents.ports import UpstreamError
from agents.signatures.catalogue import load_catalogue
from bot.actions.acknowledging import Acknowledging
from bot.actions.authority import Authority
from bot.actions.fixers import build_fixers
from bot.actions.fixing import Fixing
from bot.actions.proposing import Proposing
from bot.actions.verifying import Verifying
from bot.actions.write_back import WriteBack
from bot.common.background import Work, in_background, repeat
from bot.common.errors import SetupError
from bot.health.status import Health
from bot.health.storage_watch import StorageWatch
from bot.intake.intake import Intake
from bot.intake.lifecycle import Lifecycle
from bot.intake.poller import Poller
from bot.intake.scope import ScopedTickets
from bot.observability.telemetry import tracing
from bot.outbox.channels import Channels
from bot.outbox.drawing import Drawing
from bot.outbox.slack import Outbox
from bot.settings.config import Config
from bot.settings.environment import Environment
from bot.settings.policy import offers_of
from bot.slack.app import bolt_app
from bot.slack.board_buttons import BoardButtons
from bot.slack.buttons import Buttons
from bot.slack.commands import Commands
from bot.slack.fix_buttons import FixButtons
from bot.slack.follow_up import FollowUp
from bot.slack.messages import Messages
from bot.slack_client.access import Access
from bot.slack_client.connection import sign_in
from bot.web.server import build_app, serving
from bot.web.services import Services
from bot.wiring.models import build_models
from bot.wiring.pipeline import build_advisers, build_pipeline, build_runbooks, read_site_signatures
from bot.wiring.remote_agents import with_remote_agents
from bot.wiring.sources import build_signal_sources, build_sources
from bot.wiring.stores import open_store, workflow_database_url
from bot.wiring.workers import ProcessWorkers
from bot.workflows.conversations import Conversations
from bot.workflows.engine import running_engine
from bot.workflows.replicas import joined, lease_of
from bot.workflows.retention import Retention
from bot.workflows.steps import TriageSteps
from connectors.servicenow.settings import ServiceNowLogin
from connectors.servicenow.table_api import TableApi
from storage.repositories.pruning import Pruning

_SWEEP_SECONDS = 1
_CONNECT_SECONDS = 30
_CHECK_SECONDS = 15


@asynccontextmanager
async def running_bot(environment: Environment, config: Config, login: ServiceNowLogin) -> AsyncIterator[None]:
    mode = environment.aria_operating_mode or config.runtime.operating_mode
    async with AsyncExitStack() as stack:
        stack.enter_context(tracing())
        sources, site_files = build_sources(config, stack), read_site_signatures(config.signatures)
        signal_sources, fixers = build_signal_sources(config, stack), build_fixers(config, stack)
        store = await open_store(environment, stack)
        session = await stack.enter_async_context(aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=10)))
        workspace = await sign_in(environment, config.slack.channels, session, store.bookmarks)
        workers = ProcessWorkers(max(2, min(4, os.cpu_count() or 2)), site_files)
        stack.callback(workers.close)
        servicenow, models = TableApi(login), build_models(environment, config, stack)
        tickets = ScopedTickets(servicenow, config.servicenow, store.board)
        await _check(servicenow.check, *models.checks)
        load_catalogue(())  # Memory needs it too, and the first incident should not wait for it.
        await workers.ready()

        access = Access(workspace, config.slack, store)
        advisers = build_advisers(build_runbooks(config, servicenow), store.memories, servicenow)
        pipeline = build_pipeline(config, sources, workers, site_files, models, advisers, signal_sources=signal_sources)
        pipeline = with_remote_agents(pipeline, environment, config, stack)
        authority = Authority(store, mode, config.policy.rules, offers_of(config.fixes), tickets.covers)
        proposing = Proposing(authority, fixers, timedelta(minutes=config.policy.proposal_minutes))
        verifying = Verifying(store, fixers)
        triage = TriageSteps(store, pipeline, proposing, timedelta(seconds=config.runtime.second_look_seconds))
        outbox = Outbox(store, workspace, Drawing(store, config.slack, mode))
        # The heartbeat and the outbox start before the engine, so that they outlast its drain.
        replica = await stack.enter_async_context(joined(environment, config.runtime.takeover_seconds))
        lease = lease_of(replica)

        async def while_leading(work: Work) -> None:
            await stack.enter_async_context(in_background(lease.repeat_while_held(work)))

        await while_leading(outbox.send_next)
        await while_leading(outbox.charts.send_next)
        engine = await stack.enter_async_context(
            running_engine(
                workflow_database_url(environment),
                store,
                {
                    "triage": [triage.diagnose, triage.investigate, triage.conclude],
                    "apply": [WriteBack(store, tickets, authority).apply],
                    "fix": [Fixing(store, authority, fixers).carry_out],
                    "answer": [Conversations(workspace, access, store, pipeline).answer],
                },
                replica.id if replica else None,
            )
        )
        intake = Intake(
            store,
            pipeline,
            engine,
            lambda ticket: workspace.channel_ids[config.slack.route_of(ticket.assignment_group).channel],
        )
        lifecycle = Lifecycle(store, tickets, config.runtime.follow_seconds)
        poller = Poller(tickets, intake, store.bookmarks, config.servicenow)
        app = bolt_app(workspace)
        socket = AsyncSocketModeHandler(app, workspace.app_token).client
        stack.push_async_callback(socket.close)
        channels = Channels(config, store, stack)
        follow_up = FollowUp(config, mode, store, workspace, access, servicenow, stack)
        default_channel = workspace.channel_ids[config.slack.channel]
        storage = StorageWatch(store.bookmarks, workspace, default_channel, lease.is_held)
        await stack.enter_async_context(in_background(repeat(storage.probe_storage)))
        health = Health(store, pipeline, outbox, poller, channels, storage, mode, lease.is_held, socket.is_connected)

        escalate_to = config.policy.escalate_to or config.slack.approvers or ()
        Commands(workspace, access, tickets, intake, store, health.status, follow_up, default_channel).listen(app)
        follow_up.listen(app)
        Buttons(workspace, access, store, engine, mode).listen(app)
        FixButtons(workspace, access, store, engine, proposing, escalate_to).listen(app)
        BoardButtons(workspace, access, store, mode).listen(app)
        Messages(workspace.bot_user_id, store, engine).listen(app)
        services = Services(environment, config, store, pipeline, tickets, intake, lifecycle, health)
        await stack.enter_async_context(serving(build_app(services), config.http))
        await _connect(socket)

        async def sweep() -> float:
            await engine.sweep()
            await intake.take_second_looks()
            await store.board.settle()
            await verifying.expire_proposals()
            return _SWEEP_SECONDS

        for work in (sweep, lifecycle.follow, verifying.watch_fixes, *channels.works, *follow_up.works):
            await while_leading(work)
        if mode == "autonomous":
            await while_leading(Acknowledging(store, tickets, authority).acknowledge_new)
        if config.servicenow.assignment_groups:
            await while_leading(poller.poll)
        if config.runtime.retention_days:
            await while_leading(Retention(Pruning(store.database), engine, config.runtime.retention_days).prune)
        if replica:
            await stack.enter_async_context(in_background(repeat(replica.taking_over(engine))))
        log_event(
            "bot_started",
            mode=mode,
            channel=config.slack.channel,
            model=models.investigator and models.investigator.name,
        )
        yield


async def _check(*checks: Callable[[], Awaitable[None]]) -> None:
    """Wrong credentials stop the start. An outage does not, since ARIA will catch up when it ends."""
    for check in checks:
        try:
            await asyncio.wait_for(check(), _CHECK_SECONDS)
        except TimeoutError:
            log_event("upstream_down", logging.WARNING, reason="A start-up check got no answer.")
        except UpstreamError as error:
            if not error.is_passing:
                raise SetupError(str(error)) from None
            log_event("upstream_down", logging.WARNING, reason=str(error))


async def _connect(socket: SocketModeClient) -> None:
    try:
        await asyncio.wait_for(socket.connect(), _CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except TimeoutError:
        raise SetupError("Slack's Socket Mode did not connect; check that WebSockets can leave this network.") from None
