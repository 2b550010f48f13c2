"""What the sources that know runs have in common: which work a ticket names, and which of its runs it is about."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Protocol, Self, TypeVar

from agents.common.job_names import Fit
from agents.common.references import references_of
from agents.models import Incident, Reference, Window
from agents.ports import UpstreamError

MOST_FOUND = 3
LOOK_BACK = timedelta(hours=24)
"""People often open the ticket hours after the run failed."""
GOOD_RUNS = 3
"""How many earlier runs a run is compared with."""
_SHORTLY = timedelta(hours=12)


class Run(Protocol):
    @property
    def ended(self) -> datetime | None: ...

    @property
    def has_failed(self) -> bool: ...

    @property
    def has_succeeded(self) -> bool: ...

    @property
    def was_stopped(self) -> bool:
        """Skipped, cancelled or killed."""


SomeRun = TypeVar("SomeRun", bound=Run)


def edges(window: Window) -> tuple[datetime, datetime]:
    end = window.end or datetime.now(UTC)
    return window.start or end, end


def latest_failure(newest_first: Iterable[SomeRun], window: Window) -> SomeRun | None:
    """A failure from before the window counts only while no later run has succeeded.

    A run that was skipped or cancelled gives way to one that really failed shortly before, which is mostly why.
    """
    earliest, stopped = edges(window)[0] - LOOK_BACK, None
    for run in newest_first:
        if run.has_failed and (run.ended is None or run.ended >= earliest):
            if not run.was_stopped:
                return run
            if stopped is None:
                stopped, earliest = run, max(earliest, (run.ended or edges(window)[1]) - _SHORTLY)
        if run.has_succeeded:
            earliest = max(earliest, edges(window)[0])
    return stopped


def run_meant(newest_first: Sequence[SomeRun], window: Window) -> SomeRun | None:
    """The latest failure or else the latest run, unless that is a failure too old to count."""
    return latest_failure(newest_first, window) or next((run for run in newest_first[:1] if not run.has_failed), None)


def ids_in(incident: Incident, *kinds: str) -> list[Reference]:
    """A source that is given an id looks for nothing by name, which could only lead to another run."""
    return [reference for reference in references_of(incident) if reference.kind in kinds]


def work_of(fits: Iterable[Fit], work: Mapping[str, Sequence[Reference]]) -> list[Reference]:
    """`work` has what each name stands for. Where the same words fit several, each knows of the others."""
    found: list[Reference] = []
    for fit in fits:
        names = {reference: name for name in fit for reference in work.get(name, ())}
        rivals = tuple(names.values()) if len(names) > 1 else ()
        found += [reference.model_copy(update={"rivals": rivals}) for reference in names]
    return list(dict.fromkeys(found))[:MOST_FOUND]


def from_milliseconds(value: int | None) -> datetime | None:
    """Java services write 0 for a time that has not come."""
    return datetime.fromtimestamp(value / 1000, UTC) if value else None


def to_milliseconds(time: datetime) -> int:
    return round(time.timestamp() * 1e6) // 1000


class Gaps(list[str]):
    """What a listing lacks. As text, it is the listing's `left_out`."""

    @classmethod
    def about(cls, reference: Reference | None) -> Self:
        if not (reference and reference.rivals):
            return cls()
        return cls([f"the ticket's words fit {len(reference.rivals)} jobs: {', '.join(reference.rivals[:5])}"])

    @contextmanager
    def unless_read(self, what: str) -> Iterator[None]:
        """Around a side request, whose failure must not cost the rest of the evidence."""
        try:
            yield
        except UpstreamError as error:
            self.append(f"could not read {what}: {str(error).rstrip('.')}")

    def __str__(self) -> str:
        gaps = list(dict.fromkeys(self))
        return "; ".join(gaps[:4]) + (f"; and {len(gaps) - 4} more" if gaps[4:] else "")
