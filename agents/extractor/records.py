"""Groups lines into records: a message with its stack trace, its causes and its details.

A line without its digits is its shape, and each shape gets one character. A chunk thus becomes a short string, a
character a line, in which records are found, counted and located by C code.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from agents.extractor.lines import clean, form_of
from agents.extractor.timestamps import Stamp
from agents.signatures.alarm import alarm_of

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
_MOST_SHAPES = 20_000
_MOST_SHAPE_BYTES = 8 << 20
_LINES_A_JOIN = 50_000
"""Joining bytes borrows 80 bytes for each piece, and one record can be millions of blank lines."""
_TELLING_LENGTH = 12
"""A shorter shape says too little to be remembered: a bare stamp and a row of numbers can share one."""


class Alphabet(dict[bytes | str, str]):
    """A character for each shape of line, for each run of lines that makes a record, and for whatever else is asked."""

    def __init__(self) -> None:
        super().__init__()
        self.kinds = [MORE]
        self.stamps: list[Stamp | None] = [None]
        self.stamp_kinds = [UNSTAMPED]
        self._unread: list[str] = []
        self._short: set[str] = set()
        self._bytes_held = 0

    def __missing__(self, shape: bytes | str) -> str:
        character = self[shape] = chr(len(self.kinds))
        self.kinds.append(MORE)
        self.stamps.append(None)
        self.stamp_kinds.append(UNSTAMPED)
        self._bytes_held += len(shape)
        if isinstance(shape, bytes):
            self._unread.append(character)
            if len(shape) < _TELLING_LENGTH:
                self._short.add(character)
        return character

    @property
    def is_full(self) -> bool:
        return len(self) > _MOST_SHAPES or self._bytes_held > _MOST_SHAPE_BYTES

    def spell(self, data: bytes, lines: list[bytes]) -> str:
        spelt = "".join(map(self.__getitem__, data.translate(None, DIGITS).split(b"\n")))
        position = 0
        for character in self._unread:
            position = spelt.index(character, position)
            self._read(character, lines[position])
        self._unread.clear()
        for character in self._short:
            if (position := spelt.find(character)) >= 0:
                self._read(character, lines[position])
        return spelt

    def _read(self, character: str, line: bytes) -> None:
        form = form_of(line)
        self.kinds[ord(character)], self.stamps[ord(character)] = form.kind, form.stamp
        self.stamp_kinds[ord(character)] = (DATELESS if form.stamp.is_dateless else DATED) if form.stamp else UNSTAMPED


class Records:
    """The records of some whole lines. A record is known by the number of its first line."""

    def __init__(self, data: bytes, alphabet: Alphabet) -> None:
        data = clean(data)
        self._alphabet = alphabet
        self.lines = data.split(b"\n")
        self.line_shapes = alphabet.spell(data, self.lines)
        if not self.lines[-1]:
            self.line_shapes = self.line_shapes[:-1]
            self.lines.pop()
        self._kinds = _TRACEBACK_UNDER_HEAD.sub(self._traceback_kind, self.line_shapes.translate(alphabet.kinds))
        pieces = []
        for record in _RECORD.finditer(self._kinds):
            shapes = self.line_shapes[record.start() : record.end()]
            is_one_line_each = record.lastindex or len(shapes) == 1
            pieces.append(shapes if is_one_line_each else alphabet[shapes].ljust(len(shapes), MORE))
        self.shapes = "".join(pieces)
        """At each record's first line, the character for its shape."""

    def end_of(self, record: int) -> int:
        rest = _REST_OF_RECORD.match(self.shapes, record + 1)
        return rest.end() if rest else record + 1

    def text(self, record: int) -> bytes:
        lines = self.lines[record : self.end_of(record)]
        if len(lines) > _LINES_A_JOIN:
            lines = [b"\n".join(lines[at : at + _LINES_A_JOIN]) for at in range(0, len(lines), _LINES_A_JOIN)]
        return b"\n".join(lines)

    def starts(self) -> Iterator[int]:
        return (line for line, shape in enumerate(self.shapes) if shape != MORE)

    def stamp_of(self, line: int) -> Stamp | None:
        return self._alphabet.stamps[ord(self.line_shapes[line])]

    def stamped_line(self, record: int) -> int | None:
        """The record's own first stamped line."""
        if self.stamp_of(record):
            return record
        rest = _REST_OF_RECORD.match(self.shapes, record + 1, record + 200)
        return next(filter(self.stamp_of, range(*rest.span())), None) if rest else None

    def stamped_around(self, record: int) -> tuple[int | None, int | None]:
        """The nearest stamped line on each side."""
        before, after = self._has_stamp.rfind(DATED, 0, record), self._has_stamp.find(DATED, record)
        return None if before < 0 else before, None if after < 0 else after

    @cached_property
    def stamp_kinds(self) -> str:
        """A letter for each line."""
        return self.line_shapes.translate(self._alphabet.stamp_kinds)

    @cached_property
    def _has_stamp(self) -> str:
        return self.stamp_kinds.replace(DATELESS, DATED)

    def _traceback_kind(self, traceback: re.Match[str]) -> str:
        """A traceback belongs to the error above it, but not to whatever routine line happens to be there."""
        return "t" if alarm_of(self.lines[traceback.start() - 1][:300].decode(errors="replace")) else "u"
