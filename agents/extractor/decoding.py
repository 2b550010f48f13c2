"""Turns a file that cannot be read at an offset, being gzipped or UTF-16, into chunks of whole records."""

import asyncio
import codecs
import zlib
from collections.abc import AsyncIterator, Iterator

from agents.extractor.lines import STAMPED, clean, form_of
from agents.ports import LogFile

CHUNK_BYTES = 2 << 20
_LONGEST_RECORD = 4 * CHUNK_BYTES
MOST_EXPANSION = 250
_ALWAYS_UNZIPPED = 8 << 20
_ZIPPED_STEP = 2 << 10
"""Gzip expands about a thousand times at most, so one step gives no more than a chunk."""
_GZIP = b"\x1f\x8b"
_CONTROL = bytes(set(range(1, 32)) - set(b"\t\n\r\x1b\x08\x0c"))


class UnreadableError(Exception):
    """The message finishes the sentence "This file …"."""


def is_seekable(head: bytes) -> bool:
    return not head.startswith(_GZIP) and _wide_encoding(head) is None and not _is_binary(head)


async def whole_records(file: LogFile) -> AsyncIterator[bytes]:
    held = b""
    try:
        async for block in _as_utf8(_unzipped(_blocks(file))):
            held += block
            if len(held) >= CHUNK_BYTES and (cut := _last_record_start(held)):
                yield held[:cut]
                held = held[cut:]
            elif not block:
                yield b""  # The reader gets to look at its clock, though a file may unzip to nothing for ever.
    except UnreadableError:
        yield held
        raise
    yield held


async def _blocks(file: LogFile) -> AsyncIterator[bytes]:
    # The size is the one that was listed, so a file that keeps growing still has an end.
    for offset in range(0, file.size, CHUNK_BYTES):
        yield await file.read(offset, min(CHUNK_BYTES, file.size - offset))


async def _unzipped(blocks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    data = await anext(blocks, b"")
    if not data.startswith(_GZIP):
        yield data
        async for block in blocks:
            yield block
        return
    unzipper = _Unzipper()
    while data:
        texts = unzipper.texts(data)
        while (text := await asyncio.to_thread(next, texts, None)) is not None:
            yield text
        data = b"" if unzipper.is_in_padding else await anext(blocks, b"")
    if not unzipper.is_whole:
        raise UnreadableError("is a gzip file that was cut short")


class _Unzipper:
    """Of any number of gzip members in a row."""

    def __init__(self) -> None:
        self.is_in_padding = False
        self._member = zlib.decompressobj(wbits=31)
        self._bytes_in = self._bytes_out = 0

    @property
    def is_whole(self) -> bool:
        return self._member.eof

    def texts(self, block: bytes) -> Iterator[bytes]:
        """About a chunk at a time. What came before a fault is given first."""
        held = bytearray()
        try:
            for start in range(0, len(block), _ZIPPED_STEP):
                held += self._unzip(block[start : start + _ZIPPED_STEP])
                if len(held) >= CHUNK_BYTES:
                    yield bytes(held)
                    held.clear()
        except UnreadableError:
            yield bytes(held)
            raise
        yield bytes(held)

    def _unzip(self, data: bytes) -> bytes:
        if self._bytes_out > max(_ALWAYS_UNZIPPED, MOST_EXPANSION * self._bytes_in):
            read = f"only its first {self._bytes_out >> 20} MB were read"
            raise UnreadableError(f"unzips to over {MOST_EXPANSION} times its size, so {read}")
        self._bytes_in += len(data)
        texts = []
        while data and not self.is_in_padding:
            if self._member.eof:
                if not data.strip(b"\0"):
                    self.is_in_padding = True
                    break
                self._member = zlib.decompressobj(wbits=31)
            try:
                texts.append(self._member.decompress(data))
            except zlib.error:
                raise UnreadableError("is a damaged gzip file") from None
            data = self._member.unused_data
        self._bytes_out += sum(map(len, texts))
        return b"".join(texts)


async def _as_utf8(blocks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    head = await anext(blocks, b"")
    encoding = _wide_encoding(head)
    if encoding is None and _is_binary(head):
        raise UnreadableError("is not text")
    decoder = codecs.getincrementaldecoder(encoding)(errors="replace") if encoding else None
    yield decoder.decode(head).encode() if decoder else head
    async for block in blocks:
        yield decoder.decode(block).encode() if decoder else block


def _wide_encoding(head: bytes) -> str | None:
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = head[0:200:2], head[1:200:2]
    if len(odd) >= 4 and odd.count(0) > 0.8 * len(odd) and not even.count(0):
        return "utf-16-le"
    if len(odd) >= 4 and even.count(0) > 0.8 * len(even) and not odd.count(0):
        return "utf-16-be"
    return None


def _is_binary(head: bytes) -> bool:
    sample = head[:4096].replace(b"\0", b"")
    return len(sample) - len(sample.translate(None, _CONTROL)) > max(16, len(sample) // 16)


def _last_record_start(data: bytes) -> int:
    """Where to cut so that no record is split, or 0 to wait for more."""
    last_line = end = data.rfind(b"\n")
    for _ in range(2000):
        if end <= 0:
            break
        start = data.rfind(b"\n", 0, end) + 1
        if start and form_of(clean(data[start : min(end, start + 2000)])).kind == STAMPED:
            return start
        end = start - 1
    return last_line + 1 or (len(data) if len(data) >= _LONGEST_RECORD else 0)
