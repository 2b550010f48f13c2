"""Logs on a disk that ARIA can see, such as a mounted share or a log shipper's folder."""

import asyncio
import os
import stat
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Literal

from agents.common.host_names import same_host
from agents.common.wording import counted
from agents.extractor.preparing import NOT_LOGS
from agents.models import LogQuery
from agents.ports import LogFile, LogListing, LogSource, UpstreamError
from connectors.common.folders import TooManyEntriesError, entries_of, walk
from connectors.common.network import Network
from connectors.common.settings import LocalPath, Section, ZoneName

Reader = Callable[[Path, Path, int, int], Awaitable[bytes]]


class FilesSettings(Section):
    type: Literal["files"]
    root: LocalPath
    timezone: ZoneName = "UTC"


class FilesSource(LogSource):
    """Reads `<root>/<host>/…`."""

    name = "files"
    settings_model = FilesSettings

    def __init__(self, settings: FilesSettings, network: Network | None = None) -> None:
        if not settings.root.is_dir():
            raise ValueError(f"the folder {settings.root} does not exist")
        self._settings = settings
        self._listed: tuple[object, list[str]] = None, []
        try:
            self._hosts = self._list_hosts()
        except UpstreamError as error:
            raise ValueError(str(error)) from None

    async def known_hosts(self) -> Sequence[str]:
        self._hosts = await asyncio.to_thread(self._list_hosts)
        return self._hosts

    def serves(self, host: str) -> bool:
        return self._folder_of(host) is not None

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        host = query.target.name
        if (folder := self._folder_of(host)) is None:
            raise UpstreamError("rejected", f"There is no folder for {host}.")
        yield await asyncio.to_thread(self._list_logs, folder, host)

    async def check(self) -> str:
        if not (hosts := await self.known_hosts()):
            return f"{self._settings.root} has no folder for a host yet."
        listing = await asyncio.to_thread(self._list_logs, self._settings.root / hosts[0], hosts[0])
        for file in listing.files[:1]:
            await file.read(0, 64)
        return f"It sees {counted(len(hosts), 'host')}, and {counted(len(listing.files), 'file')} of {hosts[0]}."

    def _list_logs(self, folder: Path, host: str) -> LogListing:
        if not _is_inside(folder, _real(self._settings.root)):
            raise UpstreamError("forbidden", f"The folder of {host} links outside the source's root.")
        return list_logs(folder, host, self._settings.timezone, _read_on_thread)

    def _list_hosts(self) -> list[str]:
        """Each ticket asks twice, and a site has thousands. A coarse clock can hide a change, for a second at most."""
        try:
            status, (listed_at, hosts) = self._settings.root.stat(), self._listed
            version = status.st_mtime_ns, status.st_ctime_ns, status.st_nlink, int(time.monotonic())
            if version != listed_at:
                hosts = [entry.name for entry in entries_of(self._settings.root) if entry.is_dir()]
                self._listed = version, hosts
            return hosts
        except OSError as error:
            raise UpstreamError("unreachable", f"Cannot list {self._settings.root}: {error.strerror}.") from None

    def _folder_of(self, host: str) -> Path | None:
        # Only names that the listing gave are ever joined to the root.
        name = host if host in self._hosts else next((known for known in self._hosts if same_host(known, host)), None)
        return self._settings.root / name if name else None


@dataclass
class CopiedLogs(LogSource):
    """Files that someone handed over. Copying may have reset their times."""

    places: Mapping[str, Path]
    """For each host, a file or a folder."""
    baselines: Mapping[str, Path]
    timezone: str = "UTC"
    name: str = "files"
    copied_after: datetime | None = None
    """A file's time is its own, and not that of the copy, if it is earlier."""
    left_out: str = ""

    async def known_hosts(self) -> Sequence[str]:
        return list(self.places)

    def serves(self, host: str) -> bool:
        return host in self.places

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        host = query.target.name
        listing = list_logs(self.places[host], host, self.timezone, _read_at_once)
        files = [file if self._has_own_time(file) else replace(file, modified=None) for file in listing.files]
        if host in self.baselines:
            files += [
                replace(file, is_baseline=True)
                for file in list_logs(self.baselines[host], host, self.timezone, _read_at_once).files
            ]
        yield replace(listing, files=files, left_out="; ".join(filter(None, (self.left_out, listing.left_out))))

    def _has_own_time(self, file: LogFile) -> bool:
        return bool(file.modified and self.copied_after and file.modified < self.copied_after)


def list_logs(place: Path, host: str, timezone: str, read: Reader) -> LogListing:
    base = place if place.is_dir() else place.parent
    inside = _real(place)
    problems: list[str] = []
    try:
        found = list(_regular_files(place, problems))
    except TooManyEntriesError as error:
        raise UpstreamError("rejected", f"{error.strerror}.") from None
    if problems and not found:
        raise UpstreamError("forbidden", f"{problems[0]}.")
    files = [
        LogFile(
            host=host,
            path=Path(path).relative_to(base).as_posix().encode(errors="replace").decode(),
            size=status.st_size,
            read=partial(read, Path(path), inside),
            modified=datetime.fromtimestamp(status.st_mtime, UTC),
            timezone=timezone,
        )
        for path, status in found
    ]
    return LogListing(files, query=f"files of {host}", left_out="; ".join(problems[:3]))


def _regular_files(place: Path, problems: list[str]) -> Iterator[tuple[str, os.stat_result]]:
    if not place.is_dir():
        yield str(place), place.stat()
        return
    inside, seen = _real(place), set()
    for entry in walk(place, problems):
        try:
            status = entry.stat()
        except OSError:
            continue  # rotated away since the folder was read, or a dangling link
        identity = (status.st_dev, status.st_ino or entry.inode())  # Windows leaves st_ino at 0 here.
        if entry.name.endswith(NOT_LOGS):
            continue
        if entry.is_symlink() and not _is_inside(Path(entry.path), inside):
            problems.append(f"{entry.name} links outside the folder")
        elif stat.S_ISREG(status.st_mode) and identity not in seen:
            seen.add(identity)
            yield entry.path, status


def _real(path: Path) -> Path:
    """Unlike `Path.resolve`, this does not raise on a loop of links."""
    return Path(os.path.realpath(path))


def _is_inside(path: Path, real_folder: Path) -> bool:
    return _real(path).is_relative_to(real_folder)


async def _read_on_thread(path: Path, inside: Path, offset: int, length: int) -> bytes:
    """A mounted share can hang, and others can write to it."""

    def read() -> bytes:
        # The file may have been replaced by a link since it was listed.
        if not _is_inside(path, inside):
            raise UpstreamError("forbidden", f"{path.name} links outside the folder.")
        return _read(path, offset, length)

    return await asyncio.to_thread(read)


async def _read_at_once(path: Path, _inside: Path, offset: int, length: int) -> bytes:
    """For many small files, handing each to a thread costs more than reading it."""
    return _read(path, offset, length)


def _read(path: Path, offset: int, length: int) -> bytes:
    try:
        with path.open("rb") as file:
            file.seek(offset)
            return file.read(length)
    except OSError as error:
        raise UpstreamError("forbidden", f"{error.strerror}.") from None
