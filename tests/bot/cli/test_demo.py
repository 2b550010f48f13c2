"""`aria demo`, as a newcomer runs it."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
from playwright.async_api import expect

from bot.cli.demo import Demo
from bot.sandbox.slack import ON_CALL
from tests.support.browser import browser_page
from tests.support.loopback import free_port

ROOT = Path(__file__).parents[3]
PATIENCE_MS = 60_000


@asynccontextmanager
async def aria_demo(folder, *arguments):
    """It runs in `folder` and keeps its temporary files there, so that anything left behind shows."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "tests.support.guarded_aria", "demo", *arguments),
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", "TMPDIR": str(folder)},
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()


async def shows(element, text):
    await expect(element).to_contain_text(text, timeout=PATIENCE_MS)


async def send(composer, text):
    await composer.fill(text)
    await composer.press("Enter")


async def test_a_reply_is_awaited_in_a_thread_that_is_still_empty(tmp_path):
    demo = Demo(tmp_path)
    card = await demo.slack.say(ON_CALL, "ledger_daily failed")
    waiting = asyncio.create_task(demo.reply_showing(card, "Recovered"))
    await asyncio.sleep(0)
    outcome = await demo.slack.say(ON_CALL, "Recovered", card.ts)
    await demo.slack.say(ON_CALL, "Thanks", card.ts)
    assert await waiting == outcome


async def test_airflow_knows_the_runs_that_a_samples_logs_name(tmp_path):
    demo = Demo(tmp_path)
    demo.unopened = demo.unopened[3:5]
    while await demo.raise_incident():
        pass
    runs = sorted((run["dag_id"], run["dag_run_id"].partition("__")[0], run["state"]) for run in demo.airflow.runs)
    assert runs == [("inventory_rollover", "manual", "failed"), ("inventory_rollover", "scheduled", "success")]


async def test_once_prints_the_note_and_the_loop_of_a_fix_whatever_the_shell_has_set(tmp_path, monkeypatch):
    monkeypatch.setenv("ARIA_OPERATING_MODE", "inform")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy-key")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{free_port()}")
    async with aria_demo(tmp_path, "--once") as demo:
        output, errors = await demo.communicate()

    assert (demo.returncode, errors.decode()) == (0, "")
    card, rest = output.decode().split("The work note on INC0010001")
    note, fix = rest.split("A job fails in Airflow")
    for text in (card, note):
        assert "oom, high confidence" in text
        assert "java.lang.OutOfMemoryError" in text
        assert "with no model" in text
    assert "[Approve work note]" in card
    assert "Approved in Slack by" in note
    proposed, after = fix.split("On-call presses Run this fix.")
    result, next_time = after.split("Later, another job fails")
    assert ("Proposed fix" in proposed, "Seen before" in proposed, "Recovered" in result) == (True, False, True)
    assert "Seen before: INC0010002" in next_time
    stale = next_time.partition("A dashboard is stale")[2]
    assert all(text in stale for text in ("ingest_payments failed", "revenue_dashboard is due", "restart by"))
    assert "regions" in stale.partition("A job logs no error")[2]
    assert list(tmp_path.iterdir()) == []


async def test_an_incident_goes_from_arrival_to_a_note_in_the_browser(tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}/"
    async with aria_demo(tmp_path, "--port", str(port)) as demo:
        assert b"local stand-ins" in await demo.stdout.readline()
        assert url.encode() in await demo.stdout.readline()
        *_, api, token = [(await demo.stdout.readline()).decode().split()[-1] for _ in range(3)]
        async with aiohttp.request("GET", f"{url}docs") as reply:
            assert (reply.status, str(reply.url)) == (200, api)
        bearer = {"Authorization": f"Bearer {token}"}
        async with aiohttp.request("GET", api.replace("/docs", "/metrics"), headers=bearer) as reply:
            assert reply.status == 200
        async with browser_page(url) as page:
            channel, thread = page.get_by_test_id("channel"), page.get_by_test_id("thread")
            card = channel.get_by_test_id("message").filter(has_text="INC0010001")
            await shows(card, "config, high confidence")

            await send(page.get_by_test_id("composer"), "/aria status")
            await shows(channel.get_by_test_id("ephemeral"), "ARIA is running")

            await shows(card, "1 reply")
            await card.get_by_test_id("open-thread").click()
            await shows(thread, "Approve writes this work note")
            promised = await thread.locator("pre").last.text_content()
            await send(page.get_by_test_id("thread-composer"), "@aria what is the evidence?")
            await shows(thread, "3 replies")
            await shows(thread.get_by_test_id("message").last, "regions=uk,us")

            await card.get_by_role("button", name="Approve work note").click()
            await shows(card, "The work note is on the ticket.")
            async with page.expect_popup() as ticket_tab:
                await card.get_by_role("link", name="INC0010001").click()
            note = (await ticket_tab.value).get_by_test_id("work-note").locator("p")
            await shows(note, "Approved in Slack by")
            assert (await note.text_content()).startswith(f"{promised}\n\nApproved")

            async with page.expect_popup() as dashboard_tab:
                await page.get_by_role("link", name="Dashboard").click()
            dashboard = await dashboard_tab.value
            await dashboard.get_by_role("link", name="INC0010001").click()
            await shows(dashboard.locator("#decision"), "Approved by")

            demo.terminate()
            _, errors = await demo.communicate()
            await shows(page.get_by_test_id("status"), "The demo has stopped")

    assert (demo.returncode, errors.decode()) == (0, "")
    assert list(tmp_path.iterdir()) == []


async def test_a_port_that_is_taken_gets_one_sentence(tmp_path):
    async with await asyncio.start_server(lambda reader, writer: writer.close(), "127.0.0.1") as other:
        port = other.sockets[0].getsockname()[1]
        async with aria_demo(tmp_path, "--port", str(port)) as demo:
            _, errors = await demo.communicate()

    assert demo.returncode == 2
    assert errors.decode().strip() == f"aria: Cannot listen on port {port}; choose another with --port."
