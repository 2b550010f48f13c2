"""Knows the signatures that depend on a record's numbers, such as one for "37 missing blocks" that passes over "0"."""

import re
from collections.abc import Sequence
from functools import cache

from agents.signatures.catalogue import Catalogue
from agents.signatures.index import PhraseIndex, folded
from agents.signatures.schema import Signature

_TOKEN = re.compile(r"\\x..|\\u....|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\d*,?\d*\}|\(\?P<\w+>|\d")
_SOME_DIGITS = re.compile(r"\\d(?:[,.]*\])?\{[2-9]|\\d\\d|\[(?!0-9\])[\d-]+\]|\[0-9\]\{[2-9]")
_ATOM = r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]"
_DIGIT = r"(?:\\d|\[[\d-]+\])"
_PART = re.compile(
    rf"(?P<digits>(?:{_DIGIT}(?:(?:[*+?]|\{{\d*,?\d*\}})[?+]?)?)+)"
    rf"|(?P<look>\(\?<?[=!](?>{_ATOM}|[^()]|\((?>{_ATOM}|[^()])*\))*\))|{_ATOM}"
)
_MAY_BE_EMPTY = re.compile(rf"(?:{_DIGIT}(?:[*?]|\{{0?,\d*\}})[?+]?)+")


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
        lowered = folded(record.decode(errors="replace"))
        found = {each[1]: each for _, each in self._index.candidates(lowered)}
        return tuple(each for each in found.values() if _could_match(*each, lowered))


def crossed(thresholds: Sequence[Threshold], records: bytes) -> str:
    """The ids of the signatures whose expressions match."""
    lowered = folded(records.decode(errors="replace")) if thresholds else ""
    return " ".join(each.id for each, expression in thresholds if each.regex(expression).search(lowered))


def _could_match(signature: Signature, expression: str, lowered: str) -> bool:
    return signature.regex(_for_any_numbers(expression)).search(lowered) is not None


@cache
def _for_any_numbers(expression: str) -> str:
    """It matches all that the expression does, and the same with other numbers."""

    def loosened(part: re.Match[str]) -> str:
        if part["digits"]:
            # A group beside it may hold the rest of the same number.
            is_partial = part.string.startswith("(", part.end()) or part.string.endswith(")", 0, part.start())
            return r"\d*" if is_partial or _MAY_BE_EMPTY.fullmatch(part[0]) else r"\d+"
        return "" if part["look"] else part[0]

    return _PART.sub(loosened, _for_any_digits(expression))


def _for_any_digits(expression: str) -> str:
    return _TOKEN.sub(lambda token: r"\d" if token[0].isdigit() else token[0], expression)


def _depends_on_numbers(expression: str) -> bool:
    return bool(_SOME_DIGITS.search(expression)) or any(map(str.isdigit, _TOKEN.findall(expression)))
