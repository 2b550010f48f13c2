"""What the routes take and give, beyond the agents' own shapes."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from agents.models import ErrorClass
from blocks.envelope.parsing import YEARS
from blocks.envelope.shapes import AgentKey, Classification, IncidentMetadata, LogResult, Moment, Shape
from bot.observability.run_record import RunRecord
from storage.repositories.runs import Status

Readiness = Literal["ready", "degraded"]


def _in_range(moment: Moment) -> Moment:
    if moment.year not in YEARS:
        raise ValueError(f"the year should be from {YEARS[0]} to {YEARS[-1]}")
    return moment


class RunRequest(Shape):
    """An agent whose output is here is not run."""

    incident_number: str = Field(max_length=2000, examples=["INC0010001"], description="Or its sys_id or URL.")
    incident_metadata: IncidentMetadata | None = None
    log_result: LogResult | None = None
    classification: Classification | None = None
    since: Annotated[Moment, AfterValidator(_in_range)] | None = None
    until: Annotated[Moment, AfterValidator(_in_range)] | None = None


class RunsQuery(Shape):
    since: Moment | None = Field(default=None, alias="from", description="Runs that started then or later.")
    until: Moment | None = Field(default=None, alias="to", description="Runs that started then or earlier.")
    status: Status | None = None
    error_class: ErrorClass | None = None
    limit: int = Field(default=50, ge=1, le=500)
    offset: int = Field(default=0, ge=0, le=10**9)


class RunPage(Shape):
    runs: tuple[RunRecord, ...]
    total: int = Field(description="Over all pages.")


class RunStatus(Shape):
    run_id: str
    current_agent: str
    elapsed_ms: int
    status: Literal["running"] = "running"


class ServiceHealth(Shape):
    status: Literal["ok", "degraded", "unhealthy"]
    version: str
    agents: dict[str, Readiness]
    error: str | None = Field(description="Why it is unhealthy.")


class AgentHealth(Shape):
    agent: AgentKey
    status: Readiness
    llm_model: str | None
    connector: str | None
