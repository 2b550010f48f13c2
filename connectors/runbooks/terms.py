"""Turns prose and log lines into the same terms.

Besides words, a text yields pairs of neighbouring words, whole identifiers such as `ora-1555` or `outofmemoryerror`,
and a mark for each fault, error class and product that it speaks of.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise

from agents.common.stems import stem
from connectors.runbooks.vocabulary import COMMON_WORDS, FAULTS, PRODUCTS, STOP_WORDS

CLASS, FAULT, PRODUCT, IDENTIFIER = "#", "@", "%", "="

_TOKEN = re.compile(r"[^\W_]{1,60}(?:[._-][^\W_]{1,60}){0,8}")
_PART = re.compile(r"[A-Z]{2,}(?=[A-Z][a-z]{2})|[A-Z]*[^\W_A-Z]+|[A-Z]+\d*")
_ERROR_CODE = re.compile(r"([A-Za-z]{3,5})-0*(\d{1,6})")
_NEGATION = re.compile(r"\b(?:cannot|unable|\w{2,6}n['’]t)\b", re.IGNORECASE)
_FRAME = re.compile(r'\bat [\w$./<>]{1,300}\([^)\n]{0,120}\)|^[ \t]*File ".*', re.MULTILINE)
_STOP_WORDS = frozenset(map(stem, STOP_WORDS.split()))


def terms_of(text: str) -> Counter[str]:
    terms: Counter[str] = Counter()
    for line in _NEGATION.sub("not", text).splitlines():
        words: list[str] = []
        for token in _TOKEN.findall(line):
            parts, identifiers = _split(token)
            words += parts
            for identifier in identifiers:
                terms[identifier] += 1
        telling = [word for word in words if word not in _STOP_WORDS]
        terms.update([*telling, *map(" ".join, pairwise(telling)), *_marks(words)])
    return terms


def is_word(term: str) -> bool:
    return term[0].isalnum() and " " not in term


def says_little(term: str) -> bool:
    """Any incident might have it, or it is a number, or a product's name, which counts through its mark."""
    return term.lstrip(IDENTIFIER) in _common() or all(word in _common() or word.isdigit() for word in term.split())


def without_frames(text: str) -> str:
    return _FRAME.sub("", text)


@cache
def _common() -> frozenset[str]:
    names = [name for phrases in PRODUCTS.values() for name in phrases.split(", ") if " " not in name]
    words = [*COMMON_WORDS.split(), *names]
    return frozenset([*words, *map(stem, words)])


@lru_cache(maxsize=50_000)
def _split(token: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A token's words, and the identifiers in it."""
    if code := _ERROR_CODE.fullmatch(token):
        name = f"{code[1].lower()}-{code[2]}"
        return (code[1].lower(), name), (IDENTIFIER + name,)
    words = tuple(stem(part.lower()) for part in _PART.findall(token))
    # A runbook names a class without its package, and a setting in full.
    names = {name for name in (token, *token.split(".")) if len(_PART.findall(name)) > 1 and "-" not in name}
    return words, tuple(IDENTIFIER + name.lower() for name in names)


def _marks(words: list[str]) -> Iterator[str]:
    phrases = _phrases()
    for start, word in enumerate(words):
        for phrase, marks in phrases.get(word, ()):
            if words[start : start + len(phrase)] == phrase:
                yield from marks


@cache
def _phrases() -> dict[str, list[tuple[list[str], list[str]]]]:
    """By first word: each phrase's words, and the marks that it earns."""
    groups = [(phrases, [PRODUCT + name]) for name, phrases in PRODUCTS.items()]
    for error_class, faults in FAULTS.items():
        classes = [] if error_class == "unknown" else [CLASS + error_class]
        groups += [(phrases, [FAULT + name, *classes]) for name, phrases in faults.items()]
    by_first_word: dict[str, list[tuple[list[str], list[str]]]] = {}
    for phrases, marks in groups:
        for phrase in _NEGATION.sub("not", phrases).split(","):
            words = [word for token in _TOKEN.findall(phrase) for word in _split(token)[0]]
            by_first_word.setdefault(words[0], []).append((words, marks))
    return by_first_word
