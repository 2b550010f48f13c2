"""Secrets go in by every door of the running bot, and come out by none."""

import base64
import gzip
import json
import re
import sqlite3
from contextlib import AsyncExitStack, closing
from datetime import UTC, datetime

import aiohttp
import pytest

from blocks.slack.card import EDIT
from blocks.slack.filing import FILE_AS_PROBLEM
from blocks.slack.modals import CAUSE_FIELD, CLASS_FIELD, NOTE_FIELD
from blocks.slack.ticket import OPEN_INCIDENT
from bot.sandbox.slack import ON_CALL
from tests.fakes import anthropic_server as claude
from tests.support.alerts import alertmanager_body, post_alert
from tests.support.api import API_TOKEN, call, run, until_healthy
from tests.support.channels import hook_server
from tests.support.conclusions import concluding
from tests.support.planted_secrets import ALL_LINES, ORDINARY, PLANTED, SITE_PATTERNS, leaks_in
from tests.support.running import OUT_OF_MEMORY

HOST = "cdp-worker-01"
# The line that every output quotes holds a shipped shape, a site's shape, and evidence that must stay.
CAUSE = f"{OUT_OF_MEMORY} {' '.join(ORDINARY)} {PLANTED[9].line} {PLANTED[39].line}"
TITLE = f"orders_daily failed {PLANTED[9].line} {PLANTED[39].line}"


def plant(world):
    world.config["redaction"] = {"patterns": SITE_PATTERNS}
    world.environment |= {"ARIA_API_TOKEN": API_TOKEN, "ARIA_LOG_LEVEL": "debug", "ARIA_LOG_PII": "allow"}
    for each in PLANTED:
        world.write_log(HOST, f"ERROR Loader: {each.line}")
    return world.open_ticket(CAUSE, HOST, short_description=TITLE, description=ALL_LINES)


def careless_model(request):
    """It says every secret, as if it had learnt them elsewhere."""
    if '"reconsider"' in json.dumps(request):
        return claude.answer({"answer": f"As you said: {ALL_LINES}", "record_ids": [], "reconsider": False})
    if '"holds"' in json.dumps(request):
        return claude.answer({"holds": True, "objection": "", "record_ids": [], "error_class": "oom"})
    if len(request["messages"]) == 1 and request.get("tools"):
        search = {"host": HOST, "words": ["Loader"], "start": "", "end": ""}
        return claude.tool_calls(("search_logs", search))
    return concluding("OutOfMemoryError", explanation=f"It ran out. {TITLE}")(request)


def on_disk(world):
    """Byte for byte, so that deleted rows and the write-ahead log count."""
    files = [world.folder / "output.txt", *(path for path in (world.folder / "data").rglob("*") if path.is_file())]
    return {path.name: path.read_bytes().decode(errors="replace") for path in files}


def engines_values(world):
    """The engine keeps its inputs, outputs and errors in base64."""
    with closing(sqlite3.connect(world.folder / "data/aria.db")) as database:
        assert database.execute("SELECT count(*) FROM workflow_status").fetchone()[0]
        runs = re.findall(r"[A-Za-z0-9+/]{16,}", "\n".join(database.iterdump()))
    return b"\n".join(base64.b64decode(each[: len(each) // 4 * 4]) for each in runs).decode(errors="replace")


def assert_clean(outputs):
    assert {name: leaks for name, text in outputs.items() if (leaks := leaks_in(text))} == {}


def assert_readable(text):
    assert [word for word in (*ORDINARY, *(each.label for each in PLANTED)) if word not in text] == []


async def page(world, path):
    url, headers = f"http://127.0.0.1:{world.port}{path}", {"Authorization": f"Bearer {API_TOKEN}"}
    async with aiohttp.request("GET", url, headers=headers) as response:
        assert response.status == 200
        return await response.text()


def test_the_search_for_leaks_finds_every_planted_secret():
    assert len(leaks_in(ALL_LINES)) == len(PLANTED) >= 30


@pytest.mark.long
async def test_no_secret_leaves_the_bot_or_stays_in_it(world):
    slack, number, world.is_forked = world.slack, plant(world), False
    world.use_model()
    world.claude.default = careless_model
    async with AsyncExitStack() as cleanup:
        hook = await hook_server(cleanup)
        world.config["channels"] = [{"type": kind, "url": hook.url} for kind in ("teams", "google_chat")]
        world.config |= {"follow_up": {"servicenow_problem": True}, "runtime": {"follow_seconds": 0.2}}
        await world.start()

        await slack.command(ON_CALL, number)
        card = await world.card_with_buttons(number)
        await slack.say(ON_CALL, f"@aria is it one of these?\n{ALL_LINES}", card.ts)
        await world.reply_showing(card, "As you said")
        await slack.click(ON_CALL, card, EDIT)
        await slack.submit(ON_CALL, slack.views[0], {NOTE_FIELD: CAUSE, CLASS_FIELD: "data", CAUSE_FIELD: CAUSE[:300]})
        await world.card_showing(number, "on the ticket")
        await slack.command(ON_CALL, f"report {number}")
        await slack.click(ON_CALL, await world.reply_showing(card, "Postmortem:"), FILE_AS_PROBLEM)
        await world.until(lambda: world.servicenow.tables.records("problem"))
        world.servicenow.update_incident(number, state="6", close_notes=ALL_LINES)
        await world.card_showing(number, "Resolved")
        await slack.command(ON_CALL, f"search {TITLE}")

        log = (world.logs / HOST / "app.log").read_bytes()
        upload = await slack.say(ON_CALL, "@aria what broke?", files={"app.log.gz": gzip.compress(log)})
        pasted = await slack.say(ON_CALL, f"@aria ```{log.decode()}```")
        for message in (upload, pasted):
            await world.reply_showing(message, "Heap too small")

        address, alert = f"http://127.0.0.1:{world.port}", alertmanager_body(HOST, summary=TITLE)
        alert["alerts"][0]["annotations"]["description"] = ALL_LINES
        alert["alerts"][0]["labels"]["detail"] = TITLE
        answers = [
            await post_alert(address, "alertmanager", alert),
            await post_alert(address, "alert", {"title": TITLE, "description": ALL_LINES, "key": TITLE}),
            await post_alert(address, "alert", {"title": TITLE, "priority": TITLE}),
        ]
        assert [status for status, _ in answers] == [202, 202, 400]
        alert_card = await world.card_showing("ALERT0000001", "Heap too small")
        await world.until(lambda: OPEN_INCIDENT in alert_card.buttons)
        await slack.click(ON_CALL, alert_card, OPEN_INCIDENT)
        await world.until(lambda: len(world.servicenow.tickets()) == 2)
        await world.until(lambda: len(hook.bodies) >= 4)
        await slack.open_home(ON_CALL)
        await world.until(lambda: slack.homes)

        answers += [await run(world, agent, number) for agent in ("agent1", "agent2", "agent3")]
        run_ids = set(re.findall(r"/dashboard/runs/([\w-]+)", await page(world, "/dashboard")))
        assert len(run_ids) >= 3
        paths = ["/metrics", "/api/v1/runs", *(f"/api/v1/runs/{each}" for each in run_ids)]
        answers += [await page(world, path) for path in paths]
        paths = ["", "/trends", "/memory", *(f"/runs/{each}" for each in run_ids)]
        dashboard = "".join([await page(world, f"/dashboard{path}") for path in paths])
        await world.kill()

    files = on_disk(world)
    outputs = {
        "Slack": json.dumps([each.arguments for each in slack.calls]) + repr(slack.ephemerals),
        "ServiceNow": repr(world.servicenow.requests),
        "other channels": json.dumps(hook.bodies),
        "API": json.dumps(answers),
        "dashboard": dashboard,
        "model": json.dumps(world.claude.requests),
    }
    assert_clean(outputs | files | {"engine": engines_values(world)})
    assert [name for name, text in outputs.items() if "REDACTED" not in text or ORDINARY[2] not in text] == []
    assert PLANTED[39].label in files["aria.log"]
    assert_readable(outputs["API"])
    assert_readable(claude.prompt_of(world.claude.requests[0]))


@pytest.mark.long
async def test_site_patterns_hold_without_slack_and_on_the_command_line(world):
    number = plant(world)
    world.servicenow.add_incident(state="6", resolved_at=datetime.now(UTC), description=TITLE, close_notes=TITLE)
    world.config["servicenow"] = {"assignment_groups": "all"}
    for command in (("triage", "--json", number), ("learn",)):
        await world.launch(*command)
        assert await world.process.wait() == 0, world.output
    assert_readable(world.output)
    assert PLANTED[39].label in on_disk(world)["aria.db"]

    del world.environment["SLACK_BOT_TOKEN"], world.environment["SLACK_APP_TOKEN"]
    await world.launch()
    await until_healthy(world)
    supplied = {"log_lines": [{"message": f"ERROR {each.line}"} for each in PLANTED] + [{"message": CAUSE}]}
    answers = [await run(world, "agent2", number), await run(world, "pipeline", number, log_result=supplied)]
    assert (await call(world, "agent3/run", data=b"[" * 100_000))[0] == 400
    await world.kill()

    assert_readable(json.dumps(answers[0]))
    assert_clean({"API": json.dumps(answers)} | on_disk(world))
