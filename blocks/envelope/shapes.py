"""The agents' output as JSON. `aria triage --json` and the HTTP routes give these shapes, and the routes take them."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, ConfigDict, Field, PlainSerializer

from agents.models import (
    AnomalyKind,
    Band,
    Change,
    Complaint,
    DifferenceKind,
    Ending,
    ErrorClass,
    Impact,
    Memory,
    ModelExtraction,
    NextStep,
    Novelty,
    Owner,
    Platform,
    Priority,
    Rerun,
    RunbookMatch,
    RunFacts,
    Specialist,
    Window,
)
from agents.models.base import Value
from agents.models.records import Extreme
from agents.models.signals import StageTime

AgentKey = Literal["agent1", "agent2", "agent3", "agent4"]
Moment = Annotated[
    datetime,
    AfterValidator(lambda moment: moment if moment.tzinfo else moment.replace(tzinfo=UTC)),
    PlainSerializer(datetime.isoformat, return_type=str, when_used="json"),
]
"""ISO 8601. A time with no offset is in UTC."""


class Shape(Value):
    """A field with a default may be left out of a request, and is always in a reply."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class Envelope(Shape):
    """On an error, `data` is null and `error` is a sentence."""

    status: Literal["success", "error"]
    agent: Literal[AgentKey, "pipeline"]
    incident_number: str | None
    duration_ms: int
    data: Any
    error: str | None


class IncidentMetadata(Shape):
    """The ticket, and where the reader says to look."""

    incident_number: str = ""
    short_description: str
    long_description: str | None = ""
    priority: Priority = "P3"
    state: str = "New"
    affected_ci: str | None = None
    assigned_group: str | None = None
    caller: str | None = None
    opened_at: Moment | None = None
    llm_extraction: ModelExtraction | None = None
    platform_tag: Platform = "unknown"
    hosts: tuple[str, ...] = ()
    neighbours: tuple[str, ...] = ()


class LogLine(Shape):
    """Records that differ only in numbers and ids, shown by the first of them."""

    timestamp: Moment | None = None
    level: str = ""
    message: str
    source: str = Field(default="", description="host:path")
    host: str = ""
    id: str = ""
    count: int = Field(default=1, ge=1)
    last_seen: Moment | None = None
    hosts: tuple[str, ...] = ()
    novelty: Novelty = "unknown"
    recovered: bool = False
    relevance: float = Field(default=1, allow_inf_nan=False)
    since: Moment | None = None
    extremes: tuple[Extreme, ...] = ()


class SourceRead(Shape):
    """`empty` is "found nothing"; `failed` is "could not look"."""

    source: str
    host: str
    status: Literal["read", "partial", "empty", "failed"]
    detail: str = ""
    query: str = ""
    lines: int = 0
    is_aggregator: bool = False
    log_hosts: tuple[str, ...] = ()
    run: RunFacts | None = None


class AnomalyFound(Shape):
    kind: AnomalyKind
    entity: str
    strength: float = Field(ge=0, le=1)
    summary: str
    source: str = Field(default="traces", description="`traces`, or a metric's name.")
    onset: Moment | None = None
    follows: str = Field(default="", description="The entity whose anomaly explains this one.")


class SpecialistResult(Shape):
    specialist: Specialist
    examined: str = Field(default="", description="Empty when it had nothing to go on.")
    anomalies: tuple[AnomalyFound, ...] = ()
    dependencies: tuple[tuple[str, str], ...] = ()


class RunDifference(Shape):
    kind: DifferenceKind
    subject: str = Field(description="The measure, step or setting.")
    label: str
    summary: str
    tonight: LogLine
    before: LogLine | None = Field(default=None, description="Its counterpart in the last good run.")
    at: Moment | None = None
    strength: float = Field(default=0.8, ge=0, le=1)
    accounts_for: tuple[Complaint, ...] = ()
    error_class: ErrorClass = "unknown"
    is_effect: bool = False
    is_circumstantial: bool = False
    related: tuple[LogLine, ...] = ()
    is_traced: bool = Field(default=False, description="The first of `related` is what caused it.")
    culprit: str = ""
    values: tuple[tuple[str, str], ...] = ()
    next_steps: tuple[str, ...] = ()
    rerun: Rerun = "unknown"


class RunComparison(Shape):
    """One run of a job against its earlier good ones."""

    job: str
    reader: str = "logs"
    host: str = ""
    started: Moment | None = None
    ended: Moment | None = None
    ending: Ending = "unknown"
    last_record: LogLine | None = None
    good_runs: int = 0
    compared: str = ""
    differences: tuple[RunDifference, ...] = ()
    is_named: bool = True
    path: tuple[str, ...] = Field(default=(), description="The jobs and datasets down to what the ticket names.")
    gap: str = ""
    last_good: Moment | None = None
    impact: Impact | None = None
    logs: tuple[str, ...] = ()
    stages: tuple[StageTime, ...] = ()


class LogActor(Shape):
    """A session, process or application behind a log line."""

    about: str = Field(description="That line's id.")
    part: str
    id: str
    facts: tuple[tuple[str, str], ...] = ()
    record: LogLine
    count: int = 1
    among: int = 1
    since: Moment | None = None
    until: Moment | None = None


class LogResult(Shape):
    """The evidence, most telling first."""

    log_lines: tuple[LogLine, ...]
    query_executed: str = ""
    total_scanned: int = 0
    confidence: Band = "low"
    tier_used: Literal["aggregator", "kb_fallback"] = "kb_fallback"
    kb_hint_used: bool = False
    log_query_plan: dict[str, Any] | None = None
    trail: tuple[str, ...] = ()
    window: Window = Window()
    sources: tuple[SourceRead, ...] = ()
    job_ending: Literal["succeeded", "failed", "unknown"] = "unknown"
    rounds: int = 1
    specialists: tuple[SpecialistResult, ...] = ()
    signal_sources: tuple[SourceRead, ...] = ()
    comparisons: tuple[RunComparison, ...] = ()
    actors: tuple[LogActor, ...] = ()


class RivalClass(Shape):
    error_class: ErrorClass
    error_label: str


class RankedSuspect(Shape):
    name: str
    error_class: ErrorClass
    score: float = Field(ge=0, le=1)
    reason: str = ""
    follows: str = Field(default="", description="The suspect that it is only downstream of.")


class Claim(Shape):
    claim: str
    record_ids: tuple[str, ...]


class Classification(Shape):
    """The verdict."""

    error_class: ErrorClass
    error_label: str
    confidence: float = Field(ge=0, le=1)
    confidence_band: Band = Field(default="low", description="In a request it is ignored, and follows `confidence`.")
    supporting_evidence: tuple[str, ...] = ()
    recommended_actions: tuple[str, ...] = ()
    culprit: str | None = None
    explanation: str = ""
    symptom: str | None = None
    values: dict[str, str] = Field(default_factory=dict)
    rerun: Rerun = "unknown"
    owner: Owner | None = None
    warning: str | None = None
    rivals: tuple[RivalClass, ...] = ()
    suspects: tuple[RankedSuspect, ...] = ()
    next_steps: tuple[NextStep, ...] = ()
    chain: tuple[Claim, ...] = ()
    to_settle: str | None = None
    review: Literal["none", "upheld", "revised", "disputed", "failed"] = "none"
    dissent: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    answered_by: Literal["signatures", "model"] = "signatures"
    given_by: str | None = Field(default=None, description="The person whose word this is. A request's is ignored.")


class Notification(Shape):
    notification_sent: bool
    channels: tuple[str, ...] = ()
    slack_message_ts: str | None = None
    slack_channel: str | None = None


class PipelineResult(Shape):
    """If no diagnosis could be made but people were told, `classification` is null and `error` says why."""

    incident_metadata: IncidentMetadata
    log_result: LogResult | None
    classification: Classification | None
    runbooks: tuple[RunbookMatch, ...]
    seen_before: tuple[Memory, ...]
    impact: Impact | None
    changes: tuple[Change, ...]
    supplied: tuple[str, ...] = Field(description="What came from the caller and not from ARIA's agents.")
    run_id: str | None = None
    notification_sent: bool = False
    error: str | None
