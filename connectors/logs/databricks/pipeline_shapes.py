"""The parts of the Pipelines API's replies that ARIA uses."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import AwareDatetime, BeforeValidator, Field

from connectors.logs.databricks.shapes import Shape
from connectors.logs.runs import from_milliseconds


class Update(Shape):
    """One run of a pipeline."""

    update_id: str
    state: str
    created: Annotated[datetime, BeforeValidator(from_milliseconds)] = Field(alias="creation_time")

    @property
    def ended(self) -> datetime:
        """The API gives no end."""
        return self.created

    @property
    def has_succeeded(self) -> bool:
        return self.state == "COMPLETED"

    @property
    def has_failed(self) -> bool:
        return self.state in ("FAILED", "CANCELED")

    @property
    def was_stopped(self) -> bool:
        return self.state == "CANCELED"


class Raised(Shape):
    class_name: str = "Exception"
    message: str = ""


class PipelineError(Shape):
    exceptions: tuple[Raised, ...] = ()


class PipelineEvent(Shape):
    timestamp: AwareDatetime
    level: str
    message: str = ""
    origin: dict[str, Any] = Field(default_factory=dict)
    error: PipelineError = Field(default_factory=PipelineError)

    def __str__(self) -> str:
        causes = (f"Caused by: {each.class_name}: {each.message}" for each in self.error.exceptions)
        return "\n".join([f"{self.level} {self.message}", *causes])
