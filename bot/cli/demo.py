"""`aria demo`: the real bot, over a real WebSocket, against the sandbox."""

import asyncio
import os
import secrets
import socket
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from aiohttp import web
from pydantic import SecretStr

from blocks.slack.card import APPROVE
from blocks.slack.fix import RUN
from bot.app import running_bot
from bot.cli.run import run_until_stopped
from bot.common.errors import SetupError
from bot.observability.logs import configure_logs
from bot.sandbox.airflow import AirflowSandbox
from bot.sandbox.failed_job import DAGS, add_logged_runs, airflow_settings, open_failed_job
from bot.sandbox.page_server import page_app
from bot.sandbox.samples import GROUP, SAMPLES, SILENT_FAULT, Sample, open_sample
from bot.sandbox.servicenow import ServiceNowSandbox
from bot.sandbox.serving import serve
from bot.sandbox.slack import APPROVERS_GROUP, ON_CALL, Message, SlackSandbox
from bot.sandbox.stale_dashboard import lineage_settings, open_stale_dashboard
from bot.sandbox.transcript import as_text
from bot.settings.config import Config
from bot.settings.environment import Environment
from bot.web.dashboard.sign_in import HOME, SignIn
from connectors.servicenow.settings import ServiceNowLogin

DEFAULT_PORT = 8765
_SECONDS_BETWEEN_INCIDENTS = 20
_PATIENCE_SECONDS = 60
_OUTSIDE_SETTINGS = ("ANTHROPIC_", "SERVICENOW_", "SLACK_", "ARIA_", "OTEL_")


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@dataclass
class Demo:
    logs: Path
    slack: SlackSandbox = field(default_factory=SlackSandbox)
    servicenow: ServiceNowSandbox = field(default_factory=ServiceNowSandbox)
    airflow: AirflowSandbox = field(default_factory=AirflowSandbox)
    unopened: list[Sample] = field(default_factory=lambda: list(SAMPLES))
    api_token: SecretStr = field(default_factory=lambda: SecretStr(secrets.token_urlsafe()))
    lineage_token: str = field(default_factory=secrets.token_urlsafe)
    bot_port: int = field(default_factory=_free_port)

    async def raise_incident(self) -> str | None:
        return self.open(self.unopened[0]) if self.unopened else None

    def open(self, sample: Sample) -> str:
        self.unopened.remove(sample)
        number = open_sample(sample, self.servicenow, self.logs, datetime.now(UTC))
        add_logged_runs(self.logs, self.airflow)
        return number

    def fail_a_job(self, dag: str) -> str:
        return open_failed_job(dag, self.airflow, self.servicenow)

    async def stale_a_dashboard(self) -> str:
        bot_url = f"http://127.0.0.1:{self.bot_port}"
        return await open_stale_dashboard(bot_url, self.lineage_token, self.servicenow, datetime.now(UTC))

    def card_with(self, number: str, text: str) -> Message | None:
        return next((card for card in self.slack.cards() if number in card.text and text in as_text(card)), None)

    async def card_showing(self, number: str, text: str) -> Message:
        return await self.slack.until(lambda: self.card_with(number, text), _PATIENCE_SECONDS)

    async def reply_showing(self, card: Message, text: str) -> Message:
        return await self.slack.until(
            lambda: next((each for each in self.slack.replies(card) if text in as_text(each)), None), _PATIENCE_SECONDS
        )

    async def resolve(self, number: str) -> None:
        """While it is open, a like ticket would be folded under its card."""
        self.servicenow.update_incident(number, state="Resolved")
        await self.card_showing(number, "Resolved")

    async def open_dashboard(self, request: web.Request) -> web.Response:
        """A cookie belongs to a host whatever the port, so the demo's page can sign the browser in to the bot."""
        return SignIn(self.api_token).admit(request, str(request.url.with_port(self.bot_port).with_path(HOME)))

    async def open_api_docs(self, request: web.Request) -> web.Response:
        raise web.HTTPSeeOther(request.url.with_port(self.bot_port))


def run_demo(once: bool, port: int | None) -> None:
    # The demo must never meet a real account or leave this machine, whatever the shell has set.
    for name in list(os.environ):
        if name.upper().startswith(_OUTSIDE_SETTINGS) or name.lower().endswith("_proxy"):
            del os.environ[name]
    run_until_stopped(_run_once() if once else _run_with_page(port))


@asynccontextmanager
async def _running_demo() -> AsyncIterator[Demo]:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="aria-demo-")))
        demo = Demo(folder / "logs")
        demo.logs.mkdir()
        slack_url = await stack.enter_async_context(serve(demo.slack.app))
        servicenow_url = await stack.enter_async_context(serve(demo.servicenow.app))
        source, fix = airflow_settings(await stack.enter_async_context(demo.airflow.serving()), demo.airflow)
        tokens = {"slack_bot_token": demo.slack.bot_token, "slack_app_token": demo.slack.app_token}
        tokens["aria_lineage_token"] = demo.lineage_token
        environment = Environment.model_validate(
            {**tokens, "slack_api_url": f"{slack_url}/api/", "aria_data_dir": folder, "aria_api_token": demo.api_token}
        )
        config = {
            "slack": {"approvers": [APPROVERS_GROUP]},
            "servicenow": {"assignment_groups": [GROUP], "on_request": "all", "poll_seconds": 1},
            "http": {"host": "127.0.0.1", "port": demo.bot_port},
            "sources": [{"type": "files", "root": demo.logs}, source],
            "fixes": {"rerun_ledger": fix},
            "lineage": lineage_settings(datetime.now(UTC)),
            "runtime": {"follow_seconds": 1},
        }
        login = {"url": servicenow_url, "user": demo.servicenow.user, "password": demo.servicenow.password}
        configure_logs(environment, sys.stderr, "warning")
        await stack.enter_async_context(
            running_bot(environment, Config.model_validate(config), ServiceNowLogin.model_validate(login))
        )
        yield demo


async def _run_with_page(port: int | None) -> None:
    async with _running_demo() as demo, AsyncExitStack() as stack:
        for candidate in (DEFAULT_PORT, 0) if port is None else (port,):
            page = page_app(demo.slack, demo.servicenow.tickets, demo.raise_incident)
            page.router.add_get(HOME, demo.open_dashboard)
            page.router.add_get("/docs", demo.open_api_docs)
            try:
                url = await stack.enter_async_context(serve(page, candidate))
                break
            except (OSError, OverflowError):
                continue
        else:
            raise SetupError(f"Cannot listen on port {port}; choose another with --port.")
        demo.slack.page_url = demo.servicenow.page_url = f"{url}/"
        print(
            "ARIA is running against local stand-ins for Slack, ServiceNow and Airflow.\n"
            f"Open {url}/ and press Ctrl-C here to stop.\n"
            f"The dashboard is at {url}{HOME}\n"
            f"The REST API is at http://127.0.0.1:{demo.bot_port}/docs\n"
            f"Its token, for this demo only: {demo.api_token.get_secret_value()}",
            flush=True,
        )
        demo.open(SILENT_FAULT)
        await asyncio.sleep(_SECONDS_BETWEEN_INCIDENTS)
        await demo.stale_a_dashboard()
        await asyncio.sleep(_SECONDS_BETWEEN_INCIDENTS)
        failed_job = demo.fail_a_job(DAGS[0])
        while not demo.card_with(failed_job, "Recovered"):  # noqa: ASYNC110  The sandbox has no event for it.
            await asyncio.sleep(1)
        await asyncio.sleep(_SECONDS_BETWEEN_INCIDENTS / 4)
        await demo.resolve(failed_job)
        demo.fail_a_job(DAGS[1])
        await asyncio.Event().wait()


async def _run_once() -> None:
    async with _running_demo() as demo:
        await _show_a_note(demo)
        await _show_a_fix(demo)
        card = await demo.card_showing(await demo.stale_a_dashboard(), "[Approve work note]")
        print(f"\nA dashboard is stale, and OpenLineage events lead to the job upstream:\n\n{as_text(card)}")
        card = await demo.card_showing(demo.open(SILENT_FAULT), "[Approve work note]")
        print(f"\nA job logs no error, and its earlier nights show what changed:\n\n{as_text(card)}")


async def _show_a_note(demo: Demo) -> None:
    number = await demo.raise_incident() or ""
    card = await demo.card_showing(number, "[Approve work note]")
    print(f"The card in #aria-alerts (a local stand-in for Slack):\n\n{as_text(card)}\n\nOn-call presses Approve.\n")
    await demo.slack.click(ON_CALL, card, APPROVE)
    await demo.card_showing(number, "on the ticket")
    print(f"The work note on {number} (a local stand-in for ServiceNow):\n\n{demo.servicenow.work_notes(number)[0]}\n")


async def _show_a_fix(demo: Demo) -> None:
    number = demo.fail_a_job(DAGS[0])
    card = await demo.card_showing(number, "[Run this fix]")
    print(f"A job fails in Airflow (a local stand-in):\n\n{as_text(card)}\n\nOn-call presses Run this fix.\n")
    await demo.slack.click(ON_CALL, card, RUN)
    outcome = await demo.reply_showing(card, "Recovered")
    print(f"In the thread, once Airflow shows the result:\n\n{as_text(outcome)}\n")
    await demo.resolve(number)
    card = await demo.card_showing(demo.fail_a_job(DAGS[1]), "[Run this fix]")
    print(f"Later, another job fails in the same way:\n\n{as_text(card)}")
