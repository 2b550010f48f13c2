"""Reads gzip, bzip2, xz, zstd and plain bytes alike."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import IO, Any

from xopen import xopen

from agents.ports import UpstreamError

MOST_EXPANSION = 250
_ALWAYS_UNPACKED = 8 << 20
_BLOCK = 1 << 16
_LAST_STEP = 128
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


def decompressed(file: IO[bytes]) -> Iterator[bytes]:
    """What comes before a fault is given first."""
    size, given, held = file.seek(0, io.SEEK_END), file.seek(0), list[bytes]()
    try:
        stream: io.BufferedIOBase = xopen(_ShortReads(file), "rb", threads=0)  # type: ignore[call-overload]
        # The buffer that xopen puts around zstd would drop what it holds when the file ends in mid-frame.
        wrapper = stream
        if isinstance(raw := getattr(wrapper, "raw", None), io.BufferedIOBase):
            stream = raw
        while True:
            # The read that meets the end of a cut file gives nothing, so the last ones are short.
            step = _LAST_STEP if size - file.tell() <= 2 * _INPUT_STEP else _BLOCK
            held.extend(islice(iter(partial(stream.read1, step), b""), _BLOCK // step))
            if not held:
                return
            block, held = b"".join(held), []
            yield block
            check_expansion(given := given + len(block), file.tell())
    except (UnreadableError, UpstreamError):
        raise
    except Exception as error:  # noqa: BLE001  Each format has errors of its own.
        if held:
            yield b"".join(held)
        fault = "was cut short" if isinstance(error, EOFError) else "damaged"
        raise UnreadableError(f"is compressed, and {fault}") from None


def check_expansion(unpacked: int, size: int) -> None:
    if unpacked > max(_ALWAYS_UNPACKED, MOST_EXPANSION * size):
        read = f"only its first {unpacked >> 20} MB were read"
        raise UnreadableError(f"unpacks to over {MOST_EXPANSION} times its size, so {read}")
