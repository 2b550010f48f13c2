"""The adapter for OpenAI-compatible endpoints."""

import asyncio

import pytest
from aiohttp import web

from agents.models import ToolResult
from bot.sandbox.serving import serve
from tests.fakes import openai_server as replies
from tests.fakes.anthropic_server import hang, html
from tests.fakes.openai_server import OpenAiServer
from tests.support.providers import failure_of, models_from, settings_for, start

OOM = replies.answer({"cause": "oom"})
OOM_TEXT = '{"cause": "oom"}'


@pytest.fixture
def server():
    return OpenAiServer()


@pytest.fixture
async def settings(server):
    async with serve(server.app) as url:
        yield settings_for("openai", url, server.api_key) | {"price": {"input": 1, "output": 5}}


@pytest.fixture
async def model(settings):
    async with models_from(settings) as models:
        yield models.investigator


async def test_asks_for_the_schema_and_counts_thinking_as_output(server, model):
    server.script(OOM)
    server.usage["total_tokens"] = 1400
    reply = await start(model, ()).send("cut \ud83d")
    assert (reply.model, reply.stop, reply.text) == ("local-large", "answered", OOM_TEXT)
    assert (reply.tokens_in, reply.tokens_out, reply.cost_usd) == (1000, 400, pytest.approx(0.003))
    [request] = server.requests
    assert request["response_format"]["json_schema"]["schema"]["required"] == ["cause"]
    assert (replies.prompt_of(request), "reasoning_effort" in request) == ("cut ?", False)


async def test_a_local_server_needs_no_key_and_may_report_no_usage(server, settings):
    server.api_key = server.usage = None
    server.script(OOM)
    local = settings | {"api_key": None, "price": None, "effort": "max"}
    async with models_from(local, anthropic_api_key="not-for-this-server") as models:
        reply = await start(models.reader).send("log line " * 500)
    assert (reply.stop, reply.cost_usd, server.requests[0]["reasoning_effort"]) == ("answered", None, "high")
    assert reply.tokens_in > 1000


@pytest.mark.parametrize("quirks", [{}, {"finish_reason": "stop", "with_ids": False}])
async def test_runs_tools_with_the_schema_in_the_prompt(server, model, quirks):
    server.script(replies.tool_calls(("search", {"words": "heap"}), ("search", ""), **quirks), OOM)
    conversation = start(model)
    heap, bare = (await conversation.send("the logs")).tool_calls
    assert (heap.name, heap.arguments, bare.arguments) == ("search", {"words": "heap"}, {})
    results = [ToolResult(call_id=heap.id, text="found"), ToolResult(call_id=bare.id, text="no words", is_error=True)]
    assert (await conversation.send("Answer now.", results)).text == OOM_TEXT
    assert replies.prompt_of(server.requests[1]) == "the logs\nfound\nError: no words\nAnswer now."
    assert '"required": ["cause"]' in server.requests[1]["messages"][0]["content"]


@pytest.mark.parametrize(
    "turn",
    [
        replies.says(f"Here it is:\n```json\n{OOM_TEXT}\n```"),
        replies.says(f"<think>Perhaps {{disk}}?</think>\n{OOM_TEXT}"),
        replies.says([{"type": "thinking"}, {"type": "text", "text": OOM_TEXT}]),
        replies.says(OOM_TEXT, None),
        replies.says(OOM_TEXT, "eos", tool_calls=[]),
    ],
)
async def test_finds_the_answer_in_one_call_however_it_is_wrapped(server, model, turn):
    server.script(turn)
    reply = await start(model).send("the logs")
    assert (reply.stop, reply.text, len(server.requests)) == ("answered", OOM_TEXT, 1)


async def test_an_answer_in_prose_is_restated_under_the_schema_and_both_calls_are_billed(server, model):
    server.script(replies.says("It ran out of memory."), OOM)
    reply = await start(model).send("the logs")
    assert (reply.text, reply.tokens_in, reply.cost_usd) == (OOM_TEXT, 2000, pytest.approx(0.004))
    assert "response_format" in server.requests[1]


async def test_prose_that_cannot_be_restated_is_malformed_and_still_billed(server, model):
    server.script(replies.says("It ran out of memory."), replies.error(500))
    reply = await start(model).send("the logs")
    assert (reply.stop, reply.tokens_in) == ("malformed", 1000)


async def test_learns_that_a_server_takes_no_schema(server, model):
    server.takes_schema = False
    server.script(OOM, OOM)
    assert [(await start(model, ()).send("the logs")).text for _ in range(2)] == [OOM_TEXT] * 2
    assert ["response_format" in request for request in server.requests] == [True, False, False]


async def test_a_rejection_for_another_reason_keeps_the_schema_and_hides_the_key(server, model):
    server.script(*(replies.error(400, f"too long\nfor {server.api_key}") for _ in range(2)), OOM)
    error = await failure_of(start(model, ()).send("the logs"))
    assert str(error) == "The model's server rejected the request: too long for [REDACTED]."
    await start(model, ()).send("fewer logs")
    assert "response_format" in server.requests[-1]


@pytest.mark.parametrize(
    ("turn", "stop"),
    [
        (replies.says('{"cause": "o', "length"), "truncated"),
        (replies.says("{", "model_length"), "truncated"),
        (replies.tool_calls(("search", '{"wor'), finish_reason="length"), "truncated"),
        ({"finish_reason": "content_filter: RECITATION"}, "refused"),
        (replies.says(None, refusal="I cannot help with that."), "refused"),
        (replies.says(OOM_TEXT, "error"), "malformed"),
        (replies.says(None, "function_call"), "malformed"),
        (replies.says("<think>and so on"), "malformed"),
        (replies.tool_calls(("search", {"words": "heap"}), ("search", "{not json")), "malformed"),
        (replies.tool_calls(("search", "[1]")), "malformed"),
    ],
)
async def test_an_unusable_reply_runs_no_tools_and_can_be_asked_again(server, model, turn, stop):
    server.script(turn, OOM)
    conversation = start(model)
    reply = await conversation.send("the logs")
    assert (reply.stop, reply.tool_calls, reply.tokens_out) == (stop, (), 200)
    assert (await conversation.send("Be brief.")).stop == "answered"
    assert replies.prompt_of(server.requests[-1]) == "the logs\n\nBe brief."


@pytest.mark.parametrize(
    ("make_reply", "failure"),
    [
        (html, "garbled"),
        (lambda: web.json_response({"choices": []}), "garbled"),
        (lambda: replies.says(7), "garbled"),
        (lambda: replies.error(503), "unreachable"),
        (lambda: replies.error(429), "rate_limited"),
        (lambda: web.Response(status=413, text="<html>"), "rejected"),
    ],
)
async def test_a_failed_send_leaves_the_history_as_it_was(server, model, make_reply, failure):
    server.script(make_reply(), OOM)
    conversation = start(model)
    assert (await failure_of(conversation.send("first try"))).failure == failure
    await conversation.send("second try")
    assert replies.prompt_of(server.requests[-1]) == "second try"


async def test_has_its_own_timeout(server, settings):
    server.script(lambda _request: asyncio.sleep(0.05, OOM), hang())
    async with models_from(settings, {"timeout_seconds": 0.001}) as models:
        assert (await start(models.reader).send("the logs")).stop == "answered"
    async with models_from(settings | {"timeout_seconds": 0.1}) as models:
        assert (await failure_of(start(models.reader).send("the logs"))).failure == "timeout"
