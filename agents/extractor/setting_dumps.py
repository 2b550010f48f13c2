"""Tells a program's listing of its settings, whose names and values may sound alarming, from a report of trouble."""

import re

from agents.signatures.alarm import level_of

_NAME = r"[A-Za-z][\w.-]*"
_PAIR = re.compile(
    rf"""(?<![\w.-])(?:-XX:|-D|--)?({_NAME}) ?= ?(?:"[^"\n]*"|'[^'\n]*'|(?:(?![,;]? +[\w.:-]+ ?=)[^\n])*)"""
    rf"""|["']({_NAME})["'] ?: ?(?:"[^"\n]*"|'[^'\n]*'|[^,}}\n]*)"""
    r"|^[ \t]+([a-z][a-z\d]*(?:[._-]\w+)+): [^\n]*",
    re.MULTILINE,
)
_HEADING = re.compile(r"config|setting|propert(?:y|ies)|options|parameters|environment|arguments", re.IGNORECASE)
_REPORT = re.compile(
    r"(?:^|(?<!on)[._-])(?:msg|message|event|log|text|err|error|exception|reason|cause|status|state|result|diagnostics)$"
)
_SETTING = re.compile(r"[a-z]\w*(?:\.[\w-]+){2,}")


def without_settings(record: str) -> str:
    """The record as it is, unless it lists settings."""
    if not ("=" in record or _HEADING.search(record, 0, 300)) or level_of(record) in ("WARN", "ERROR", "FATAL"):
        return record
    names = [pair[pair.lastindex or 0] for pair in _PAIR.finditer(record)]
    if not names or any(_REPORT.search(name.lower()) for name in names):
        return record
    rest = _PAIR.sub("", record)
    return rest if _HEADING.search(rest) or all(map(_SETTING.fullmatch, names)) else record
