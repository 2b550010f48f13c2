"""One log with its rotations, oldest line first. As in the extractor, it is a string with a character for each line.

A line is read in Python only when it is asked for, so a week of history costs little more than its bytes.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from agents.comparer.logs.fields import Line, message_of, read_line
from agents.comparer.logs.names import log_of, rotation_of
from agents.comparer.runs import Proof
from agents.extractor.dating import Timeline
from agents.extractor.records import DATED, MORE, Alphabet, Records
from agents.extractor.templates import without_frames
from agents.extractor.timestamps import Clock

NOISE = "\0"
"""Stands for a line that says nothing by itself: a blank, a rule, a stack frame or a piece of a key."""
_MOST_SHAPES = 6_000
_SHORTEST_PERIOD = 600
_FRAME = re.compile(
    rb"\s+(?:at [\w$.<>/]+ ?\(|from \S+:\d+:in |File \"|\.\.\. \d)|[^A-Za-z]*$|(?:.{0,80} )?[A-Za-z\d+/]{60,}=*$"
)
# java.util.logging puts a record's time and method on a line before its message.
_HEADER = re.compile(rb"\w{3} \d\d?, \d{4} \d\d?:\d\d:\d\d [AP]M [\w.$]+ [\w<>$]+$")


class Copy(NamedTuple):
    """The text of one file, or of its end."""

    path: str
    data: bytes
    timezone: str = "UTC"
    written: float | None = None
    is_whole: bool = True
    is_baseline: bool = False
    is_failed_run: bool = False


@dataclass(frozen=True)
class _File:
    copy: Copy
    records: Records
    timeline: Timeline


class Log:
    def __init__(self, host: str, name: str, copies: Sequence[Copy], anchor: float) -> None:
        self.host, self.name = host, name
        self._files = _in_order(copies, anchor)
        self._offsets = [0, *accumulate(len(file.records.lines) for file in self._files)]
        self._proofs: dict[int, Proof] = {}
        self.lines: dict[str, Line] = {}
        """For each character, the first line with that wording."""
        shapes = "".join(file.records.line_shapes for file in self._files)
        wordings, characters, at = dict[tuple[str, ...], str](), dict[int, str](), 0
        # Of a log in which nearly every line differs, only the end is worth reading.
        recent = set(islice(dict.fromkeys(shapes[::-1]), _MOST_SHAPES))
        for shape in dict.fromkeys(shapes):
            if shape not in recent:
                characters[ord(shape)] = NOISE
                continue
            at = shapes.index(shape, at)
            line = None if _FRAME.match(raw := self.raw(at)) or _HEADER.match(raw) else read_line(raw)
            if line and len(line.words) > 1:
                characters[ord(shape)] = character = wordings.setdefault(line.words, chr(len(wordings) + 1))
                self.lines.setdefault(character, line)
            else:
                characters[ord(shape)] = NOISE
        self.text = shapes.translate(characters)

    @cached_property
    def by_outline(self) -> dict[tuple[str, ...], list[str]]:
        """The characters of the wordings that differ only in their settings."""
        characters: dict[tuple[str, ...], list[str]] = {}
        for character, line in self.lines.items():
            characters.setdefault(line.outline, []).append(character)
        return characters

    @property
    def sources(self) -> tuple[str, ...]:
        """The logs on its host that its lines are from."""
        return tuple({log_of(file.copy.path) for file in self._files})

    def files(self) -> Iterator[tuple[int, Copy]]:
        """Each with the number of its first line."""
        return zip(self._offsets, (file.copy for file in self._files), strict=False)

    def copy_at(self, at: int) -> Copy:
        return self._locate(at)[0].copy

    def raw(self, at: int) -> bytes:
        file, line = self._locate(at)
        return file.records.lines[line]

    def message(self, at: int) -> str:
        return message_of(self.raw(at))

    def time(self, at: int) -> float | None:
        file, line = self._locate(at)
        return file.timeline.at(line)

    def is_stamped(self, at: int) -> bool:
        file, line = self._locate(at)
        return file.records.stamp_of(line) is not None or self.has_header(at)

    def has_header(self, at: int) -> bool:
        return at > 0 and self.text[at - 1] == NOISE and _HEADER.match(self.raw(at - 1)) is not None

    def proof(self, at: int) -> Proof:
        if at not in self._proofs:
            file, line = self._locate(at)
            text = file.records.lines[line].decode(errors="replace").strip()
            self._proofs[at] = Proof(self.host, file.copy.path, text, file.timeline.at(line), at)
        return self._proofs[at]

    def record(self, at: int) -> Proof:
        """The whole record that the line is part of, with its trace."""
        file, line = self._locate(at)
        head = max(0, len(file.records.shapes[max(0, line - 200) : line + 1].rstrip(MORE)) - 1) + max(0, line - 200)
        return self.proof(at)._replace(text=without_frames(file.records.text(head)).decode(errors="replace").strip())

    def places(self, character: str, start: int, end: int, most: int) -> list[int]:
        """The last of them, in order."""
        found: list[int] = []
        while len(found) < most and (end := self.text.rfind(character, start, end)) >= 0:
            found.append(end)
        return found[::-1]

    def _locate(self, at: int) -> tuple[_File, int]:
        index = bisect_right(self._offsets, at) - 1
        return self._files[index], at - self._offsets[index]


def _in_order(copies: Sequence[Copy], anchor: float) -> list[_File]:
    """The newest are kept if the lines are too varied. With no date and no file time, one ends before the next."""
    alphabet, files = Alphabet(), list[_File]()
    for copy in copies:
        if len(alphabet) > _MOST_SHAPES:
            break
        records, written = Records(copy.data, alphabet), copy.written
        if not records.lines:
            continue
        newer = files[-1] if files else None
        if written is None and newer and rotation_of(copy.path) > rotation_of(newer.copy.path):
            is_a_run = records.line_shapes[0] == newer.records.line_shapes[0]
            written = (began := newer.timeline.at(0)) and began - _SHORTEST_PERIOD * is_a_run
            written = written if DATED not in records.stamp_kinds else None
        files.append(_File(copy, records, Timeline(records, Clock(copy.timezone, anchor), written)))
    files.reverse()
    if all(file.timeline.at(0) for file in files):
        files.sort(key=lambda file: file.timeline.at(0) or 0)
    return sorted(files, key=lambda file: not file.copy.is_baseline)
