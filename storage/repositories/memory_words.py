"""The terms by which a person's words find a memory. After changing them, mark stored memories stale in a migration."""

import re
from itertools import pairwise

from agents.common.stems import stem
from agents.models import ErrorClass, Memory

_MARK = "?"
"""It keeps a ticket's wording apart from the evidence that it is recalled by."""
_MOST_HELD = 500
_MOST_WANTED = 20
_NAME = re.compile(r"[^\W_]{1,60}(?:[._-][^\W_]{1,60}){0,8}")
_OUT_OF_MEMORY = re.compile(r"\bout[ _-]?of[ _-]?memory(?:error)?\b|\boom[ _-]?kill\w*", re.IGNORECASE)
_FILLER = frozenset("a an and at by for in is of on or the to was with".split())  # noqa: SIM905
_CLASS_WORDS: dict[ErrorClass, str] = {
    "oom": "memory",
    "disk": "space full",
    "auth": "authentication",
    "service_down": "outage",
    "config": "configuration",
    "code": "bug",
}


def held_terms(memory: Memory) -> list[str]:
    kind = "" if memory.error_class in ("none", "unknown") else memory.error_class
    fields = (memory.incident_number, kind, _CLASS_WORDS.get(memory.error_class), *memory.hosts, memory.culprit)
    prose = (memory.title, memory.label, memory.remedy.summary if memory.remedy else "", memory.fix)
    text = _OUT_OF_MEMORY.sub(r"\g<0> oom", " ".join(filter(None, (*fields, *prose))))
    terms = (term for parts in _names(text) for term in (*parts, *_pairs(parts)))
    return [_MARK + term for term in dict.fromkeys(terms)][:_MOST_HELD]


def wanted_terms(words: str) -> list[str]:
    """A name's parts must stand together, or `edge-02` would find an incident on `edge-01` and `db-02`."""
    names = _names(_OUT_OF_MEMORY.sub("oom", words))
    terms = (term for parts in names for term in _pairs(parts) or parts)
    return [_MARK + term for term in dict.fromkeys(terms)][:_MOST_WANTED]


def _names(text: str) -> list[list[str]]:
    names = (name for name in _NAME.findall(text.casefold()) if name not in _FILLER)
    return [[stem(part) for part in re.split("[._-]", name)] for name in names]


def _pairs(parts: list[str]) -> list[str]:
    return ["-".join(pair) for pair in pairwise(parts)]
