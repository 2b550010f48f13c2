"""The alert log, from V$DIAG_ALERT_EXT. That view parses XML files at each query, so one query does the choosing."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from agents.models import Window

VIEW = "V$DIAG_ALERT_EXT"
_MOST_WORDS = 8
_LONGEST_WORD = 200
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Types 2 and 3 are incidents and errors, but not every ORA- line is given one of them.
_SELECT = """
SELECT SYS_EXTRACT_UTC(originating_timestamp), record_id, message_text
FROM v$diag_alert_ext
WHERE originating_timestamp >= FROM_TZ(CAST(:since AS TIMESTAMP), 'UTC')
  AND originating_timestamp < FROM_TZ(CAST(:till AS TIMESTAMP), 'UTC')
  AND message_text IS NOT NULL{conditions}
ORDER BY CASE WHEN message_type IN (2, 3) OR INSTR(message_text, 'ORA-') > 0 THEN 0 ELSE 1 END,
  ABS(CAST(SYS_EXTRACT_UTC(originating_timestamp) AS DATE) - CAST(:focus AS DATE)), record_id
FETCH FIRST :most ROWS ONLY
"""


def statement(window: Window, words: Sequence[str], most: int) -> tuple[str, dict[str, object]]:
    """Errors come first, and then what is nearest the middle. Outside text is only ever a bound value."""
    start, end = window.start or _EPOCH, window.end or datetime.now(UTC)
    focus = start + (end - start) / 2 if window.start else end
    # The driver binds a datetime as a DATE, which has neither a zone nor fractions of a second.
    times = {"since": start, "till": end + timedelta(seconds=1), "focus": focus}
    dates = {name: time.astimezone(UTC).replace(tzinfo=None, microsecond=0) for name, time in times.items()}
    wanted = [word[:_LONGEST_WORD].encode(errors="replace").decode() for word in words if word][:_MOST_WORDS]
    by_name = {f"word{number}": word for number, word in enumerate(wanted)}
    conditions = "".join(f"\n  AND INSTR(LOWER(message_text), LOWER(:{name})) > 0" for name in by_name)
    return _SELECT.format(conditions=conditions), {**dates, **by_name, "most": most}


def records(rows: Sequence[Any]) -> list[tuple[datetime, str]]:
    """In the order that they were logged."""
    ordered = sorted(rows, key=lambda row: (row[0], row[1] or 0))
    return [(time.replace(tzinfo=UTC), text.strip()) for time, _, text in ordered]
