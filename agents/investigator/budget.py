"""Every call to a model goes through here, to be capped, timed and recorded."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from agents.common.events import log_event
from agents.models import ModelCall, ModelReply, ToolResult
from agents.ports import Conversation, LanguageModel, Ledger, UpstreamError
from agents.prompts import instructions
from agents.redaction.masking import redact

Shape = TypeVar("Shape", bound=BaseModel)

_CHARACTERS_A_TOKEN = 3
_NO_ANSWER = {"truncated": "was cut short", "refused": "was a refusal"}


class NoAnswerError(Exception):
    """The message is a sentence for the card."""


@dataclass(frozen=True)
class Limits:
    most_tokens: int = 200_000
    most_usd: float = 0.5
    most_seconds: float = 90
    most_usd_a_day: float = 20


@dataclass
class ModelBudget:
    limits: Limits = field(default_factory=Limits)
    ledger: Ledger | None = None
    calls: list[ModelCall] = field(default_factory=list)
    _began: float = field(default_factory=time.monotonic)

    @property
    def seconds_left(self) -> float:
        return self.limits.most_seconds - (time.monotonic() - self._began)

    async def cap_within(self, calls_ahead: int, characters: int = 0, is_same_conversation: bool = True) -> str | None:
        """The cap that this many more calls would break, judging by the last one."""
        limits, last = self.limits, self.calls[-1] if self.calls else None
        used = last.reply.tokens_in + last.reply.tokens_out if last else 0
        tokens = calls_ahead * (used * is_same_conversation + characters // _CHARACTERS_A_TOKEN)
        cost = tokens * last.reply.counted_usd / used if last and used else 0
        unpriced = next((call.reply.model for call in self.calls if call.reply.cost_usd is None), "")
        why = unpriced and f" ({unpriced} has no `price`, so it counts as the dearest)"
        if sum(call.reply.tokens_in + call.reply.tokens_out for call in self.calls) + tokens > limits.most_tokens:
            return f"the cap of {limits.most_tokens:,} tokens a run"
        if sum(call.reply.counted_usd for call in self.calls) + cost >= limits.most_usd:
            return f"the cap of ${limits.most_usd:g} a run{why}"
        if self.ledger and await self.ledger.spent_today() + cost >= limits.most_usd_a_day:
            return f"the cap of ${limits.most_usd_a_day:g} a day{why}"
        if self.seconds_left <= (calls_ahead - 1) * 1.5 * (last.duration_ms / 1000 if last else 0):
            return self._time_cap
        return None

    async def send(
        self, conversation: Conversation, purpose: str, text: str, results: Sequence[ToolResult] = ()
    ) -> ModelReply:
        prompt = "\n".join([*(result.text for result in results), text])
        if cap := await self.cap_within(1, len(prompt), bool(self.calls) and self.calls[-1].purpose == purpose):
            raise NoAnswerError(f"It was stopped by {cap}.")
        began = time.monotonic()
        try:
            reply = await asyncio.wait_for(conversation.send(text, results), self.seconds_left)
        except (TimeoutError, UpstreamError) as error:
            log_event("llm_call_failed", purpose=purpose, duration_ms=round((time.monotonic() - began) * 1000))
            if isinstance(error, TimeoutError):
                raise NoAnswerError(f"It was stopped by {self._time_cap}.") from None
            raise NoAnswerError(str(error)) from error
        await self._record(purpose, prompt, reply, round((time.monotonic() - began) * 1000))
        return reply

    async def ask(self, model: LanguageModel, purpose: str, prompt: str, shape: type[Shape]) -> Shape:
        """One question in a fresh conversation, with no tools."""
        return parsed(await self.send(model.converse(instructions(purpose), shape), purpose, prompt), shape)

    @property
    def _time_cap(self) -> str:
        return f"the cap of {self.limits.most_seconds:g} s a run"

    async def _record(self, purpose: str, prompt: str, reply: ModelReply, duration_ms: int) -> None:
        calls = tuple(call.model_copy(update={"arguments": _redacted(call.arguments)}) for call in reply.tool_calls)
        stored = reply.model_copy(update={"text": redact(reply.text), "tool_calls": calls})
        self.calls.append(ModelCall(purpose=purpose, prompt=prompt, reply=stored, duration_ms=duration_ms))
        if self.ledger:
            await self.ledger.record(self.calls[-1])
        log_event(
            "llm_call_completed",
            model=reply.model,
            tokens_in=reply.tokens_in,
            tokens_out=reply.tokens_out,
            cost_usd=reply.cost_usd,
            purpose=purpose,
            duration_ms=duration_ms,
        )


def parsed(reply: ModelReply, shape: type[Shape]) -> Shape:
    if reply.stop == "answered":
        try:
            return shape.model_validate_json(reply.text)
        except ValidationError:
            pass
    raise NoAnswerError(f"The model's reply {_NO_ANSWER.get(reply.stop, 'had the wrong shape')}.")


def _redacted(arguments: dict[str, object]) -> dict[str, str]:
    return {name: redact(str(value))[:500] for name, value in arguments.items()}
