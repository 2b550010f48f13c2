from typing import Literal

from pydantic import Field, SecretStr

from connectors.common.clouds.aws import AwsSettings
from connectors.common.clouds.gcp import GcpCredentials
from connectors.common.http import BaseUrl
from connectors.common.settings import Section


class MwaaSettings(AwsSettings):
    environment: str = Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,79}$")


class AirflowAccess(Section):
    url: BaseUrl
    token: SecretStr | None = None
    user: str | None = None
    password: SecretStr | None = None
    mwaa: MwaaSettings | None = None
    composer: GcpCredentials | None = None


class AirflowSettings(AirflowAccess):
    type: Literal["airflow"]
