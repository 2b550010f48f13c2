"""Metrics and traces, and what the specialists make of them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import AwareDatetime

from agents.models.base import Value
from agents.models.incident import Window


class Series(NamedTuple):
    entity: str
    metric: str
    """By the site's own name."""
    times: Sequence[float]
    """Seconds since the epoch, ascending. There may be gaps."""
    values: Sequence[float]


class Span(NamedTuple):
    trace_id: str
    span_id: str
    parent_id: str
    """Empty for a root."""
    service: str
    operation: str
    start: float
    """Seconds since the epoch."""
    duration_ms: float
    is_error: bool = False


class SignalQuery(Value):
    entities: tuple[str, ...]
    """The hosts and services that the incident is about, from untrusted text. A source may give others too."""
    window: Window
    is_baseline: bool = False
    """The window is an earlier one, to compare with."""


class StageTime(Value):
    name: str
    seconds: float
    before: float | None = None
    """In the last good run, if that had such a stage."""


class Chart(Value):
    """The metric that a finding rests on, or the stages of a run."""

    title: str
    unit: str = ""
    points: tuple[tuple[AwareDatetime, float], ...]
    onset: AwareDatetime
    normal: tuple[float, float] | None = None
    """The range that it usually keeps to."""
    stages: tuple[StageTime, ...] = ()
    """Drawn as bars, in place of points. The onset is then the run's start."""


Specialist = Literal["resource", "network", "architecture"]
AnomalyKind = Literal["cpu", "memory", "disk", "slow_link", "slow_inside", "left_path", "unanswered"]


class Anomaly(Value):
    """Something that one host or service did, and does not normally do. Its text is redacted."""

    kind: AnomalyKind
    entity: str
    strength: float
    """From 0 to 1, on the scale of a confidence."""
    summary: str
    """The measurement, in a sentence."""
    source: str = "traces"
    """Or the metric's name."""
    onset: AwareDatetime | None = None
    follows: str = ""
    """The entity whose anomaly explains this one, which may be its own. Empty for an origin."""
    chart: Chart | None = None


class SpecialistFinding(Value):
    specialist: Specialist
    examined: str
    """What it had to go on. Empty when it had nothing, which is not the same as finding nothing."""
    anomalies: tuple[Anomaly, ...] = ()
    """The strongest first."""
    dependencies: tuple[tuple[str, str], ...] = ()
    """Who depends on whom."""
