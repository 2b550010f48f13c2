"""Reads gzip, bzip2, xz, zstd and plain bytes alike."""

import io
from collections.abc import Iterator
from typing import IO

from xopen import xopen

from agents.ports import UpstreamError

MOST_EXPANSION = 250
_ALWAYS_UNPACKED = 8 << 20


class UnreadableError(Exception):
    """The message finishes the sentence "This file …"."""


def decompressed(file: IO[bytes], step: int = 1 << 16) -> Iterator[bytes]:
    """What comes before a fault is given first."""
    given = 0
    try:
        stream: io.BufferedIOBase = xopen(file, "rb", threads=0)  # type: ignore[assignment]
        # The buffer that xopen puts around zstd would drop what it holds when the file ends in mid-frame.
        wrapper = stream
        if isinstance(raw := getattr(wrapper, "raw", None), io.BufferedIOBase):
            stream = raw
        while block := stream.read1(step):
            yield block
            check_expansion(given := given + len(block), file.tell())
    except EOFError:
        raise UnreadableError("is compressed, and was cut short") from None
    except (UnreadableError, UpstreamError):
        raise
    except Exception:  # noqa: BLE001  Each format has errors of its own.
        raise UnreadableError("is compressed, and damaged") from None


def check_expansion(unpacked: int, size: int) -> None:
    if unpacked > max(_ALWAYS_UNPACKED, MOST_EXPANSION * size):
        read = f"only its first {unpacked >> 20} MB were read"
        raise UnreadableError(f"unpacks to over {MOST_EXPANSION} times its size, so {read}")
