"""The bot's acting parts in this process, without the engine or the outbox, so that a test chooses the order."""

from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta
from unittest.mock import AsyncMock

import aiohttp
from slack_sdk.web.async_client import AsyncWebClient

from agents.advisers.advisers import Advisers
from bot.actions.acknowledging import Acknowledging
from bot.actions.authority import Authority
from bot.actions.fixers import build_fixers
from bot.actions.fixing import Fixing
from bot.actions.proposing import Proposing
from bot.actions.verifying import Verifying
from bot.actions.write_back import WriteBack
from bot.intake.lifecycle import Lifecycle
from bot.outbox.drawing import Drawing
from bot.sandbox.slack import TEAM
from bot.settings.environment import Environment
from bot.settings.policy import offers_of
from bot.slack.buttons import Buttons
from bot.slack.fix_buttons import FixButtons
from bot.slack_client.access import Access
from bot.slack_client.connection import Workspace
from bot.wiring.language_models import build_models
from bot.wiring.pipeline import InlineWorkers, build_pipeline
from bot.wiring.sources import build_sources
from bot.workflows.announcing import Announcing
from bot.workflows.steps import TriageSteps
from storage.repositories.runs import Run


async def _nothing(*_arguments, **_options):
    return None


_nothing.response_url = None


class Listeners:
    """Takes Bolt's place: it keeps what is registered, and calls it."""

    def __init__(self):
        self._by_id = {}

    def action(self, key):
        return lambda listener: self._by_id.setdefault(key, listener)

    view = action

    async def click(self, user, action_id, value):
        body = {"user": {"id": user}, "trigger_id": "expired"}
        await self._by_id[action_id](_nothing, _nothing, body, {"action_id": action_id, "value": value})

    async def submit(self, user, form, key, **typed):
        """Each value is given both as text and as a choice, since a field is read as only one."""
        values = {name: {name: {"value": each, "selected_option": {"value": each}}} for name, each in typed.items()}
        view = {"callback_id": form, "private_metadata": key, "state": {"values": values}}
        await self._by_id[form](_nothing, {"user": {"id": user}}, view)


class Acting:
    def __init__(self, config, store, tickets, workspace, cleanup):
        mode, fixers = config.runtime.operating_mode, build_fixers(config, cleanup)
        authority = Authority(
            store.board,
            store.fixes,
            store.pause,
            mode,
            config.policy.rules,
            offers_of(config.fixes),
            AsyncMock(return_value=True),
        )
        proposing = Proposing(authority, fixers, timedelta(hours=1))
        models = build_models(Environment(), config, cleanup)
        chain = build_pipeline(config, build_sources(config, cleanup), InlineWorkers(), (), models, Advisers())
        self._store, self._tickets, self.steps = (
            store,
            tickets,
            TriageSteps(
                store.board,
                store.ledger,
                store.runs,
                store.truths,
                chain,
                Announcing(store.board, store.runs, store.truths, proposing, timedelta()),
            ),
        )
        self.acknowledge = Acknowledging(store.acknowledgements, tickets, authority).send_due
        self.write = WriteBack(store.proposals, store.runs, store.truths, tickets, authority).send_due
        self.fix = Fixing(store.board, store.fixes, store.runs, store.truths, authority, fixers).carry_out
        self.watch = Verifying(store.fixes, store.truths, fixers).watch_fixes
        self.follow = Lifecycle(
            store.board, store.memories, store.runs, store.ticket_changes, store.truths, tickets, 0, config.slack
        ).follow
        self.card = Drawing(store.acknowledgements, store.board, store.posts, store.truths, config.slack, mode).card
        self.slack, access = Listeners(), Access(workspace, config.slack, store.board, store.runs)
        Buttons(workspace, access, store.judgements, store.proposals, store.runs, store.truths, mode).listen(self.slack)
        FixButtons(workspace, access, store.fixes, store.runs, store.truths, proposing, config.slack.approvers).listen(
            self.slack
        )

    async def triage(self, number):
        run = Run.new(self.steps.pipeline.begin(await self._tickets.get(number)), "retriage", "U1")
        if await self._store.runs.open_first(run, "C1") or await self._store.runs.open_again(run):
            for step in (self.steps.diagnose, self.steps.investigate, self.steps.conclude):
                await step(run.run_id)


@asynccontextmanager
async def acting(config, store, tickets, slack_url, slack_token):
    async with AsyncExitStack() as cleanup:
        session = await cleanup.enter_async_context(aiohttp.ClientSession())
        client = AsyncWebClient(slack_token, base_url=f"{slack_url}/api/", session=session)
        yield Acting(config, store, tickets, Workspace(client, "", TEAM, "", "", {}), cleanup)
