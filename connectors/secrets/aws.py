"""AWS Secrets Manager."""

import re

from connectors.common.clouds.aws import Aws, AwsError, AwsSettings
from connectors.common.network import Network
from connectors.secrets.settings import SecretStoreSettings

_REGION_IN_ARN = re.compile(r"arn:[\w-]+:secretsmanager:([a-z0-9-]+):")


class SecretsManager:
    def __init__(self, settings: SecretStoreSettings, network: Network) -> None:
        self._settings = settings.aws or AwsSettings()
        self._network = network
        self._by_region: dict[str | None, Aws] = {}

    async def read(self, name: str) -> str:
        """`name` may be an ARN, which only its own region answers for."""
        region = arn[1] if (arn := _REGION_IN_ARN.match(name)) else self._settings.region
        if region not in self._by_region:
            self._by_region[region] = Aws(self._settings.model_copy(update={"region": region}), self._network)
        try:
            reply = await self._by_region[region].call(
                "secretsmanager", lambda client: client.get_secret_value(SecretId=name)
            )
        except AwsError as error:
            if error.code == "ResourceNotFoundException":
                raise ValueError("Secrets Manager has no such secret in this region") from None
            raise
        if not isinstance(secret := reply.get("SecretString"), str):
            raise ValueError("the secret is not text")
        return secret

    async def close(self) -> None:
        for aws in self._by_region.values():
            await aws.close()
