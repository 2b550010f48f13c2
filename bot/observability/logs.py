"""One structlog stream for ARIA's events and every library's. Nothing reaches it unredacted."""

import logging
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TextIO

from agents.redaction.masking import redact
from agents.redaction.secret_shapes import MASK
from bot.common.errors import SetupError
from bot.settings.environment import Environment

SCHEMA_VERSION = "1"
_PERSONAL = ("short_description", "description", "caller")
_DAYS_KEPT = 30
_SECRET_VARIABLE = re.compile(r"(?:TOKEN|PASSWORD|PASSPHRASE|SECRET|API_KEY)$", re.IGNORECASE)
_LONGEST_WORD = 64
_SHORTEST_SECRET = 8
"""Masking a shorter one would also mask ordinary words."""

Event = dict[str, Any]
_run: ContextVar[tuple[str, str] | None] = ContextVar("run", default=None)


@contextmanager
def run_context(run_id: str, incident_number: str) -> Iterator[None]:
    token = _run.set((run_id, incident_number))
    try:
        yield
    finally:
        _run.reset(token)


def current_run() -> tuple[str, str] | None:
    """Its id and its incident's number."""
    return _run.get()


def configure_logs(environment: Environment, stream: TextIO, default_level: str, folder: Path | None = None) -> None:
    events = _Events(show_personal=environment.aria_log_pii == "allow")
    handlers: list[logging.Handler] = [logging.StreamHandler(stream)]
    handlers[0].setFormatter(_Formatter(events, environment.aria_log_format == "json", stream.isatty()))
    if folder:
        from logging.handlers import TimedRotatingFileHandler

        try:
            folder.mkdir(parents=True, exist_ok=True)
            file = TimedRotatingFileHandler(
                folder / "aria.log", "midnight", backupCount=_DAYS_KEPT, encoding="utf-8", utc=True
            )
        except OSError as error:
            raise SetupError(f"Cannot write logs in {folder} ({error.strerror}); check ARIA_LOG_DIR.") from None
        file.setFormatter(_Formatter(events, as_json=True))
        handlers.append(file)
    # Below a warning, libraries log whole requests, with tokens and tickets in them.
    logging.basicConfig(level=logging.WARNING, handlers=handlers, force=True)
    logging.getLogger("aria").setLevel((environment.aria_log_level or default_level).upper())
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # On a full disk it would print each event again, unredacted.


class _Formatter(logging.Formatter):
    def __init__(self, events: "_Events", as_json: bool, colours: bool = False) -> None:
        super().__init__()
        self._events, self._as_json, self._colours = events, as_json, colours

    def format(self, record: logging.LogRecord) -> str:
        event = self._events.of(record)
        about = {"service": "aria", "schema_version": SCHEMA_VERSION} if self._as_json else {}
        return str(self._renderer(None, "", event | about))

    @cached_property
    def _renderer(self) -> Callable[[Any, str, Event], object]:
        """Built on the first event, because importing structlog is a tenth of a quiet `aria triage`."""
        import structlog

        if self._as_json:
            return structlog.processors.JSONRenderer()
        colours = self._colours and sys.platform != "win32"
        return structlog.dev.ConsoleRenderer(colors=colours, exception_formatter=structlog.dev.plain_traceback)


class _Events:
    def __init__(self, show_personal: bool) -> None:
        self._show_personal = show_personal
        # A password has no shape to know it by, but ARIA's own are known outright.
        values = (value.strip() for name, value in os.environ.items() if _SECRET_VARIABLE.search(name))
        self._own_secrets = [value for value in values if len(value) >= _SHORTEST_SECRET]
        # Most of an event is the same few names and ids, and masking them afresh was a fifth of a busy bot's work.
        self._masked_word = lru_cache(maxsize=2_048)(self._masked)
        self.of = lru_cache(maxsize=1)(self._event)
        """The console and the file get the same record, one after the other."""

    def _event(self, record: logging.LogRecord) -> Event:
        event: Event = {"event": record.getMessage(), "level": record.levelname.lower()}
        if record.exc_info and (error := record.exc_info[1]):
            event["exception"] = "".join(traceback.format_exception(error)).removesuffix("\n")
        if record.stack_info:
            event["stack_info"] = record.stack_info
        if run := _run.get():
            event["run_id"], event["incident_number"] = run
        event.update(getattr(record, "fields", {"logger": record.name}))
        timestamp = datetime.fromtimestamp(record.created, UTC).isoformat().replace("+00:00", "Z")
        return {name: self._cleaned(name, value) for name, value in event.items()} | {"timestamp": timestamp}

    def _cleaned(self, name: object, value: object) -> object:
        if value is None or isinstance(value, int | float):
            return value
        if isinstance(value, Mapping):
            return {str(key): self._cleaned(key, item) for key, item in value.items()}
        if isinstance(value, list | tuple | set):
            return [self._cleaned(name, item) for item in value]
        text = str(value)
        if name in _PERSONAL and not self._show_personal:
            return f"[REDACTED:{len(text)}]"
        return self._masked_word(text) if len(text) <= _LONGEST_WORD else self._masked(text)

    def _masked(self, text: str) -> str:
        for secret in self._own_secrets:
            text = text.replace(secret, MASK)
        return redact(text)
