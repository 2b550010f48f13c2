"""The REST API and the log events of one running bot."""

import asyncio
import io
import sys

import aiohttp
import pytest
import pytest_asyncio

from blocks.slack.card import APPROVE
from bot.sandbox.slack import ON_CALL
from bot.sandbox.transcript import as_text
from tests.support.api import API_TOKEN, call, run, until_healthy
from tests.support.running import DISK_FULL, WEBHOOK_TOKEN, sandboxed_world

pytestmark = pytest.mark.asyncio(loop_scope="module")

VERDICT = {"error_class": "quota", "error_label": "Queue is full", "confidence": 0.9}
RECORD_FIELDS = {
    "run_id", "incident_number", "start_time", "end_time", "duration_ms", "status", "current_agent",
    "per_agent_durations", "total_tokens_in", "total_tokens_out", "confidence", "confidence_band", "error_class",
    "react_loop_iterations", "outcome",
}  # fmt: skip


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def bot(tmp_path_factory):
    async with sandboxed_world(tmp_path_factory.mktemp("api")) as world:
        world.environment["ARIA_API_TOKEN"] = API_TOKEN
        await world.start()
        await until_healthy(world)
        yield world
        assert "Traceback" not in world.output, world.output[world.output.find("Traceback") :][:4000]


async def test_each_agent_runs_alone_and_posts_nothing(bot):
    number = bot.open_ticket(host="alone-01")
    ticket, logs, verdict = [await run(bot, f"agent{each}", number) for each in (1, 2, 3)]
    assert (ticket["incident_number"], ticket["hosts"]) == (number, ["alone-01"])
    assert logs["log_lines"][0]["source"] == "alone-01:app.log"
    assert (verdict["error_class"], verdict["supporting_evidence"]) == ("oom", [logs["log_lines"][0]["message"]])
    assert await run(bot, "agent3", number, incident_metadata=ticket, log_result=logs) == verdict
    assert not bot.cards_of(number)


async def test_supplied_output_spares_its_agents_and_is_redacted_and_bounded(bot):
    lines = [{"message": f"{DISK_FULL} password=hunter2hunter2 {'x ' * 9000}", "source": "far-01:/var/log/app.log"}]
    ticket = {"short_description": "ServiceNow has no such ticket"}
    verdict = await run(bot, "agent3", "INC0990001", incident_metadata=ticket, log_result={"log_lines": lines})
    [evidence] = verdict["supporting_evidence"]
    assert (verdict["error_class"], len(evidence)) == ("disk", 8000)
    assert "hunter2" not in evidence


async def test_a_repeated_pipeline_leaves_one_card_whose_approval_is_recorded(bot):
    number = bot.open_ticket()
    results = await asyncio.gather(run(bot, "pipeline", number), run(bot, "pipeline", number))
    await bot.post_webhook({"number": number})
    sent, card = await run(bot, "agent4", number), await bot.card_with_buttons(number)
    assert [(each["classification"]["error_class"], each["notification_sent"]) for each in results] == [
        ("oom", True)
    ] * 2
    assert (sent["slack_message_ts"], sent["slack_channel"], sent["channels"]) == (card.ts, card.channel, ["slack"])
    assert (len(bot.cards_of(number)), len(await bot.replies_once_posted(card))) == (1, 1)

    await bot.slack.click(ON_CALL, card, APPROVE)
    await bot.until(lambda: bot.servicenow.work_notes(number))
    records = [(await call(bot, f"runs/{each['run_id']}"))[1] for each in results]
    assert {record["outcome"] for record in records} == {"approved", None}
    assert records[0]["per_agent_durations"].keys() >= {"agent1", "agent2", "agent3", "agent4"}
    assert (await call(bot, f"runs/{records[0]['run_id']}/status"))[0] == 404


async def test_a_supplied_finding_is_labelled_and_gets_no_buttons_until_aria_looks_itself(bot):
    number = bot.open_ticket()
    await run(bot, "agent4", number, classification=VERDICT | {"recommended_actions": ["Tell <!channel>"]})
    card = await bot.card_showing(number, "not checked by ARIA")
    assert "Supplied by an API caller" in as_text(card)
    assert APPROVE not in card.buttons
    assert "<!channel>" not in str(card.blocks)
    assert "work note" not in as_text((await bot.replies_once_posted(card))[0])

    await run(bot, "pipeline", number)
    assert [await bot.card_with_buttons(number)] == bot.cards_of(number) == [card]
    assert "API caller" not in as_text(card)


async def test_runs_are_filtered_and_paged_newest_first(bot):
    first, second = [await run(bot, "pipeline", bot.open_ticket(DISK_FULL)) for _ in range(2)]
    began = (await call(bot, f"runs/{first['run_id']}"))[1]["start_time"]
    for offset, expected in enumerate((second, first)):
        _, page = await call(bot, f"runs?error_class=disk&status=success&from={began}&limit=1&offset={offset}")
        assert ([each["run_id"] for each in page["runs"]], page["total"]) == ([expected["run_id"]], 2)
    assert (await call(bot, "runs?to=2020-01-01"))[1] == {"runs": [], "total": 0}


@pytest.mark.parametrize(
    ("path", "options", "code"),
    [
        ("runs", {"token": WEBHOOK_TOKEN}, 401),
        ("agent2/run", {"body": {}, "token": ""}, 401),
        ("agent2/run", {"data": b"{"}, 400),
        ("agent2/run", {"body": {"incident_number": "not a ticket"}}, 400),
        ("agent2/run", {"body": {"incident_number": "INC0010001", "since": "0001-01-01T00:00:00Z"}}, 400),
        ("agent2/run", {"body": {"incident_number": "INC0999999"}}, 404),
        ("agent2/run", {"data": io.BytesIO(b" " * (1 << 20) + b"{}")}, 413),
        ("runs?limit=501", {}, 400),
        ("runs/unknown", {}, 404),
        ("nowhere", {}, 404),
    ],
)
async def test_an_error_is_an_envelope(bot, path, options, code):
    status, reply = await call(bot, path, **options)
    assert (status, reply["status"], reply["data"]) == (code, "error", None)
    assert reply["agent"] == ("agent2" if "agent2" in path else "pipeline")
    assert reply["error"].endswith(".")


async def test_health_needs_no_token(bot):
    assert (await call(bot, "health", token=""))[1]["status"] == "ok"
    _, health = await call(bot, "agent2/health", token="")
    assert health == {"agent": "agent2", "status": "ready", "llm_model": None, "connector": "files"}


async def test_the_docs_page_and_its_files_come_from_aria(bot):
    async with aiohttp.ClientSession(f"http://127.0.0.1:{bot.port}", raise_for_status=True) as session:
        page, script = [await (await session.get(path)).text() for path in ("/docs", "/docs/swagger-ui-bundle.js")]
    assert "//" not in page
    assert "SwaggerUIBundle" in script


async def test_a_run_logs_each_event_with_its_fields(bot):
    run_id = (await run(bot, "pipeline", bot.open_ticket()))["run_id"]
    expected = {
        "pipeline_started": {"start_time"},
        "pipeline_completed": RECORD_FIELDS,
        "agent_started": {"agent_name"},
        "agent_completed": {"agent_name", "duration_ms"},
        "ci_resolved": {"resolution_path", "platform_tag", "ci_count"},
        "log_query_completed": {"connector", "lines_returned", "total_scanned", "window_minutes"},
        "classification_completed": {"error_class", "confidence", "confidence_band", "evidence_count"},
        "react_loop_iteration": {"iteration"},
        "routing_decision": {"from_agent", "to_agent", "reason"},
        "notification_sent": {"channel", "is_partial"},
    }
    for name, fields in expected.items():
        events = await bot.until(lambda name=name: [each for each in bot.events(name) if each.get("run_id") == run_id])
        assert all(each.keys() >= fields | {"incident_number", "schema_version", "service"} for each in events), name
    assert "orders_daily failed" not in str(bot.events("pipeline_started"))


async def test_hosts_that_are_supplied_are_read_though_no_reader_has_seen_them(bot):
    bot.write_log("unseen-01", DISK_FULL)
    ticket = {"short_description": "failed", "hosts": ["unseen-01", "../logs"]}
    logs = await run(bot, "agent2", "INC0990002", incident_metadata=ticket)
    assert [(each["host"], each["status"]) for each in logs["sources"]] == [("unseen-01", "read")]


@pytest.mark.long
async def test_schemathesis_finds_no_500_and_no_reply_outside_the_document(bot, tmp_path):
    checks = "status_code_conformance,content_type_conformance,response_schema_conformance,not_a_server_error"
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "schemathesis.cli", "run", f"http://127.0.0.1:{bot.port}/openapi.json"),
        *("--header", f"Authorization: Bearer {API_TOKEN}", "--checks", checks),
        *("--phases", "fuzzing", "--max-examples", "5", "--seed", "1", "--generation-database", "none"),
        cwd=tmp_path,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output = (await process.communicate())[0].decode()
    assert process.returncode == 0, output
    assert "Tested: 13" in output
