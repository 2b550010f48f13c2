"""Reads the files out of a tar or a zip, however the tar is compressed, within limits."""

import io
import posixpath
import stat
import tarfile
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import IO, NamedTuple

from xopen import xopen

from agents.extractor.compression import UnreadableError, check_expansion
from agents.ports import UpstreamError

MOST_MEMBERS = 50_000
MOST_BYTES = 2 << 30
ENDINGS = (".zip", ".tar", ".tgz", ".tbz2", ".txz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst")
_ZIP = b"PK\x03\x04"
_BLOCK = 1 << 20


class Piece(NamedTuple):
    """Some more of one file."""

    path: str
    data: bytes
    host: str = ""
    modified: float | None = None


def is_archive(head: bytes) -> bool:
    """Of a file's first bytes, decompressed."""
    return head.startswith(_ZIP) or (head[257:262] == b"ustar" and b"\0" in head[:257])


def archive_pieces(file: IO[bytes]) -> Iterator[Piece]:
    """Only regular files, under paths that stay inside. Hidden ones are left out, as they are from a folder."""
    size, given, seen = file.seek(0, io.SEEK_END), 0, set[str]()
    try:
        for number, (name, modified, member) in enumerate(_members(file)):
            if number >= MOST_MEMBERS:
                raise UnreadableError(f"holds over {MOST_MEMBERS:,} files, so only those were read")
            if member is None or not (path := _safe(name)):
                continue
            path += f".{number}" if path in seen else ""
            seen.add(path)
            yield Piece(path, b"", modified=modified)
            for block in iter(partial(member.read, _BLOCK), b""):
                yield Piece(path, block, modified=modified)
                check_expansion(given := given + len(block), size)
                if given > MOST_BYTES:
                    raise UnreadableError(f"unpacks to over {MOST_BYTES >> 30} GB, so only that much was read")
    except (UnreadableError, UpstreamError):
        raise
    except Exception:  # noqa: BLE001  Each format has errors of its own.
        raise UnreadableError("is an archive that is damaged, cut short or locked with a password") from None


def _members(file: IO[bytes]) -> Iterator[tuple[str, float | None, IO[bytes] | None]]:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    is_zip = file.read(len(_ZIP)) == _ZIP
    file.seek(0)
    if is_zip:
        with zipfile.ZipFile(file) as zipped:
            for entry in zipped.infolist():
                is_file = not (entry.is_dir() or stat.S_ISLNK(entry.external_attr >> 16))
                # A zip's times are in a zone that it does not name.
                yield entry.filename, None, zipped.open(entry) if is_file else None
        return
    with tarfile.open(fileobj=xopen(file, "rb", threads=0), mode="r|") as tar:
        for member in tar:
            yield member.name, member.mtime, tar.extractfile(member) if member.isreg() else None
            # A member that was passed over is unpacked all the same, on the way to the next.
            check_expansion(member.offset_data + member.size, size)


def _safe(name: str) -> str:
    parts = posixpath.normpath("/" + name.replace("\\", "/")).lstrip("/").split("/")
    is_hidden = any(part.startswith(".") or part == "__MACOSX" for part in parts)
    return "" if is_hidden else "/".join(parts).encode(errors="replace").decode()
