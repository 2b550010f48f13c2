"""Knows the signatures that depend on a record's numbers, such as one for "37 missing blocks" that passes over "0"."""

import re
from collections.abc import Sequence

from agents.signatures.catalogue import Catalogue
from agents.signatures.index import PhraseIndex, folded
from agents.signatures.schema import Signature

_TOKEN = re.compile(r"\\x..|\\u....|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\d*,?\d*\}|\(\?P<\w+>|\d")
_SOME_DIGITS = re.compile(r"\\d(?:[,.]*\])?\{[2-9]|\\d\\d|\[(?!0-9\])[\d-]+\]|\[0-9\]\{[2-9]")
_WORD = re.compile(r"[a-z]{3,}")
_LONGEST_READ = 20_000


Threshold = tuple[Signature, str]
"""With the one of its expressions that depends on numbers."""


class Thresholds:
    def __init__(self, catalogue: Catalogue) -> None:
        self._index = PhraseIndex(
            (_for_any_digits(expression), (signature, expression))
            for signature in catalogue.signatures
            for expression in (*signature.match, *signature.unless)
            if _depends_on_numbers(expression)
        )

    def bearing_on(self, record: bytes) -> tuple[Threshold, ...]:
        """Those that might match this record if its numbers were other."""
        lowered = _lowered(record)
        found = {each[1]: each for phrase, each in self._index.candidates(lowered) if _is_telling(phrase, lowered)}
        return tuple(found.values())


def crossed(thresholds: Sequence[Threshold], record: bytes) -> str:
    """The ids of the signatures whose expressions match."""
    lowered = _lowered(record) if thresholds else ""
    return " ".join(each.id for each, expression in thresholds if each.regex(expression).search(lowered))


def _lowered(record: bytes) -> str:
    return folded(record[:_LONGEST_READ].decode(errors="replace"))


def _for_any_digits(expression: str) -> str:
    return _TOKEN.sub(lambda token: r"\d" if token[0].isdigit() else token[0], expression)


def _depends_on_numbers(expression: str) -> bool:
    return bool(_SOME_DIGITS.search(expression)) or any(map(str.isdigit, _TOKEN.findall(expression)))


def _is_telling(phrase: str, lowered: str) -> bool:
    """A few letters turn up inside any word, and would have every line of the log tried."""
    word = max(_WORD.findall(phrase), key=len, default="")
    return len(word) > 4 or word in _WORD.findall(lowered)
