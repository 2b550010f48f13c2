"""Fetches the secrets that references name, side by side and each once."""

import asyncio
import json
import pkgutil
from collections.abc import Iterable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from typing import Protocol

from agents.ports import UpstreamError
from connectors.common.network import Network
from connectors.secrets.settings import SecretStoreSettings

STORES = {
    "aws": "connectors.secrets.aws:SecretsManager",
    "azure": "connectors.secrets.azure:KeyVault",
    "gcp": "connectors.secrets.gcp:SecretManager",
    "vault": "connectors.secrets.vault:Vault",
}


class Store(Protocol):
    """Made from `(SecretStoreSettings, Network)`. It fails with a ValueError or an `UpstreamError`."""

    async def read(self, name: str) -> str:
        """A secret that has keys comes as a JSON object."""

    async def close(self) -> None: ...


@dataclass
class SecretError(Exception):
    reference: str
    reason: str


async def fetch_secrets(references: Iterable[str], settings: SecretStoreSettings, network: Network) -> dict[str, str]:
    """Each reference is `store:name` or `store:name#key`. Raises `SecretError` for the first that fails."""
    stores: dict[str, Store] = {}
    reads: dict[str, asyncio.Task[str]] = {}

    async def read(place: str) -> str:
        kind, _, name = place.partition(":")
        if kind not in stores:
            stores[kind] = pkgutil.resolve_name(STORES[kind])(settings, network)
            cleanup.push_async_callback(stores[kind].close)
        return await stores[kind].read(name)

    wanted = {reference: reference.partition("#") for reference in references}
    async with AsyncExitStack() as cleanup:
        for place, _, _ in wanted.values():
            reads[place] = reads.get(place) or asyncio.create_task(read(place))
        await asyncio.gather(*reads.values(), return_exceptions=True)
    secrets = {}
    for reference, (place, _, key) in wanted.items():
        try:
            secrets[reference] = _part(reads[place].result(), key, needs_key=place.startswith("vault:"))
        except (ValueError, UpstreamError) as error:
            raise SecretError(reference, str(error).rstrip(".")) from None
    return secrets


def _part(secret: str, key: str, needs_key: bool) -> str:
    if key or needs_key:
        fields = None
        with suppress(ValueError, RecursionError):
            fields = json.loads(secret)
        if not isinstance(fields, dict):
            raise ValueError(f"the secret is not a JSON object, so leave out #{key}")
        # The keys that it does have are not listed, in case one was stored with key and value swapped.
        if fields.get(key) is None:
            raise ValueError(f"the secret has no key {key}" if key else "add #KEY to say which of its keys to use")
        secret = fields[key] if isinstance(fields[key], str) else json.dumps(fields[key])
    # `echo` leaves a line ending on many a stored secret.
    if not (secret := secret.rstrip("\r\n")):
        raise ValueError("the secret is empty")
    return secret
