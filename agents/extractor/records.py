"""Groups lines into records: a message with its stack trace, its causes and its details.

A line with zeros for its digits is its layout, and without them its shape. Each shape gets one character. A chunk thus
becomes a short string, a character a line, in which records are found, counted and located by C code.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, count, islice

import numpy as np
from numpy.typing import NDArray

from agents.extractor.lines import clean, form_of
from agents.extractor.timestamps import Stamp
from agents.signatures.alarm import alarm_of

Numbers = NDArray[np.intp]

DIGITS = b"0123456789"
DATED, DATELESS, UNSTAMPED = "D", "T", "-"
MORE = "\0"
"""Stands for each line of a record but the first."""

# Over the kinds of `lines`, and `u` for a traceback that stands alone. Atomic groups, since possessive ones are
# broken before Python 3.11.5.
_TAIL = r"(?>(?:[ict]++|(?<=c)e)*)"
_RECORD = re.compile(
    r"(S+(?=[Sneuh]|$)|(?<=[pi])p+(?=[Spneuh]|$))"  # a run of one-line records
    rf"|[Seh]{_TAIL}(?>(?:p{_TAIL}){{0,24}})"
    r"|[tu]i*+p?+i*+(?>(?:ti*+p?+i*+)*)"
    r"|.(?>(?:[ic]++|(?<=c)e)*)"
)
_TRACEBACK_UNDER_HEAD = re.compile(r"t(?<=St)")
_REST_OF_RECORD = re.compile(rf"{MORE}*")
_HEX_ID = re.compile(rb"[ =:/\"(\[](?:[0-9a-f]{8}-[0-9a-f-]{27}|(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{8,})\b")
_MOST_SHAPES = 20_000
_MOST_LAYOUTS = 50_000
_MOST_BYTES = 12 << 20
_ZERO, _TEN = np.uint8(ord("0")), np.uint8(10)
_BLOCK = 96 << 10
_TELLING_LENGTH = 12
"""A shorter shape says too little, so its layout stands for it: a bare stamp and a row of numbers can share one."""


Tally = tuple[str, int, int, int]
"""A shape, how many records have it, and the first and the last of them."""


class Alphabet(dict[bytes | str, str]):
    """A character for each shape of line, for each run of lines that makes a record, and for whatever else is asked."""

    def __init__(self) -> None:
        super().__init__()
        self.kinds = bytearray(1)
        self.stamps: list[Stamp | None] = [None]
        self.stamp_kinds = bytearray(UNSTAMPED.encode())
        self._layouts: defaultdict[bytes, int] = defaultdict(count().__next__)
        self._shape_of_layout = np.zeros(0, np.intp)
        self._length_of_layout = np.zeros(0, np.intp)
        self._bytes_held = 0

    def __missing__(self, shape: bytes | str) -> str:
        character = self[shape] = chr(len(self.kinds))
        self.kinds.append(0)
        self.stamps.append(None)
        self.stamp_kinds.append(ord(UNSTAMPED))
        self._bytes_held += len(shape)
        return character

    @property
    def is_full(self) -> bool:
        return len(self) > _MOST_SHAPES or len(self._layouts) > _MOST_LAYOUTS or self._bytes_held > _MOST_BYTES

    def spell(self, data: bytes) -> tuple[Numbers, Numbers, Numbers]:
        """The number of each line's layout and of its shape, and where each line starts and the last one ends."""
        known, lines = len(self._layouts), chain.from_iterable(map(io.BytesIO, _zeroed(data)))
        layouts = np.fromiter(map(self._layouts.__getitem__, lines), np.intp)
        if new := len(self._layouts) - known:
            lengths = list(map(len, islice(reversed(self._layouts), new)))
            self._length_of_layout = np.append(self._length_of_layout, lengths[::-1])
        offsets = np.zeros(len(layouts) + 1, np.intp)
        self._length_of_layout.take(layouts).cumsum(out=offsets[1:])
        if new:
            lines_of_new = np.flatnonzero(layouts >= known)
            firsts = lines_of_new[np.unique(layouts[lines_of_new], return_index=True)[1]]
            spans = zip(offsets[firsts].tolist(), offsets[firsts + 1].tolist(), strict=True)
            shapes = [self._shape_of(data[start : end - 1]) for start, end in spans]
            self._shape_of_layout = np.append(self._shape_of_layout, shapes)
        return layouts, self._shape_of_layout.take(layouts), offsets

    def _shape_of(self, line: bytes) -> int:
        self._bytes_held += len(line)
        if len(shape := line.translate(None, DIGITS)) < _TELLING_LENGTH:
            shape = re.sub(rb"\d", b"0", line)
        elif shape not in self:
            shape = _HEX_ID.sub(_without_id, line).translate(None, DIGITS)
        is_new, number = shape not in self, ord(self[shape])
        if is_new:
            form = form_of(line)
            self.kinds[number], self.stamps[number] = ord(form.kind), form.stamp
            if form.stamp:
                self.stamp_kinds[number] = ord(DATELESS if form.stamp.is_dateless else DATED)
        return number


class Records:
    """The records of some whole lines. A record is known by the number of its first line."""

    def __init__(self, data: bytes, alphabet: Alphabet) -> None:
        data = clean(data)
        self.data = data if data.endswith(b"\n") or not data else data + b"\n"
        self._alphabet = alphabet
        self.layouts, self._line_shapes, self.offsets = alphabet.spell(self.data)
        self.line_shapes = _spelt(self._line_shapes)
        pieces = []
        kinds = _TRACEBACK_UNDER_HEAD.sub(self._traceback_kind, self._letters(alphabet.kinds))
        for record in _RECORD.finditer(kinds):
            shapes = self.line_shapes[record.start() : record.end()]
            is_one_line_each = record.lastindex or len(shapes) == 1
            pieces.append(shapes if is_one_line_each else alphabet[shapes].ljust(len(shapes), MORE))
        self.shapes = "".join(pieces)
        """At each record's first line, the character for its shape."""
        self.codes: Numbers = np.frombuffer(self.shapes.encode("utf-32-le", "surrogatepass"), "<u4").astype(np.intp)
        """The same, as numbers."""

    def __len__(self) -> int:
        """In lines."""
        return len(self.offsets) - 1

    @cached_property
    def lines(self) -> list[bytes]:
        return self.data.split(b"\n")[:-1]

    def line(self, number: int) -> bytes:
        return self.data[self.offsets.item(number) : self.offsets.item(number + 1) - 1]

    def end_of(self, record: int) -> int:
        if self.shapes[record + 1 : record + 2] != MORE:
            return record + 1
        rest = _REST_OF_RECORD.match(self.shapes, record + 1)
        return rest.end() if rest else record + 1

    def text(self, record: int) -> bytes:
        return self.data[self.offsets.item(record) : self.offsets.item(self.end_of(record)) - 1]

    def starts(self) -> Iterator[int]:
        return iter(np.flatnonzero(self.codes).tolist())

    def of_shape(self, shape: str) -> list[int]:
        return np.equal(self.codes, ord(shape)).nonzero()[0].tolist()

    def tally(self, lines: Numbers | None = None) -> list[Tally]:
        """Each shape of record that starts on one of these lines, in the order in which they first come."""
        codes, lines = (self.codes, np.arange(len(self))) if lines is None else (self.codes.take(lines), lines)
        counts = np.bincount(codes)
        first, last = np.empty_like(counts), np.empty_like(counts)
        first.put(codes[::-1], lines[::-1])
        last.put(codes, lines)
        found = (counts[1:] > 0).nonzero()[0] + 1
        found = found[first[found].argsort()]
        columns = counts[found].tolist(), first[found].tolist(), last[found].tolist()
        return list(zip(map(chr, found.tolist()), *columns, strict=True))

    def respell(self, shapes: dict[int, str]) -> None:
        self.codes[list(shapes)] = list(map(ord, shapes.values()))
        self.shapes = _spelt(self.codes)

    def stamp_of(self, line: int) -> Stamp | None:
        return self._alphabet.stamps[ord(self.line_shapes[line])]

    def stamped_line(self, record: int) -> int | None:
        """The record's own first stamped line."""
        if self.stamp_of(record):
            return record
        return next(filter(self.stamp_of, range(record + 1, min(self.end_of(record), record + 200))), None)

    def stamped_around(self, record: int) -> tuple[int | None, int | None]:
        """The nearest stamped line on each side."""
        after = int(self._stamped.searchsorted(record))
        return (
            self._stamped.item(after - 1) if after else None,
            self._stamped.item(after) if after < len(self._stamped) else None,
        )

    @cached_property
    def stamp_kinds(self) -> str:
        """A letter for each line."""
        return self._letters(self._alphabet.stamp_kinds)

    @cached_property
    def _stamped(self) -> Numbers:
        return np.flatnonzero(np.frombuffer(self.stamp_kinds.encode(), np.uint8) != ord(UNSTAMPED))

    def _letters(self, of_shape: bytearray) -> str:
        return np.frombuffer(bytes(of_shape), np.uint8).take(self._line_shapes).tobytes().decode()

    def _traceback_kind(self, traceback: re.Match[str]) -> str:
        """A traceback belongs to the error above it, but not to whatever routine line happens to be there."""
        return "t" if alarm_of(self.line(traceback.start() - 1)[:300].decode(errors="replace")) else "u"


def _without_id(hit: re.Match[bytes]) -> bytes:
    return hit[0][:1] + b"#"


def _zeroed(data: bytes) -> Iterator[bytes]:
    """Whole lines with zeros for their digits, in blocks that fit the processor's cache."""
    whole, start = np.frombuffer(data, np.uint8), 0
    while start < len(data):
        end = data.find(b"\n", start + _BLOCK) + 1 or len(data)
        digits = (text := whole[start:end]) - _ZERO
        digits *= (digits < _TEN).view(np.uint8)
        yield np.subtract(text, digits, out=digits).tobytes()
        start = end


def _spelt(codes: Numbers) -> str:
    return codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
