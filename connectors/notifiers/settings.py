import re
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, SecretStr, ValidationInfo, field_validator

from agents.models import Priority
from connectors.common.http import is_loopback
from connectors.common.settings import Section, one_or_more


class ChannelEntry(Section):
    type: Literal["teams", "google_chat", "apprise"]
    url: SecretStr
    name: str | None = None
    priorities: Annotated[tuple[Priority, ...], BeforeValidator(one_or_more), Field(min_length=1)] | None = None
    assignment_groups: Annotated[tuple[str, ...], BeforeValidator(one_or_more), Field(min_length=1)] | None = None

    @property
    def label(self) -> str:
        """All that logs, the database and people ever see of a channel."""
        return self.name or self.type

    @field_validator("name")
    @classmethod
    def _is_a_short_name(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"\w[\w .-]{0,39}", name):
            raise ValueError("it should be up to 40 letters, digits, spaces, dots and dashes")
        return name

    @field_validator("url")
    @classmethod
    def _fits_the_type(cls, secret: SecretStr, info: ValidationInfo) -> SecretStr:
        url = secret.get_secret_value().strip()
        if info.data.get("type") != "apprise":
            _check_webhook(url)
        elif not re.match(r"\w+://", url):
            raise ValueError("it should be an Apprise URL, such as tgram://TOKEN/CHAT")
        return SecretStr(url)


def _check_webhook(url: str) -> None:
    try:
        parts = urlsplit(url)
        host = parts.hostname if parts.port != 0 and "@" not in parts.netloc else None
    except ValueError:  # Its text quotes part of the address.
        host = None
    if not host or not re.fullmatch(r"https?://[!-~]+", url):
        raise ValueError("it should be the webhook's whole address, starting with https://")
    if parts.scheme == "http" and not is_loopback(host):
        raise ValueError("it is a secret, so it needs https")
    if host.endswith("webhook.office.com"):
        raise ValueError("Microsoft has retired Office 365 connectors; make a webhook in the Workflows app")
