"""Claude, on any of its platforms. The SDK is slow to import, so import this module only when it is needed."""

import json
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

import anthropic
from anthropic.types import (
    ContentBlockParam,
    Message,
    MessageParam,
    OutputConfigParam,
    TextBlockParam,
    ToolParam,
)
from pydantic import BaseModel

from agents.common.events import log_event
from agents.models import ModelReply, ToolCall, ToolResult, ToolSpec
from agents.ports import Conversation, UpstreamError
from connectors.llm.platforms import Platform
from connectors.llm.prices import Price, listed_price
from connectors.llm.wire import GREETING, Stop, encodable

MAX_TOKENS = 16_000
"""Thinking counts against this too."""
STOPS: dict[str | None, Stop] = {
    "end_turn": "answered",
    "stop_sequence": "answered",
    "tool_use": "tools",
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "refusal": "refused",
    "schema_enforcement_failed": "malformed",
    # Only server-side tools pause a turn, and ARIA offers none.
    "pause_turn": "malformed",
}
CACHE_WRITE_RATE = 1.25
CACHE_READ_RATE = 0.1
"""The standard share of the input price. Some models charge less, so a cost may be slightly high."""
_TOO_LARGE_TO_ENFORCE = re.compile(r"grammar|too complex|too many .*(parameters|strict)", re.IGNORECASE)


class Claude:
    def __init__(self, platform: Platform, name: str) -> None:
        self.name = name
        self._platform = platform
        self._price = platform.settings.price_of(name)
        self._is_cloud = platform.settings.provider != "anthropic"
        self._takes_effort = True
        self._too_large: set[str] = set()
        """By schema and tools, since a conversation that began with strict tools must keep them."""

    def converse(self, system: str, answer: type[BaseModel], tools: Sequence[ToolSpec] = ()) -> Conversation:
        shape: OutputConfigParam = {"format": {"type": "json_schema", "schema": anthropic.transform_schema(answer)}}
        ask = partial(self._ask_as_taken, system, shape, [_tool_param(tool) for tool in tools])
        # The clouds refuse the marker that follows the newest turn. The opening holds the evidence, so mark that.
        return _Conversation(ask, caches_opening=bool(tools) and self._is_cloud)

    async def check(self) -> None:
        """Prove the credentials and the model's name, for a few tokens at most. Raises `UpstreamError`."""
        client = self._platform.client
        async with self._platform.calling(self.name):
            if isinstance(client, anthropic.AsyncAnthropic):
                # A gateway may pass on nothing but messages, so a look-up that fails proves nothing.
                with suppress(anthropic.APIStatusError, AttributeError):
                    model = await client.models.retrieve(self.name)
                    if model.lifecycle == "retired":
                        raise UpstreamError("rejected", f"Anthropic has retired {self.name}; choose a newer model.")
                    if model.id:
                        return
            greeting = _user_turn(GREETING, (), is_cached=False)
            _reply_of(await client.messages.create(model=self.name, max_tokens=16, messages=greeting), None)

    async def _ask_as_taken(
        self, system: str, shape: OutputConfigParam, tools: list[ToolParam], messages: list[MessageParam]
    ) -> tuple[ModelReply, MessageParam]:
        """What a model turns down is left out from then on. No list of names could keep up, nor know an alias."""
        grammar = json.dumps([shape, tools])
        while True:
            has_effort, is_strict = self._takes_effort, bool(tools) and grammar not in self._too_large
            output: OutputConfigParam = {**shape, "effort": self._platform.settings.effort} if has_effort else shape
            sent: list[ToolParam] = [{**tool, "strict": True} for tool in tools] if is_strict else tools
            try:
                return await self._ask(system, output, sent, messages)
            except UpstreamError as error:
                if error.failure == "rejected" and has_effort and "effort" in str(error):
                    self._takes_effort = False
                elif error.failure == "rejected" and is_strict and _TOO_LARGE_TO_ENFORCE.search(str(error)):
                    self._too_large.add(grammar)
                else:
                    raise
                log_event("model_request_simplified", model=self.name, reason=str(error))

    async def _ask(
        self, system: str, output: OutputConfigParam, tools: list[ToolParam], messages: list[MessageParam]
    ) -> tuple[ModelReply, MessageParam]:
        async with self._platform.calling(self.name):
            message = await self._platform.client.messages.create(
                model=self.name,
                max_tokens=MAX_TOKENS,
                system=[_text_block(system, is_cached=True)],
                messages=messages,
                output_config=output,
                tools=tools or anthropic.omit,
                # Caching the turns costs extra, and pays only when tool calls bring further rounds.
                cache_control={"type": "ephemeral"} if tools and not self._is_cloud else anthropic.omit,
            )
            return _reply_of(message, self._price), message.to_param()


class _Conversation:
    """Thinking blocks are signed over all that came before them, so nothing here changes but by appending."""

    def __init__(
        self, ask: Callable[[list[MessageParam]], Awaitable[tuple[ModelReply, MessageParam]]], *, caches_opening: bool
    ) -> None:
        self._ask = ask
        self._caches_opening = caches_opening
        self._history: list[MessageParam] = []

    async def send(self, text: str = "", results: Sequence[ToolResult] = ()) -> ModelReply:
        messages = [*self._history, *_user_turn(text, results, is_cached=self._caches_opening and not self._history)]
        reply, turn = await self._ask(messages)
        # An unfinished turn may hold half a tool call, which the API would want answered. The question stays.
        self._history = [*messages, turn] if reply.stop in ("answered", "tools") else messages
        return reply


def _tool_param(tool: ToolSpec) -> ToolParam:
    schema = anthropic.transform_schema(tool.arguments)
    return {"name": tool.name, "description": tool.description, "input_schema": schema}


def _text_block(text: str, *, is_cached: bool) -> TextBlockParam:
    block: TextBlockParam = {"type": "text", "text": encodable(text)}
    if is_cached:
        block["cache_control"] = {"type": "ephemeral"}
    return block


def _user_turn(text: str, results: Sequence[ToolResult], *, is_cached: bool) -> list[MessageParam]:
    content: list[ContentBlockParam] = [
        {"type": "tool_result", "tool_use_id": each.call_id, "content": encodable(each.text), "is_error": each.is_error}
        for each in results
    ]
    if text.strip():
        content.append(_text_block(text, is_cached=is_cached))
    return [{"role": "user", "content": content}] if content else []


def _reply_of(message: Message, price: Price | None) -> ModelReply:
    text = "".join(block.text for block in message.content if block.type == "text")
    calls = tuple(
        ToolCall(id=block.id, name=block.name, arguments=block.input)
        for block in message.content
        if block.type == "tool_use"
    )
    stop = STOPS.get(message.stop_reason, "malformed")
    if (stop == "tools" and not calls) or (stop == "answered" and (calls or not text.strip())):
        stop = "malformed"
    usage = message.usage
    written, read = usage.cache_creation_input_tokens or 0, usage.cache_read_input_tokens or 0
    tokens_in = usage.input_tokens + written + read
    billed_in = usage.input_tokens + written * CACHE_WRITE_RATE + read * CACHE_READ_RATE
    # Behind an alias or an inference profile, only the reply tells which model it is.
    price = price or listed_price(message.model)
    return ModelReply(
        model=message.model,
        stop=stop,
        text=text,
        tool_calls=calls if stop == "tools" else (),
        tokens_in=tokens_in,
        tokens_out=usage.output_tokens,
        cost_usd=price.cost_of(billed_in, usage.output_tokens, tokens_in) if price else None,
    )
