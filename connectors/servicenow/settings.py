"""How to sign in, from the environment, and what to poll, from conf.yaml."""

import re
from typing import ClassVar, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator, model_validator
from pydantic_core import PydanticCustomError
from pydantic_settings import BaseSettings, SettingsConfigDict

from connectors.common.http import is_loopback
from connectors.common.settings import Section
from connectors.servicenow.query import is_plain

_EXAMPLE_URL = "https://example.service-now.com"
NO_SCOPE = (
    "Say in conf.yaml whose tickets ARIA may touch: set servicenow.assignment_groups (triaged unasked) or "
    "servicenow.on_request (only when asked) to a list of groups, or to `all`."
)


def _mend(sentence: str) -> PydanticCustomError:
    """Unlike a ValueError, this reaches the reader with no prefix."""
    return PydanticCustomError("servicenow", "{sentence}", {"sentence": sentence})


class ServiceNowLogin(BaseSettings):
    """OAuth is used when its pair is set, and Basic otherwise."""

    model_config = SettingsConfigDict(
        env_prefix="SERVICENOW_", env_ignore_empty=True, frozen=True, defer_build=True, hide_input_in_errors=True
    )

    may_write: ClassVar[bool] = True

    url: str = ""
    """Scheme, host and port only."""
    user: str = ""
    password: SecretStr = SecretStr("")
    client_id: str = ""
    client_secret: SecretStr = SecretStr("")

    @property
    def uses_oauth(self) -> bool:
        return bool(self.client_id)

    @field_validator("url")
    @classmethod
    def _origin(cls, given: str) -> str:
        given = given.strip()
        if not given:
            raise _mend(f"Set SERVICENOW_URL to your instance, such as {_EXAMPLE_URL}.")
        malformed = _mend(f"SERVICENOW_URL is not a web address; write it like {_EXAMPLE_URL}.")
        try:
            parts = urlsplit(given if "://" in given else f"https://{given}")
            host, port = parts.hostname or "", parts.port
        except ValueError:
            raise malformed from None
        if parts.username is not None:
            raise _mend("SERVICENOW_URL must hold no credentials; use SERVICENOW_USER and SERVICENOW_PASSWORD.")
        if (
            parts.scheme not in ("http", "https")
            or port == 0
            or not re.fullmatch(r"[\w:-]{1,63}(\.[\w-]{1,63})*\.?", host)
        ):
            raise malformed
        if parts.scheme == "http" and not is_loopback(host):
            raise _mend("SERVICENOW_URL must start with https://, since plain http is allowed only on loopback.")
        return f"{parts.scheme}://{parts.netloc.lower()}"

    @model_validator(mode="after")
    def _one_whole_pair(self) -> Self:
        pair = {"SERVICENOW_CLIENT_ID": bool(self.client_id), "SERVICENOW_CLIENT_SECRET": bool(self.client_secret)}
        if not any(pair.values()):
            pair = {"SERVICENOW_USER": bool(self.user), "SERVICENOW_PASSWORD": bool(self.password)}
        if not any(pair.values()):
            raise _mend(
                "Set SERVICENOW_USER and SERVICENOW_PASSWORD, or SERVICENOW_CLIENT_ID and SERVICENOW_CLIENT_SECRET."
            )
        if not all(pair.values()):
            missing, present = sorted(pair, key=lambda name: pair[name])
            raise _mend(f"Set {missing}, which must go with {present}.")
        return self


class ServiceNowSettings(Section):
    assignment_groups: Literal["all"] | tuple[str, ...] | None = None
    """Whose new tickets are triaged unasked. With None, nothing is polled."""
    on_request: Literal["all"] | tuple[str, ...] | None = None
    """Who else's tickets are triaged, when a person, the webhook or the API asks."""
    poll_seconds: float = Field(default=15, gt=0, allow_inf_nan=False)

    @property
    def has_scope(self) -> bool:
        return bool(self.assignment_groups or self.on_request)

    def covers(self, group: str) -> bool:
        return any(
            names == "all" or group.strip().casefold() in map(str.casefold, names or ())
            for names in (self.assignment_groups, self.on_request)
        )

    @field_validator("assignment_groups", "on_request", mode="before")
    @classmethod
    def _all_or_names(cls, given: object) -> object:
        if given is None or given == "all":
            return given
        if not isinstance(given, list | tuple) or not given or not all(isinstance(name, str) for name in given):
            raise _mend("write `all`, or a list of group names such as [Data Platform OPS]")
        for name in given:
            if not is_plain(name):
                raise _mend(f"{name!r} cannot be used as a group name in a ServiceNow query")
        return tuple(name.strip() for name in given)
