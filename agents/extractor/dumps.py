"""Splits a dump that holds many logs, from `journalctl -o json` or `yarn logs`, into those logs."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any

from agents.extractor.archives import Piece

Splitter = Callable[[Iterator[bytes]], Iterator[Piece]]

_JOURNAL = re.compile(rb'(?:\A(?:\xef\xbb\xbf)?|\n)\x1e?\{[^\n]*"(?:__REALTIME_TIMESTAMP|__CURSOR)" ?:')
_CONTAINER = rb"^Container: (container_\w+) on ([\w.-]+?)(?:[_:]\d+)?[ \r]*$"
_YARN_START = re.compile(_CONTAINER + rb"\n(?:LogAggregationType|=====)", re.MULTILINE)
_YARN_MARK = re.compile(
    _CONTAINER + rb"|^LogType: ?(\S+)[ \r]*$|^(Log ?Contents): ?\r?\n|^End of LogType:", re.MULTILINE
)
_LEVELS = {"0": "FATAL ", "1": "FATAL ", "2": "FATAL ", "3": "ERROR ", "4": "WARN "}
_UNSAFE = re.compile(r"[^\w.@-]+", re.ASCII)


def splitter_for(head: bytes) -> Splitter | None:
    """Of a file's first bytes, decompressed."""
    if b'"__' in head and _JOURNAL.search(head):
        return _journal_pieces
    return _yarn_pieces if b"Container: " in head and _YARN_START.search(head) else None


def _journal_pieces(chunks: Iterator[bytes]) -> Iterator[Piece]:
    """A log for each program on each host, worded as syslog would have it."""
    for chunk in chunks:
        logs: defaultdict[tuple[str, str], list[bytes]] = defaultdict(list)
        for line in chunk.splitlines():
            try:
                host, program, text = _journal_entry(json.loads(line.lstrip(b"\x1e").decode("utf-8-sig", "replace")))
                logs[host, program].append(text.encode(errors="replace"))
            except (ValueError, TypeError, LookupError, OverflowError, OSError, RecursionError):
                logs["", "other"].append(line + b"\n")
        yield from (Piece(program, b"".join(lines), host) for (host, program), lines in logs.items())


def _journal_entry(entry: dict[str, Any]) -> tuple[str, str, str]:
    time = datetime.fromtimestamp(int(entry["__REALTIME_TIMESTAMP"]) / 1e6, UTC)
    host, program, pid, unit = (
        _UNSAFE.sub("_", next((_field(entry[name]) for name in names if entry.get(name)), ""))[:200]
        for names in (["_HOSTNAME"], ["SYSLOG_IDENTIFIER", "_COMM"], ["_PID"], ["UNIT", "_SYSTEMD_UNIT"])
    )
    lead = f"{time:%Y-%m-%dT%H:%M:%S.%f}Z {host or '-'} {program or '-'}[{pid or 0}]:"
    message = f"{_LEVELS.get(str(entry.get('PRIORITY')), '')}{_field(entry.get('MESSAGE')).rstrip()}"
    return host, unit or program or "other", f"{lead} {message}\n"


def _field(value: object) -> str:
    """What is not plain text comes as a list of bytes, and a field that was given twice as a list of values."""
    if isinstance(value, list):
        is_bytes = all(isinstance(each, int) for each in value)
        return bytes(value).decode(errors="replace") if is_bytes else "\n".join(map(_field, value))
    return "" if value is None else str(value)


def _yarn_pieces(chunks: Iterator[bytes]) -> Iterator[Piece]:
    container = host = kind = ""
    is_inside = False
    for chunk in chunks:
        position = 0
        for mark in _YARN_MARK.finditer(chunk):
            if is_inside:
                yield Piece(f"{container}/{kind}", chunk[position : mark.start()], host)
            position, is_inside = mark.end(), bool(mark[4])
            container, host = (mark[1].decode(), mark[2].decode()) if mark[1] else (container, host)
            kind = _UNSAFE.sub("_", mark[3].decode(errors="replace")) if mark[3] else kind
        if is_inside:
            yield Piece(f"{container}/{kind}", chunk[position:], host)
