"""Azure Key Vault."""

import re
from http import HTTPStatus

from connectors.common.clouds.azure import AzureSettings, AzureSignIn
from connectors.common.http import HttpClient, reading_reply
from connectors.common.network import Network
from connectors.secrets.settings import SecretStoreSettings

_SERVICE = "Key Vault"
_NAME_AND_VERSION = r"[A-Za-z0-9-]+(?:/[A-Za-z0-9]+)?"
_SHORT_NAME = re.compile(rf"([A-Za-z0-9-]+)/({_NAME_AND_VERSION})")
_IDENTIFIER = re.compile(rf"(https?://[A-Za-z0-9.-]+(?::\d+)?)/secrets/({_NAME_AND_VERSION})/?")


class KeyVault:
    def __init__(self, settings: SecretStoreSettings, network: Network) -> None:
        self._network = network
        self._sign_in = AzureSignIn(settings.azure or AzureSettings(), network, "https://vault.azure.net")

    async def read(self, name: str) -> str:
        url, secret = locate(name)
        http = HttpClient(_SERVICE, url, self._network, self._sign_in.headers)
        try:
            reply = await http.request("GET", f"/secrets/{secret}", params={"api-version": "7.4"}, accept=(404,))
        finally:
            await http.close()
        if reply.status == HTTPStatus.NOT_FOUND:
            raise ValueError(f"{_SERVICE} has no such secret or version")
        with reading_reply(_SERVICE):
            return str(reply.json()["value"] or "")

    async def close(self) -> None:
        await self._sign_in.close()


def locate(name: str) -> tuple[str, str]:
    """The vault's address, and the secret's name with any version."""
    if short := _SHORT_NAME.fullmatch(name):
        return f"https://{short[1]}.vault.azure.net", short[2]
    if identifier := _IDENTIFIER.fullmatch(name):
        return identifier[1], identifier[2]
    raise ValueError("write it as azure:VAULT/SECRET, or give the secret's identifier")
