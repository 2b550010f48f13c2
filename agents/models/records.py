"""A record that can be cited."""

from typing import Literal

from pydantic import AwareDatetime

from agents.models.base import Value

Novelty = Literal["new", "surging", "usual", "unknown"]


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
    """How well its time, its newness and its file fit this incident."""
