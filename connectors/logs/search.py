"""One search of a log store and its answer, in no vendor's terms."""

import json
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Self

from agents.models import LogQuery, Window
from agents.ports import UpstreamError
from connectors.logs.records import Record

MOST_RECORDS = 5_000
MOST_PAGES = 8
LARGEST_PAGE_BYTES = 16 << 20
_PAGING_SECONDS = 10
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Search:
    start: datetime
    end: datetime
    """Both count as inside."""
    limit: int
    words: tuple[str, ...] = ()
    """Untrusted, but printable and short."""
    only_errors: bool = False
    keeps_oldest: bool = False
    """Which end to keep, when there are more than `limit`."""
    is_sample: bool = False
    """It is not meant to be complete, so a cut needs no mention."""

    @classmethod
    def of(cls, query: LogQuery, limit: int | None = None, reach: timedelta = _DAY) -> Self:
        # ARIA filters by the words again, so one that no query language can hold is safely left to it.
        words = [word for word in query.words if word.isprintable() and 0 < len(word) <= 200]
        return cls(*bounds(query.window, reach), limit or MOST_RECORDS, tuple(words[:10]))

    @classmethod
    def trial(cls) -> Self:
        return cls(*bounds(Window()), limit=1)


@dataclass
class Page:
    records: list[Record] = field(default_factory=list)
    """From the end that the search keeps."""
    has_more: bool = False
    gaps: list[str] = field(default_factory=list)
    """Why else it is not the whole answer."""


def bounds(window: Window, reach: timedelta = _DAY) -> tuple[datetime, datetime]:
    """In UTC. No store is asked about all time, so an open start goes back only by `reach`."""
    end = (window.end or datetime.now(UTC)).astimezone(UTC)
    return (window.start or end - reach).astimezone(UTC), end


def quoted(text: str) -> str:
    """A string literal in Cloud Logging's filters, in KQL and in JSON, which all escape alike."""
    return json.dumps(text, ensure_ascii=False)


async def read_pages(page: Callable[[str], Awaitable[tuple[list[Record], str]]], limit: int) -> Page:
    """`page` takes a token and gives the next. Only the lack of one ends a listing: an empty page does not."""
    records: list[Record] = []
    token, characters, deadline = "", 0, time.monotonic() + _PAGING_SECONDS
    for _ in range(MOST_PAGES):
        try:
            more, token = await page(token)
        except UpstreamError as error:
            if not records:
                raise
            return Page(records, gaps=[f"a later page failed: {error}"])
        records += more
        characters += sum(len(record.text) for record in more)
        if not token or len(records) >= limit or characters > LARGEST_PAGE_BYTES or time.monotonic() > deadline:
            break
    return Page(records[:limit], has_more=bool(token) or len(records) > limit)
