"""Writes Airflow 3's JSON events the way Airflow 2 wrote its lines, which people and signatures both know."""

import json
from collections.abc import Iterator
from typing import Any

_SHOWN_APART = frozenset({"timestamp", "event", "level", "logger", "filename", "lineno", "error_detail"})
_ON_EVERY_EVENT = frozenset({"ti_id", "dag_id", "task_id", "run_id", "try_number", "map_index", "chan"})
_CAUSED = "\nThe above exception was the direct cause of the following exception:\n"
_DURING = "\nDuring handling of the above exception, another exception occurred:\n"


def render_events(body: bytes) -> bytes:
    records = (_record(line.decode(errors="replace")) for line in body.splitlines())
    return "".join(f"{record}\n" for record in records if record).encode(errors="replace")


def _record(line: str) -> str:
    try:
        return _render(json.loads(line))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return line  # Tasks choose what they log, and an odd line is still evidence.


def _render(event: dict[str, Any]) -> str:
    message = str(event["event"])
    if message.startswith(("::group::", "::endgroup::")) and not event.get("sources"):
        return ""
    hidden = _SHOWN_APART | _ON_EVERY_EVENT
    fields = "".join(f" {key}={value}" for key, value in event.items() if key not in hidden and value is not None)
    head = ""
    if event.get("timestamp"):
        place = f"{event.get('filename') or event.get('logger') or 'task'}:{event.get('lineno') or 0}"
        head = f"[{event['timestamp']}] {{{place}}} {str(event.get('level') or 'info').upper()} - "
    return "\n".join([head + message + fields, *_traceback(event.get("error_detail") or [])])


def _traceback(outermost_first: list[dict[str, Any]]) -> Iterator[str]:
    for depth, error in reversed(list(enumerate(outermost_first))):
        yield "Traceback (most recent call last):"
        for frame in error.get("frames") or ():
            yield f'  File "{frame["filename"]}", line {frame["lineno"]}, in {frame["name"]}'
        yield f"{error['exc_type']}: {error['exc_value']}"
        yield from (f"  {note}" for note in error.get("exc_notes") or ())
        for member in error.get("exceptions") or ():
            yield from _traceback(member)
        if depth:
            yield _CAUSED if error.get("is_cause") else _DURING
