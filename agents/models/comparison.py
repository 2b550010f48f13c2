"""How one run of a job differs from its earlier good ones."""

from typing import Literal

from pydantic import AwareDatetime, Field

from agents.models.advice import Impact
from agents.models.base import Value
from agents.models.causes import ErrorClass, Rerun
from agents.models.records import LogPattern
from agents.models.signals import StageTime

Complaint = Literal["failed", "slow", "running", "missing", "too_few", "duplicated", "wrong"]
"""What a ticket says is the matter."""
Ending = Literal["succeeded", "failed", "unfinished", "not_started", "unknown"]
DifferenceKind = Literal[
    "not_started",
    "failed",
    "stopped",
    "ran_twice",
    "repeated",
    "measure",
    "slow",
    "setting",
    "new_line",
    "missing_line",
]


class Difference(Value):
    kind: DifferenceKind
    subject: str
    """The measure, step or setting."""
    label: str
    """A headline that names the job and the thing."""
    summary: str
    """Whole sentences, with tonight's value and the normal one."""
    tonight: LogPattern
    before: LogPattern | None = None
    """Its counterpart in the last good run."""
    at: AwareDatetime | None = None
    strength: float = 0.8
    """How surely it is more than jitter, from 0 to 1."""
    accounts_for: tuple[Complaint, ...] = ()
    error_class: ErrorClass = "unknown"
    """What it means if it is the cause. A signature that knows `tonight` has the last word on an error."""
    is_effect: bool = False
    """It shows the harm, as a slow step does, and leaves the reason open. A difference that gives one comes first."""
    is_circumstantial: bool = False
    """It came at the right time, and no line shows that it did the harm."""
    related: tuple[LogPattern, ...] = ()
    """Further proof, such as what another host logged at that moment."""
    is_traced: bool = False
    """The first of the related records is what caused it."""
    culprit: str = ""
    """The host where the fix is needed, if that is not the job's own."""
    values: tuple[tuple[str, str], ...] = ()
    next_steps: tuple[str, ...] = ()
    rerun: Rerun = "unknown"


class Comparison(Value):
    job: str
    reader: str
    """What gave the runs: `logs`, `spark` or `lineage`."""
    host: str = ""
    started: AwareDatetime | None = None
    ended: AwareDatetime | None = None
    ending: Ending = "unknown"
    last_record: LogPattern | None = None
    """The run's ending, or the last thing that it logged."""
    good_runs: int = 0
    last_good: AwareDatetime | None = None
    """When the latest of them ended."""
    compared: str = ""
    """Such as "its 14 counts, 9 settings and timings", to follow the word "Compared"."""
    differences: tuple[Difference, ...] = ()
    """The earliest first."""
    is_named: bool = True
    """The ticket is about this job, or about something that this job feeds."""
    path: tuple[str, ...] = ()
    """The jobs and datasets from this job down to what the ticket names."""
    impact: Impact | None = None
    """What the lineage puts downstream of this job."""
    logs: tuple[str, ...] = ()
    """The logs on `host` that hold its runs."""
    mentions: tuple[str, ...] = Field(default=(), exclude=True)
    """The names in its lines, of hosts among them. They serve the next round, and are not stored."""
    gap: str = ""
    """A sentence on what could not be read."""
    stages: tuple[StageTime, ...] = ()
    """The longest, for a chart."""
