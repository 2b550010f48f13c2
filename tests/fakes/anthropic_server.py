"""A stand-in for Anthropic's API, and for Claude on Vertex AI and Bedrock, that refuses what the real ones refuse.

Serve `.app`, and queue replies with `script`. A reply is the result of one of the functions below, or a callable that
takes the request's JSON and gives one.
"""

import asyncio
import hashlib
import inspect
import json
import uuid
from collections import deque
from dataclasses import dataclass

from aiohttp import web

MODELS = {
    "claude-sonnet-5-6": "active",
    "claude-opus-5-6": "active",
    "claude-haiku-5-5": "active",
    "claude-haiku-4-5": "active",
}
USAGE = {"input_tokens": 1000, "output_tokens": 200}


@dataclass(frozen=True)
class Turn:
    stop_reason: str
    blocks: tuple = ()


def says(text, stop_reason="end_turn"):
    return Turn(stop_reason, ({"type": "text", "text": text},))


def answer(value):
    return says(json.dumps(value))


def tool_calls(*calls, stop_reason="tool_use"):
    """Each call is a name and its arguments."""
    blocks = (
        {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": name, "input": args} for name, args in calls
    )
    return Turn(stop_reason, tuple(blocks))


def refusal():
    return Turn("refusal")


def truncated():
    return says('{"cause": "the executors ran ou', "max_tokens")


def error(status, kind="api_error", message="Something went wrong", headers=None):
    """Tells the SDK not to retry, unless other headers are given, so that one scripted failure is one failed call."""
    body = {"type": "error", "error": {"type": kind, "message": message}}
    return web.json_response(body, status=status, headers=headers or {"x-should-retry": "false"})


def overloaded():
    return error(529, "overloaded_error", "Overloaded")


def html():
    return web.Response(text="<html><title>Sign in to the proxy</title></html>", content_type="text/html")


def hang():
    return lambda _request: asyncio.Event().wait()


def prompt_of(request):
    """All the text that the user's side sent, tool results included."""
    turns = (message for message in request["messages"] if message["role"] == "user")
    return "\n".join(str(block.get("text", block.get("content"))) for turn in turns for block in blocks_of(turn))


class AnthropicServer:
    def __init__(self, *replies):
        self.api_key = "dummy-anthropic-key"
        self.models = dict(MODELS)
        self.usage = dict(USAGE)
        self.requests = []
        """The JSON of each request for a message."""
        self.paths = []
        """Where each of those was sent."""
        self.is_gateway = False
        """A gateway passes on messages, and no other route."""
        self.most_strict_tools = 20
        self.aws_access_key = "DUMMYACCESSKEY"
        self.default = lambda _request: error(500, message="No reply was scripted")
        """Answers once the queue is empty."""
        self._replies = deque(replies)
        self.app = web.Application(client_max_size=32 * 2**20)
        vertex = "/v1/projects/{project}/locations/{region}/publishers/anthropic/models/{model}:rawPredict"
        self.app.add_routes(web.post(path, self._message) for path in ("/v1/messages", vertex, "/model/{model}/invoke"))
        self.app.add_routes([web.get("/v1/models/{model}", self._model)])

    def script(self, *replies):
        self._replies.extend(replies)

    def _denial(self, request, model):
        credentials = request.headers.get("Authorization", "")
        is_signed = credentials.startswith(f"AWS4-HMAC-SHA256 Credential={self.aws_access_key}/")
        if credentials != f"Bearer {self.api_key}" and not (is_signed and request.path.endswith("/invoke")):
            return error(401, "authentication_error", "Invalid API key")
        return None if model in self.models else error(404, "not_found_error", f"model: {model}")

    async def _model(self, request):
        if self.is_gateway:
            raise web.HTTPNotFound
        model = request.match_info["model"]
        if (denial := self._denial(request, model)) is not None:
            return denial
        return web.json_response({"type": "model", "id": model, "display_name": model, "lifecycle": self.models[model]})

    async def _message(self, request):
        body = await request.json()
        self.requests.append(body)
        self.paths.append(request.path)
        if cloud_model := request.match_info.get("model"):
            if fault := next(faults_on_a_cloud(body), None):
                return web.json_response({"message": fault}, status=400)
            body["model"] = cloud_model
        if (denial := self._denial(request, body.get("model"))) is not None:
            return denial
        if fault := next(faults_in(body), None):
            return error(400, "invalid_request_error", fault)
        if sum(tool.get("strict", False) for tool in body.get("tools", ())) > self.most_strict_tools:
            return error(400, "invalid_request_error", "Schema is too complex for compilation.")
        reply = self._replies.popleft() if self._replies else self.default
        while callable(reply):
            reply = reply(body)
            reply = await reply if inspect.isawaitable(reply) else reply
        if not isinstance(reply, Turn):
            return reply
        thinking = {"type": "thinking", "thinking": "", "signature": signature(body, len(body["messages"]))}
        return web.json_response(
            {
                "id": f"msg_{uuid.uuid4().hex}",
                "type": "message",
                "role": "assistant",
                "model": body["model"],
                "content": [thinking, *reply.blocks],
                "stop_reason": reply.stop_reason,
                "usage": self.usage,
            }
        )


def blocks_of(message):
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def signature(body, turns):
    signed = [body["model"], body.get("system"), body.get("tools"), body["messages"][:turns]]
    return hashlib.sha256(json.dumps(signed, sort_keys=True).encode()).hexdigest()


def faults_on_a_cloud(body):
    yield from (f"{name}: Extra inputs are not permitted" for name in ("model", "cache_control") if name in body)
    if "anthropic_version" not in body:
        yield "anthropic_version: Field required"


def faults_in(body):
    yield from (f"{name} is not supported" for name in ("temperature", "top_p", "top_k") if name in body)
    if "effort" in body.get("output_config", {}) and body["model"] == "claude-haiku-4-5":
        yield "This model does not support the effort parameter."
    if body.get("tool_choice", {}).get("type") in ("any", "tool"):
        yield "forced tool_choice is not supported"
    if body.get("thinking", {"type": "adaptive"})["type"] != "adaptive":
        yield "thinking cannot be disabled or given a budget"
    if not body["messages"] or body["messages"][-1]["role"] != "user":
        yield "the conversation must end with a user message; prefill is not supported"
    yield from faults_in_history(body)


def faults_in_history(body):
    unanswered = set()
    for index, message in enumerate(body["messages"]):
        blocks = blocks_of(message)
        if not blocks or any(block["type"] == "text" and not block["text"].strip() for block in blocks):
            yield f"messages.{index}: content must not be empty"
        results = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        if set(results) != unanswered or any(block["type"] != "tool_result" for block in blocks[: len(results)]):
            yield f"messages.{index}: each tool_use needs its tool_result, first in the next message"
        if message["role"] == "assistant" and blocks[0].get("signature") != signature(body, index):
            yield f"messages.{index}: the thinking block is missing, or what came before it has changed"
        unanswered = {block["id"] for block in blocks if block["type"] == "tool_use"}
