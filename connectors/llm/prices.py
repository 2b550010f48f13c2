"""What a call costs."""

import re

from pydantic import Field

from connectors.common.settings import Section

_LISTED: dict[tuple[float, float], tuple[str, ...]] = {
    (0.1, 0.5): ("haiku-5-5",),
    (1, 5): ("haiku-4-5",),
    (2, 10): ("sonnet-5-6", "sonnet-5-5", "sonnet-5"),
    (3, 15): ("sonnet-4-6", "sonnet-4-5"),
    (4, 20): ("opus-5-6", "opus-5-5"),
    (5, 25): ("opus-5", "opus-4-8", "opus-4-7", "opus-4-6", "opus-4-5"),
    (8, 40): ("fable-5-2",),
    (10, 50): ("fable-5-1", "fable-5", "mythos-5-1", "mythos-5"),
}
_LONG_PROMPT_TOKENS = 100_000
_LONG_PROMPT_RATE = 5
_DEARER_WHEN_LONG = ("haiku-5-5",)
# Clouds and gateways wrap it: us.anthropic.claude-opus-5-v1:0, claude-opus-5@20260101, anthropic/claude-opus-5.5.
_NAME = re.compile(r"(?:.*[./])?claude-([a-z]+-\d+(?:[-.]\d{1,2})?)(?:[-@]\d{8})?(?:-v\d+(?::\d+)?)?")


class Price(Section):
    """Dollars for a million tokens."""

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)

    def cost_of(self, tokens_in: float, tokens_out: int, prompt_tokens: int = 0) -> float:
        """`tokens_in` are weighted for caching, and `prompt_tokens` are not."""
        return (tokens_in * self.input + tokens_out * self.output) / 1_000_000


class _PriceByLength(Price):
    def cost_of(self, tokens_in: float, tokens_out: int, prompt_tokens: int = 0) -> float:
        rate = _LONG_PROMPT_RATE if prompt_tokens > _LONG_PROMPT_TOKENS else 1
        return rate * super().cost_of(tokens_in, tokens_out)


def listed_price(model: str) -> Price | None:
    name = found[1].replace(".", "-") if (found := _NAME.fullmatch(model)) else ""
    kind = _PriceByLength if name in _DEARER_WHEN_LONG else Price
    return next((kind(input=usd[0], output=usd[1]) for usd, names in _LISTED.items() if name in names), None)
