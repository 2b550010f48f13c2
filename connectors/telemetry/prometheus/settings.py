from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from connectors.common.settings import one_or_more
from connectors.telemetry.prometheus.templates import DEFAULTS, checked
from connectors.telemetry.signal_servers import SignalServerSettings

_STEPS_IN_A_RATE = 8
"""Two minutes by default, which holds two samples at Prometheus's own default of a scrape a minute."""

MetricName = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_.:-]{0,79}$")]
Templates = Annotated[tuple[Annotated[str, AfterValidator(checked)], ...], BeforeValidator(one_or_more)]


class PrometheusSettings(SignalServerSettings):
    type: Literal["prometheus"]
    tenant: str | None = Field(default=None, pattern=r"^[!-~]+$")
    queries: dict[MetricName, Templates] = Field(default_factory=dict)
    entity_labels: Annotated[tuple[str, ...], BeforeValidator(one_or_more)] = Field(
        default=("pod", "name", "container", "service", "instance", "host", "node", "job"), min_length=1
    )
    step_seconds: int = Field(default=15, ge=1, le=3600)
    """The shortest step. A long window gets a longer one."""
    rate_seconds: int | None = Field(default=None, ge=2, le=86_400)
    most_series: int = Field(default=100, ge=1, le=2000)
    """For one metric."""

    @property
    def templates(self) -> dict[str, tuple[str, ...]]:
        return {name: templates for name, templates in (DEFAULTS | self.queries).items() if templates}

    @property
    def rate_range(self) -> int:
        """It does not grow with the window: a baseline that was smoothed more would look calmer than it was."""
        return self.rate_seconds or _STEPS_IN_A_RATE * self.step_seconds
