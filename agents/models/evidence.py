"""What the logs held, and which of them could be read."""

from typing import Literal

from pydantic import AwareDatetime, Field

from agents.models.base import Value
from agents.models.comparison import Comparison
from agents.models.incident import Reference, Target, Window
from agents.models.records import LogPattern
from agents.models.signals import SpecialistFinding


class LogQuery(Value):
    target: Target
    window: Window
    baseline: Window | None = None
    """The hours before. A source that must ask for records adds a sample of these, to show what is new."""
    words: tuple[str, ...] = ()
    """Untrusted. Only records that hold them all are wanted; a source may leave the filtering to ARIA."""


class RunFacts(Value):
    """What a platform knows about one failed run."""

    title: str
    """Such as "task load_orders of orders_daily"."""
    seconds: float | None = None
    last_good_seconds: float | None = None
    is_retrying: bool = False


class SourceOutcome(Value):
    """How reading one host through one source went. `empty` is "found nothing"; `failed` is "could not look"."""

    source: str
    host: str
    status: Literal["read", "partial", "empty", "failed"]
    detail: str = ""
    query: str = ""
    lines: int = 0
    is_aggregator: bool = False
    target: Target | None = None
    log_hosts: tuple[str, ...] = ()
    """Whose logs it gave. An application's come from the nodes that it ran on."""
    run: RunFacts | None = None
    has_event_logs: bool = False
    """Spark's, which are left to the comparer."""


class Actor(Value):
    """A session, process or application behind a record, or several alike, joined from the lines that share its id."""

    about: str
    """The id of that record."""
    part: str
    """What it is to the fault, such as "blocker"."""
    id: str
    facts: tuple[tuple[str, str], ...] = ()
    record: LogPattern
    """The line that says who it is."""
    count: int = 1
    among: int = 1
    """How many were there in all."""
    may_have_left: bool = False
    """Endings are not logged, so these counts are of those that had lately begun."""
    since: AwareDatetime | None = None
    until: AwareDatetime | None = None


class Evidence(Value):
    patterns: tuple[LogPattern, ...] = ()
    """Most telling first."""
    outcomes: tuple[SourceOutcome, ...] = ()
    window: Window = Window()
    job_ending: Literal["succeeded", "failed", "unknown"] = "unknown"
    rounds: int = 1
    trail: tuple[str, ...] = ()
    """The way from the ticket to where the cause was found, when that was more than one step."""
    specialists: tuple[SpecialistFinding, ...] = ()
    signal_outcomes: tuple[SourceOutcome, ...] = ()
    """For the sources of metrics and traces. `host` says which of the two, and `lines` counts series or spans."""
    comparisons: tuple[Comparison, ...] = ()
    """Tonight's runs against earlier good ones."""
    actors: tuple[Actor, ...] = ()
    references: tuple[tuple[str, Reference], ...] = Field(default=(), exclude=True)
    """The work that the logs name, each with the host that named it. It serves the next round, and is not stored."""
    ending_id: str = Field(default="", exclude=True)
    """The pattern that gave `job_ending`. It serves the comparer, and is not stored."""
    usual_ids: frozenset[str] = Field(default=frozenset(), exclude=True)
    """Every pattern that was no news, ranked or not. It serves a wider look, and is not stored."""

    @property
    def lines_scanned(self) -> int:
        return sum(outcome.lines for outcome in self.outcomes)

    @property
    def unreached(self) -> tuple[SourceOutcome, ...]:
        """A source that failed does not count if another read the same host."""
        read = {outcome.host for outcome in self.outcomes if outcome.lines}
        return tuple(outcome for outcome in self.outcomes if outcome.status == "failed" and outcome.host not in read)

    @property
    def with_event_logs(self) -> tuple[Target, ...]:
        return tuple(outcome.target for outcome in self.outcomes if outcome.target and outcome.has_event_logs)

    def pattern(self, pattern_id: str) -> LogPattern | None:
        return next((pattern for pattern in self.patterns if pattern.id == pattern_id), None)
