"""Gets Microsoft Entra tokens with a client secret, or through azure-identity's default chain."""

import asyncio
import time
from http import HTTPStatus

from pydantic import Field, SecretStr

from agents.ports import UpstreamError
from connectors.common.clouds.sdk import ca_bundle, on_thread, proxies, require_extra
from connectors.common.http import BaseUrl, Headers, HttpClient, reading_reply
from connectors.common.network import Network
from connectors.common.settings import Section

_SERVICE = "Microsoft Entra"
_RENEW_EARLY_SECONDS = 120


class AzureSettings(Section):
    """With no client secret, azure-identity's default chain applies."""

    tenant_id: str | None = Field(default=None, pattern=r"^[A-Za-z0-9][A-Za-z0-9.-]*$")
    client_id: str | None = None
    """With no secret, it chooses a user-assigned managed identity."""
    client_secret: SecretStr | None = None
    authority: BaseUrl = "https://login.microsoftonline.com"
    audience: BaseUrl | None = None
    """What the token is for, where that is not the public cloud's service."""


class AzureSignIn:
    def __init__(self, settings: AzureSettings, network: Network, audience: str) -> None:
        """`audience` is the public cloud's, such as https://management.azure.com."""
        if settings.client_secret is None:
            require_extra("azure.identity", "azure")
        elif not (settings.tenant_id and settings.client_id):
            raise ValueError("client_secret needs tenant_id and client_id")
        self._settings = settings
        self._network = network
        self._scope = f"{settings.audience or audience}/.default"
        self._entra = HttpClient(_SERVICE, settings.authority, network)
        self._token, self._expires = "", 0.0
        self._one_at_a_time = asyncio.Lock()

    async def headers(self) -> Headers:
        """For `HttpClient`'s `sign_in`."""
        async with self._one_at_a_time:
            if time.time() > self._expires - _RENEW_EARLY_SECONDS:
                if secret := self._settings.client_secret:
                    self._token, self._expires = await self._token_for_secret(secret)
                else:
                    self._token, self._expires = await on_thread(_SERVICE, self._network, self._token_from_chain)
            return {"Authorization": f"Bearer {self._token}"}

    async def close(self) -> None:
        await self._entra.close()

    async def _token_for_secret(self, secret: SecretStr) -> tuple[str, float]:
        form = {
            "grant_type": "client_credentials",
            "client_id": self._settings.client_id or "",
            "client_secret": secret.get_secret_value(),
            "scope": self._scope,
        }
        path = f"/{self._settings.tenant_id}/oauth2/v2.0/token"
        reply = await self._entra.request("POST", path, data=form, accept=(400, 401))
        if reply.status != HTTPStatus.OK:
            raise UpstreamError("refused", f"{_SERVICE} refused ARIA's credentials{reply.why}.")
        with reading_reply(_SERVICE):
            granted = reply.json()
            return granted["access_token"], time.time() + float(granted["expires_in"])

    def _token_from_chain(self) -> tuple[str, float]:
        from azure.core.exceptions import AzureError, ClientAuthenticationError
        from azure.identity import DefaultAzureCredential

        settings, seconds = self._settings, self._network.settings.timeout_seconds
        # Passing None would hide the AZURE_* variables, which a workload identity relies on.
        chosen = {
            "authority": settings.authority if "authority" in settings.model_fields_set else None,
            "managed_identity_client_id": settings.client_id,
            "workload_identity_tenant_id": settings.tenant_id,
            "connection_verify": ca_bundle(self._network),
            "proxies": proxies(self._network),
        }
        options = {name: value for name, value in chosen.items() if value}
        try:
            with DefaultAzureCredential(
                connection_timeout=seconds, read_timeout=seconds, retry_total=0, **options
            ) as credential:
                token = credential.get_token(self._scope)
        except (ClientAuthenticationError, ValueError):
            raise UpstreamError(
                "refused", "No Azure identity gave a token; set client_secret, or attach a managed identity."
            ) from None
        except AzureError:
            raise UpstreamError("unreachable", f"{_SERVICE} could not be reached.") from None
        return token.token, token.expires_on
