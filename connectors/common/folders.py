"""Lists folders on disk, and refuses one that holds too much before it has cost time or memory."""

import errno
import os
from itertools import islice
from pathlib import Path

MOST_ENTRIES = 50_000


class TooManyEntriesError(OSError):
    def __init__(self, folder: Path) -> None:
        reason = f"The folder holds over {MOST_ENTRIES:,} files and folders; name a smaller one, or move old files away"
        super().__init__(errno.E2BIG, reason, str(folder))


def entries_of(folder: Path) -> list[os.DirEntry[str]]:
    """By name, without hidden ones."""
    return _visible(_listed(folder, MOST_ENTRIES))


def walk(root: Path, problems: list[str]) -> list[os.DirEntry[str]]:
    """All but folders and hidden entries, at any depth. A link to a folder is given, and not followed."""
    found: list[os.DirEntry[str]] = []
    waiting, room = [root], MOST_ENTRIES
    while waiting:
        folder = waiting.pop()
        try:
            entries = _listed(folder, room)
        except TooManyEntriesError:
            raise TooManyEntriesError(root) from None
        except OSError as error:
            problems.append(f"Cannot list {folder.name}: {error.strerror}")
            continue
        room -= len(entries)
        entries = _visible(entries)
        found += (entry for entry in entries if not entry.is_dir(follow_symlinks=False))
        waiting += (Path(entry.path) for entry in reversed(entries) if entry.is_dir(follow_symlinks=False))
    return found


def _listed(folder: Path, most: int) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as listing:
        entries = list(islice(listing, most + 1))
    if len(entries) > most:
        raise TooManyEntriesError(folder)
    return entries


def _visible(entries: list[os.DirEntry[str]]) -> list[os.DirEntry[str]]:
    return sorted((entry for entry in entries if not entry.name.startswith(".")), key=lambda entry: entry.name)
