"""What the comparer asks of each reader of runs."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from agents.common.focus import Focus
from agents.models import Comparison, Incident, Reference, SourceOutcome, Target, Window
from agents.ports import UpstreamError
from agents.redaction.masking import redact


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
    with_event_logs: Sequence[Target] = ()
    """Those of `targets` that have Spark's among their files."""


class RunReader(Protocol):
    name: str

    async def compare(self, search: Search) -> Sequence[Comparison]:
        """Nothing, quickly, if it knows no run that bears on the ticket. Raises `UpstreamError`."""


async def compare_runs(readers: Sequence[RunReader], search: Search, failures: list[SourceOutcome]) -> list[Comparison]:
    """Each reader in turn. One that cannot look is added to `failures`, and does not stop the others."""
    found: list[Comparison] = []
    for reader in readers:
        try:
            async with asyncio.timeout(max(1, (search.deadline - time.monotonic()) / 2)):
                found += await reader.compare(replace(search, found=tuple(found)))
        except (UpstreamError, TimeoutError) as error:
            detail = redact(str(error)) or "Timed out."
            failures.append(SourceOutcome(source=reader.name, host=reader.name, status="failed", detail=detail))
    return found
