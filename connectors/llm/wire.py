"""What the providers have in common on the way out and back."""

from typing import Literal

from agents.ports import UpstreamError
from connectors.common.reasons import reason_in

Stop = Literal["answered", "tools", "truncated", "refused", "malformed"]

GREETING = "Reply with OK."
"""Proves a provider that has no dependable way to look a model up."""


def encodable(text: str) -> str:
    """A ticket cut in the middle of an emoji holds half a surrogate pair, which UTF-8 cannot carry."""
    return text.encode(errors="replace").decode()


def rejection(service: str, status: int, body: object, key: str | None) -> UpstreamError:
    reason = reason_in(body, [key or ""]) or f"HTTP {status}"
    return UpstreamError("rejected", f"{service} rejected the request: {reason}.")
