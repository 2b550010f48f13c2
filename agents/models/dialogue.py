"""What passes between the agents and a language model."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, Field

from agents.models.base import Value

UNPRICED_USD = (10, 50)
"""For a million tokens in and out, where the price is not known: the dearest that ARIA lists."""


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    arguments: type[BaseModel]


class ToolCall(Value):
    id: str
    name: str
    arguments: dict[str, Any]


class ToolResult(Value):
    call_id: str
    text: str
    is_error: bool = False


class ModelReply(Value):
    model: str
    stop: Literal["answered", "tools", "truncated", "refused", "malformed"]
    text: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    tokens_in: int = 0
    """Cached tokens included."""
    tokens_out: int = 0
    cost_usd: float | None = None
    """None when the model's price is not known."""

    @property
    def counted_usd(self) -> float:
        """Towards the money caps."""
        assumed = (self.tokens_in * UNPRICED_USD[0] + self.tokens_out * UNPRICED_USD[1]) / 1_000_000
        return assumed if self.cost_usd is None else self.cost_usd


class ModelCall(Value):
    """One request and its reply."""

    purpose: str
    prompt: str = Field(default="", exclude=True)
    """What this turn added. The ledger keeps it, so a stored report does not."""
    reply: ModelReply
    duration_ms: int
