"""Reads gzip, bzip2, xz, zstd and plain bytes alike."""

import io
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from typing import IO, Any

from xopen import xopen

from agents.ports import UpstreamError

MOST_EXPANSION = 250
_ALWAYS_UNPACKED = 8 << 20
_BLOCK = 1 << 16
_SHORT_STEP = 128
_INPUT_STEP = 1 << 15


class UnreadableError(Exception):
    """The message finishes the sentence "This file …"."""


class _ShortReads(io.RawIOBase):
    """Keeps a decompressor from reading far ahead, so that the file's position tells how much it has used."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def peek(self, length: int) -> bytes:
        data = self._file.read(length)
        self._file.seek(-len(data), io.SEEK_CUR)
        return data

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(min(len(buffer), _INPUT_STEP))
        buffer[: len(data)] = data
        return len(data)

    read1 = io.RawIOBase.read


def is_compressed(head: bytes) -> bool:
    return _is_magic(head[:6])


@lru_cache(maxsize=256)
def _is_magic(start: bytes) -> bool:
    return xopen(plain := io.BytesIO(start), "rb", threads=0) is not plain


def decompressed(file: IO[bytes], block_bytes: int = _BLOCK) -> Iterator[bytes]:
    """What comes before a fault is given first."""
    given = 0
    try:
        for block in _blocks(file, block_bytes):
            yield block
            check_expansion(given := given + len(block), file.tell())
    except (UnreadableError, UpstreamError):
        raise
    except Exception as error:  # noqa: BLE001  Each format has errors of its own.
        if rest := _up_to_the_fault(file, given, block_bytes):
            yield rest
        fault = "was cut short" if isinstance(error, EOFError) else "damaged"
        raise UnreadableError(f"is compressed, and {fault}") from None


def _blocks(file: IO[bytes], step: int, skipped: int = 0) -> Iterator[bytes]:
    file.seek(0)
    stream: io.BufferedIOBase = xopen(_ShortReads(file), "rb", threads=0)  # type: ignore[call-overload]
    # The buffer that xopen puts around zstd would drop what it holds when the file ends in mid-frame.
    read = raw.read1 if isinstance(raw := getattr(stream, "raw", None), io.BufferedIOBase) else stream.read1
    while skipped and (block := read(min(skipped, _BLOCK))):
        skipped -= len(block)
    yield from iter(partial(read, step), b"")


def _up_to_the_fault(file: IO[bytes], given: int, most: int) -> bytes:
    """The read that meets a fault gives nothing, so that stretch is read again in short steps."""
    held: list[bytes] = []
    with suppress(Exception):
        held.extend(islice(_blocks(file, _SHORT_STEP, given), most // _SHORT_STEP))
    return b"".join(held)


def check_expansion(unpacked: int, size: int) -> None:
    if unpacked > max(_ALWAYS_UNPACKED, MOST_EXPANSION * size):
        read = f"only its first {unpacked >> 20} MB were read"
        raise UnreadableError(f"unpacks to over {MOST_EXPANSION} times its size, so {read}")
