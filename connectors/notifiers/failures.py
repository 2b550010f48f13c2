"""A channel's refusal as an `UpstreamError`."""

from http import HTTPStatus
from urllib.parse import unquote, urlsplit

from agents.ports import UpstreamError
from connectors.common.http import Reply, retry_after_in
from connectors.common.reasons import bracketed, reason_in

_SHORTEST_SECRET = 8


def from_status(service: str, status: int, retry_after: float | None = None, why: str = "") -> UpstreamError:
    said = f"{service} answered HTTP {status}{why}"
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return UpstreamError("rate_limited", f"{service} is limiting ARIA's rate.", retry_after)
    if status == HTTPStatus.REQUEST_TIMEOUT or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return UpstreamError("unreachable", f"{said}.", retry_after)
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return UpstreamError("refused", f"{said}; check that the channel's `url` is whole and has not been revoked.")
    if status < HTTPStatus.BAD_REQUEST:
        return UpstreamError("rejected", f"{service} answered with a redirect; set `url` to its final address.")
    return UpstreamError("rejected", f"{said}; check the channel's `url`, and that what it names is still there.")


def require_accepted(reply: Reply, url: str) -> None:
    if reply.status >= HTTPStatus.MULTIPLE_CHOICES:
        why = bracketed(reason_in(reply.body, _secret_parts(url)))
        raise from_status(reply.service, reply.status, retry_after_in(reply.headers), why)
    if "html" in reply.headers.get("Content-Type", ""):
        said = f"A web page came in place of {reply.service}'s answer; check `url` and any proxy."
        raise UpstreamError("garbled", said)


def _secret_parts(url: str) -> list[str]:
    """A reply may repeat the address, whole or in part, and decoded or not."""
    parts = urlsplit(url)
    pieces = [*parts.path.split("/"), *(pair.partition("=")[2] for pair in parts.query.split("&"))]
    return [form for piece in pieces if len(piece) >= _SHORTEST_SECRET for form in (piece, unquote(piece))]
