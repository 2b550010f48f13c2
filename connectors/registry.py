"""From a source's `type` to its class. Nothing is imported until conf.yaml asks for it."""

import pkgutil
from typing import Any, Protocol, cast

from pydantic import BaseModel

from agents.ports import LogSource, SignalSource
from connectors.common.network import Network

ENTRY_POINT_GROUP = "aria.sources"
BUILT_IN = {
    "airflow": "connectors.logs.airflow:AirflowSource",
    "azure_monitor": "connectors.logs.azure_monitor:AzureMonitorSource",
    "cloudwatch": "connectors.logs.cloudwatch:CloudWatchSource",
    "data_factory": "connectors.logs.data_factory:DataFactorySource",
    "databricks": "connectors.logs.databricks:DatabricksSource",
    "elasticsearch": "connectors.logs.elasticsearch:ElasticsearchSource",
    "files": "connectors.logs.files:FilesSource",
    "gcp": "connectors.logs.gcp:GcpSource",
    "oracle": "connectors.logs.oracle:OracleSource",
    "spark_history": "connectors.logs.spark_history:SparkHistorySource",
    "splunk": "connectors.logs.splunk:SplunkSource",
    "ssh": "connectors.logs.ssh:SshSource",
    "yarn": "connectors.logs.yarn:YarnSource",
}
SIGNALS = {
    "jaeger": "connectors.telemetry.jaeger:JaegerSource",
    "prometheus": "connectors.telemetry.prometheus:PrometheusSource",
}
ALIASES = {"opensearch": "elasticsearch"}

Source = LogSource | SignalSource


class SourceClass(Protocol):
    settings_model: type[BaseModel]
    """It has a `type` field, which is how its settings lead back to this class."""

    def __call__(self, settings: Any, network: Network, /) -> Source:
        """Raises ValueError, with one sentence, when the settings cannot work."""


def source_types() -> list[str]:
    return sorted({*BUILT_IN, *SIGNALS, *ALIASES, *_from_other_packages()})


def source_class(source_type: str) -> SourceClass | None:
    """None for an unknown type. Raises ValueError when the type is known and its class is not usable."""
    # A built-in type wins, so installing a package cannot redirect a source's credentials.
    target = (BUILT_IN | SIGNALS).get(ALIASES.get(source_type, source_type)) or _from_other_packages().get(source_type)
    if target is None:
        return None
    try:
        found = pkgutil.resolve_name(target)
    except Exception as error:  # noqa: BLE001  Importing another package's code can raise anything.
        raise ValueError(f"{target} could not be loaded ({type(error).__name__}: {error})") from None
    if "type" not in getattr(getattr(found, "settings_model", None), "model_fields", ()):
        raise ValueError(f"{target} needs a settings_model, which is a pydantic model with a `type` field")
    return cast(SourceClass, found)


def _from_other_packages() -> dict[str, str]:
    from importlib.metadata import entry_points  # It reads every installed package's metadata.

    return {point.name: f"{point.module}:{point.attr}" for point in entry_points(group=ENTRY_POINT_GROUP)}
