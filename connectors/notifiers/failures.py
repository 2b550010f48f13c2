"""A channel's refusal as an `UpstreamError`. No reply is ever quoted, since it may repeat the secret address."""

from http import HTTPStatus

from agents.ports import UpstreamError
from connectors.common.http import Headers, retry_after_in


def from_status(service: str, status: int, retry_after: float | None = None) -> UpstreamError:
    said = f"{service} answered HTTP {status}"
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return UpstreamError("rate_limited", f"{service} is limiting ARIA's rate.", retry_after)
    if status == HTTPStatus.REQUEST_TIMEOUT or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return UpstreamError("unreachable", f"{said}.", retry_after)
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return UpstreamError("refused", f"{said}; check that the channel's `url` is whole and has not been revoked.")
    if status < HTTPStatus.BAD_REQUEST:
        return UpstreamError("rejected", f"{service} answered with a redirect; set `url` to its final address.")
    return UpstreamError("rejected", f"{said}; check the channel's `url`, and that what it names is still there.")


def require_accepted(service: str, status: int, headers: Headers) -> None:
    if status >= HTTPStatus.MULTIPLE_CHOICES:
        raise from_status(service, status, retry_after_in(headers))
    if "html" in headers.get("Content-Type", ""):
        raise UpstreamError("garbled", f"A web page came in place of {service}'s answer; check `url` and any proxy.")
