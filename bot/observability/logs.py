"""One structlog stream for ARIA's events and every library's. Nothing reaches it unredacted."""

import logging
import os
import re
import sys
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from contextvars import ContextVar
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

Event = MutableMapping[str, Any]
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
    show_personal = environment.aria_log_pii == "allow"
    handlers: list[logging.Handler] = [logging.StreamHandler(stream)]
    handlers[0].setFormatter(_Formatter(environment.aria_log_format == "json", show_personal, stream.isatty()))
    if folder:
        from logging.handlers import TimedRotatingFileHandler

        try:
            folder.mkdir(parents=True, exist_ok=True)
            file = TimedRotatingFileHandler(
                folder / "aria.log", "midnight", backupCount=_DAYS_KEPT, encoding="utf-8", utc=True
            )
        except OSError as error:
            raise SetupError(f"Cannot write logs in {folder} ({error.strerror}); check ARIA_LOG_DIR.") from None
        file.setFormatter(_Formatter(True, show_personal, False))
        handlers.append(file)
    # Below a warning, libraries log whole requests, with tokens and tickets in them.
    logging.basicConfig(level=logging.WARNING, handlers=handlers, force=True)
    logging.getLogger("aria").setLevel((environment.aria_log_level or default_level).upper())
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # On a full disk it would print each event again, unredacted.


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool, show_personal: bool, colours: bool) -> None:
        super().__init__()
        self._as_json, self._show_personal, self._colours = as_json, show_personal, colours
        # A password has no shape to know it by, but ARIA's own are known outright.
        values = (value.strip() for name, value in os.environ.items() if _SECRET_VARIABLE.search(name))
        self._own_secrets = [value for value in values if len(value) >= _SHORTEST_SECRET]
        # Most of an event is the same few names and ids, and masking them afresh was a fifth of a busy bot's work.
        self._masked_word = lru_cache(maxsize=2_048)(self._masked)

    def format(self, record: logging.LogRecord) -> str:
        return self._renderer.format(record)

    @cached_property
    def _renderer(self) -> logging.Formatter:
        """Built on the first event, because importing structlog is a tenth of a quiet `aria triage`."""
        import structlog

        console = structlog.dev.ConsoleRenderer(
            colors=self._colours and sys.platform != "win32", exception_formatter=structlog.dev.plain_traceback
        )
        return structlog.stdlib.ProcessorFormatter(
            processors=[
                structlog.stdlib.add_log_level,
                structlog.processors.format_exc_info,
                self._add_fields,
                structlog.processors.TimeStamper(fmt="iso", utc=True),  # After the masking, which is slow on new text.
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                structlog.processors.JSONRenderer() if self._as_json else console,
            ]
        )

    def _add_fields(self, _logger: object, _method: str, event: Event) -> Event:
        record: logging.LogRecord = event["_record"]
        if run := _run.get():
            event["run_id"], event["incident_number"] = run
        if self._as_json:
            event.update(service="aria", schema_version=SCHEMA_VERSION)
        event.update(getattr(record, "fields", {"logger": record.name}))
        for name, value in event.items():
            if name not in ("_record", "_from_structlog"):
                event[name] = self._cleaned(name, value)
        return event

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
