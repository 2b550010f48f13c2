"""Google Cloud's Secret Manager."""

import base64
import re
from http import HTTPStatus

from connectors.common.clouds.gcp import GcpSettings, GcpSignIn
from connectors.common.http import HttpClient, reading_reply, segment
from connectors.common.network import Network
from connectors.secrets.settings import SecretStoreSettings

_SERVICE = "Secret Manager"
_RESOURCE_NAME = re.compile(r"projects/([^/]+)(?:/locations/([a-z0-9-]+))?/secrets/([^/]+)(?:/versions/([^/]+))?")
_SHORT_NAME = re.compile(r"([^/]+)()/([^/]+)(?:/([^/]+))?")


class SecretManager:
    def __init__(self, settings: SecretStoreSettings, network: Network) -> None:
        self._settings = settings.gcp or GcpSettings()
        self._network = network
        self._sign_in = GcpSignIn(self._settings, network)

    async def read(self, name: str) -> str:
        url, path = locate(name)
        http = HttpClient(_SERVICE, self._settings.url or url, self._network, self._sign_in.headers)
        try:
            reply = await http.request("GET", path, accept=(404,))
        finally:
            await http.close()
        if reply.status == HTTPStatus.NOT_FOUND:
            raise ValueError(f"{_SERVICE} has no such secret or version")
        with reading_reply(_SERVICE):
            content = base64.b64decode(reply.json()["payload"].get("data", ""))
        try:
            return content.decode()
        except UnicodeDecodeError:
            raise ValueError("the secret is not text") from None

    async def close(self) -> None:
        """Each read has its own connection."""


def locate(name: str) -> tuple[str, str]:
    """The address and the path. Only its own region answers for a regional secret."""
    if not (parts := _RESOURCE_NAME.fullmatch(name) or _SHORT_NAME.fullmatch(name)):
        raise ValueError("write it as gcp:PROJECT/SECRET, or give the secret's resource name")
    project, region, secret, version = parts.groups("")
    host, place = (f"secretmanager.{region}.rep", f"/locations/{region}") if region else ("secretmanager", "")
    path = f"/v1/projects/{segment(project)}{place}/secrets/{segment(secret)}/versions/{segment(version or 'latest')}"
    return f"https://{host}.googleapis.com", f"{path}:access"
