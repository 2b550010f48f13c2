from typing import Literal

from pydantic import SecretStr

from connectors.common.http import BaseUrl
from connectors.common.settings import Section


class DatabricksAccess(Section):
    url: BaseUrl
    token: SecretStr | None = None
    client_id: str | None = None
    client_secret: SecretStr | None = None


class DatabricksSettings(DatabricksAccess):
    type: Literal["databricks"]
