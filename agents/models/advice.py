"""What on-call asks after "what broke": have we seen it, what do I do, who is hit, and what changed."""

from typing import Literal

from pydantic import AwareDatetime

from agents.models.base import Value
from agents.models.causes import ErrorClass


class Remedy(Value):
    """A fix that ARIA ran, and what the platform showed afterwards."""

    summary: str
    outcome: Literal["recovered", "still_failing", "cannot_tell"]


class Memory(Value):
    """An incident whose cause a person confirmed, or on which a fix was tried."""

    incident_number: str
    title: str = ""
    error_class: ErrorClass = "unknown"
    label: str = ""
    culprit: str | None = None
    hosts: tuple[str, ...] = ()
    """The ticket's configuration item, and the hosts that it names."""
    fix: str = ""
    """The ticket's close notes, once it is resolved."""
    remedy: Remedy | None = None
    origin: Literal["approved", "corrected", "imported", "remedied"] = "approved"
    mistaken_for: ErrorClass | None = None
    """For a correction, what ARIA had said."""
    terms: tuple[str, ...] = ()
    """What it is recalled by: its log patterns and their telling words."""
    url: str = ""
    happened_at: AwareDatetime | None = None


class Precedent(Value):
    memory: Memory
    similarity: float


class RunbookMatch(Value):
    title: str
    path: str
    """A file's path within its folder, or an article's number."""
    section: str = ""
    """The text of the part that fits."""
    url: str = ""


class LogHints(Value):
    """What a service's runbook says about its logs. A source uses the paths only within what its settings allow."""

    paths: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()


class Affected(Value):
    name: str
    owner: str = ""
    is_critical: bool = False


class Deadline(Value):
    """Of a dataset or an exposure, as conf.yaml sets it."""

    name: str
    due: AwareDatetime
    timezone: str
    restart_by: AwareDatetime | None = None
    """The last start of the origin that meets it, if every job on the way has a usual duration."""
    seconds_late: int = 0
    """If the origin had been restarted when ARIA looked."""


class Impact(Value):
    services: tuple[Affected, ...] = ()
    """The most critical first."""
    is_partial: bool = False
    priority_looks_low: bool = False
    deadlines: tuple[Deadline, ...] = ()
    """The most pressing first."""


class Change(Value):
    number: str
    title: str
    ci: str
    state: str
    began_at: AwareDatetime | None = None
    url: str = ""


class Advice(Value):
    precedents: tuple[Precedent, ...] = ()
    runbooks: tuple[RunbookMatch, ...] = ()
    log_hints: LogHints = LogHints()
    impact: Impact | None = None
    changes: tuple[Change, ...] = ()
    track_record: tuple[int, int] | None = None
    """How often this confidence band has been right here, and of how many decisions."""
