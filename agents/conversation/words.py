"""Turns a message into features that survive typos, slang and the names of particular things."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise

from agents.common.host_names import possible_hosts
from agents.conversation.terms import CHANGE, CLOCK, CODE, TICKET

_KINDS = (
    (CHANGE, "_change"),
    (TICKET, "_ticket"),
    (CODE, "_code"),
    (CLOCK, "_time"),
    (re.compile(r'["“`][^"”`]+["”`]'), "_quote"),
)
_CONTRACTIONS = {"n't": " not", "'s": " is", "'re": " are", "'m": " am", "'ll": " will", "'ve": " have", "'d": " did"}
_CONTRACTION = re.compile("|".join(rf"{each}\b" for each in _CONTRACTIONS))
_SPLIT_WORD = re.compile(r"\b(re|tl|run(?= ?book)|play(?= ?book)|time(?= ?line))[-; ](?=\w)")
_WORD = re.compile(r"\w+")
_ENDING = re.compile(r"(?:(?<=\w{3})(?:ing|ed|es|e)|(?<=\w\w[^s])s)$")
_DOUBLED = re.compile(r"(\w)\1+")
_FILLER = frozenset(
    """a an the please ok okay so hm hmm um uh hey and but also just actually hell heck tho dude man bro yo bot aria
    alright well anyway argh ffs question""".split()  # noqa: SIM905
)
_OPENS_A_QUESTION = frozenset(
    """what why who whose when where which how is are am was were did does do can could would will should shall has have
    any anything""".split()  # noqa: SIM905
)
_CALLS_SOMEONE = re.compile(r"^(?:hey |hi )?([a-z]+)[,:] |, ([a-z]+)\W*$")
_UNKNOWN = "_unknown"
LONGEST_READ = 400


class Vocabulary:
    def __init__(self, short: Mapping[str, str], alike: Iterable[str], examples: Iterable[str]) -> None:
        self._short = short
        groups = [group.split() for group in alike]
        self._groups = {_stem(word): f"~{group[0]}" for group in groups for word in group}
        self._counts = Counter(word for example in examples for word in self._split(example))
        self._counts.update(2 * [word for group in groups for word in group])
        self._stems = Counter(_stem(word) for word in self._counts.elements())

    def words(self, text: str) -> list[str]:
        words = [self._respelt(word) for word in self._split(text)]
        return [word for word in words if word not in _FILLER] or words

    def meaning(self, words: list[str]) -> set[str]:
        """What it is about: its words, their groups, and pairs of those. Rare words are a group too."""
        stems = [_stem(word) for word in words]
        groups = list(map(self._group, words))
        pairs = map(" ".join, pairwise(["^", *groups, "$"]))
        return {*words, *(f"{stem}-" for stem in stems), *(f"={group}" for group in groups), *pairs}

    def manner(self, text: str, words: list[str]) -> set[str]:
        """How it is put, which tells a question from a remark."""
        plain = [word if self._stems[_stem(word)] > 1 else _UNKNOWN for word in words]
        mark = "?" if "?" in text else "."
        openings = [" ".join(plain[:length]) for length in (1, 2)]
        tenses = [f"^-{ending}" for ending in ("ing", "ed") if words and words[0].endswith(ending)]
        marked = (f"{mark} {each}" for each in ("", min(len(words), 3), *openings))
        is_question = mark == "?" or (bool(words) and words[0] in _OPENS_A_QUESTION)
        moods = (f"{is_question} {group}" for group in ("", *map(self._group, words)))
        return {*marked, *moods, *(f"^^{each}" for each in openings), *tenses}

    def calls_someone(self, text: str) -> bool:
        """A rare word, set apart as a name is."""
        called = _CALLS_SOMEONE.search(text.lower())
        word = called and self.words(called[1] or called[2])[0]
        return bool(
            word
            and word not in _FILLER
            and not word.endswith("ly")
            and self._stems[_stem(word)] <= bool(called and called[1])
        )

    def _group(self, word: str) -> str:
        stem = _stem(word)
        return self._groups.get(stem) or (stem if self._stems[stem] > 1 else _UNKNOWN)

    def _split(self, text: str) -> list[str]:
        text = text.replace("’", "'")
        for expression, kind in _KINDS:
            text = expression.sub(f" {kind} ", text)
        text = text.lower()
        for host in possible_hosts(text):
            text = text if host in self._short or host == "eli5" else text.replace(host, "_host")
        text = _SPLIT_WORD.sub(
            r"\1", _CONTRACTION.sub(lambda hit: _CONTRACTIONS[hit[0]], text.replace("can't", "cant"))
        )
        words = (each for word in _WORD.findall(text) for each in self._short.get(word, word).split())
        return ["_number" if word.isdecimal() else word for word in words]

    def _respelt(self, word: str) -> str:
        """The commonest known word that is one slip of the finger away."""
        if len(word) < 3 or _stem(word) in self._stems:
            return word
        near = [each for each in self._counts if abs(len(each) - len(word)) <= 2 and _is_slip(word, each)]
        return max(near, key=self._counts.__getitem__, default=word)


@lru_cache(maxsize=10_000)
def _stem(word: str) -> str:
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word)) if len(word) > 3 else word


def _is_slip(typed: str, meant: str) -> bool:
    if typed[0] != meant[0]:
        return typed[1::-1] + typed[2:] == meant
    if len(typed) == len(meant) and sorted(typed) == sorted(meant):
        return sum(one != other for one, other in zip(typed, meant, strict=True)) == 2
    return len(typed) > 3 and difflib.SequenceMatcher(None, typed, meant).ratio() >= 0.83
