"""Which stretch of time to read."""

import re
from datetime import datetime, timedelta

from pydantic import AwareDatetime, Field

from agents.models import Window
from agents.models.base import Value

MARGIN = timedelta(minutes=30)
# The last one also catches a log whose local time was taken for UTC.
_WIDER = ((timedelta(hours=6), MARGIN), (timedelta(hours=26), timedelta(hours=14)))
_DURATION = re.compile(r"(\d{1,4}(?:\.\d+)?) ?(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)")
_UNITS = {"m": "minutes", "h": "hours", "d": "days"}


class WindowRequest(Value):
    """What a person asked for. A duration counts back from when the ticket opened."""

    since: AwareDatetime | timedelta | None = None
    until: AwareDatetime | None = None
    trouble_began: AwareDatetime | None = Field(default=None, exclude=True)
    """For a later look at a known fault. No run from then on is a good one to compare with."""


def parse_duration(text: str) -> timedelta | None:
    hit = _DURATION.fullmatch(text.strip().lower())
    return timedelta(**{_UNITS[hit[2][0]]: float(hit[1])}) if hit else None


def windows_around(anchor: datetime | None, request: WindowRequest, has_ticket: bool) -> list[Window]:
    """The window to read first, and then the wider ones to try if it holds nothing telling."""
    if anchor is None:
        return [Window(start=request.since if isinstance(request.since, datetime) else None, end=request.until)]
    end = request.until or (anchor + MARGIN if has_ticket else anchor)
    anchor = min(anchor, end)
    if isinstance(request.since, datetime):
        return [Window(start=request.since, end=end if request.since < end else request.until)]
    if request.since is not None:
        return [Window(start=anchor - request.since, end=end)]
    if not has_ticket:
        return [Window(start=start, end=end) for start in (anchor - 2 * MARGIN, anchor - _WIDER[-1][0], None)]
    wider = [Window(start=anchor - before, end=request.until or anchor + after) for before, after in _WIDER]
    return [Window(start=anchor - MARGIN, end=end), *wider]
