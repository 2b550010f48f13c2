"""Expands the configured globs on a host, a level at a time and every folder of a level at once."""

import asyncio
import posixpath
import re
import stat
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from functools import partial
from typing import NamedTuple

from asyncssh import SFTPAttrs

from agents.ports import LogFile, LogListing, UpstreamError
from connectors.logs.ssh.session import PathError, Session, printable
from connectors.logs.ssh.settings import SshSettings

MAX_FILES = 500
MAX_FOLDERS = 2_000
MAX_ENTRIES = 100_000
FOLDERS_AT_ONCE = 16
_ACL = "give ARIA's account an ACL with setfacl"
WILDCARD = re.compile(rb"[*?\[]")
EVERYTHING = (b"**", b"*")

Parts = tuple[bytes, ...]


class Entry(NamedTuple):
    path: bytes
    real_path: bytes
    attrs: SFTPAttrs

    @property
    def mode(self) -> int:
        return self.attrs.permissions or 0


Remainder = tuple[Entry, Parts]
"""A place that has been reached, and what remains of the glob."""


async def list_logs(session: Session, settings: SshSettings, since: datetime | None = None) -> LogListing:
    """A file that was last written before `since` is no loss if there is no room for it."""
    search = _Search(session)
    await search.expand(settings.globs)
    readable, untried = await search.newest_readable()
    problems = sorted(search.problems.items())
    if not readable and problems:
        raise next((error for _, error in problems if error.failure == "forbidden"), problems[0][1])
    left_out = []
    if lost := sum(not (since and 0 < (entry.attrs.mtime or 0) < since.timestamp()) for entry in untried):
        left_out.append(f"{lost} older files beyond the newest {MAX_FILES}")
    if search.is_cut_short:
        left_out.append("some folders, as `paths` covers too much to list")
    if problems:
        others = f" and {len(problems) - 3} more" if len(problems) > 3 else ""
        mend = f" ({_ACL})" if any(error.failure == "forbidden" for _, error in problems) else ""
        left_out.append(f"could not read {', '.join(printable(path) for path, _ in problems[:3])}{others}{mend}")
    files = [_log_file(session, entry, settings.timezone) for entry in readable]
    return LogListing(
        files,
        query=" ".join([*(f"preset:{name}" for name in settings.preset), *settings.paths]),
        left_out="; ".join(left_out),
    )


def _log_file(session: Session, entry: Entry, timezone: str) -> LogFile:
    size, written = entry.attrs.size or 0, entry.attrs.mtime
    return LogFile(
        host=session.host,
        path=printable(entry.path),
        size=size,
        read=partial(session.read, entry.real_path, size),
        modified=datetime.fromtimestamp(written, UTC) if written else None,
        timezone=timezone,
    )


class _Search:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._files: dict[bytes, Entry] = {}
        self._folders: dict[bytes, list[tuple[bytes, SFTPAttrs]]] = {}
        self._visited: set[tuple[bytes, Parts]] = set()
        self._room = MAX_ENTRIES
        self._folders_left = MAX_FOLDERS
        self._listers = asyncio.Semaphore(FOLDERS_AT_ONCE)
        self.problems: dict[bytes, UpstreamError] = {}
        self.is_cut_short = False

    async def expand(self, globs: tuple[str, ...]) -> None:
        root = Entry(b"/", b"/", SFTPAttrs(permissions=stat.S_IFDIR))
        ahead = [(root, tuple(part for part in glob.encode().split(b"/") if part not in (b"", b"."))) for glob in globs]
        while ahead:
            following = await asyncio.gather(*(self._advance(*place) for place in ahead))
            ahead = [place for group in following for place in group if self._is_folder_to_visit(*place)]

    async def newest_readable(self) -> tuple[list[Entry], list[Entry]]:
        """The files to serve, and those that there was no room for."""
        waiting = sorted(self._files.values(), key=lambda entry: (-(entry.attrs.mtime or 0), entry.path))
        readable: list[Entry] = []
        while waiting and (room := MAX_FILES - len(readable)):
            batch, waiting = waiting[:room], waiting[room:]
            verdicts = await asyncio.gather(*map(self._can_read, batch))
            readable += [entry for entry, can_read in zip(batch, verdicts, strict=True) if can_read]
        return readable, waiting

    def _is_folder_to_visit(self, entry: Entry, parts: Parts) -> bool:
        """Collects the entry if it is a wanted file. A link gives way to the file's own name."""
        is_new = entry.real_path not in self._files or entry.path == entry.real_path
        if stat.S_ISREG(entry.mode) and not parts and is_new:
            self._files[entry.real_path] = entry
        if not stat.S_ISDIR(entry.mode) or (entry.real_path, parts) in self._visited:
            return False
        self._visited.add((entry.real_path, parts))
        return True

    async def _advance(self, folder: Entry, parts: Parts) -> list[Remainder]:
        parts = EVERYTHING if parts in ((), (b"**",)) else parts
        plain = next((index for index, part in enumerate(parts) if WILDCARD.search(part)), len(parts))
        if plain:
            # Plain names need no listing, which the folders above them may not allow.
            entry = await self._resolve(posixpath.join(folder.path, *parts[:plain]))
            return [(entry, parts[plain:])] if entry else []
        children = await self._children(folder, parts[0])
        if parts == EVERYTHING:
            return [(child, ()) for child in children]
        if parts[0] == b"**":
            return [(folder, parts[1:]), *((child, parts) for child in children)]
        return [(child, parts[1:]) for child in children]

    async def _children(self, folder: Entry, pattern: bytes) -> list[Entry]:
        children: list[Entry] = []
        links: list[Entry] = []
        for name, attrs in await self._entries(folder):
            # As in a shell, a hidden name has to be asked for.
            if fnmatchcase(name, pattern) and (pattern.startswith(b".") or not name.startswith(b".")):
                child = Entry(posixpath.join(folder.path, name), posixpath.join(folder.real_path, name), attrs)
                (links if stat.S_ISLNK(child.mode) else children).append(child)
        return [*children, *filter(None, await asyncio.gather(*(self._resolve(link.path) for link in links)))]

    async def _entries(self, folder: Entry) -> list[tuple[bytes, SFTPAttrs]]:
        if folder.real_path in self._folders:
            return self._folders[folder.real_path]
        async with self._listers:
            if self._folders_left <= 0 or self._room <= 0:
                self.is_cut_short = True
                return []
            self._folders_left -= 1
            try:
                entries = await self._session.entries(folder.real_path, self._room)
            except PathError as error:
                self._note(folder.path, error)
                entries = []
        self._room -= len(entries)
        self.is_cut_short |= self._room <= 0
        self._folders[folder.real_path] = entries
        return entries

    async def _resolve(self, path: bytes) -> Entry | None:
        try:
            return Entry(path, *await self._session.resolve(path))
        except PathError as error:
            self._note(path, error)
            return None

    async def _can_read(self, entry: Entry) -> bool:
        """Only a file that is not open to everyone costs a round trip."""
        if not entry.mode & stat.S_IROTH:
            try:
                await self._session.read(entry.real_path, size=0, offset=0, length=0)
            except PathError as error:
                self._note(entry.path, error)
                return False
        return True

    def _note(self, path: bytes, error: PathError) -> None:
        # One list of paths serves hosts of many roles, so a missing path is no problem.
        if not error.is_missing:
            self.problems[path] = error
