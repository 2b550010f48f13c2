"""Says in one sentence what ServiceNow's answer means."""

from http import HTTPStatus

import requests

from agents.ports import UpstreamError
from connectors.common.http import Reply, failure_of

LONGEST_TRANSACTION_SECONDS = 300.0
"""The Table API's quota rule ends one after 60 s, but a site can raise that up to the load balancer's five minutes."""


def garbled(body: str = "") -> UpstreamError:
    if "hibernat" in body.lower():
        return UpstreamError("garbled", "The ServiceNow instance is hibernating; wake it at developer.servicenow.com.")
    return UpstreamError(
        "garbled", "ServiceNow's answer was not the API's JSON; check SERVICENOW_URL, and that the instance is up."
    )


def from_status(response: requests.Response, action: str) -> UpstreamError:
    """`action` completes "may not", as in "read the incident table"."""
    status = response.status_code
    if status == HTTPStatus.UNAUTHORIZED:
        return UpstreamError(
            "refused",
            "ServiceNow refused the sign-in; check SERVICENOW_USER and SERVICENOW_PASSWORD, "
            "or use OAuth if the instance restricts Basic auth.",
        )
    if status == HTTPStatus.FORBIDDEN:
        return UpstreamError("forbidden", f"ARIA's ServiceNow account may not {action}; ask an admin for the role.")
    error = failure_of(Reply("ServiceNow", status, response.headers, response.content), {})
    error.has_ended = status in (HTTPStatus.INTERNAL_SERVER_ERROR, HTTPStatus.SERVICE_UNAVAILABLE)
    return error
