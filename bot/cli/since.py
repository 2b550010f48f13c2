from datetime import UTC, datetime

from agents.common.windows import parse_duration
from bot.common.errors import SetupError
from bot.common.times import parse_moment


def start_of(since: str) -> datetime:
    """For a `--since` that counts back from now."""
    duration = parse_duration(since)
    if not (start := datetime.now(UTC) - duration if duration else parse_moment(since)):
        raise SetupError(f"--since is {since!r}; give a duration such as 90d, or a date such as 2026-01-01.")
    return start
