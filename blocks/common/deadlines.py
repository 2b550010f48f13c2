"""A deadline as a sentence, in the time zone that it was set in."""

import math
from zoneinfo import ZoneInfo

from agents.comparer.wording import duration
from agents.models import Deadline


def deadline_of(deadline: Deadline) -> str:
    zone = ZoneInfo(deadline.timezone)
    due = deadline.due.astimezone(zone)
    said = f"{deadline.name} is due {due:%a %H:%M %Z}"
    if deadline.seconds_late:
        late = duration(60 * max(2, math.ceil(deadline.seconds_late / 60)))
        return f"{said}, and will be {'about' if deadline.restart_by else 'at least'} {late} late even if restarted now"
    if deadline.restart_by is None:
        return said
    restart = deadline.restart_by.astimezone(zone)
    return f"{said}; restart by {restart:{'%a ' * (restart.date() != due.date())}%H:%M}"
