"""A record that can be cited."""

from typing import Literal

from pydantic import AwareDatetime

from agents.models.base import Value

Novelty = Literal["new", "surging", "usual", "unknown"]


class Extreme(Value):
    """How far one of a pattern's numbers ranged within the window."""

    low: float
    high: float
    text: str
    """The line that holds `high`, or `low` if the pattern's own text holds `high`."""


class LogPattern(Value):
    """Records that differ only in numbers and ids, shown by the first of them in the window."""

    id: str
    """Comes from the pattern's shape, so it is the same in every run."""
    text: str
    """Verbatim but for redaction. Lines left out of a long record are marked with an ellipsis."""
    host: str
    path: str
    level: str = ""
    first_seen: AwareDatetime | None = None
    last_seen: AwareDatetime | None = None
    count: int = 1
    hosts: tuple[str, ...] = ()
    novelty: Novelty = "unknown"
    recovered: bool = False
    """The job succeeded after this was last logged."""
    relevance: float = 1.0
    """How well its time, its newness and its file fit this incident. At 0, the program had long left it behind."""
    since: AwareDatetime | None = None
    """For a fault that began before the window and has repeated up to the ticket: as far back as it was traced."""
    extremes: tuple[Extreme, ...] = ()
