"""Chooses which of a store's records to fetch: all of the window if they fit, or else the most telling."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from datetime import timedelta

from agents.models import LogQuery
from agents.ports import LogListing, UpstreamError
from connectors.logs.records import Record, files_of
from connectors.logs.runs import Gaps
from connectors.logs.search import Page, Search, bounds

BASELINE_RECORDS = 1_000
_BASELINE_SECONDS = 8
_INSTANT = timedelta(microseconds=1)

Fetch = Callable[[Search], Awaitable[Page]]


async def telling_records(
    query: LogQuery, search: Search, fetch: Fetch, asked: str, baseline_records: int = BASELINE_RECORDS
) -> LogListing:
    """`asked` is the search in the vendor's terms, for people."""

    async def oldest_first(search: Search) -> Page:
        page = await fetch(search)
        return page if search.keeps_oldest else replace(page, records=page.records[::-1])

    window, baseline = await oldest_first(search), Page()
    if window.has_more and not window.records:
        window.gaps.append("the search was given up before it found a record")
    elif window.has_more:
        window = await _most_telling(oldest_first, search, window, is_centred=query.window.start is not None)
    # The baseline comes last, so that a rate limit which it meets cannot fall on the evidence.
    if window.records and query.baseline and (limit := baseline_records // 2):
        start, end = bounds(query.baseline)
        baseline = await _sample(oldest_first, Search(start, end - _INSTANT, limit, search.words, is_sample=True))
    gaps = [*Gaps.about(query.target.reference), *window.gaps, *baseline.gaps]
    files = await asyncio.to_thread(files_of, query.target.name, [*baseline.records, *window.records])
    return LogListing(files, asked, "; ".join(dict.fromkeys(gaps)))


async def _most_telling(fetch: Fetch, search: Search, newest: Page, is_centred: bool) -> Page:
    """The first errors, since a flood follows its cause. Then those nearest the ticket, and the lines around it."""
    focus = (search.start + (search.end - search.start) / 2).replace(microsecond=0) if is_centred else search.end
    gaps: list[str] = []

    async def narrower(part: Search) -> Page:
        try:
            page = await fetch(part)
        except UpstreamError as error:
            page = Page(gaps=[f"a narrower search failed: {str(error).rstrip('.')}"])
        gaps.extend(page.gaps)
        return page

    async def around(whole: Search, in_hand: Sequence[Record] = ()) -> list[Record]:
        half = replace(whole, limit=whole.limit // 2 + 1)
        sides = [replace(half, end=focus - _INSTANT), replace(half, start=focus, keeps_oldest=True)]
        found = [record for page in await asyncio.gather(*map(narrower, sides)) for record in page.records]
        return sorted(_union(found, in_hand), key=lambda record: abs(record.time - focus))

    errors = replace(search, only_errors=True)
    first, others = await asyncio.gather(
        narrower(replace(errors, limit=max(search.limit // 4, 1), keeps_oldest=True)), around(search, newest.records)
    )
    chosen = _union(first.records, await around(errors) if first.has_more else ())
    kept, place = _errors_first(chosen, others, search.limit), "middle" if is_centred else "end"
    cut = f"too many records: kept {len(kept):,}, error-like ones first and then those nearest the window's {place}"
    return Page(kept, gaps=[cut, *gaps])


async def _sample(fetch: Fetch, search: Search) -> Page:
    """The newest records and, if those are not all, the newest errors, or else the usual ones would look new."""
    sample: list[Record] = []
    gaps: list[str] = []
    try:
        # In turn and under one timeout, so that a slow baseline cannot open the breaker for other hosts.
        async with asyncio.timeout(_BASELINE_SECONDS):
            for part in (search, replace(search, only_errors=True)):
                page = await fetch(part)
                sample = _union(sample, page.records)
                gaps += page.gaps
                if not page.has_more:
                    break
    except (UpstreamError, TimeoutError) as error:
        gaps.append(str(error).rstrip(".") or "the search took too long")
    return Page(sample, gaps=[f"baseline: {gap}" for gap in gaps])


def _union(first: Sequence[Record], second: Iterable[Record]) -> list[Record]:
    """In their order. A line that was really logged twice stays twice."""
    seen, numbered = Counter(first), Counter[Record]()
    union = list(first)
    for record in second:
        numbered[record] += 1
        if numbered[record] > seen[record]:
            union.append(record)
    return union


def _errors_first(errors: Sequence[Record], everything: Iterable[Record], limit: int) -> list[Record]:
    """Errors keep their place among the rest where they can, as the lines of a trace often share one time."""
    unplaced, room = Counter(errors[:limit]), max(limit - len(errors), 0)
    kept = []
    for record in everything:
        if unplaced[record]:
            unplaced[record] -= 1
            kept.append(record)
        elif room:
            room -= 1
            kept.append(record)
    return [*kept, *unplaced.elements()]
