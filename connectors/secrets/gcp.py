"""Google Cloud's Secret Manager."""

import base64
import re
from http import HTTPStatus

from connectors.common.clouds.gcp import GcpSettings, GcpSignIn
from connectors.common.http import HttpClient, reading_reply, segment
from connectors.common.network import Network
from connectors.secrets.settings import SecretStoreSettings

_SERVICE = "Secret Manager"
_RESOURCE_NAME = re.compile(r"projects/([^/]+)/secrets/([^/]+)(?:/versions/([^/]+))?")
_SHORT_NAME = re.compile(r"([^/]+)/([^/]+)(?:/([^/]+))?")


class SecretManager:
    def __init__(self, settings: SecretStoreSettings, network: Network) -> None:
        gcp = settings.gcp or GcpSettings()
        url = gcp.url or "https://secretmanager.googleapis.com"
        self._http = HttpClient(_SERVICE, url, network, GcpSignIn(gcp, network).headers)

    async def read(self, name: str) -> str:
        if not (parts := _RESOURCE_NAME.fullmatch(name) or _SHORT_NAME.fullmatch(name)):
            raise ValueError("write it as gcp:PROJECT/SECRET, or give the secret's resource name")
        project, secret, version = map(segment, parts.groups("latest"))
        path = f"/v1/projects/{project}/secrets/{secret}/versions/{version}:access"
        reply = await self._http.request("GET", path, accept=(404,))
        if reply.status == HTTPStatus.NOT_FOUND:
            raise ValueError(f"{_SERVICE} has no such secret or version")
        with reading_reply(_SERVICE):
            content = base64.b64decode(reply.json()["payload"].get("data", ""))
        try:
            return content.decode()
        except UnicodeDecodeError:
            raise ValueError("the secret is not text") from None

    async def close(self) -> None:
        await self._http.close()
