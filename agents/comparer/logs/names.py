"""Which files are one log, and which job that log is named after."""

import re

_PACKED = re.compile(r"\.(?:gz|bz2|xz|zstd?|zip)$")
_ROTATED = re.compile(r"(?<=[^\d/])(?:[._-](?:\d{1,3}|20\d\d-?\d\d-?\d\d[\dT_:.-]*|old|prev|bak))$")
_DATED_FOLDER = re.compile(r"[^/]*20\d\d-?[01]\d-?[0-3]\d[^/]*(?=/)")
_RUN_ID = re.compile(
    r"[0-9a-f]{8}-[0-9a-f-]{27}|\d{4}[\dTZ_:+-]*(?:\.\d+)?|(?<![^/=])\d+(?![^./])|(?<![a-z])[0-9a-f]{12,}"
)
_ENDING = re.compile(r"(?:\.(?:log|out|err|txt|jsonl?|lst|trc))+$")
_NO_NAME = re.compile(
    r"(?:runs?|jobs?|logs?|out(?:put)?|std(?:out|err)|attempt|try|main|app|latest|current|console|work|var|batch|nohup)?"
)
_SERVER = re.compile(
    r"^(?:syslog|messages|kern|secure|auth|daemon|cron|audit|journal|dmesg|dpkg|history|error|access|slow|general|user"
    r"|spark|airflow|hive|yarn|hdfs|kafka|redis|nginx|mysqld?|mariadb|oracle|mongod?b?|httpd|apache2?|postgres(?:ql)?)$"
    r"|^(?:postgresql|hadoop|hbase|impalad|alert|container|application)[_.-]|^container$|^application$"
    r"|(?:server|scheduler|manager|listener|processlist|[._-]access|[._-]error)$|org\.apache|^(?:rsync|ssh|ftp|vsftp)d$"
)


def log_of(path: str) -> str:
    """The same for a file, its rotations, and the files of the job's other runs."""
    path = _ROTATED.sub("", _PACKED.sub("", path))
    return re.sub(r"[._-]?#", "#", _RUN_ID.sub("#", _DATED_FOLDER.sub("#", path)))


def names_of(log: str) -> list[str]:
    """What its job may be called: the file's own name, and then its folders'."""
    parts = (_ENDING.sub("", part).replace("#", "").rpartition("=")[2].strip("._-") for part in log.split("/"))
    return [name for name in reversed(list(parts)) if not _NO_NAME.fullmatch(name.lower())]


def is_server(log: str) -> bool:
    """A system's or a server's own log, which many jobs leave their traces in."""
    names = names_of(log)
    return not names or _SERVER.search(names[0].lower()) is not None


def rotation_of(path: str) -> int:
    """Higher for an older file."""
    hit = re.search(r"[^\d/]\.(\d{1,3})$", _PACKED.sub("", path))
    return int(hit[1]) if hit else 0
