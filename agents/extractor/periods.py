"""The stretches of time that a scan compares."""

import math
from dataclasses import dataclass
from datetime import timedelta
from enum import IntEnum

from agents.models import Window

HOUR = 3600.0
DAY = 24 * HOUR
HOURS_BEFORE = 3
JITTER_SECONDS = 120.0
"""Threads and buffers put lines this far out of order in a file that still counts as ordered."""
_DAILY_DRIFT = 900.0


def baseline_of(window: Window) -> Window | None:
    return Window(start=window.start - timedelta(hours=HOURS_BEFORE), end=window.start) if window.start else None


class Period(IntEnum):
    WINDOW = 0
    BEFORE = 1
    """The hours just before the window."""
    YESTERDAY = 2
    """The same time a day earlier, which shows what happens every night."""
    HEALTHY = 3
    """A period or a run that the source knows to be healthy."""


@dataclass(frozen=True)
class Periods:
    start: float
    end: float
    anchor: float
    """When the failure was noticed."""
    has_baseline: bool = True

    @classmethod
    def of(cls, window: Window, anchor: float, has_baseline: bool = True) -> "Periods":
        start = window.start.timestamp() if window.start else -math.inf
        return cls(start, window.end.timestamp() if window.end else math.inf, anchor, has_baseline)

    def spans(self) -> list[tuple[Period, float, float]]:
        spans = [(Period.WINDOW, self.start, self.end)]
        if self.has_baseline and math.isfinite(self.start):
            before = self.start - HOURS_BEFORE * HOUR
            spans.append((Period.BEFORE, before, self.start))
            spans.append(
                (Period.YESTERDAY, self.start - DAY - _DAILY_DRIFT, min(self.end - DAY + _DAILY_DRIFT, before))
            )
        return spans

    @property
    def earliest(self) -> float:
        return min(start for _, start, _ in self.spans())

    def at(self, time: float | None) -> Period | None:
        """A record with no readable time counts as in the window."""
        if time is None or self.start <= time <= self.end:
            return Period.WINDOW
        return next((period for period, start, end in self.spans() if start <= time <= end), None)

    def splits(self, earliest: float, latest: float) -> bool:
        """Whether some period starts or ends between these two times."""
        return any(earliest <= edge <= latest for _, start, end in self.spans() for edge in (start, end))
