"""HashiCorp Vault's key-value engine, versions 1 and 2."""

import json
import os
from http import HTTPStatus

from pydantic import TypeAdapter, ValidationError

from connectors.common.http import BaseUrl, HttpClient, Reply, reading_reply, segment
from connectors.common.network import Network
from connectors.secrets.settings import SecretStoreSettings

_SERVICE = "Vault"


class Vault:
    def __init__(self, _settings: SecretStoreSettings, network: Network) -> None:
        address, token, namespace = (
            os.environ.get(f"VAULT_{name}", "").strip() for name in ("ADDR", "TOKEN", "NAMESPACE")
        )
        try:
            url = TypeAdapter(BaseUrl).validate_python(address)
        except ValidationError:
            raise ValueError("set VAULT_ADDR to Vault's address, such as https://vault.example.com:8200") from None
        # With no token, a Vault Proxy or Agent at that address adds its own.
        headers = {"X-Vault-Token": token, "X-Vault-Namespace": namespace}
        self._headers = {name: value for name, value in headers.items() if value}
        self._http = HttpClient(_SERVICE, url, network)

    async def read(self, name: str) -> str:
        """`name` is the path that `vault kv get` takes, or the API's own with `data/` after the mount."""
        path = name.strip("/")
        if (mount := await self._versioned_mount(path)) is not None:
            path = f"{mount}data/{path.removeprefix(mount).removeprefix('data/')}"
        reply = await self._get(path)
        if reply.status == HTTPStatus.NOT_FOUND:
            raise ValueError("Vault has no secret at that path")
        with reading_reply(_SERVICE):
            data = reply.json()["data"]
            return json.dumps(data if mount is None else data["data"])

    async def close(self) -> None:
        await self._http.close()

    async def _versioned_mount(self, path: str) -> str | None:
        """Vault's own CLI asks here too. Any token with a right under the mount may."""
        reply = await self._get(f"sys/internal/ui/mounts/{path}")
        if reply.status == HTTPStatus.NOT_FOUND:
            return None
        with reading_reply(_SERVICE):
            mount = reply.json()["data"]
            return str(mount["path"]) if (mount.get("options") or {}).get("version") == "2" else None

    async def _get(self, path: str) -> Reply:
        quoted = "/".join(map(segment, path.split("/")))
        reply = await self._http.request("GET", f"/v1/{quoted}", headers=self._headers, accept=(403, 404, 503))
        if reply.status == HTTPStatus.FORBIDDEN and "X-Vault-Token" not in self._headers:
            raise ValueError(f"Vault denied it{reply.why}; set VAULT_TOKEN")
        # Vault gives this one status for a bad token, a missing right and a missing mount.
        if reply.status == HTTPStatus.FORBIDDEN:
            raise ValueError(
                f"Vault denied it{reply.why}; check the path, and that VAULT_TOKEN is current and may read it"
            )
        if reply.status == HTTPStatus.SERVICE_UNAVAILABLE:
            raise ValueError("Vault is sealed or unavailable")
        return reply
