"""One search and its answer, in no vendor's terms. Outside text is made harmless here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from agents.common.host_names import short_name
from agents.models import Target, Window
from connectors.common.host_globs import is_address, is_well_formed
from connectors.logs.records import Record

LARGEST_PAGE_BYTES = 16 << 20
ERROR_WORDS = (
    "error", "fatal", "severe", "critical", "panic", "exception", "traceback", "caused", "failed", "failure", "killed",
    "denied", "refused", "cannot", "unable", "timeout", "exceeded", "deadlock", "ora",
)  # fmt: skip
ERROR_PREFIX = "java."
"""An index holds `java.io.IOException` as one word, and searching by a word's end is slow."""

_FRAGMENT = re.compile(r"\w{3,64}", re.ASCII)
_MOST_FRAGMENTS = 8


@dataclass(frozen=True)
class Search:
    hosts: tuple[str, ...]
    """Well-formed names. Any of them, in any letter case."""
    host_prefix: str
    """Or a name that starts with this, if it is not empty."""
    start: datetime | None
    before: datetime | None
    limit: int
    fragments: tuple[str, ...] = ()
    """Letters, digits and underscores. A record must hold each, if only as part of a word."""
    only_errors: bool = False
    keeps_oldest: bool = False
    """Which end to keep, when there are more than `limit`."""

    @classmethod
    def of(cls, target: Target, window: Window, words: Sequence[str], limit: int) -> Self:
        """Shippers differ on whether a host's name has its domain, and some send the address."""
        name = target.name.lower()
        names = (name, short_name(name), target.address.lower())
        is_bare = "." not in name and not name.isdigit() and not is_address(name)
        return cls(
            hosts=tuple(dict.fromkeys(filter(is_well_formed, names))),
            host_prefix=f"{name}." if is_bare else "",
            start=window.start,
            before=window.end and window.end + timedelta(milliseconds=1),
            limit=limit,
            fragments=tuple(dict.fromkeys(_FRAGMENT.findall(" ".join(words))))[:_MOST_FRAGMENTS],
        )


@dataclass(frozen=True)
class Page:
    records: Sequence[Record] = ()
    """Oldest first."""
    has_more: bool = False
    gaps: Sequence[str] = ()
    """Why else it is not the whole answer."""
