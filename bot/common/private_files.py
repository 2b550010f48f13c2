"""Keeps ARIA's data from the machine's other users, whatever the umask is and whatever made the files."""

import logging
import stat
from pathlib import Path

from agents.common.events import log_event

_OTHERS = stat.S_IRWXG | stat.S_IRWXO
_OUR_FILES = ("aria.db*", "aria*.db", "aria.lock", "logs/aria.log*")


def make_private(data_folder: Path) -> None:
    """A folder that also holds somebody else's files, as `.` or /var/tmp would, keeps its mode."""
    ours = {path for pattern in _OUR_FILES for path in data_folder.glob(pattern)}
    try:
        for folder in (data_folder / "logs", data_folder):
            if folder.is_dir() and all(path in ours or path.name == "lost+found" for path in folder.iterdir()):
                ours.add(folder)
        for path in sorted(ours, reverse=True):
            if path.exists() and (mode := path.stat().st_mode) & _OTHERS:
                path.chmod(stat.S_IMODE(mode) & ~_OTHERS)
    except OSError as error:
        log_event("data_not_private", logging.WARNING, reason=f"Cannot restrict {error.filename}: {error.strerror}.")
