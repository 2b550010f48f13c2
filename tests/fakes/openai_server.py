"""A stand-in for an OpenAI-compatible chat endpoint, as strict as the strictest of the real ones.

Serve `.app`, give `<base URL>/v1` as the address, and queue replies with `script`. A reply is the result of one of the
functions below, or a callable that takes the request's JSON and gives one.
"""

import inspect
import json
import uuid
from collections import deque
from itertools import pairwise

from aiohttp import web

SIGNED = {"google": {"thought_signature": "signed"}}


def says(content, finish_reason="stop", **fields):
    return {"finish_reason": finish_reason, "message": {"role": "assistant", "content": content, **fields}}


def answer(value):
    return says(json.dumps(value))


def tool_calls(*calls, finish_reason="tool_calls", with_ids=True):
    """Each call is a name and its arguments. Arguments given as text are sent as they are."""
    sent = [
        {
            "id": f"call_{uuid.uuid4().hex}" if with_ids else "",
            "type": "function",
            "function": {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)},
            "extra_content": SIGNED,
        }
        for name, arguments in calls
    ]
    return says(None, finish_reason, tool_calls=sent, reasoning="Let me look.")


def error(status, message="Something went wrong", headers=None):
    return web.json_response({"error": {"message": message}}, status=status, headers=headers)


def prompt_of(request):
    """All the text that the user's side sent, tool results included."""
    return "\n".join(message["content"] for message in request["messages"] if message["role"] in ("user", "tool"))


class OpenAiServer:
    def __init__(self, *replies):
        self.api_key = "dummy-chat-key"
        """None for a server that wants no credentials and is sent none."""
        self.models = {"local-large", "local-small"}
        self.usage = {"prompt_tokens": 1000, "completion_tokens": 200, "total_tokens": 1200}
        self.takes_schema = True
        self.efforts = None
        """The values of `reasoning_effort` that it takes, by whether there are tools."""
        self.requests = []
        self.default = lambda _request: error(400, "No reply was scripted")
        """Answers once the queue is empty."""
        self._replies = deque(replies)
        self.app = web.Application(client_max_size=32 * 2**20)
        self.app.add_routes([web.post("/v1/chat/completions", self._complete)])

    def script(self, *replies):
        self._replies.extend(replies)

    async def _complete(self, request):
        body = await request.json()
        self.requests.append(body)
        if request.headers.get("Authorization") != (self.api_key and f"Bearer {self.api_key}"):
            return error(401, "Invalid API key")
        if body["model"] not in self.models:
            return error(404, f"The model {body['model']} does not exist")
        if fault := next(self._faults_in(body), None):
            return error(400, fault)
        reply = self._replies.popleft() if self._replies else self.default
        while callable(reply):
            reply = reply(body)
            reply = await reply if inspect.isawaitable(reply) else reply
        if not isinstance(reply, dict):
            return reply
        return web.json_response({"model": body["model"], "choices": [{"index": 0, **reply}], "usage": self.usage})

    def _faults_in(self, body):
        if self.efforts and body.get("reasoning_effort") not in self.efforts["tools" in body]:
            yield "This request's reasoning_effort is not supported in /v1/chat/completions."
        if "response_format" in body and "tools" in body:
            yield "response_format cannot be combined with tool calling"
        if "response_format" in body and not self.takes_schema:
            yield "this model does not support response_format"
        if any(first["role"] == second["role"] != "tool" for first, second in pairwise(body["messages"])):
            yield "roles must alternate"
        yield from faults_in_history(body["messages"])


def faults_in_history(messages):
    unanswered = []
    for message in messages:
        if unknown := set(message) - {"role", "content", "tool_calls", "tool_call_id"}:
            yield f"unsupported properties: {unknown}"
        if message["role"] == "tool" and message["tool_call_id"] in unanswered:
            unanswered.remove(message["tool_call_id"])
        elif message["role"] == "tool" or unanswered:
            yield "each tool call needs one tool message, straight after it"
        for call in message.get("tool_calls", ()):
            unanswered.append(call["id"])
            if not call["id"] or call.get("extra_content") != SIGNED:
                yield "a tool call is missing its id or its thought_signature"
    if unanswered:
        yield "a tool call was not answered"
