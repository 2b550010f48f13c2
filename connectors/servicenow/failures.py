"""Says in one sentence what ServiceNow's answer means."""

from http import HTTPStatus

import requests

from agents.ports import UpstreamError
from connectors.common.http import Reply, failure_of
from connectors.common.reasons import credentials_in

LONGEST_TRANSACTION_SECONDS = 300.0
"""The Table API's quota rule ends one after 60 s, but a site can raise that up to the load balancer's five minutes."""
_MENDS = {
    "unscoped api": "; make the OAuth client Broadly scoped, or give it an auth scope for the Table API",
    "ACL": "; ask an admin for the role",
}
"""By words of a 403's reason. A data policy or a business rule answers 403 too, and no role mends those."""


def garbled(body: str = "") -> UpstreamError:
    if "hibernat" in body.lower():
        return UpstreamError("garbled", "The ServiceNow instance is hibernating; wake it at developer.servicenow.com.")
    return UpstreamError(
        "garbled", "ServiceNow's answer was not the API's JSON; check SERVICENOW_URL, and that the instance is up."
    )


def reply_of(response: requests.Response, *secrets: str) -> Reply:
    sent = (*credentials_in(response.request.headers), *secrets)
    return Reply("ServiceNow", response.status_code, response.headers, response.content, credentials=sent)


def from_status(reply: Reply, action: str) -> UpstreamError:
    """`action` completes "may not", as in "read the incident table"."""
    if reply.status == HTTPStatus.UNAUTHORIZED:
        return UpstreamError(
            "refused",
            f"ServiceNow refused the sign-in{reply.why}; check SERVICENOW_USER and SERVICENOW_PASSWORD, "
            "or use OAuth if the instance restricts Basic auth.",
        )
    if reply.status == HTTPStatus.FORBIDDEN:
        mend = next((mend for words, mend in _MENDS.items() if words in reply.why), "")
        return UpstreamError("forbidden", f"ARIA's ServiceNow account may not {action}{reply.why}{mend}.")
    error = failure_of(reply)
    error.has_ended = reply.status in (HTTPStatus.INTERNAL_SERVER_ERROR, HTTPStatus.SERVICE_UNAVAILABLE)
    return error
