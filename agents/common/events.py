"""Log events. They go through the standard library, so that the agents need not import the renderer."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

Listener = Callable[[str, Mapping[str, Any]], None]

_log = logging.getLogger("aria")
_listeners: list[Listener] = []


def log_event(
    name: str, severity: int = logging.INFO, /, *, error: BaseException | None = None, **fields: object
) -> None:
    _log.log(severity, name, extra={"fields": fields}, exc_info=error)
    for listener in tuple(_listeners):
        try:
            listener(name, fields)
        except Exception:  # noqa: BLE001  Telemetry must not cost a diagnosis.
            _log.exception("listener_failed")


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """It hears every event whatever the log level, in the task that logged it."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)
