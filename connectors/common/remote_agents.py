"""One agent of another ARIA, through its REST API."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from pydantic import SecretStr

from agents.ports import Failure, UpstreamError
from agents.redaction.masking import redact
from connectors.common.http import Headers, HttpClient, reading_reply
from connectors.common.network import Network, NetworkSettings

DELEGATED = "X-Aria-Delegated"
"""Tells the other ARIA to do the work itself."""

_PATIENCE_SECONDS = 330
"""An agent answers only when it has finished, which takes far longer than an ordinary request."""
_LARGEST_REPLY = 4 << 20
_EXPLAINED: dict[int, Failure] = {
    400: "rejected",
    404: "rejected",
    413: "rejected",
    500: "unreachable",
    502: "refused",
    503: "unreachable",
}


class RemoteAgent:
    def __init__(self, agent: str, url: str, token: SecretStr, settings: NetworkSettings) -> None:
        async def sign_in() -> Headers:
            return {"Authorization": f"Bearer {token.get_secret_value()}", DELEGATED: "1"}

        network = Network(settings.model_copy(update={"timeout_seconds": _PATIENCE_SECONDS}))
        self.name = f"The ARIA at ARIA_{agent.upper()}_URL"
        self._path = f"/api/v1/{agent}/run"
        self._http = HttpClient(self.name, url, network, sign_in)

    async def run(self, body: Mapping[str, object]) -> Any:
        """The envelope's `data`. A retry is safe even for the notifier, since a ticket has one card."""
        reply = await self._http.request(
            "POST", self._path, json=body, accept=tuple(_EXPLAINED), most_bytes=_LARGEST_REPLY
        )
        with reading_reply(self.name):
            envelope = reply.json()
            if reply.status == HTTPStatus.OK:
                return envelope["data"]
            raise UpstreamError(_EXPLAINED[reply.status], f"{self.name} said: {redact(envelope['error'])[:300]}")

    async def close(self) -> None:
        await self._http.close()
