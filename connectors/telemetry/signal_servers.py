"""What Prometheus and Jaeger have in common. Neither has accounts; a gateway in front may ask for one."""

import time
from base64 import b64encode
from typing import Self

from pydantic import SecretStr, model_validator

from agents.models import Window
from agents.redaction.masking import redact
from connectors.common.http import BaseUrl, Headers, HttpClient
from connectors.common.network import Network
from connectors.common.settings import Section

LARGEST_REPLY_BYTES = 8 << 20
_SECONDS_WITH_NO_START = 3600


class SignalServerSettings(Section):
    url: BaseUrl
    token: SecretStr | None = None
    user: str | None = None
    password: SecretStr | None = None

    @model_validator(mode="after")
    def _one_whole_credential(self) -> Self:
        if bool(self.user) != bool(self.password):
            raise ValueError("`user` and `password` go together")
        if self.token and self.user:
            raise ValueError("it has two kinds of credentials; keep one")
        return self

    def client(self, service: str, network: Network) -> HttpClient:
        async def sign_in() -> Headers:
            if self.password:
                pair = f"{self.user}:{self.password.get_secret_value()}".encode()
                return {"Authorization": f"Basic {b64encode(pair).decode()}"}
            return {"Authorization": f"Bearer {self.token.get_secret_value().strip()}"} if self.token else {}

        return HttpClient(service, self.url, network, sign_in)


def elapsed_part(window: Window, lag_seconds: float = 0) -> tuple[float, float]:
    """Its start and end in seconds since the epoch, up to now. For a window still to come, the end is the earlier."""
    now = time.time() - lag_seconds
    end = min(window.end.timestamp(), now) if window.end else now
    return window.start.timestamp() if window.start else end - _SECONDS_WITH_NO_START, end


def quotable(said: object) -> str:
    """A server's own words, short and safe to log."""
    return " ".join(redact(str(said)[:2000]).split())[:160].rstrip(".")
