"""What Teams and Google Chat share: a secret address that takes JSON."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from pydantic import SecretStr

from agents.ports.notifying import Notification
from connectors.common.http import HttpClient
from connectors.common.network import Network

Draw = Callable[[Notification], dict[str, Any]]
ANY_STATUS = tuple(range(300, 1000))


class Webhook:
    service: str

    def __init__(self, url: SecretStr, network: Network, draw: Draw) -> None:
        parts = urlsplit(url.get_secret_value())
        self._url = url
        self._draw = draw
        # Circuits are kept by host, where one space's trouble would stop another's. The deliveries do the retrying.
        self._network = Network(network.settings.model_copy(update={"attempts": 1}))
        self._http = HttpClient(self.service, f"{parts.scheme}://{parts.netloc}", self._network)

    async def check(self) -> str:
        """Any request to the webhook itself might post, so only its host is asked."""
        await self._http.request("HEAD", "/", accept=ANY_STATUS)
        return "Its host answers. Only a post can prove the rest of the URL."

    async def close(self) -> None:
        await self._http.close()
