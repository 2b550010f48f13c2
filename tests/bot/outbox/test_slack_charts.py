"""The outbox and its charts, through the real SDK against the sandbox."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from types import SimpleNamespace

import aiohttp
import pytest

from blocks.common.kit import notice
from blocks.slack.chart import chart_reply
from bot.dispatch.dispatcher import in_background
from bot.doctor.slack import BOT_SCOPES, check_slack
from bot.outbox.charts import Charts
from bot.outbox.slack import Outbox
from bot.sandbox.serving import serve
from bot.sandbox.slack import ALERTS, SlackSandbox
from bot.sandbox.transcript import as_text
from bot.settings.environment import Environment
from bot.slack_client.connection import sign_in
from connectors.common.network import Network
from storage.drivers.sqlite import SqliteDatabase
from storage.repositories.runs import Announcement, Run
from storage.store import Store
from tests.support.charts import a_charted_report
from tests.support.reports import an_incident

BEGIN, SEND, COMPLETE = "files.getUploadURLExternal", "upload_url", "files.completeUploadExternal"


class PlainCards:
    async def card(self, number):
        return notice(number)


async def hurried(work):
    while True:
        await work()
        await asyncio.sleep(0.01)


@pytest.fixture
async def site(tmp_path, monkeypatch, request):
    monkeypatch.setattr("bot.outbox.slack_sender.SETTLE_SECONDS", 0.05)
    monkeypatch.setattr("bot.outbox.charts.BETWEEN_SECONDS", 0)
    monkeypatch.setattr("bot.dispatch.sender._FIRST_WAIT_SECONDS", 0.05)
    slack = SlackSandbox(getattr(request, "param", None), rate_limits=False)
    store = Store(await SqliteDatabase.open(tmp_path / "aria.db"))
    async with serve(slack.app) as url, aiohttp.ClientSession() as session:
        environment = Environment(
            slack_bot_token=slack.bot_token, slack_app_token=slack.app_token, slack_api_url=f"{url}/api/"
        )
        workspace = await sign_in(environment, [], session, store.bookmarks, Network())

        @asynccontextmanager
        async def sending():
            outbox, charts = Outbox(store.posts, store.runs, workspace, PlainCards()), Charts(store.posts, workspace)
            async with in_background(hurried(outbox.send_due)), in_background(hurried(charts.send_due)):
                yield

        async def announce(number="INC0010001"):
            run = Run.new(a_charted_report().model_copy(update={"incident": an_incident(number=number)}), "api")
            await store.runs.open_first(run, ALERTS)
            announcement = Announcement(notice("verdict"), None, chart=chart_reply(run.report))
            await store.runs.finish(replace(run, status="success"), announcement)

        async def chart():
            """The one reply after the verdict, once nothing more is owed."""
            async with sending(), asyncio.timeout(20):
                while await store.posts.unsent():  # noqa: ASYNC110
                    await asyncio.sleep(0.01)
            verdict, only = slack.replies(slack.cards()[0])
            assert verdict.text == "verdict"
            assert "Normally 10% to 20%" in only.text
            return only

        await announce()
        yield SimpleNamespace(slack=slack, environment=environment, sending=sending, announce=announce, chart=chart)
    await store.database.close()


async def test_the_picture_follows_the_verdict_with_alt_text_and_a_dry_run_can_print_it(site):
    message = await site.chart()
    [file] = message.files
    assert (file.mimetype, file.title) == ("image/png", "cpu on cdp-worker-03")
    assert "Onset at 03:12:00 UTC" in file.alt_text
    assert as_text(message).endswith(f"[file: {file.name}]")
    assert site.slack.refused == []


@pytest.mark.parametrize("site", [BOT_SCOPES], indirect=True)
async def test_without_the_scope_the_words_go_and_the_doctor_only_warns(site):
    assert not (await site.chart()).files
    [scopes] = [each for each in await check_slack(site.environment, [], Network()) if each.name == "Slack scopes"]
    assert (scopes.status, "files:write" in scopes.detail) == ("warn", True)


@pytest.mark.parametrize(
    ("method", "fault", "has_picture"),
    [
        (BEGIN, "rate_limit", True),
        (BEGIN, "html", False),
        (SEND, "server_error", False),
        (SEND, "drop_reply", False),
        (COMPLETE, "rate_limit", True),
        (COMPLETE, "server_error", False),
        (COMPLETE, "drop_reply", True),
    ],
)
async def test_whatever_step_fails_the_thread_gets_one_reply(site, method, fault, has_picture):
    getattr(site.slack.faults, fault)(method)
    site.slack.faults.server_error("conversations.replies")
    assert bool((await site.chart()).files) is has_picture


async def test_a_chart_that_cannot_be_drawn_goes_as_words(site, monkeypatch):
    monkeypatch.setattr("bot.outbox.charts.chart_png", lambda chart: 1 / 0)
    assert not (await site.chart()).files


async def test_the_bytes_go_to_no_address_but_slacks(site, monkeypatch):
    other = SlackSandbox()
    async with serve(other.app) as url:
        place = {"upload_url": f"{url}/upload/v1/F1", "file_id": "F1"}
        monkeypatch.setattr("bot.sandbox.slack.external_uploads.ExternalUploads.begin", lambda *_: place)
        assert not (await site.chart()).files
    assert other.calls == []


@pytest.mark.parametrize(
    ("method", "fault", "has_picture"),
    [(SEND, "hold_reply", True), (COMPLETE, "hold_reply", True), (COMPLETE, "hang", False)],
)
async def test_a_stuck_upload_delays_no_verdict_and_a_death_there_doubles_nothing(site, method, fault, has_picture):
    slack = site.slack
    getattr(slack.faults, fault)(method)
    async with site.sending():
        await slack.until(lambda: slack.calls_to(method))
        await site.announce("INC0010002")
        await slack.until(lambda: len(slack.cards()) == 2 and slack.replies(slack.cards()[1]))
    slack.faults.clear()
    assert bool((await site.chart()).files) is has_picture
