"""Keeps up with the runbooks in a folder."""

import logging
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from agents.common.encodings import decode_text
from agents.common.events import log_event
from connectors.common.folders import TooManyEntriesError, walk
from connectors.runbooks.documents import parse_runbook
from connectors.runbooks.index import Page

_SUFFIXES = (".md", ".markdown", ".txt", ".text", ".rst")
_LARGEST_FILE = 1 << 20
_WORDS_LOCK = "~$"
"""The lock file that Word leaves beside an open document."""


class Folder:
    def __init__(self, root: Path, prefix: str = "") -> None:
        self._root, self._prefix = root, prefix
        self._known: dict[tuple[Path, int, int, int], Page | None] = {}

    def pages(self) -> list[Page]:
        """Reads only the files that are new or have changed since the last call."""
        self._known = {
            version: self._known[version] if version in self._known else self._read(version[0])
            for version in self._versions()
        }
        return [page for page in self._known.values() if page]

    def _versions(self) -> Iterator[tuple[Path, int, int, int]]:
        problems: list[str] = []
        try:
            entries = walk(self._root, problems)
        except TooManyEntriesError as error:
            _skip(self._root, error.strerror)
            return
        for problem in problems:
            _skip(self._root, problem)
        for entry in entries:
            if entry.name.startswith(_WORDS_LOCK) or not entry.name.lower().endswith(_SUFFIXES):
                continue
            try:
                status = entry.stat()
            except OSError as error:
                _skip(entry.path, error.strerror)
                continue
            if stat.S_ISREG(status.st_mode):
                yield Path(entry.path), status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def _read(self, path: Path) -> Page | None:
        try:
            text = self._text_of(path)
        except (OSError, ValueError) as error:
            _skip(path, str(error))
            return None
        name = decode_text(os.fsencode(path.relative_to(self._root).as_posix()))
        return Page(parse_runbook(self._prefix + name, text)) if text.strip() else None

    def _text_of(self, path: Path) -> str:
        # Runbooks are quoted in Slack, so a link must not bring in some other file of this host.
        if not path.resolve().is_relative_to(self._root.resolve()):
            raise ValueError("it links to a file outside the folder")
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
        if len(data) > _LARGEST_FILE:
            raise ValueError(f"it is larger than {_LARGEST_FILE >> 20} MB")
        if "\0" in (text := decode_text(data)):
            raise ValueError("it is not text, or it mixes encodings")
        return text


def _skip(path: object, reason: str | None) -> None:
    log_event("runbook_skipped", logging.WARNING, path=str(path), reason=reason)
