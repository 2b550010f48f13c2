from typing import Literal

from pydantic import SecretStr

from connectors.common.http import BaseUrl
from connectors.common.settings import Section


class AirflowAccess(Section):
    url: BaseUrl
    token: SecretStr | None = None
    user: str | None = None
    password: SecretStr | None = None


class AirflowSettings(AirflowAccess):
    type: Literal["airflow"]
