"""Things that a server logs calmly, and that do their harm in a job's run. The first that fits is taken."""

from typing import Literal, NamedTuple

from agents.models import DifferenceKind, ErrorClass

_OF_A_CACHE = r"cache|\bhits?\b|miss(?:es|ed)?\b|look(?:ed)? ?up"


class Event(NamedTuple):
    words: str
    causes: dict[DifferenceKind, str]
    """The differences that it accounts for, each with words that the job's own line must hold."""
    error_class: ErrorClass
    label: str = ""
    """With none, the difference keeps its own words."""
    next_step: str = ""
    is_during: bool = False
    """It counts only during the run, and not since the last good one."""
    needs: Literal["", "same_host", "shared_name"] = ""
    is_guess: bool = False


EVENTS = (
    Event(
        r"still waiting for \w*lock|waiting for .{0,30}lock|lock wait|blocked by|acquired \w*lock .{0,80}after",
        {"slow": "", "stopped": ""},
        "db_lock",
        "{job} {harm} behind a lock on {host}",
        "Find the session that holds the lock on {host}, and end it if its owner agrees.",
        is_during=True,
    ),
    Event(
        r"\block(?:s|ed)?\b|\b(?:POSIX|FLOCK) +WRITE\b|idle in transaction",
        {"stopped": ""},
        "db_lock",
        "{job} {harm}, probably behind a lock on {host}",
        "Find the process that holds the lock on {host}, and end it if its owner agrees.",
        is_during=True,
        needs="shared_name",
        is_guess=True,
    ),
    Event(
        r"\bdrop (?:index|key)|\bindex\b.{0,60}(?:dropped|unusable|invisible|invalid)|\bdropIndex",
        {"slow": "", "stopped": ""},
        "config",
        "An index was dropped on {host}, so {job} {harm}",
        "Create the index again on {host}.",
    ),
    Event(
        r"\bflush(?:all|db|_all)|\brestart|shut(?:ting )?down|\bkilled\b|status 137|sig(?:term|kill)|\bstarted \w+ \d"
        r"|ready (?:to accept|for) connections|server (?:started|initiali[sz]ed)|is starting",
        {"measure": _OF_A_CACHE, "new_line": _OF_A_CACHE, "slow": _OF_A_CACHE},
        "service_down",
        "The cache on {host} was restarted or emptied, so {job} {harm}",
        "Fill the cache on {host} again, then rerun {job} if its output is wrong.",
    ),
    Event(
        r'parameter "?\w+"? changed|set global|alter system|config set',
        {"slow": ""},
        "config",
        "A setting changed on {host}, and {job} {harm}",
        "Ask who changed it on {host}, and set it back if that was not meant.",
    ),
    Event(
        r"\b(?:truncate|delete from|alter table|drop (?:table|view)|rename)\b",
        {"measure": "", "missing_line": ""},
        "data",
        "A table that {job} uses was changed on {host}",
        "Ask who ran that on {host}, and restore the table before a rerun.",
        needs="shared_name",
    ),
    Event(
        r"\brevoke\b|\balter (?:role|user)\b",
        {"failed": "denied|privilege|permission|password|authenticat|log ?in"},
        "auth",
        needs="shared_name",
    ),
    Event(
        r"\balter table\b|\bdrop (?:table|view|column)\b|\brename\b",
        {"failed": "column|table|relation|view"},
        "data",
        needs="shared_name",
    ),
    Event(
        r"Query_time:|duration: [\d.]+ ms +(?:statement|execute)|slow query|full (?:table )?scan",
        {"slow": "", "stopped": ""},
        "config",
        "{job} {harm} in a query on {host}, which may have lost its index",
        "Compare that query's plan and its table's indexes on {host} with what they were.",
        is_during=True,
        is_guess=True,
    ),
    Event(
        r"\bstopp(?:ed|ing)\b.{0,40}(?:cron|timer|schedul)|shutting down|\bexiting\b|sigterm",
        {"not_started": ""},
        "service_down",
        needs="same_host",
    ),
    Event(
        r"crontab|\breload|\breplace\b|\bpaus|disabl|syntax|bad (?:minute|hour|command)",
        {"not_started": "", "ran_twice": ""},
        "config",
        needs="same_host",
    ),
)
