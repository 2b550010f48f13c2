"""Turns any file, compressed or in any encoding, into chunks of whole records in UTF-8."""

import codecs
import io
import re
from collections.abc import AsyncIterator, Iterator
from itertools import chain
from typing import IO

from agents.common.encodings import encoding_of
from agents.extractor.compression import UnreadableError, decompressed, is_compressed
from agents.extractor.lines import STAMPED, clean, form_of
from agents.extractor.streams import pulled
from agents.ports import LogFile

CHUNK_BYTES = 2 << 20
HEAD_BYTES = 4096
_LONGEST_RECORD = 4 * CHUNK_BYTES
_NOT_WORTH_A_THREAD = 16 << 10
_HOLE = re.compile(rb"\0{8,}")


class NotTextError(UnreadableError):
    pass


def is_seekable(head: bytes) -> bool:
    """Whether a file that starts so can be read as it is, from any offset."""
    return not is_compressed(head) and _encoding(head) == "utf_8"


async def whole_records(file: LogFile, one_to_a_line: bool = False) -> AsyncIterator[bytes]:
    """Raises `UnreadableError` after giving what it could. It stops at the listed size, though the file may grow."""
    if file.size <= CHUNK_BYTES:
        data = await file.read(0, file.size)
        if is_seekable(data[:HEAD_BYTES]):
            yield data
            return
        if file.size <= _NOT_WORTH_A_THREAD:
            for chunk in chunks_of(io.BytesIO(data), one_to_a_line):
                yield chunk
            return
        file = LogFile.of_text(file.host, file.path, data)
    elif is_seekable(await file.read(0, HEAD_BYTES)):
        held = b""
        for offset in range(0, file.size, CHUNK_BYTES):
            held += await file.read(offset, min(CHUNK_BYTES, file.size - offset))
            is_last = offset + CHUNK_BYTES >= file.size
            if cut := len(held) if is_last else _last_record_start(held, 0 if one_to_a_line else 2000):
                yield held[:cut]
                held = held[cut:]
        return
    async for chunk in pulled(file, lambda stream: chunks_of(stream, one_to_a_line)):
        yield chunk


def chunks_of(stream: IO[bytes], one_to_a_line: bool = False) -> Iterator[bytes]:
    held, wanted = bytearray(), CHUNK_BYTES
    try:
        for block in _as_utf8(decompressed(stream)):
            held += block
            if len(held) >= wanted:
                if cut := _last_record_start(data := bytes(held), 0 if one_to_a_line else 2000):
                    yield data[:cut]
                    del held[:cut]
                wanted = len(held) + CHUNK_BYTES
    except UnreadableError:
        yield bytes(held)
        raise
    yield bytes(held)


def _as_utf8(blocks: Iterator[bytes]) -> Iterator[bytes]:
    head = next(blocks, b"")
    if (encoding := _encoding(head[:HEAD_BYTES])) is None:
        raise NotTextError("is not text")
    blocks = chain([head], blocks)
    return blocks if encoding == "utf_8" else map(str.encode, codecs.iterdecode(blocks, encoding, "replace"))


def _encoding(head: bytes) -> str | None:
    """Only wide text is converted: a stray byte must not change how the rest of a log reads."""
    # A file that was truncated while open has runs of NULs.
    if b"\0" not in head or b"\0" not in _HOLE.sub(b"", head):
        return "utf_8"
    return encoding_of(head)


def _last_record_start(data: bytes, most_lines: int) -> int:
    """Where to cut so that no record is split, or 0 to wait for more."""
    last_line = end = data.rfind(b"\n")
    for _ in range(most_lines):
        if end <= 0:
            break
        start = data.rfind(b"\n", 0, end) + 1
        if start and form_of(clean(data[start : min(end, start + 2000)])).kind == STAMPED:
            return start
        end = start - 1
    return last_line + 1 or (len(data) if len(data) >= _LONGEST_RECORD else 0)
