"""What a call costs."""

import re

from pydantic import Field

from connectors.common.settings import Section

_LISTED = {
    "claude-sonnet-5-6": (2, 10),
    "claude-sonnet-5-5": (2, 10),
    "claude-sonnet-5": (2, 10),
    "claude-opus-5-5": (4, 20),
    "claude-opus-5": (5, 25),
    "claude-fable-5-2": (8, 40),
}
# The clouds wrap the name, as in us.anthropic.claude-opus-5-v1:0 and claude-opus-5@20260101.
_CLOUD_WRAPPING = re.compile(r"^.*anthropic\.|([-@]\d{8})?(-v\d+(:\d+)?)?$")


class Price(Section):
    """Dollars for a million tokens."""

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)

    def cost_of(self, tokens_in: float, tokens_out: int) -> float:
        return (tokens_in * self.input + tokens_out * self.output) / 1_000_000


def listed_price(model: str) -> Price | None:
    listed = _LISTED.get(_CLOUD_WRAPPING.sub("", model))
    return Price(input=listed[0], output=listed[1]) if listed else None
