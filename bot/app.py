"""The whole bot in one process. Everything is checked before Slack connects, and stops in the reverse order."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

import aiohttp
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler

from agents.common.events import log_event
from agents.models import OperatingMode
from agents.pipeline import Pipeline
from agents.ports import UpstreamError
from agents.signatures.catalogue import load_catalogue
from bot.actions.acknowledging import Acknowledging
from bot.actions.authority import Authority
from bot.actions.fixers import build_fixers
from bot.actions.fixing import Fixing
from bot.actions.proposing import Proposing
from bot.actions.verifying import Verifying
from bot.actions.write_back import WriteBack
from bot.common.errors import SetupError
from bot.dispatch.dispatcher import Dispatcher, Lease
from bot.health.model_check import ModelCheck, check_models
from bot.health.status import Health
from bot.health.storage_watch import StorageWatch
from bot.intake.intake import Intake
from bot.intake.lifecycle import Lifecycle
from bot.intake.poller import Poller
from bot.intake.scope import ScopedTickets
from bot.outbox.channels import start_couriers
from bot.outbox.charts import Charts
from bot.outbox.drawing import Drawing
from bot.outbox.slack import Outbox
from bot.settings.config import Config
from bot.settings.environment import Environment
from bot.settings.network import build_network
from bot.settings.policy import offers_of
from bot.slack.app import bolt_app
from bot.slack.asking import Asking
from bot.slack.board_buttons import BoardButtons
from bot.slack.buttons import Buttons
from bot.slack.commands import Commands
from bot.slack.fix_buttons import FixButtons
from bot.slack.follow_up import FollowUp
from bot.slack.messages import Messages
from bot.slack_client.access import Access
from bot.slack_client.connection import Workspace, sign_in
from bot.web.server import build_app, serving
from bot.web.services import Services
from bot.wiring.agents import start_pipeline
from bot.wiring.language_models import build_models
from bot.wiring.pipeline import build_lineage
from bot.wiring.stores import open_store, workflow_database_url
from bot.workflows.announcing import Announcing
from bot.workflows.conversations import Conversations
from bot.workflows.engine import Workflow, running_engine
from bot.workflows.lineage import LineageUpkeep
from bot.workflows.replicas import Replica, joined
from bot.workflows.replies import Replies
from bot.workflows.retention import prune
from bot.workflows.steps import TriageSteps
from bot.workflows.storms import place_tickets
from connectors.servicenow.settings import ServiceNowLogin
from connectors.servicenow.table_api import TableApi
from storage.drivers.database import FAILURES
from storage.repositories.lineage import LineageHistory
from storage.repositories.pruning import Pruning
from storage.store import Store

_CONNECT_SECONDS = 30
_CHECK_SECONDS = 15
_NO_SOCKET = "Slack's Socket Mode did not connect; check that WebSockets can leave this network."


@asynccontextmanager
async def running_bot(environment: Environment, config: Config, login: ServiceNowLogin) -> AsyncIterator[None]:
    mode = environment.aria_operating_mode or config.runtime.operating_mode
    async with AsyncExitStack() as stack:
        store = await open_store(environment, stack)
        network = build_network(config.network)
        servicenow, models = TableApi(login, network), build_models(environment, config, stack)
        lineage = build_lineage(config, store.database)
        pipeline = await start_pipeline(environment, config, models, store.memories, servicenow, stack, lineage)
        tickets = ScopedTickets(servicenow, config.servicenow, store.board)
        authority = Authority(
            store.board, store.fixes, store.pause, mode, config.policy.rules, offers_of(config.fixes), tickets.covers
        )
        proposing = Proposing(authority, build_fixers(config, stack), timedelta(minutes=config.policy.proposal_minutes))
        session = await stack.enter_async_context(aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=10)))
        workspace = await sign_in(environment, config.slack.channels, session, store.bookmarks, network)
        await _check(servicenow)
        model_check = await check_models(models.checks)
        load_catalogue(())  # Memory needs it too, and the first incident should not wait for it.

        # The heartbeat and the senders start before the engine, so that they outlast its drain.
        replica = await stack.enter_async_context(joined(environment, config.runtime.takeover_seconds))
        dispatcher = Dispatcher(store.database, stack, replica.lease if replica else Lease(is_held=True))
        access = Access(workspace, config.slack, store.board, store.runs)
        bot = _Bot(environment, config, mode, store, dispatcher, workspace, access, tickets, pipeline, proposing)
        follow_up = FollowUp(config, mode, store, workspace, access, servicenow, stack)
        outbox = bot.start_senders(follow_up)
        await bot.start_workflows(replica)
        await bot.listen(outbox, follow_up, model_check)
        model = models.investigator and models.investigator.name
        log_event("bot_started", mode=mode, channel=config.slack.channel, model=model)
        yield


@dataclass(frozen=True)
class _Bot:
    environment: Environment
    config: Config
    mode: OperatingMode
    store: Store
    dispatcher: Dispatcher
    workspace: Workspace
    access: Access
    tickets: ScopedTickets
    pipeline: Pipeline
    proposing: Proposing

    @property
    def replies(self) -> Replies:
        store = self.store
        return Replies(
            self.workspace,
            self.access,
            store.board,
            store.ledger,
            store.questions,
            store.runs,
            store.truths,
            self.pipeline,
        )

    def start_senders(self, follow_up: FollowUp) -> Outbox:
        store, lead, authority = self.store, self.dispatcher.lead, self.proposing.authority
        drawing = Drawing(store.acknowledgements, store.board, store.posts, store.truths, self.config.slack, self.mode)
        outbox = Outbox(store.posts, store.runs, self.workspace, drawing)
        lead(outbox.send_due, "posts")
        lead(Charts(store.posts, self.workspace).send_due)
        lead(WriteBack(store.proposals, store.runs, store.truths, self.tickets, authority).send_due, "proposals")
        lead(follow_up.filer.send_due, "filings")
        if self.mode == "autonomous":
            acknowledging = Acknowledging(store.acknowledgements, self.tickets, authority)
            lead(acknowledging.send_due, "incidents", "acknowledgements")
        start_couriers(self.config, store.deliveries, store.truths, store.board, self.dispatcher)
        return outbox

    async def start_workflows(self, replica: Replica | None) -> None:
        store, dispatcher, runtime, proposing = self.store, self.dispatcher, self.config.runtime, self.proposing
        board, runs, truths, pipeline = store.board, store.runs, store.truths, self.pipeline
        announcing = Announcing(board, runs, truths, proposing, timedelta(seconds=runtime.second_look_seconds))
        triage = TriageSteps(board, store.ledger, runs, truths, pipeline, announcing)
        fixing = Fixing(board, store.fixes, runs, truths, proposing.authority, proposing.fixers)
        verifying = Verifying(store.fixes, truths, proposing.fixers)
        talk = Conversations(self.workspace, self.access, store.questions, self.replies)
        # Only a model's work is dear enough to be worth a checkpoint.
        has_model = pipeline.investigator is not None or "investigator" in pipeline.remote
        steps = [triage.diagnose, *[triage.investigate] * has_model, triage.conclude]
        workflows = {
            "triage": Workflow("runs", store.runs.unfinished, steps, triage.give_up, has_checkpoints=has_model),
            "fix": Workflow("fixes", store.fixes.unfinished, [fixing.carry_out], fixing.give_up),
            "answer": Workflow("questions", store.questions.unanswered, [talk.answer], talk.give_up),
        }
        engine = await dispatcher.cleanup.enter_async_context(
            running_engine(workflow_database_url(self.environment), workflows, replica.id if replica else None)
        )
        for kind, workflow in workflows.items():
            dispatcher.lead(partial(engine.start_unfinished, kind), workflow.table)
        dispatcher.run(engine.drop_abandoned)
        dispatcher.lead(verifying.expire_proposals)
        dispatcher.lead(verifying.watch_fixes, "fixes")
        if runtime.retention_days:
            dispatcher.lead(partial(prune, Pruning(store.database), engine, runtime.retention_days))
        dispatcher.lead(LineageUpkeep(LineageHistory(store.database), self.config.lineage).keep_up)
        if replica:
            dispatcher.run(partial(replica.take_over, engine))

    async def listen(self, outbox: Outbox, follow_up: FollowUp, model_check: ModelCheck) -> None:
        """To ServiceNow, HTTP and Slack."""
        config, store, workspace, access, mode = self.config, self.store, self.workspace, self.access, self.mode
        dispatcher, tickets, pipeline, channels = self.dispatcher, self.tickets, self.pipeline, workspace.channel_ids
        audit, board, memories, runs, truths = store.audit, store.board, store.memories, store.runs, store.truths
        route, changes, seconds = config.slack.route_of, store.ticket_changes, config.runtime.follow_seconds
        intake = Intake(audit, board, runs, pipeline, lambda ticket: channels[route(ticket.assignment_group).channel])
        lifecycle = Lifecycle(board, memories, runs, changes, truths, tickets, seconds, config.slack)
        poller = Poller(tickets, intake, store.bookmarks, config.servicenow)
        app, channel, is_leader = bolt_app(workspace), channels[config.slack.channel], dispatcher.lease.is_held
        socket = AsyncSocketModeHandler(app, workspace.app_token, proxy=workspace.client.proxy).client
        dispatcher.cleanup.push_async_callback(socket.close)
        storage = StorageWatch(store.bookmarks, workspace, channel, is_leader)
        dispatcher.run(storage.probe_storage, FAILURES)
        counted = store.deliveries, store.pause, store.posts, store.proposals, runs, truths
        health = Health(*counted, pipeline, outbox, poller, storage, mode, is_leader, socket.is_connected, model_check)

        escalate_to = config.policy.escalate_to or config.slack.approvers or ()
        commands = Commands(
            workspace, access, tickets, intake, audit, board, memories, store.pause,
            health.status, follow_up, self.replies, channel,
        )  # fmt: skip
        commands.listen(app)
        follow_up.listen(app)
        Buttons(workspace, access, store.judgements, store.proposals, store.runs, store.truths, mode).listen(app)
        FixButtons(workspace, access, store.fixes, store.runs, store.truths, self.proposing, escalate_to).listen(app)
        BoardButtons(workspace, access, store.board, store.proposals, mode).listen(app)
        messages = Messages(workspace.bot_user_id, store.posts, store.questions)
        messages.listen(app)
        Asking(workspace, store.questions, messages, commands, self.replies).listen(app)
        services = Services(self.environment, config, store, pipeline, tickets, intake, lifecycle, health)
        await dispatcher.cleanup.enter_async_context(serving(build_app(services), config.http))
        try:
            await asyncio.wait_for(socket.connect(), _CONNECT_SECONDS)  # type: ignore[no-untyped-call]
        except TimeoutError:
            raise SetupError(_NO_SOCKET) from None

        dispatcher.lead(intake.take_second_looks)
        dispatcher.lead(partial(place_tickets, store.board))
        dispatcher.lead(lifecycle.follow)
        if config.servicenow.assignment_groups:
            dispatcher.lead(poller.poll)


async def _check(servicenow: TableApi) -> None:
    """Wrong credentials stop the start. An outage does not, since ARIA will catch up when it ends."""
    try:
        await asyncio.wait_for(servicenow.check(), _CHECK_SECONDS)
    except TimeoutError:
        log_event("upstream_down", logging.WARNING, reason="A start-up check got no answer.")
    except UpstreamError as error:
        if not error.is_passing:
            raise SetupError(str(error)) from None
        log_event("upstream_down", logging.WARNING, reason=str(error))
