"""Signs in to Google Cloud with a token, a service account's key, or Application Default Credentials."""

import asyncio
from importlib import import_module
from typing import Any

from pydantic import SecretStr

from agents.ports import UpstreamError
from connectors.common.clouds.sdk import ca_bundle, on_thread, proxies
from connectors.common.http import BaseUrl, Headers, reading_reply
from connectors.common.network import Network
from connectors.common.reasons import bracketed, reason_in
from connectors.common.settings import LocalPath, Section

_SERVICE = "Google's sign-in"
_SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]


class GcpCredentials(Section):
    """With no credentials, Application Default Credentials apply."""

    key_file: LocalPath | None = None
    """A service account's JSON key."""
    access_token: SecretStr | None = None
    """It is never renewed, so it suits a trial."""


class GcpSettings(GcpCredentials):
    url: BaseUrl | None = None


class GcpSignIn:
    def __init__(self, settings: GcpCredentials, network: Network) -> None:
        if settings.key_file and settings.access_token:
            raise ValueError("set key_file or access_token, not both")
        if settings.key_file and not settings.key_file.is_file():
            raise ValueError(f"the key file {settings.key_file} does not exist")
        self._settings = settings
        self._network = network
        self._credentials: Any = None
        self._one_at_a_time = asyncio.Lock()

    async def headers(self) -> Headers:
        """For `HttpClient`'s `sign_in`, which retries it."""
        if token := self._settings.access_token:
            return {"authorization": f"Bearer {token.get_secret_value().strip()}"}
        async with self._one_at_a_time:
            if not (self._credentials and self._credentials.valid):
                self._credentials = await on_thread(_SERVICE, self._network, self._fresh_credentials)
        headers: dict[str, str] = {}
        self._credentials.apply(headers)
        return headers

    def _fresh_credentials(self) -> Any:
        from google.auth.exceptions import DefaultCredentialsError, GoogleAuthError, TransportError
        from google.auth.transport.requests import Request

        try:
            with _session(self._network) as session, reading_reply(_SERVICE):
                request = Request(session)
                credentials = self._credentials or self._load(request)
                credentials.refresh(request)
                return credentials
        except DefaultCredentialsError:
            raise UpstreamError(
                "refused", "No Google credentials were found; set key_file, or attach a service account."
            ) from None
        except GoogleAuthError as error:
            if isinstance(error, TransportError) or error.retryable:
                raise UpstreamError("unreachable", f"{_SERVICE} could not be reached.") from None
            why = bracketed(reason_in(list(error.args[:1])))
            raise UpstreamError("refused", f"{_SERVICE} refused ARIA's credentials{why}.") from None

    def _load(self, request: object) -> Any:
        if self._settings.key_file is None:
            return import_module("google.auth").default(_SCOPES, request)[0]
        accounts = import_module("google.oauth2.service_account")
        try:
            return accounts.Credentials.from_service_account_file(self._settings.key_file, scopes=_SCOPES)
        except (ValueError, AttributeError, OSError, RecursionError):
            raise UpstreamError("refused", "key_file cannot be read as a service account's JSON key.") from None


def _session(network: Network) -> Any:
    import requests

    class Session(requests.Session):
        def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
            ours: dict[str, Any] = {
                "timeout": network.settings.timeout_seconds,
                "verify": ca_bundle(network),
                "proxies": proxies(network),
            }
            return super().send(request, **options | {name: value for name, value in ours.items() if value})

    return Session()
