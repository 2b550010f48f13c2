"""Any model behind an OpenAI-compatible chat endpoint: Gemini, Groq, a local server."""

import asyncio
import json
import re
from collections.abc import Sequence
from contextlib import suppress

from pydantic import BaseModel, ValidationError

from agents.common.events import log_event
from agents.models import ModelReply, ToolResult, ToolSpec
from agents.ports import Conversation, UpstreamError
from connectors.common.http import Headers, HttpClient, reading_reply
from connectors.common.network import Network
from connectors.llm.chat_replies import Json, json_in, read_completion
from connectors.llm.settings import ProviderSettings
from connectors.llm.wire import GREETING, encodable, rejection

SERVICE = "The model's server"
SHAPE = "Your final reply must be one JSON object, with no other text, that fits this JSON Schema:"
RESTATE = "Give that answer again as one JSON object that fits the schema. Add nothing to it."
_REJECTIONS = (400, 404, 405, 413, 422)
_ABOUT_EFFORT = re.compile(r"effort|does not support thinking", re.IGNORECASE)


class ChatEndpoint:
    def __init__(self, settings: ProviderSettings, network: Network) -> None:
        self.settings = settings
        patient = Network(network.settings.model_copy(update={"timeout_seconds": settings.timeout_seconds}))
        self._http = HttpClient(SERVICE, settings.url or "", patient, self._sign_in)
        # Models that do not reason refuse an effort, so the default is not sent. Some take tools only with "none".
        asked = "high" if settings.effort in ("xhigh", "max") else settings.effort
        self._efforts = [asked, None, "none"] if "effort" in settings.model_fields_set else [None, "none"]
        self._effort_taken: dict[tuple[str, bool], int] = {}
        """Its place in that list, by the model and whether there are tools."""

    async def complete(self, request: Json) -> tuple[ModelReply, Json]:
        kind = request["model"], "tools" in request
        place = self._effort_taken.get(kind, 0)
        while True:
            effort = self._efforts[place]
            try:
                completed = await self._complete(request | ({"reasoning_effort": effort} if effort else {}))
            except UpstreamError as error:
                place += 1
                if error.failure != "rejected" or not _ABOUT_EFFORT.search(str(error)) or place == len(self._efforts):
                    raise
                log_event("model_request_simplified", model=request["model"], reason=str(error))
            else:
                self._effort_taken[kind] = place
                return completed

    async def _complete(self, request: Json) -> tuple[ModelReply, Json]:
        seconds = self.settings.timeout_seconds
        try:
            # The client's own timeout is for each try.
            async with asyncio.timeout(seconds):
                response = await self._http.request("POST", "/chat/completions", json=request, accept=_REJECTIONS)
        except TimeoutError:
            raise UpstreamError("timeout", f"{SERVICE} did not answer in {seconds:g} s.") from None
        if response.status in _REJECTIONS:
            raise rejection(SERVICE, response.status, response.body, self.settings.key)
        with reading_reply(SERVICE):
            return read_completion(response.json(), request, self.settings.price_of(request["model"]))

    async def close(self) -> None:
        await self._http.close()

    async def _sign_in(self) -> Headers:
        return {"Authorization": f"Bearer {self.settings.key}"} if self.settings.key else {}


class ChatModel:
    def __init__(self, endpoint: ChatEndpoint, name: str) -> None:
        self.name = name
        self._endpoint = endpoint
        self._takes_schema = True

    def converse(self, system: str, answer: type[BaseModel], tools: Sequence[ToolSpec] = ()) -> Conversation:
        return _Conversation(self, system, answer, tools)

    async def check(self) -> None:
        """Prove the address, the key and the model's name, for a few tokens. Raises `UpstreamError`."""
        await self._endpoint.complete({"model": self.name, "messages": [{"role": "user", "content": GREETING}]})

    async def ask(self, messages: list[Json], schema: Json, tools: Sequence[Json] = ()) -> tuple[ModelReply, Json]:
        """Tools and a response schema never go together: some servers refuse the pair, and others call no tool."""
        request: Json = {"model": self.name, "messages": messages}
        if tools:
            return await self._endpoint.complete(request | {"tools": tools})
        if self._takes_schema:
            shape = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
            try:
                return await self._endpoint.complete(request | {"response_format": shape})
            except UpstreamError as error:
                if error.failure != "rejected":
                    raise
        completed = await self._endpoint.complete(request)
        # Only this success shows that the schema was what the server objected to.
        self._takes_schema = False
        return completed


class _Conversation:
    def __init__(self, model: ChatModel, system: str, answer: type[BaseModel], tools: Sequence[ToolSpec]) -> None:
        self._model = model
        self._answer = answer
        self._schema = answer.model_json_schema()
        self._tools = [_function(tool) for tool in tools]
        self._history: list[Json] = [
            {"role": "system", "content": f"{encodable(system)}\n\n{SHAPE}\n{json.dumps(self._schema)}"}
        ]

    async def send(self, text: str = "", results: Sequence[ToolResult] = ()) -> ModelReply:
        messages = _with_turn(self._history, text, results)
        reply, turn = await self._model.ask(messages, self._schema, self._tools)
        if reply.stop == "answered" and self._tools and not self._fits(reply.text):
            # With tools, only the prompt asked for the shape. Without them, the server can enforce it.
            with suppress(UpstreamError):
                restated, turn = await self._model.ask(_with_turn([*messages, turn], RESTATE, ()), self._schema)
                reply = _billed_with(restated, reply)
        if reply.stop == "answered":
            found = json_in(reply.text)
            reply = reply.model_copy(update={"text": found} if found else {"stop": "malformed"})
        self._history = [*messages, turn] if reply.stop in ("answered", "tools") else messages
        return reply

    def _fits(self, text: str) -> bool:
        try:
            self._answer.model_validate_json(json_in(text))
        except ValidationError:
            return False
        return True


def _function(tool: ToolSpec) -> Json:
    parameters = tool.arguments.model_json_schema()
    return {
        "type": "function",
        "function": {"name": tool.name, "description": tool.description, "parameters": parameters},
    }


def _with_turn(history: list[Json], text: str, results: Sequence[ToolResult]) -> list[Json]:
    messages = list(history)
    for result in results:
        content = encodable(f"Error: {result.text}" if result.is_error else result.text)
        messages.append({"role": "tool", "tool_call_id": result.call_id, "content": content})
    if text.strip():
        # Many chat templates refuse two user turns in a row, as would follow an unusable reply.
        earlier = f"{messages.pop()['content']}\n\n" if messages[-1]["role"] == "user" else ""
        messages.append({"role": "user", "content": earlier + encodable(text)})
    return messages


def _billed_with(reply: ModelReply, earlier: ModelReply) -> ModelReply:
    totals = {
        "tokens_in": reply.tokens_in + earlier.tokens_in,
        "tokens_out": reply.tokens_out + earlier.tokens_out,
        "cost_usd": None if reply.cost_usd is None else reply.cost_usd + (earlier.cost_usd or 0),
    }
    return reply.model_copy(update=totals)
