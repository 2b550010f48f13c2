"""Models and gateways that take less than ARIA asks for, and models whose price it does not know."""

from typing import get_args

import anthropic.types
import pytest

from agents.models import ToolResult
from bot.sandbox.serving import serve
from connectors.llm.prices import listed_price
from tests.fakes import anthropic_server as claude
from tests.fakes import openai_server as chat
from tests.support.providers import failure_of, models_from, settings_for, start


async def test_claude_is_asked_once_for_an_effort_that_it_refuses():
    server = claude.AnthropicServer(claude.answer({"cause": "oom"}), claude.answer({"cause": "oom"}))
    async with (
        serve(server.app) as url,
        models_from(settings_for("anthropic", url, server.api_key) | {"name": "claude-haiku-4-5"}) as models,
    ):
        assert [(await start(models.reader).send("logs")).stop for _ in range(2)] == ["answered"] * 2
    assert ["effort" in request["output_config"] for request in server.requests] == [True, False, False]


async def test_tools_too_large_to_enforce_are_sent_loose_for_the_whole_conversation():
    server = claude.AnthropicServer(claude.tool_calls(("search", {"words": "heap"})), claude.answer({"cause": "oom"}))
    server.most_strict_tools = 0
    async with serve(server.app) as url, models_from(settings_for("anthropic", url, server.api_key)) as models:
        conversation = start(models.investigator)
        [call] = (await conversation.send("logs")).tool_calls
        assert (await conversation.send(results=[ToolResult(call_id=call.id, text="found")])).stop == "answered"
    assert ["strict" in request["tools"][0] for request in server.requests] == [True, False, False]


async def test_a_gateway_that_passes_on_only_messages_is_proved_by_one():
    server = claude.AnthropicServer(claude.says("OK"))
    server.is_gateway = True
    async with serve(server.app) as url:
        settings = settings_for("anthropic", url, server.api_key)
        async with models_from(settings) as models:
            await models.checks[0]()
        async with models_from(settings | {"name": "claude-typo"}) as models:
            assert "claude-typo" in str(await failure_of(models.checks[0]()))


@pytest.mark.parametrize(
    ("with_tools", "without", "effort", "sent"),
    [
        ({"none"}, {None, "low"}, {}, [None, "none", "none", None]),
        ({"none"}, {None, "low"}, {"effort": "low"}, ["low", None, "none", "none", "low"]),
        ({None}, {None}, {"effort": "low"}, ["low", None, None, "low", None]),
    ],
)
async def test_a_chat_model_gets_the_effort_that_it_takes(with_tools, without, effort, sent):
    server = chat.OpenAiServer(*[chat.answer({"cause": "oom"})] * 3)
    server.efforts = {True: with_tools, False: without}
    async with serve(server.app) as url, models_from(settings_for("openai", url, server.api_key) | effort) as models:
        for conversation in (start(models.reader), start(models.reader), start(models.reader, ())):
            assert (await conversation.send("logs")).stop == "answered"
    assert [request.get("reasoning_effort") for request in server.requests] == sent
    assert "response_format" in server.requests[-1]


def test_every_model_on_general_sale_that_the_sdk_lists_has_a_price():
    names = get_args(get_args(anthropic.types.Model)[0])
    assert [name for name in names if not listed_price(name) and "mythos" not in name] == []
    assert listed_price("anthropic/claude-opus-4.8") == listed_price("claude-opus-4-8")
    haiku = listed_price("claude-haiku-5-5")
    assert [haiku.cost_of(1e6, 0, prompt_tokens) for prompt_tokens in (100_000, 100_001)] == [0.1, 0.5]
