"""What the providers have in common on the way out and back."""

from typing import Literal

from agents.ports import UpstreamError
from agents.redaction.masking import redact
from agents.redaction.secret_shapes import MASK

Stop = Literal["answered", "tools", "truncated", "refused", "malformed"]

GREETING = "Reply with OK."
"""Proves a provider that has no dependable way to look a model up."""


def encodable(text: str) -> str:
    """A ticket cut in the middle of an emoji holds half a surrogate pair, which UTF-8 cannot carry."""
    return text.encode(errors="replace").decode()


def rejection(service: str, status: int, body: object, key: str | None) -> UpstreamError:
    match body:
        case {"error": {"message": str(text)}} | [{"error": {"message": str(text)}}]:
            reason = text
        case {"message": str(text)} | {"error": str(text)}:
            reason = text
        case _:
            reason = f"HTTP {status}"
    reason = " ".join(redact(reason.replace(key, MASK) if key else reason).split())[:300].rstrip(".")
    return UpstreamError("rejected", f"{service} rejected the request: {reason}.")
