"""Which of a site's metrics are its CPU, memory and disk."""

from typing import Annotated

from pydantic import BeforeValidator

from agents.common.metric_names import MetricNames
from connectors.common.settings import Section, one_or_more

Globs = Annotated[tuple[str, ...], BeforeValidator(one_or_more)]
_DEFAULTS = MetricNames()


class MetricSettings(Section):
    """A list replaces its default."""

    cpu: Globs = tuple(_DEFAULTS.cpu)
    memory: Globs = tuple(_DEFAULTS.memory)
    disk: Globs = tuple(_DEFAULTS.disk)
    ignore: Globs = tuple(_DEFAULTS.ignore)
