"""Turns an archive or a dump into the logs that it holds. They are kept in one temporary file that has no name."""

import io
import posixpath
import re
import tempfile
import weakref
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import IO

from agents.common.host_names import UNNAMED_HOST, same_host
from agents.extractor import archives
from agents.extractor.archives import Piece, archive_pieces, is_archive
from agents.extractor.compression import UnreadableError, decompressed, is_compressed
from agents.extractor.decoding import chunks_of
from agents.extractor.dumps import splitter_for
from agents.extractor.streams import pulled
from agents.ports import LogFile

_HEAD_BYTES = 8 << 10
_IN_MEMORY = 4 << 20
_LAST_YEAR_2099 = 4.1e9
_IN_A_BUNDLE = re.compile(
    r"(?:[^/]+/)??(?:(baseline/)?logs/([^/]+)/(.+)|incident\.json|(?:baseline/)?(?:metrics|traces)/.+)"
)


class _Spool:
    def __init__(self) -> None:
        self.file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self.file.close)


@dataclass
class _Part:
    spool: _Spool
    modified: float | None
    starts: list[int] = field(default_factory=lambda: [0])
    """Of each piece within this log, and then its end."""
    places: list[int] = field(default_factory=list)
    """Of each piece in the spool."""

    def add(self, data: bytes) -> None:
        self.places.append(self.spool.file.seek(0, io.SEEK_END))
        self.starts.append(self.starts[-1] + self.spool.file.write(data))

    async def read(self, offset: int, length: int) -> bytes:
        end, blocks = min(offset + length, self.starts[-1]), []
        while offset < end:
            piece = bisect_right(self.starts, offset) - 1
            self.spool.file.seek(self.places[piece] + offset - self.starts[piece])
            blocks.append(self.spool.file.read(min(end, self.starts[piece + 1]) - offset))
            offset += len(blocks[-1])
        return b"".join(blocks)


def plain_head(head: bytes) -> bytes:
    """As much as a file's first bytes decompress to, up to enough to tell what it is."""
    return _head_of(io.BytesIO(head)) if is_compressed(head) else head[:_HEAD_BYTES]


def _head_of(stream: IO[bytes]) -> bytes:
    head = b""
    with suppress(UnreadableError):
        for block in decompressed(stream, _HEAD_BYTES):
            if len(head := head + block) >= _HEAD_BYTES:
                break
    return head


def is_packed(path: str, head: bytes) -> bool:
    """A block of bzip2 is too long for its first bytes to give anything, so there the name must tell."""
    plain = plain_head(head)
    return is_archive(plain) or splitter_for(plain) is not None or (not plain and path.endswith(archives.ENDINGS))


async def unpacked(file: LogFile, room: int) -> tuple[list[LogFile], str]:
    """Its logs, and what kept any from being read. `room` is in bytes."""
    spool, parts, gap = _Spool(), dict[tuple[str, str], _Part](), ""
    try:
        async for batch in pulled(file, lambda stream: _batches(_pieces(stream, file.path))):
            for path, data, host, modified in batch:
                if (room := room - len(data)) < 0 or len(parts) > archives.MOST_MEMBERS:
                    raise UnreadableError("holds more than the size limit, so only its start was read")
                parts.setdefault((host, path), _Part(spool, modified)).add(data)
    except UnreadableError as error:
        gap = f"{file.path} {error}"
    except OSError as error:
        gap = f"{file.path} could not be unpacked: {error.strerror}"
    files = [
        replace(
            file,
            host=host if host and not same_host(host, file.host) else file.host,
            path=path,
            size=part.starts[-1],
            read=part.read,
            modified=_own_time(part.modified, file),
        )
        for (host, path), part in parts.items()
    ]
    return _as_bundle(files) if file.host == UNNAMED_HOST else files, gap


def _pieces(stream: IO[bytes], path: str) -> Iterator[Piece]:
    head = _head_of(stream)
    split = None if is_archive(head) else splitter_for(head)
    folder = path if split else posixpath.dirname(path)
    for piece in split(chunks_of(stream)) if split else archive_pieces(stream):
        yield piece._replace(path=posixpath.join(folder, piece.path))


def _batches(pieces: Iterator[Piece]) -> Iterator[list[Piece]]:
    """Each trip from the thread costs more than a small file does."""
    batch, size = list[Piece](), 0
    try:
        for piece in pieces:
            batch.append(piece)
            if (size := size + len(piece.data) + 1000) > 1 << 20:
                yield batch
                batch, size = [], 0
    except UnreadableError:
        yield batch
        raise
    yield batch


def _own_time(modified: float | None, archive: LogFile) -> datetime | None:
    """What was packed may itself have been a copy, so its time counts only where the archive's does."""
    if archive.modified is None or not modified or not 1e9 < modified < _LAST_YEAR_2099:
        return None
    return datetime.fromtimestamp(modified, UTC)


def _as_bundle(files: list[LogFile]) -> list[LogFile]:
    """With the hosts that its folders name, if it is laid out as logs/<host>/."""
    places = [_IN_A_BUNDLE.fullmatch(file.path) for file in files]
    if not (all(places) or any(file.path.endswith("incident.json") for file in files)):
        return files
    logs = [(file, place) for file, place in zip(files, places, strict=True) if place and place[2]]
    return [replace(file, host=at[2], path=at[3], is_baseline=bool(at[1])) for file, at in logs] or files
