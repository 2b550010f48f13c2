"""Blocking sessions and tablespace use, put into sentences for agents/signatures/oracle.yaml.

Records that differ only in numbers are folded into one, so trouble is told apart by its words.
"""

from collections.abc import Sequence
from typing import Any

LONG_WAIT_SECONDS = 60
NEARLY_FULL_PERCENT = 97
FULL_PERCENT = 99.9
MOST_ROWS = 20

# Other classes of wait have blockers too, such as the log writer, but are not about locks.
BLOCKERS = f"""
SELECT holder.sid, holder.inst_id, holder.username, holder.program, holder.machine, holder.status,
  COUNT(*), MAX(waiter.wait_time_micro) / 1000000,
  MAX(waiter.event) KEEP (DENSE_RANK LAST ORDER BY waiter.wait_time_micro)
FROM gv$session waiter
JOIN gv$session holder
  ON holder.inst_id = waiter.final_blocking_instance AND holder.sid = waiter.final_blocking_session
WHERE waiter.final_blocking_session_status = 'VALID' AND waiter.state = 'WAITING'
  AND waiter.wait_class IN ('Application', 'Concurrency')
GROUP BY holder.sid, holder.inst_id, holder.username, holder.program, holder.machine, holder.status
ORDER BY 8 DESC
FETCH FIRST {MOST_ROWS + 1} ROWS ONLY
"""
# Undo, temporary and read-only tablespaces are often full with nothing wrong.
TABLESPACES = f"""
SELECT m.tablespace_name, m.used_percent, m.tablespace_size * t.block_size
FROM dba_tablespace_usage_metrics m
JOIN dba_tablespaces t ON t.tablespace_name = m.tablespace_name
WHERE t.contents = 'PERMANENT' AND t.status = 'ONLINE' AND m.used_percent IS NOT NULL
ORDER BY m.used_percent DESC
FETCH FIRST {MOST_ROWS + 1} ROWS ONLY
"""


def blockers(rows: Sequence[Any]) -> list[str]:
    lines = [
        f"session check: session {sid} on instance {instance} ({_plain(user)}, {_plain(program)} on {_plain(machine)}, "
        f"{_plain(status).lower()}) has kept {waiters} waiting for {seconds:.0f} s on {event.removeprefix('enq: ')}"
        for sid, instance, user, program, machine, status, waiters, seconds, event in rows
        if seconds >= LONG_WAIT_SECONDS
    ]
    return lines or [f"session check: nobody has waited on another session for {LONG_WAIT_SECONDS} s or more"]


def tablespaces(rows: Sequence[Any]) -> list[str]:
    """Those in trouble, or else the fullest."""
    return [
        f"tablespace check: {_plain(name)} {_room(percent)}, at {percent:.1f}% of its {size / 2**30:,.1f} GB maximum"
        for name, percent, size in [row for row in rows if row[1] >= NEARLY_FULL_PERCENT] or rows[:1]
    ]


def _room(percent: float) -> str:
    if percent >= FULL_PERCENT:
        return "has no room left"
    return "has little room left" if percent >= NEARLY_FULL_PERCENT else "has room"


def _plain(value: str | None) -> str:
    """A client chooses its own program and machine names, and must not be able to start a new record with them."""
    return " ".join((value or "unknown").split())
