import aiohttp
import pytest
from aiohttp import web

from agents.models import ToolResult
from bot.sandbox.serving import serve
from connectors.common.network import Network
from connectors.llm.claude import Claude
from connectors.llm.platforms import Platform
from connectors.llm.settings import ProviderSettings
from tests.fakes import anthropic_server as replies
from tests.fakes.anthropic_server import AnthropicServer
from tests.support.loopback import free_port
from tests.support.providers import SEARCH, Verdict, failure_of

MODEL = "claude-sonnet-5-6"
OOM = replies.answer({"cause": "oom"})


@pytest.fixture
def server():
    return AnthropicServer()


@pytest.fixture
async def url(server):
    async with serve(server.app) as address:
        yield address


@pytest.fixture
async def connect(server, url):
    made = []

    def make(model=MODEL, api_key=server.api_key, base_url=url, timeout_seconds=30):
        settings = ProviderSettings(api_key=api_key, url=base_url, timeout_seconds=timeout_seconds)
        made.append(Platform(settings, Network()))
        return Claude(made[-1], model)

    yield make
    for platform in made:
        await platform.close()


@pytest.fixture
def conversation(connect):
    return connect().converse("Find the cause.", Verdict, [SEARCH])


async def test_gets_a_structured_answer_and_prices_it(server, connect):
    server.script(OOM)
    server.usage |= {"cache_creation_input_tokens": 2000, "cache_read_input_tokens": 10_000}
    reply = await connect().converse("Find the cause.", Verdict).send("the logs")
    assert (reply.stop, Verdict.model_validate_json(reply.text).cause) == ("answered", "oom")
    assert (reply.tokens_in, reply.tokens_out, reply.cost_usd) == (13_000, 200, pytest.approx(0.011))
    [request] = server.requests
    assert request["output_config"]["effort"] == "medium"
    assert request["output_config"]["format"]["schema"]["required"] == ["cause"]
    assert request["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert "tools" not in request


async def test_an_unknown_price_is_not_guessed(server, connect):
    server.models["claude-next"] = "active"
    server.script(OOM)
    assert (await connect("claude-next").converse("Find the cause.", Verdict).send("the logs")).cost_usd is None


async def test_runs_rounds_of_tools_on_an_unchanged_history(server, conversation):
    server.script(
        replies.tool_calls(("search", {"words": "heap"}), ("search", {"words": "disk"})),
        lambda request: replies.answer({"cause": replies.prompt_of(request)}),
        OOM,
    )
    heap, disk = (await conversation.send("the logs")).tool_calls
    assert (heap.name, heap.arguments) == ("search", {"words": "heap"})
    results = [ToolResult(call_id=heap.id, text="found"), ToolResult(call_id=disk.id, text="down", is_error=True)]
    reply = await conversation.send("Answer now.", results)
    assert Verdict.model_validate_json(reply.text).cause == "the logs\nfound\ndown\nAnswer now."
    assert (await conversation.send("Once more.")).stop == "answered"
    assert server.requests[-1]["tools"][0]["strict"] is True
    assert server.requests[-1]["cache_control"] == {"type": "ephemeral"}


@pytest.mark.parametrize(
    ("turn", "stop"),
    [
        (replies.refusal(), "refused"),
        (replies.truncated(), "truncated"),
        (replies.tool_calls(("search", {}), stop_reason="max_tokens"), "truncated"),
        (replies.says("{", "model_context_window_exceeded"), "truncated"),
        (replies.tool_calls(("search", {}), stop_reason="schema_enforcement_failed"), "malformed"),
        (replies.says("{}", "pause_turn"), "malformed"),
        (replies.says("{}", "a_future_reason"), "malformed"),
        (replies.Turn("end_turn"), "malformed"),
        (replies.tool_calls(), "malformed"),
    ],
)
async def test_an_unusable_reply_runs_no_tools_and_can_be_asked_again(server, conversation, turn, stop):
    server.script(turn, OOM)
    reply = await conversation.send("the logs")
    assert (reply.stop, reply.tool_calls, reply.tokens_out) == (stop, (), 200)
    assert (await conversation.send("Be brief.")).stop == "answered"
    assert replies.prompt_of(server.requests[-1]) == "the logs\nBe brief."


@pytest.mark.parametrize(
    ("make_reply", "failure"),
    [
        (replies.overloaded, "unreachable"),
        (replies.html, "garbled"),
        (lambda: web.json_response({"status": "ok"}), "garbled"),
        (lambda: web.json_response(text="{not json"), "garbled"),
        (lambda: web.json_response(text="[" * 100_000), "garbled"),
        (lambda: replies.error(500), "unreachable"),
        (lambda: replies.error(403), "forbidden"),
        (lambda: web.Response(status=413, text="<html>"), "rejected"),
    ],
)
async def test_a_failed_send_leaves_the_history_as_it_was(server, conversation, make_reply, failure):
    server.script(make_reply(), OOM)
    assert (await failure_of(conversation.send("first try"))).failure == failure
    await conversation.send("second try")
    assert replies.prompt_of(server.requests[-1]) == "second try"


async def test_a_passing_failure_is_retried(server, conversation):
    server.script(replies.error(529, headers={"retry-after-ms": "1"}), OOM)
    assert (await conversation.send("the logs")).stop == "answered"


async def test_a_rate_limit_says_how_long_to_wait(server, conversation):
    server.script(replies.error(429, headers={"retry-after": "40", "x-should-retry": "false"}))
    error = await failure_of(conversation.send("the logs"))
    assert (error.failure, error.retry_after) == ("rate_limited", 40)


async def test_a_rejection_gives_the_reason_without_the_key(server, conversation):
    server.script(replies.error(400, message=f"prompt is too long\nfor {server.api_key}"))
    error = await failure_of(conversation.send("the logs"))
    assert str(error) == "Anthropic rejected the request: prompt is too long for [REDACTED]."


@pytest.mark.parametrize("make_reply", [replies.hang, lambda: replies.error(429, headers={"retry-after": "3600"})])
async def test_never_waits_past_its_timeout(server, connect, make_reply):
    server.script(make_reply())
    conversation = connect(timeout_seconds=0.3).converse("Find the cause.", Verdict)
    assert (await failure_of(conversation.send("the logs"))).failure == "timeout"


async def test_sends_text_that_is_not_valid_unicode(server, conversation):
    server.script(OOM)
    await conversation.send("cut \ud83d")
    assert replies.prompt_of(server.requests[0]) == "cut ?"


async def test_check_names_what_is_wrong(server, connect):
    await connect().check()
    server.models["claude-old"] = "retired"
    for claude, failure, word in [
        (connect(api_key="wrong"), "refused", "ANTHROPIC_API_KEY"),
        (connect("claude-typo"), "rejected", "claude-typo"),
        (connect("claude-old"), "rejected", "retired"),
        (connect(base_url=f"http://127.0.0.1:{free_port()}"), "unreachable", "127.0.0.1"),
    ]:
        error = await failure_of(claude.check())
        assert (error.failure, word in str(error)) == (failure, True)


QUESTION = {"role": "user", "content": "the logs"}


@pytest.mark.parametrize(
    ("change", "word"),
    [
        (lambda _: {"temperature": 0}, "temperature"),
        (lambda _: {"tool_choice": {"type": "any"}}, "tool_choice"),
        (lambda _: {"thinking": {"type": "enabled", "budget_tokens": 2000}}, "budget"),
        (lambda turns: {"messages": turns[:2]}, "prefill"),
        (lambda turns: {"messages": [*turns[:2], QUESTION]}, "tool_result"),
        (lambda turns: {"messages": [QUESTION | {"content": "edited"}, *turns[1:]]}, "has changed"),
        (lambda _: {"tools": []}, "has changed"),
    ],
)
async def test_the_stand_in_refuses_what_the_api_refuses(server, url, conversation, change, word):
    server.script(replies.tool_calls(("search", {"words": "heap"})), OOM)
    [call] = (await conversation.send("the logs")).tool_calls
    await conversation.send(results=[ToolResult(call_id=call.id, text="found")])
    good = server.requests[-1]
    async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {server.api_key}"}) as http:
        response = await http.post(f"{url}/v1/messages", json=good | change(good["messages"]))
        assert (response.status, word in await response.text()) == (400, True)
