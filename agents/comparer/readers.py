"""What the comparer asks of each reader of runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from agents.common.focus import Focus
from agents.models import Comparison, Incident, Reference, Target, Window


@dataclass(frozen=True)
class Search:
    incident: Incident
    focus: Focus
    window: Window
    anchor: float
    """When the failure was noticed."""
    deadline: float
    """On the monotonic clock."""
    targets: Sequence[Target] = ()
    """Those whose logs were read."""
    references: Sequence[Reference] = ()
    """The work that the ticket or those logs name."""
    found: Sequence[Comparison] = ()
    """By the readers before this one. A job found upstream is the one to read next."""


class RunReader(Protocol):
    name: str

    async def compare(self, search: Search) -> Sequence[Comparison]:
        """Nothing, quickly, if it knows no run that bears on the ticket. Raises `UpstreamError`."""
