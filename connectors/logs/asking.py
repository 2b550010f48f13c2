"""How a cloud's log store is asked for a window's records: within bounds, and saying what was left out."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from agents.models import LogQuery, Window
from agents.ports import LogListing, UpstreamError
from connectors.logs.records import Record, files_of

MOST_RECORDS = 5_000
MOST_PAGES = 8
_BASELINE_RECORDS = 1_000
_MOST_CHARACTERS = 16 << 20
_PAGING_SECONDS = 10
_SIDE_REQUEST_SECONDS = 8
_LEVELS = {
    "DEFAULT": "", "INFORMATION": "INFO", "INFORMATIONAL": "INFO", "ERR": "ERROR",
    "CRIT": "CRITICAL", "ALERT": "CRITICAL", "EMERG": "CRITICAL", "EMERGENCY": "CRITICAL",
}  # fmt: skip


@dataclass(frozen=True)
class Ask:
    """The newest records of a period or, with `only_severe`, its first warnings and errors."""

    start: datetime
    end: datetime
    most: int
    words: tuple[str, ...] = ()
    only_severe: bool = False
    is_sample: bool = False
    """It is not meant to be complete, so a cut needs no mention."""


@dataclass
class Batch:
    records: list[Record] = field(default_factory=list)
    has_more: bool = False
    problems: list[str] = field(default_factory=list)


Fetch = Callable[[Ask], Awaitable[Batch]]


def bounds(window: Window) -> tuple[datetime, datetime]:
    """In UTC. No store is asked about all time, so an open start means a day."""
    end = (window.end or datetime.now(UTC)).astimezone(UTC)
    return (window.start or end - timedelta(days=1)).astimezone(UTC), end


def quoted(text: str) -> str:
    """A string literal in Cloud Logging's filters, in KQL and in JSON, which all escape alike."""
    return json.dumps(text, ensure_ascii=False)


def with_level(level: str, message: str) -> str:
    name = _LEVELS.get(level.upper(), level.upper())
    return f"{name} {message}" if name else message


def first_ask(query: LogQuery) -> Ask:
    # ARIA filters by the words again, so one that no query language can hold is safely left to it.
    words = [word for word in query.words if word.isprintable() and 0 < len(word) <= 200]
    return Ask(*bounds(query.window), MOST_RECORDS, tuple(words[:10]))


def trial_ask() -> Ask:
    now = datetime.now(UTC)
    return Ask(now - timedelta(minutes=1), now, most=1)


async def read_pages(page: Callable[[str], Awaitable[tuple[list[Record], str]]], most: int) -> Batch:
    """`page` takes a token and gives the next. Only the lack of one ends a listing: an empty page does not."""
    batch, token, characters = Batch(), "", 0
    deadline = time.monotonic() + _PAGING_SECONDS
    for _ in range(MOST_PAGES):
        try:
            records, token = await page(token)
        except UpstreamError as error:
            if not batch.records:
                raise
            batch.problems.append(f"a later page failed: {error}")
            return batch
        batch.records += records
        characters += sum(len(record.text) for record in records)
        if not token or len(batch.records) >= most or characters > _MOST_CHARACTERS or time.monotonic() > deadline:
            break
    return Batch(batch.records[:most], has_more=bool(token) or len(batch.records) > most)


async def list_records(query: LogQuery, fetch: Fetch, asked: str) -> LogListing:
    ask = first_ask(query)
    window = await fetch(ask)
    records, problems = window.records, window.problems
    if window.has_more:
        problems.append(f"the search was cut at {len(records):,} records, and only warnings and errors were added")
        severe = await _on_the_side("its warnings and errors", fetch(replace(ask, only_severe=True)), problems)
        problems += ["those were cut too, after the earliest"] if severe.has_more else []
        records = _joined(records, severe.records)
    # The baseline comes last, so that a rate limit which it meets cannot fall on the evidence.
    if records and query.baseline:
        sample = _sample(fetch, Ask(*bounds(query.baseline), _BASELINE_RECORDS, ask.words, is_sample=True))
        records = _joined(records, (await _on_the_side("the hours before", sample, problems)).records)
    files = await asyncio.to_thread(files_of, query.target.name, records)
    return LogListing(files, query=asked, left_out="; ".join(dict.fromkeys(problems)))


async def _sample(fetch: Fetch, ask: Ask) -> Batch:
    """With the period's errors, or else the usual ones would look new."""
    newest = await fetch(ask)
    severe = await fetch(replace(ask, only_severe=True)) if newest.has_more else Batch()
    return Batch(_joined(newest.records, severe.records), problems=newest.problems + severe.problems)


async def _on_the_side(what: str, request: Awaitable[Batch], problems: list[str]) -> Batch:
    try:
        batch = await asyncio.wait_for(request, _SIDE_REQUEST_SECONDS)
    except (UpstreamError, TimeoutError) as error:
        problems.append(f"could not read {what}: {str(error) or 'it took too long'}")
        return Batch()
    problems += [f"{what}: {problem}" for problem in batch.problems]
    return batch


def _joined(first: Sequence[Record], second: Sequence[Record]) -> list[Record]:
    seen = set(first)
    return [*first, *(record for record in second if record not in seen)]
