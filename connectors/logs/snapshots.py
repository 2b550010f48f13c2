"""When a reading of how things are now can say anything about an incident."""

from datetime import UTC, datetime, timedelta

from agents.models import Window

STILL_TELLING = timedelta(hours=1)


def is_current(window: Window) -> bool:
    """A window that is open at both ends asks when the logs end, and a reading stamped now would mislead."""
    if window.end is None:
        return window.start is not None
    return datetime.now(UTC) - window.end <= STILL_TELLING
