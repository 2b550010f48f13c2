from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, SecretStr

from connectors.common.http import BaseUrl
from connectors.common.settings import LocalPath, Section, ZoneName


def _one_or_several(value: object) -> object:
    return [value] if isinstance(value, str) else value


class YarnSettings(Section):
    type: Literal["yarn"]
    url: Annotated[tuple[BaseUrl, ...], BeforeValidator(_one_or_several), Field(min_length=1)]
    hosts: tuple[str, ...] = ()
    """Globs for the NodeManagers and log servers that ARIA may ask, beside the configured addresses."""
    log_server_url: BaseUrl | None = None
    """Where finished applications' logs are served, such as https://history:19890/ws/v1/history."""
    user: str | None = None
    password: SecretStr | None = None
    kerberos: bool = False
    principal: str | None = None
    keytab: LocalPath | None = None
    timezone: ZoneName = "UTC"
