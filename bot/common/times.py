"""Times as people type them."""

import re
from datetime import UTC, datetime


def parse_moment(text: str) -> datetime | None:
    """Only year-first forms, since day and month cannot be told apart in the others. No zone means UTC."""
    text = re.sub(r"^(\d{4})[/.](\d\d)[/.]", r"\1-\2-", re.sub(r"\s*(?:UTC|GMT)$", "", text.strip()))
    try:
        moment = datetime.fromisoformat(re.sub(r" (\d:)", r" 0\1", text))
    except ValueError:
        return None
    return (
        (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)) if 1971 < moment.year < 3000 else None
    )
