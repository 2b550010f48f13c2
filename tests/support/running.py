"""The real bot, as a process of its own, against the sandbox's Slack and ServiceNow."""

import asyncio
import json
import os
import sqlite3
import sys
from contextlib import AsyncExitStack, asynccontextmanager, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import aiohttp
import yaml

from blocks.slack.card import APPROVE
from blocks.slack.modals import REFUSAL
from bot.sandbox.servicenow import ServiceNowSandbox
from bot.sandbox.serving import serve
from bot.sandbox.slack import ON_CALL, SlackSandbox
from bot.sandbox.transcript import as_text
from tests.fakes.anthropic_server import AnthropicServer
from tests.support.forking import Fork
from tests.support.loopback import free_port
from tests.support.trouble import Trouble

ROOT = Path(__file__).parents[2]
MANIFEST = yaml.safe_load((ROOT / "manifest.yml").read_text())
PATIENCE = 45
WEBHOOK_TOKEN = "dummy-webhook-token"
OUT_OF_MEMORY = "ERROR Executor: Exception in task 3.0\njava.lang.OutOfMemoryError: Java heap space"
DISK_FULL = "ERROR DiskBlockObjectWriter: write failed\njava.io.IOException: No space left on device"


class World:
    def __init__(self, folder, rate_limits):
        self.folder = folder
        self.logs = folder / "logs"
        self.logs.mkdir()
        scopes = MANIFEST["oauth_config"]["scopes"]["bot"]
        self.slack = SlackSandbox(scopes, rate_limits=rate_limits, retry_delays=(0, 1, 3))
        self.servicenow = ServiceNowSandbox()
        self.claude = AnthropicServer()
        self.troubles = {"slack": Trouble("/api/"), "servicenow": Trouble(), "model": Trouble()}
        for sandbox, trouble in zip((self.slack, self.servicenow, self.claude), self.troubles.values(), strict=True):
            sandbox.app.middlewares.insert(0, trouble.middleware)
        self.port = free_port()
        self.config = {"http": {"port": self.port}, "sources": [{"type": "files", "root": "logs"}]}
        self.config["servicenow"] = {"on_request": "all"}
        self.config["network"] = {"cool_off_seconds": 0.5}
        self.environment = {}
        self.process = None
        self.is_forked = True
        """If not, it starts from nothing and has its worker processes, as in production."""
        self.refusals = []
        self.patience = PATIENCE

    def use_model(self):
        self.environment |= {"ANTHROPIC_API_KEY": self.claude.api_key, "ANTHROPIC_BASE_URL": self.claude_url}

    async def launch(self, *arguments):
        (self.folder / "conf.yaml").write_text(yaml.safe_dump(self.config))
        with (self.folder / "output.txt").open("ab") as output:
            if self.is_forked:
                self.process = await Fork.start(arguments or ["run"], self.folder, os.environ | self.environment)
                return
            self.process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "tests.support.guarded_aria", *(arguments or ["run"])),
                cwd=self.folder,
                env={**os.environ, "PYTHONPATH": str(ROOT), **self.environment},
                stdout=output,
                stderr=output,
            )

    async def start(self):
        await self.until(lambda: not self.slack.connected)
        await self.launch()
        await self.until(lambda: self.slack.connected or self.process.returncode is not None)
        assert self.process.returncode is None, self.output

    async def kill(self):
        if self.process and self.process.returncode is None:
            self.process.kill()
            await self.process.wait()

    @property
    def output(self):
        return (self.folder / "output.txt").read_text(errors="replace")

    def events(self, name):
        *lines, _being_written = (self.folder / "data/logs/aria.log").read_bytes().split(b"\n")
        return [event for event in map(json.loads, lines) if event["event"] == name]

    def rows(self, sql, file="data/aria.db"):
        with closing(sqlite3.connect(self.folder / file, timeout=30)) as connection, connection:
            return connection.execute(sql).fetchall()

    def write_log(self, host, text, minutes_ago=2, root=None):
        path = (root or self.logs) / host / "app.log"
        path.parent.mkdir(exist_ok=True)
        with path.open("a") as log:
            log.write(f"{datetime.now(UTC) - timedelta(minutes=minutes_ago):%Y-%m-%d %H:%M:%S},000 {text}\n")

    def open_ticket(self, log=OUT_OF_MEMORY, host=None, **fields):
        """Each ticket gets a host of its own."""
        host = host or f"cdp-worker-{len(self.servicenow.tickets()) + 1:02}"
        self.write_log(host, log)
        fields = {"short_description": "orders_daily failed", "cmdb_ci": host, **fields}
        return self.servicenow.add_incident(**fields)["number"]

    async def until(self, predicate):
        return await self.slack.until(predicate, self.patience)

    def cards_of(self, number):
        return [card for card in self.slack.cards() if number in card.text]

    async def card_showing(self, number, text):
        return await self.until(lambda: next((card for card in self.cards_of(number) if text in as_text(card)), None))

    async def card_with_buttons(self, number):
        return await self.until(lambda: next((card for card in self.cards_of(number) if APPROVE in card.buttons), None))

    async def triaged(self, *arguments, **fields):
        number = self.open_ticket(*arguments, **fields)
        await self.slack.command(ON_CALL, number)
        return number, await self.card_with_buttons(number)

    def bot_replies(self, card):
        return [reply for reply in self.slack.replies(card) if reply.user == self.slack.bot_user_id]

    async def replies_once_posted(self, card):
        """A card may show its verdict before its thread does."""
        return await self.until(lambda: self.bot_replies(card))

    async def reply_showing(self, card, text):
        return await self.until(lambda: next((each for each in self.bot_replies(card) if text in as_text(each)), None))

    async def told(self, user, text):
        """In a private message, or in the window that answers a click, which they then close."""

        def heard():
            for view in self.slack.views:
                if (view.user, view.body.get("callback_id")) == (user, REFUSAL):
                    self.slack.views.remove(view)
                    self.refusals.append((user, view.body["blocks"][0]["text"]["text"]))
                    return heard()
            said = [each.text for each in self.slack.ephemerals_for(user)]
            said += [refusal for to, refusal in self.refusals if to == user]
            return next((each for each in said if text in each), None)

        return await self.until(heard)

    async def form(self, user, message, action_id):
        """Press a button, and give the window that it opens."""
        before = {view.id for view in self.slack.views}
        await self.slack.click(user, message, action_id)
        return await self.until(lambda: next((view for view in self.slack.views if view.id not in before), None))

    async def post_webhook(self, body, token=WEBHOOK_TOKEN):
        url = f"http://127.0.0.1:{self.port}/api/v1/webhooks/servicenow"
        async with aiohttp.request("POST", url, json=body, headers={"Authorization": f"Bearer {token}"}) as response:
            return response.status, await response.json()


@asynccontextmanager
async def sandboxed_world(folder, rate_limits=False):
    world = World(folder, rate_limits)
    async with AsyncExitStack() as stack:
        world.claude_url = await stack.enter_async_context(serve(world.claude.app))
        world.environment = {
            "SLACK_API_URL": f"{await stack.enter_async_context(serve(world.slack.app))}/api/",
            "SLACK_BOT_TOKEN": world.slack.bot_token,
            "SLACK_APP_TOKEN": world.slack.app_token,
            "SERVICENOW_URL": await stack.enter_async_context(serve(world.servicenow.app)),
            "SERVICENOW_USER": world.servicenow.user,
            "SERVICENOW_PASSWORD": world.servicenow.password,
            "ARIA_WEBHOOK_TOKEN": WEBHOOK_TOKEN,
        }
        stack.push_async_callback(world.kill)
        yield world
