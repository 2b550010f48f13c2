"""From a fix's `type` to its class. Nothing is imported until conf.yaml asks for it."""

import difflib
import pkgutil
from typing import Annotated, Any, Protocol, cast

from pydantic import PlainValidator, ValidationInfo

from agents.ports import Fixer
from connectors.common.network import Network
from connectors.fixes.settings import FixSettings

BUILT_IN = {
    "airflow_clear": "connectors.fixes.airflow_clear:AirflowClear",
    "data_factory_rerun": "connectors.fixes.data_factory_rerun:DataFactoryRerun",
    "databricks_repair": "connectors.fixes.databricks_repair:DatabricksRepair",
    "ssh_command": "connectors.fixes.ssh_command:SshCommand",
}


class FixerClass(Protocol):
    settings_model: type[FixSettings]

    def __call__(self, settings: Any, network: Network, /) -> Fixer: ...


def fixer_class(fix_type: str) -> FixerClass:
    if fix_type not in BUILT_IN:
        nearest = difflib.get_close_matches(fix_type.lower(), BUILT_IN, n=1)
        advice = f"did you mean {nearest[0]}" if nearest else f"use one of {', '.join(BUILT_IN)}"
        raise ValueError(f"unknown type {fix_type!r}; {advice}")
    return cast(FixerClass, pkgutil.resolve_name(BUILT_IN[fix_type]))


def build_fixer(settings: FixSettings, network: Network) -> Fixer:
    """Raises ValueError, with one sentence, when the settings cannot work."""
    return fixer_class(settings.type)(settings, network)


def _entry(given: object, info: ValidationInfo) -> FixSettings:
    if isinstance(given, FixSettings):
        return given
    if not isinstance(given, dict):
        raise ValueError("it should hold keys and values")
    if not isinstance(fix_type := given.get("type"), str):
        raise ValueError(f"it needs a type; use one of {', '.join(BUILT_IN)}")
    return fixer_class(fix_type).settings_model.model_validate(given, context=info.context)


FixEntry = Annotated[FixSettings, PlainValidator(_entry)]
