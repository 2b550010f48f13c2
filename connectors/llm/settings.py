"""The `model:` part of conf.yaml."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, SecretStr, model_validator

from connectors.common.http import BaseUrl
from connectors.common.settings import Section
from connectors.llm.prices import Price, listed_price

_NEEDED = {"vertex": ("project", "region"), "bedrock": ("name", "region"), "openai": ("name", "url")}
_UNUSED = {"anthropic": ("project", "region"), "bedrock": ("project",), "openai": ("project", "region")}


def _header_value(key: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[!-~]+", value := key.get_secret_value().strip()):
        raise ValueError("it is empty, or holds a space or a character that no key has")
    return SecretStr(value)


Name = Annotated[str, Field(min_length=1)]


class Roles(Section):
    reader: Name | None = None
    investigator: Name | None = None
    reviewer: Name | None = None


class ProviderSettings(Section):
    provider: Literal["anthropic", "vertex", "bedrock", "openai"] = "anthropic"
    name: Name = "claude-sonnet-5-6"
    roles: Roles = Field(default_factory=Roles)
    effort: Literal["low", "medium", "high", "xhigh", "max"] = "medium"
    timeout_seconds: float = Field(default=60, gt=0, allow_inf_nan=False)
    url: BaseUrl | None = None
    api_key: Annotated[SecretStr, AfterValidator(_header_value)] | None = None
    region: str | None = Field(default=None, pattern=r"^[a-z0-9-]+$")
    project: Name | None = None
    price: Price | None = None

    @model_validator(mode="after")
    def _fits_provider(self) -> Self:
        given = {key for key in self.model_fields_set if getattr(self, key) is not None}
        if missing := [key for key in _NEEDED.get(self.provider, ()) if key not in given]:
            raise ValueError(f"the provider {self.provider} needs {' and '.join(missing)}")
        if stray := [key for key in _UNUSED.get(self.provider, ()) if key in given]:
            raise ValueError(f"the provider {self.provider} takes no {stray[0]}; remove it, or set provider")
        return self

    @property
    def key(self) -> str | None:
        return self.api_key.get_secret_value() if self.api_key else None

    def price_of(self, model: str) -> Price | None:
        """`price` is that of `name`, and stands in for a role's model that is not listed."""
        return (self.price if model == self.name else None) or listed_price(model) or self.price


class ModelSettings(ProviderSettings):
    standby: ProviderSettings | None = None
