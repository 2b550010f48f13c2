"""Records as a service gives them, one by one, and the log files that the agents read them as."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from agents.ports import LogFile

_LEVELS = {
    "DEFAULT": "", "INFORMATION": "INFO", "INFORMATIONAL": "INFO", "ERR": "ERROR",
    "CRIT": "CRITICAL", "ALERT": "CRITICAL", "EMERG": "CRITICAL", "EMERGENCY": "CRITICAL",
}  # fmt: skip


class Record(NamedTuple):
    time: datetime
    path: str
    text: str
    order: str = ""
    """Sorts records that share a time, as the lines of a traceback do."""


def with_level(level: str, message: str) -> str:
    name = _LEVELS.get(level.upper(), level.upper())
    return f"{name} {message}" if name else message


def files_of(host: str, records: Iterable[Record], *, is_failed_run: bool = False) -> list[LogFile]:
    by_path = defaultdict(list)
    for record in sorted(records, key=lambda record: record.order):
        by_path[record.path].append((record.time, record.text))
    return [LogFile.of_records(host, path, lines, is_failed_run=is_failed_run) for path, lines in by_path.items()]
