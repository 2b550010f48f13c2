"""Reads a chat completion, allowing for the ways in which servers and small models stray from the format."""

import json
import re
import secrets
from contextlib import suppress
from typing import Any

from agents.models import ModelReply, ToolCall
from connectors.llm.prices import Price
from connectors.llm.wire import Stop

Json = dict[str, Any]

STOPS: dict[str | None, Stop] = {
    None: "answered",
    "stop": "answered",
    "eos": "answered",
    "tool_calls": "tools",
    "function_call": "tools",
    "length": "truncated",
    "model_length": "truncated",
    "content_filter": "refused",
}
"""Any other reason, such as `error`, makes the reply malformed."""
_CHARACTERS_A_TOKEN = 3
_LEADING_THOUGHTS = re.compile(r"\s*<(think|thought)>.*?(</\1>|$)", re.DOTALL)


def read_completion(completion: Json, request: Json, price: Price | None) -> tuple[ModelReply, Json]:
    """The reply, and its turn for the history. A completion of the wrong shape raises what `reading_reply` catches."""
    choice = completion["choices"][0]
    message = choice.get("message") or {}
    text = _text_of(message.get("content"))
    sent_calls = [_with_id(call) for call in message.get("tool_calls") or ()]
    calls = _tool_calls(sent_calls)
    # Gemini puts detail after the reason, as in "content_filter: RECITATION".
    reason = choice.get("finish_reason")
    stop = "refused" if message.get("refusal") else STOPS.get(reason.partition(":")[0] if reason else None, "malformed")
    if stop == "tools" or (stop == "answered" and sent_calls):
        stop = "tools" if calls else "malformed"
    elif stop == "answered" and not text:
        stop = "malformed"
    tokens_in, tokens_out = _tokens(completion.get("usage"), request, message)
    reply = ModelReply(
        model=completion.get("model") or request["model"],
        stop=stop,
        text=text,
        tool_calls=calls if stop == "tools" else (),
        tokens_in=tokens_in,
        tokens_out=tokens_out,
        cost_usd=price.cost_of(tokens_in, tokens_out, tokens_in) if price else None,
    )
    # The calls go back whole, since Gemini signs them. Other fields do not, since some servers refuse their own.
    return reply, {"role": "assistant", "content": text} | ({"tool_calls": sent_calls} if sent_calls else {})


def json_in(text: str) -> str:
    """Without the code fence or the sentence that a model may put around it."""
    return text[text.find("{") : text.rfind("}") + 1]


def _text_of(content: Any) -> str:
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part["type"] == "text")
    text: str = content or ""
    thoughts = _LEADING_THOUGHTS.match(text)
    return text[thoughts.end() if thoughts else 0 :].strip()


def _with_id(call: Json) -> Json:
    return call | {"id": call.get("id") or f"call_{secrets.token_hex(8)}"}


def _tool_calls(sent: list[Json]) -> tuple[ToolCall, ...]:
    """All of them, or none if one cannot be read."""
    with suppress(ValueError):
        return tuple(
            ToolCall(id=call["id"], name=call["function"]["name"], arguments=_arguments(call["function"]))
            for call in sent
        )
    return ()


def _arguments(function: Json) -> Any:
    arguments = function.get("arguments") or {}
    return json.loads(arguments) if isinstance(arguments, str) else arguments


def _tokens(usage: Json | None, request: Json, message: Json) -> tuple[int, int]:
    if not usage or not usage.get("prompt_tokens"):
        # The caps must still bite, so guess on the high side.
        return len(json.dumps(request)) // _CHARACTERS_A_TOKEN, len(json.dumps(message)) // _CHARACTERS_A_TOKEN
    tokens_in = usage["prompt_tokens"]
    # Some servers count thinking only in the total.
    return tokens_in, max(usage.get("completion_tokens") or 0, (usage.get("total_tokens") or 0) - tokens_in)
