"""What the sources that know runs have in common: which work a ticket names, and which of its runs it is about."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from typing import Protocol, TypeVar

from agents.models import Window
from agents.ports import UpstreamError

MOST_FOUND = 3
LOOK_BACK = timedelta(hours=24)
"""People often open the ticket hours after the run failed."""


class Run(Protocol):
    @property
    def ended(self) -> datetime | None: ...

    @property
    def has_failed(self) -> bool: ...

    @property
    def has_succeeded(self) -> bool: ...


SomeRun = TypeVar("SomeRun", bound=Run)


def edges(window: Window) -> tuple[datetime, datetime]:
    end = window.end or datetime.now(UTC)
    return window.start or end, end


def latest_failure(newest_first: Iterable[SomeRun], window: Window) -> SomeRun | None:
    """A failure from before the window counts only while no later run has succeeded."""
    earliest = edges(window)[0] - LOOK_BACK
    for run in newest_first:
        if run.has_failed and (run.ended is None or run.ended >= earliest):
            return run
        if run.has_succeeded:
            earliest = edges(window)[0]
    return None


def named_in(text: str, names: Iterable[str]) -> list[str]:
    """Those that the text names, in its order, however it spaces them: "Orders daily" names `orders_daily`.

    Part of an id, or of a longer name, does not count: neither that nor `orders_v2` names `orders`.
    """
    words = [_letters(word) for word in re.findall(r"[\w-]+", text)]
    letters, breaks = "".join(words), {0, *accumulate(map(len, words))}
    spans = [
        (match.start(), match.end(), name)
        for name in set(names)
        if len(wanted := _letters(name)) > 2 and wanted in letters
        for match in re.finditer(re.escape(wanted), letters)
        if match.start() in breaks and match.end() in breaks
    ]
    named, widest = [], (0, 0)
    for start, end, name in sorted(spans, key=lambda span: (span[0], -span[1], span[2])):
        if end > widest[1] or (start, end) == widest:
            named.append(name)
            widest = (start, end)
    return list(dict.fromkeys(named))


def from_milliseconds(value: int | None) -> datetime | None:
    """Java services write 0 for a time that has not come."""
    return datetime.fromtimestamp(value / 1000, UTC) if value else None


def to_milliseconds(time: datetime) -> int:
    return round(time.timestamp() * 1e6) // 1000


class Gaps(list[str]):
    """What a listing lacks. As text, it is the listing's `left_out`."""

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


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()
