"""Basic and OAuth sign-in. All of it blocks, so it runs on worker threads."""

import base64
import os
import re
import threading
import time
from http import HTTPStatus

import requests
from requests.adapters import HTTPAdapter

from agents.ports import UpstreamError
from connectors.common.clouds.sdk import ca_bundle
from connectors.common.network import Network
from connectors.common.through_requests import proxies_for
from connectors.servicenow import failures
from connectors.servicenow.settings import ServiceNowLogin

_USUAL_TOKEN_SECONDS = 1800
_RENEW_AFTER = 0.9
"""The share of a token's life for which it is used."""
_REUSE_SECONDS = 10
_MOST_KEPT = 16


class _SharedAdapter(HTTPAdapter):
    def __init__(self, until: float) -> None:
        super().__init__(pool_maxsize=_MOST_KEPT)
        self.until = until

    def close(self) -> None:
        """It outlives each session, and its connections close when it is dropped."""


class SignIn:
    def __init__(self, login: ServiceNowLogin, network: Network) -> None:
        self._login = login
        self._network = network
        self._proxies = proxies_for(login.url, network)
        self._lock = threading.Lock()
        self._bearer = ""
        self._renew_at = 0.0
        self._shared = _SharedAdapter(0)

    def authorization(self, *, refused: str = "") -> str:
        """The header's value. Threads that all had the same token `refused` share one new token."""
        if not self._login.uses_oauth:
            pair = f"{self._login.user}:{self._login.password.get_secret_value()}"
            return f"Basic {base64.b64encode(pair.encode()).decode()}"
        with self._lock:
            if self._bearer == refused or time.monotonic() >= self._renew_at:
                self._fetch_token()
            return self._bearer

    def session(self, authorization: str = "", *, is_read: bool = False) -> requests.Session:
        """A new one for each request: sessions are not safe across threads, and a stale connection can lose a write."""
        session = requests.Session()
        if is_read:
            session.mount(self._login.url, self._recent_connections())
        session.headers.update({"Authorization": authorization} if authorization else {})
        session.trust_env = False  # It would also send the passwords in ~/.netrc.
        session.proxies = dict(self._proxies)
        session.verify = ca_bundle(self._network) or os.environ.get("REQUESTS_CA_BUNDLE") or True
        # A redirect could repeat a write, or carry the client secret to another host.
        session.max_redirects = 0
        return session

    def _recent_connections(self) -> HTTPAdapter:
        """A ticket takes several reads. A firewall may drop an idle connection in silence, so none is kept for long."""
        if time.monotonic() > self._shared.until:
            self._shared = _SharedAdapter(time.monotonic() + _REUSE_SECONDS)
        return self._shared

    def _fetch_token(self) -> None:
        form = {
            "grant_type": "client_credentials",
            "client_id": self._login.client_id,
            "client_secret": self._login.client_secret.get_secret_value(),
        }
        with self.session() as session:
            seconds = self._network.settings.timeout_seconds
            response = session.post(f"{self._login.url}/oauth_token.do", data=form, timeout=seconds)
        reply = failures.reply_of(response, form["client_secret"])
        if reply.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNAUTHORIZED):
            raise UpstreamError(
                "refused",
                f"ServiceNow gave no OAuth token{reply.why}; check SERVICENOW_CLIENT_ID and SERVICENOW_CLIENT_SECRET, "
                "and that the client credentials grant is enabled.",
            )
        if not response.ok:
            raise failures.from_status(reply, "get an OAuth token")
        try:
            grant = response.json()
            token, seconds = grant["access_token"], float(grant.get("expires_in", _USUAL_TOKEN_SECONDS))
        except (ValueError, KeyError, TypeError, RecursionError):
            raise failures.garbled(response.text) from None
        if not isinstance(token, str) or not re.fullmatch(r"[!-~]+", token):
            raise failures.garbled()
        self._bearer = f"Bearer {token}"
        self._renew_at = time.monotonic() + seconds * _RENEW_AFTER
