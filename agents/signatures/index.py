"""Picks, from thousands of regular expressions, the few that could match a text. Only those are ever compiled."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Generic, TypeVar

Item = TypeVar("Item")
Needs = list[tuple[str, ...]]
"""A match holds at least one phrase of each tuple."""

_SYNTAX = re.compile(
    r"\(\?(?:P?<\w+>|<?[=!]|[a-z-]*[:>])|\\x..|\\u....|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\d*,?\d*\}|[^\\\[{()|?*+.^$]+|.",
    re.DOTALL,
)
_KEEPS_CASE = re.compile(r"(\\.|\(\?P)")
_KEY_LETTERS = 3
_WORD = re.compile(rf"[a-z]{{{_KEY_LETTERS},}}")
_REMEMBERED_WORDS = 50_000
_ASCII_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}


def folded(text: str) -> str:
    """In lower case and of the same length, so that a match's span also fits the original."""
    lowered = text.lower()
    return lowered if len(lowered) == len(text) else text.translate(_ASCII_LOWER)


@cache
def compiled(expression: str) -> re.Pattern[str]:
    """For `folded` text. That is several times faster than ignoring case, both to compile and to search."""
    parts = _KEEPS_CASE.split(expression)
    parts[::2] = map(str.lower, parts[::2])
    return re.compile("".join(parts), re.MULTILINE)


def needs_of(expression: str) -> list[Needs]:
    """For each top-level alternative, the plain phrases that any match of it must hold, in lower case."""
    return _alternatives(iter(_SYNTAX.findall(expression)))


def _alternatives(tokens: Iterator[str]) -> list[Needs]:
    """Reads up to the bracket that closes the current group."""
    alternatives: list[Needs] = [[("",)]]
    last_was_group = False
    for token in tokens:
        needs, first = alternatives[-1], token[0]
        if first == ")":
            break
        if first == "|":
            alternatives.append([("",)])
        elif first == "(":
            choices = [max(inner, key=_rarity, default=("",)) for inner in _alternatives(tokens)]
            needs += [("",) if token.endswith("!") else sum(choices, ()), ("",)]
        elif first in "?*{" and last_was_group:
            del needs[-2]
        elif first in "?*{":
            needs[-1:] = [(needs[-1][0][:-1],), ("",)]
        elif first in "[+.^$" or (first == "\\" and token[1:2].isalnum()):
            needs.append(("",))
        else:
            needs[-1] = (needs[-1][0] + token.removeprefix("\\").lower(),)
        last_was_group = first == "("
    return [[choice for choice in needs if all(choice)] for needs in alternatives]


def _rarity(choice: tuple[str, ...]) -> int:
    return min(map(len, choice))


def _longest_word(phrase: str) -> str:
    return max(_WORD.findall(phrase), key=len, default="")


class PhraseIndex(Generic[Item]):
    def __init__(self, entries: Iterable[tuple[str, Item]]) -> None:
        self._entries: list[tuple[Needs, Item]] = []
        self._by_word: defaultdict[str, list[int]] = defaultdict(list)
        self._not_ascii: list[int] = []
        for expression, item in entries:
            for needs in needs_of(expression):
                choices = (tuple(map(_longest_word, choice)) for choice in needs)
                for word in max(choices, key=_rarity, default=("",)):
                    is_other_script = not word and any(not any(map(str.isascii, choice)) for choice in needs)
                    (self._not_ascii if is_other_script else self._by_word[word]).append(len(self._entries))
                self._entries.append((needs, item))
        self._by_key: defaultdict[str, list[str]] = defaultdict(list)
        for word in self._by_word:
            self._by_key[word[:_KEY_LETTERS]].append(word)
        self._entries_of_token: dict[str, list[int]] = {}

    def candidates(self, lowered: str) -> Iterator[tuple[str, Item]]:
        """Each item whose needs the text meets, with one phrase that the text holds for it."""
        if len(self._entries_of_token) > _REMEMBERED_WORDS:
            self._entries_of_token.clear()
        numbers = {*self._by_word[""], *(() if lowered.isascii() else self._not_ascii)}
        for token in set(_WORD.findall(lowered)):
            if (found := self._entries_of_token.get(token)) is None:
                found = self._entries_of_token[token] = self._find_entries(token)
            numbers.update(found)
        holds = lowered.__contains__
        for number in sorted(numbers):
            needs, item = self._entries[number]
            # Plain loops, which are several times faster here than `any` and `all`.
            for choice in needs:
                for phrase in choice:
                    if phrase in lowered:
                        break
                else:
                    break
            else:
                yield next(filter(holds, max(needs, key=_rarity, default=("",)))), item

    def _find_entries(self, token: str) -> list[int]:
        keys = {token[start : start + _KEY_LETTERS] for start in range(len(token) - _KEY_LETTERS + 1)}
        words = (word for key in keys & self._by_key.keys() for word in self._by_key[key] if word in token)
        return [number for word in words for number in self._by_word[word]]
