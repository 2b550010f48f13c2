"""Things that a server logs calmly, and that do their harm in a job's run. The first that fits a line is taken."""

import re
from typing import Literal, NamedTuple

from agents.models import DifferenceKind, ErrorClass

_OF_A_CACHE = r"cache|\bhits?\b|miss(?:es|ed)?\b|look(?:ed)? ?up|redis"
_CUT_OFF = r"refused|reset|closed|unreachable|gone away|to? connect|connection (?:fail|lost)|broken pipe|\b50[234]\b"
_STOP = r"shut(?:ting)? ?down|\bstopp(?:ed|ing)\b|\bexiting\b(?! with)|sig(?:term|kill)|\bkilled\b"
_OF_OUTPUT: dict[DifferenceKind, str] = {"measure": "", "missing_line": "", "new_line": "", "repeated": ""}
OF_DEPLOYMENTS = r"(?:deploy|release|change|config|puppet|ansible)"
_OF_ANY_HARM: dict[DifferenceKind, str] = {"failed": "", "slow": "", **_OF_OUTPUT}
WORTH_TELLING, ENOUGH, SURE = 2.5, 3.5, 4
"""The weights, ties to the job included, from which a line elsewhere is quoted, blamed, and more than a coincidence."""


class Event(NamedTuple):
    words: str
    causes: dict[DifferenceKind, str]
    """The differences that it accounts for, each with words that the job's own line or the log's name must hold."""
    error_class: ErrorClass
    label: str = ""
    """With none, the difference keeps its own words."""
    next_step: str = ""
    weight: float = ENOUGH
    """With less, something must tie it to the job."""
    needs: Literal["", "during", "same_host", "near", "last_word", "name", "at_the_end"] = ""
    is_guess: bool = False
    is_routine: bool = False
    """It happens so often, and so harmlessly, that no tie makes it sure."""


_DEPLOYED = Event(
    r"^\+(?!\+) *\S.{6}|^\S+ \| \d+ [+-]+$|\bset \S+=\S",
    dict.fromkeys(_OF_ANY_HARM, rf"{OF_DEPLOYMENTS}[^/\s]*$"),
    "config",
    "A deployment changed {file} on {host}, and then {job} {harm}",
    "Review that deployment on {host}, and roll it back if it was not meant.",
    weight=2.5,
    is_routine=True,
)
EVENTS = (
    Event(
        r"still waiting for \w*lock|waiting for .{0,30}lock|lock wait|blocked by|acquired \w*lock .{0,80}after",
        {"slow": "", "stopped": ""},
        "db_lock",
        "{job} {harm} behind a lock on {host}",
        "Find the session that holds the lock on {host}, and end it if its owner agrees.",
        weight=6,
        needs="during",
    ),
    Event(
        r"\block tables?\b|\bfor update\b|flush tables.{0,40} read lock",
        {"failed": r"\block"},
        "db_lock",
        "{job} {harm} behind a lock on {host}",
        "Find the session that holds the lock on {host}, and end it if its owner agrees.",
        weight=2.5,
    ),
    Event(
        r"\block(?:s|ed)?\b|\b(?:POSIX|FLOCK) +WRITE\b|idle in transaction|\bfor update\b",
        {"stopped": "", "not_started": ""},
        "db_lock",
        "{job} {harm}, probably behind a lock on {host}",
        "Find the process that holds the lock on {host}, and end it if its owner agrees.",
        weight=2.5,
        is_guess=True,
    ),
    Event(
        r"\bdrop (?:index|key)|\bindex\b.{0,60}(?:dropped|unusable|invisible|invalid)|\bdropIndex",
        {"slow": "", "stopped": ""},
        "config",
        "An index was dropped on {host}, so {job} {harm}",
        "Create the index again on {host}.",
        weight=4.5,
    ),
    Event(
        r"\b(?:sig)?(?:kill|term)\b.{0,40}\bpid|\bkill(?:ed|ing) (?:process|pid)|(?:status|code|rc)[ =]1(?:37|43)\b",
        {"stopped": ""},
        "service_down",
        "{job} was killed in mid-run",
        "Find what killed it, and check for half-written output before a rerun.",
        weight=4,
        needs="at_the_end",
    ),
    Event(
        _STOP,
        {"failed": _CUT_OFF},
        "service_down",
        "{log} on {host} was stopped and has not started again, so {job} {harm}",
        "Start {log} on {host}, then rerun {job}.",
        weight=4.5,
        needs="last_word",
    ),
    Event(
        _STOP,
        _OF_OUTPUT,
        "service_down",
        "{log} on {host} was stopped and has not started again, so {job} {harm}",
        "Start {log} on {host}, and rerun {job} once its input is whole.",
        weight=2.5,
        needs="last_word",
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
        r'parameter "?\w+"? changed|set global|alter (?:system|(?:database|role|user) \S+ set)|config set',
        {"failed": "", **_OF_OUTPUT},
        "config",
        "A setting changed on {host}, and {job} {harm}",
        "Ask who changed it on {host}, and set it back if that was not meant.",
        weight=2,
    ),
    Event(
        r"\b(?:(?:create or replace|alter|create)(?: materialized)? (?:view|function|procedure|trigger))\b",
        _OF_ANY_HARM,
        "code",
        "SQL that {job} relies on was changed on {host}",
        "Ask who changed it on {host}, and restore the earlier definition before a rerun.",
        weight=2,
    ),
    Event(
        r"\b(?:truncate|delete from|alter table \S+ (?:modify|alter|change|drop|set schema|detach)|"
        r"drop (?:table|view|partition)|rename|update \S+ set)\b",
        {"measure": "", "missing_line": ""},
        "data",
        "A table that {job} uses was changed on {host}",
        "Ask who ran that on {host}, and restore the table before a rerun.",
        weight=1.5,
        needs="name",
    ),
    Event(
        r"\brevoke\b|\balter (?:role|user)\b|\bset password\b",
        {"failed": "denied|privilege|permission|password|authenticat|log ?in"},
        "auth",
        weight=2.5,
    ),
    Event(
        r"(?:recovery|replay|replication|consumer) (?:has |is |was )?(?:paused|stopped)|stop (?:slave|replica)"
        r"|(?:slave|replica) (?:SQL|I/O) thread (?:exit|abort|stop)|WAL segment .{0,40}removed|terminating walreceiver",
        _OF_OUTPUT,
        "service_down",
        "Replication stopped on {host}, so {job} {harm}",
        "Resume replication on {host}, and rerun {job} once it has caught up.",
        weight=3,
    ),
    Event(
        r"\bpaused\b|\bon hold\b|\bsuspended\b",
        {"repeated": ""},
        "data",
        "{log} on {host} is paused, so {job} {harm}",
        "Find out why {log} on {host} was paused, resume it, and rerun {job}.",
        weight=3,
    ),
    Event(
        r"reconfigur|\breload|SIGHUP",
        {"slow": ""},
        "config",
        "{host} reloaded its settings, and then {job} {harm}",
        "Compare the settings on {host} with what they were before that reload.",
        weight=2.5,
        is_routine=True,
    ),
    Event(
        r"\brevoke\b|row level security|\bcreate policy\b",
        _OF_OUTPUT,
        "auth",
        "A privilege was taken away on {host}, and {job} {harm}",
        "Give {job}'s account its grant on {host} again, then rerun it.",
        weight=2,
    ),
    _DEPLOYED._replace(
        words=r"^\+(?!\+).*(?:\b(?:join|where|select|and|def|if|return)\b|\w\(.*\))", error_class="code"
    ),
    _DEPLOYED,
    Event(
        r"\balter table\b|\bdrop (?:table|view|column)\b|\brename\b|\bcreate unique\b",
        {"failed": "column|table|relation|view|constraint|too long"},
        "data",
        weight=1.5,
    ),
    Event(
        r"Query_time:|duration: [\d.]+ ms +(?:statement|execute)|slow query|full (?:table )?scan",
        {"slow": "", "stopped": ""},
        "config",
        "{job} {harm} in a query on {host}, which may have lost its index",
        "Compare that query's plan and its table's indexes on {host} with what they were.",
        needs="during",
        is_guess=True,
    ),
    Event(
        r"successfully installed|\bupgrade[d:]? \S+ .{0,60}\d\.\d|\b(?:installed|updated):? \S+[-_ ]\d+\.\d",
        _OF_ANY_HARM,
        "config",
        "A package was upgraded on {host}, and then {job} {harm}",
        "Go back to the earlier version on {host}, or adapt {job} to this one.",
        weight=2.5,
        needs="same_host",
    ),
    Event(
        r"\bstopp(?:ed|ing)\b.{0,40}(?:cron|timer|schedul)|shutting down|\bexiting\b|sigterm",
        {"not_started": ""},
        "service_down",
        needs="same_host",
    ),
    Event(
        r"cron(?:tab|\.d)|schedule|(?:[\d*/,-]+ ){2}(?:[\d*/,-]+ ){0,2}\*|\breload|\breplace\b|\bpaus|disabl|syntax"
        r"|bad (?:minute|hour|command)|regist|SIGHUP|\bjobs? (?:loaded|found)",
        {"not_started": "", "ran_twice": ""},
        "config",
        "{job} {harm} after a change to the scheduler on {host}",
        needs="near",
    ),
)
MAY_BE_AN_EVENT = re.compile(
    "alter|drop|creat|delet|trunc|revok|lock|shut|stop|kill|start|reload|install|paus|flush|set "
)
"""A quick test of a line in lower case."""
