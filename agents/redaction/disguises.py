"""Text as a person would read it: without the colour codes, escapes and markup that can hide a secret's label."""

import html
import re
from bisect import bisect_right

_DISGUISE = re.compile(
    r"(?=[\x00-\x08\x0b\x0c\x0e-\x1f\\&%*<\x7f-\uffff])"  # Only for speed.
    r"(?:(?:\x1b|\\u001[bB]|\\x1b|\\033)\[[0-9;?]{0,40}[A-Za-z]"
    r"|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff]"
    r"|</?(?:b|i|em|strong|code)>|(?<=\w)\*{1,2}(?=:)|(?<=:)\*{1,2}(?= )"
    r"|\\u00(?P<code>[2-7][0-9a-fA-F])|%(?P<at>40)"
    r"|(?P<entity>&(?:quot|apos|amp|lt|gt|nbsp|#[3-9]\d|#x[2-7][0-9a-fA-F]);)"
    r"|(?P<typeset>[\xa0\u2018\u2019\u201c\u201d]))"
)
_AS_TYPED = str.maketrans("\xa0\u2018\u2019\u201c\u201d", " ''\"\"")


def has_disguises(text: str) -> bool:
    return _DISGUISE.search(text) is not None


class Undisguised:
    def __init__(self, original: str) -> None:
        # Each piece is either a stretch of the original, or the one character that a disguise stands for.
        pieces: list[str] = []
        self._starts: list[int] = []
        self._origins: list[tuple[int, int]] = []
        position = length = 0

        def add(piece: str, start: int, end: int) -> None:
            nonlocal length
            if piece:
                pieces.append(piece)
                self._starts.append(length)
                self._origins.append((start, (end - start) // len(piece)))
                length += len(piece)

        for disguise in _DISGUISE.finditer(original):
            add(original[position : disguise.start()], position, disguise.start())
            add(_meaning(disguise), *disguise.span())
            position = disguise.end()
        add(original[position:], position, len(original))
        self.text = "".join(pieces)

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        return self._origin(start)[0], self._origin(end - 1)[1]

    def _origin(self, position: int) -> tuple[int, int]:
        piece = bisect_right(self._starts, position) - 1
        start, width = self._origins[piece]
        start += position - self._starts[piece]
        return start, start + width


def _meaning(disguise: re.Match[str]) -> str:
    if code := disguise["code"] or disguise["at"]:
        return chr(int(code, 16))
    return html.unescape(disguise["entity"] or disguise["typeset"] or "").translate(_AS_TYPED)
