"""A service's own reason for a refusal, made short and safe to show."""

import base64
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from agents.redaction.masking import redact
from agents.redaction.secret_shapes import MASK

_LONGEST_REASON = 300
_MOST_READ = 20_000
_EXPLAINING = (
    "error", "title", "message", "error_description", "detail", "reason", "msg", "text", "messages", "errorMessages",
    "errors",
)  # fmt: skip
"""Where APIs put it. Other fields are left out, since a validation error repeats the request."""
_CREDENTIAL = re.compile(r"(?i)authorization|token|key|cookie|password|secret")
_SHORTEST_CREDENTIAL = 4


def reason_in(answer: object, credentials: Iterable[str] = ()) -> str:
    """`answer` is a reply's bytes, its parsed JSON or a message. A web page gives nothing."""
    if isinstance(answer, bytes):
        answer = answer[:_MOST_READ].decode(errors="replace")
        with suppress(ValueError, RecursionError):
            answer = json.loads(answer)
    said = ": ".join(dict.fromkeys(_messages(answer, depth=4)))[:_MOST_READ]
    # A server may quote the credential that it did not like, in no shape that redaction knows.
    for credential in sorted(credentials, key=len, reverse=True):
        if len(credential) >= _SHORTEST_CREDENTIAL:
            said = said.replace(credential, MASK)
    return " ".join(redact(said).split())[:_LONGEST_REASON].rstrip(".")


def bracketed(reason: str) -> str:
    """To follow ARIA's own words."""
    return reason and f" (“{reason}”)"


def credentials_in(*parts: object) -> tuple[str, ...]:
    """Of a request's headers, parameters and body."""
    found: list[str] = []
    for name, value in (pair for part in parts if isinstance(part, Mapping) for pair in part.items()):
        if _CREDENTIAL.search(name) and isinstance(value, str) and value.strip():
            found += [value, last := value.split()[-1], last.partition("=")[2]]
            if value.startswith("Basic "):
                with suppress(ValueError):
                    found.append(base64.b64decode(last).decode().partition(":")[2])
    return tuple(found)


def _messages(answer: object, depth: int) -> Iterator[str]:
    if isinstance(answer, str):
        if (text := answer.strip().rstrip(".")) and not text.startswith("<"):
            yield text
    elif isinstance(answer, list) and depth:
        for each in answer:
            yield from _messages(each, depth - 1)
    elif isinstance(answer, dict) and depth:
        for key in _EXPLAINING:
            part = answer.get(key)
            if key == "errors" and isinstance(part, dict):
                part = [f"{field}: {fault}" for field, fault in part.items()]
            yield from _messages(part, depth - 1)
