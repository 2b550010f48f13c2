"""Says in one sentence what went wrong. No text of `requests` is passed on, since it quotes the whole query."""

from http import HTTPStatus

import requests

from agents.ports import UpstreamError

LONGEST_TRANSACTION_SECONDS = 300.0
"""The Table API's quota rule ends one after 60 s, but a site can raise that up to the load balancer's five minutes."""
_USUAL_PAUSE = 10
_LONGEST_PAUSE = 3600
"""Quotas are counted by the hour."""


def rate_limited(seconds: float) -> UpstreamError:
    message = f"ServiceNow's rate limit for this account is used up for another {max(1, round(seconds))} s."
    return UpstreamError("rate_limited", message, retry_after=seconds)


def garbled(body: str = "") -> UpstreamError:
    if "hibernat" in body.lower():
        return UpstreamError("garbled", "The ServiceNow instance is hibernating; wake it at developer.servicenow.com.")
    return UpstreamError(
        "garbled", "ServiceNow's answer was not the API's JSON; check SERVICENOW_URL, and that the instance is up."
    )


def from_status(response: requests.Response, action: str) -> UpstreamError:
    """`action` completes "may not", as in "read the incident table"."""
    status = response.status_code
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        header = response.headers.get("Retry-After", "").strip()
        return rate_limited(min(float(header), _LONGEST_PAUSE) if header.isdecimal() else _USUAL_PAUSE)
    if status == HTTPStatus.UNAUTHORIZED:
        return UpstreamError(
            "refused",
            "ServiceNow refused the sign-in; check SERVICENOW_USER and SERVICENOW_PASSWORD, "
            "or use OAuth if the instance restricts Basic auth.",
        )
    if status == HTTPStatus.FORBIDDEN:
        return UpstreamError("forbidden", f"ARIA's ServiceNow account may not {action}; ask an admin for the role.")
    if status == HTTPStatus.REQUEST_TIMEOUT or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return UpstreamError(
            "unreachable", f"ServiceNow is not available (HTTP {status}).", has_ended=status in (500, 503)
        )
    return UpstreamError("rejected", f"ServiceNow rejected the request to {action} (HTTP {status}).")


def from_exception(error: requests.RequestException, url: str) -> UpstreamError:
    if isinstance(error, requests.Timeout):
        return UpstreamError("timeout", f"ServiceNow at {url} did not answer in time.")
    if isinstance(error, requests.TooManyRedirects):
        return UpstreamError(
            "garbled", "ServiceNow answered with a redirect; check SERVICENOW_URL, and that the instance is awake."
        )
    if isinstance(error, requests.exceptions.SSLError):
        return UpstreamError(
            "unreachable", f"TLS to {url} failed; check SERVICENOW_URL, or name a private CA in REQUESTS_CA_BUNDLE."
        )
    return UpstreamError("unreachable", f"The connection to ServiceNow at {url} failed; check SERVICENOW_URL.")
