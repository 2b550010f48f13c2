from connectors.common.clouds.aws import AwsSettings
from connectors.common.clouds.azure import AzureSettings
from connectors.common.clouds.gcp import GcpSettings
from connectors.common.settings import Section


class SecretStoreSettings(Section):
    """How to sign in to each cloud's store. Unset, the machine's own identity is used."""

    aws: AwsSettings | None = None
    azure: AzureSettings | None = None
    gcp: GcpSettings | None = None
