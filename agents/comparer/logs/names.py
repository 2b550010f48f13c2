"""Which files are one log, and which job that log is named after."""

import re

_PACKED = re.compile(r"\.(?:gz|bz2|xz|zstd?|zip)$")
_ROTATED = re.compile(r"(?<=[^\d/])(?:[._-](?:\d{1,3}|20\d\d-?\d\d-?\d\d[\dT_:.-]*|old|prev|bak))$")
_DATED_FOLDER = re.compile(r"[^/]*20\d\d-?[01]\d-?[0-3]\d[^/]*(?=/)")
_RUN_ID = re.compile(
    r"[0-9a-f]{8}-[0-9a-f-]{27}|\d{4}[\dTZ_:+-]*(?:\.\d+)?|(?<![^/=])\d+(?![^./])|(?<![a-z])[0-9a-f]{12,}"
)
_ENDING = re.compile(r"(?:\.(?:log|out|err|txt|jsonl?|lst|trc))+$")
_NO_NAME = re.compile(r"(?:run|job|logs?|out(?:put)?|std(?:out|err)|attempt|try|main|app|latest|current|console)?")


def log_of(path: str) -> str:
    """The same for a file, its rotations, and the files of the job's other runs."""
    path = _ROTATED.sub("", _PACKED.sub("", path))
    return re.sub(r"[._-]?#", "#", _RUN_ID.sub("#", _DATED_FOLDER.sub("#", path)))


def names_of(log: str) -> list[str]:
    """What its job may be called: the file's own name, and then its folders'."""
    parts = (_ENDING.sub("", part).replace("#", "").rpartition("=")[2].strip("._-") for part in log.split("/"))
    return [name for name in reversed(list(parts)) if not _NO_NAME.fullmatch(name.lower())]
