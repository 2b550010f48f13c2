"""The things that a question can name: a time, a change, an error's code."""

import errno
import re
from datetime import UTC, datetime, timedelta, tzinfo

CLOCK = re.compile(
    r"(?<![\w:.-])(?P<hour>[01]?\d|2[0-3])(?=:\d\d|(?:\.\d\d)? ?[ap]\.?m\b)"
    r"(?:[:.](?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?(?!\d)"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?(?: ?(?P<utc>utc|gmt|z)\b)?",
    re.IGNORECASE,
)
CHANGE = re.compile(r"\bCHG\d{4,}\b", re.IGNORECASE)
TICKET = re.compile(r"\b[a-z]{2,10}\d{6,}\b", re.IGNORECASE)
CODE = re.compile(
    r"\b(?:(?i:(?:ora|tns|rman|pls|ogg|sp2)[- ]?\d{3,5}|sqlstate\W{0,2}\w{5}|sig(?:kill|term|segv|abrt|bus|pipe)"
    r"|(?:exit(?:ed)?|return|rc|errno|http|error|status|code|signal)(?:[ _]?(?:with|code|status))*[ =:]{0,2}-?\d{1,5})"
    r"|[A-Z]{2,5}-\d{4,5}|SQL\d{4,5}[NC]|\w+(?:Exception|Error)|OOMKilled|[A-Z]+(?:_[A-Z]+)+|"
    + "|".join(errno.errorcode.values())
    + r")\b"
)


def time_in(text: str, zone: tzinfo, near: datetime) -> datetime | None:
    """In `zone` unless it says UTC. Of the days, and the halves of a day, that it may mean, the nearest past one."""
    if not (clock := CLOCK.search(text)):
        return None
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hours = [hour % 12 + 12 * (clock["half"].lower() == "p")]
    else:
        hours = [hour] if clock["hour"].startswith("0") or hour > 12 else [hour % 12, hour % 12 + 12]
    day = near.astimezone(UTC if clock["utc"] else zone)
    day = day.replace(minute=int(clock["minute"] or 0), second=int(clock["second"] or 0), microsecond=0)
    times = ((day.replace(hour=each) + timedelta(days=shift)).astimezone(UTC) for each in hours for shift in (-1, 0, 1))
    now = datetime.now(UTC)
    return min(times, key=lambda time: (time > now, abs(time - near)))


def stamp(time: datetime) -> str:
    """Slack's rendering puts this form in each reader's own zone."""
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
