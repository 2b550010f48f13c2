"""What every entry of `fixes` in conf.yaml holds."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from agents.models import ErrorClass, Parameter, Risk
from connectors.common.settings import Section, one_or_more


class FixSettings(Section):
    type: str
    description: str = Field(default="", max_length=200)
    targets: Annotated[tuple[str, ...], BeforeValidator(one_or_more), Field(min_length=1)]
    """Globs for the DAGs, jobs, pipelines or hosts that it may act on."""
    causes: Annotated[tuple[ErrorClass, ...] | None, BeforeValidator(one_or_more)] = None
    """The error classes that it is proposed for. Unset, a rerun is proposed when the verdict says that it may help."""
    risk: Risk = "medium"
    safe_to_rerun: bool = False
    """The operator declares that doing it again does no harm."""
    cool_down_minutes: float = Field(default=60, ge=0, le=43_200)
    verify_minutes: float = Field(default=60, gt=0, le=1_440)

    @property
    def is_rerun(self) -> bool:
        return True

    @property
    def offered_parameters(self) -> dict[str, Parameter]:
        return {}
