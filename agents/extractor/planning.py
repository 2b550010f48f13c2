"""Decides which parts of each file to read, and in what order."""

from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from agents.extractor.decoding import CHUNK_BYTES, HEAD_BYTES, is_seekable, whole_records
from agents.extractor.periods import Period, Periods
from agents.extractor.seeking import Seeker
from agents.extractor.timestamps import Clock
from agents.ports import LogFile

_STREAM_DISTANCE = 32
"""A large file that can only be read from its start waits for the nearer parts of the others."""
_BASELINE_CHUNKS = 4
"""For each baseline period of a large file. That is plenty to learn what is usual."""

Span = tuple[Period | None, int, int]


@dataclass(frozen=True)
class Piece:
    file: LogFile
    distance: float
    """In chunks, from the failure."""
    size: int
    read: Callable[[], AsyncIterator[bytes]]
    stands_for: int = 1
    may_hold_window: bool = True
    """If not, to leave it unread loses nothing that could be the cause."""
    is_end: bool = True
    is_backwards: bool = False
    """Its chunks come last first, since the file has no dates and its days are counted from the end."""


def period_of(file: LogFile) -> Period | None:
    return Period.HEALTHY if file.is_baseline else Period.WINDOW if file.is_failed_run else None


def may_hold_window(file: LogFile, periods: Periods) -> bool:
    is_older = file.modified is not None and file.modified.timestamp() < periods.start
    return file.is_failed_run or not (file.is_baseline or is_older)


def whole(file: LogFile, periods: Periods, distance: float | None = None) -> Piece:
    is_wanted = may_hold_window(file, periods)
    distance = (file.size / CHUNK_BYTES if distance is None else distance) + (0 if is_wanted else 4)
    return Piece(file, distance, file.size, partial(whole_records, file), may_hold_window=is_wanted)


async def by_seeking(file: LogFile, periods: Periods, is_all_wanted: bool) -> list[Piece]:
    """`is_all_wanted` adds the rest of an ordered file after its periods, for any line that is out of order."""
    if not is_seekable(await file.read(0, HEAD_BYTES)):
        return [whole(file, periods, _STREAM_DISTANCE)]
    seeker = Seeker(file, Clock(file.timezone, periods.anchor))
    await seeker.sample()
    spans: list[Span] = [(Period.WINDOW, 0, file.size)]
    anchor = file.size
    if seeker.is_ordered and period_of(file) is None:
        found: list[Span] = [(period, *await seeker.span(start, end)) for period, start, end in periods.spans()]
        _, at = await seeker.bracket(periods.anchor)
        if seeker.is_ordered:
            low, high = found[0][1:]
            spans, anchor = [(None, high, file.size), found[0], (None, 0, low)] if is_all_wanted else found, at
    pieces = list(_pieces_of(file, seeker, spans, anchor, may_hold_window(file, periods)))
    if seeker.has_dates or period_of(file) is not None:
        return pieces

    async def read() -> AsyncIterator[bytes]:
        for piece in reversed(pieces):
            yield await anext(piece.read())

    return [Piece(file, 1, file.size, read, may_hold_window=may_hold_window(file, periods), is_backwards=True)]


async def before(file: LogFile, periods: Periods, most_bytes: int) -> list[Piece]:
    """What comes just before the window, as far back as fits."""
    if file.size <= most_bytes:
        return [whole(file, periods)]
    if not is_seekable(await file.read(0, HEAD_BYTES)):
        return []
    seeker = Seeker(file, Clock(file.timezone, periods.anchor))
    _, high = await seeker.bracket(periods.start)
    low = await seeker.record_start(high - most_bytes) if high > most_bytes else 0
    return list(_pieces_of(file, seeker, [(None, low, high)], high, may_be_wanted=False))


def _pieces_of(
    file: LogFile, seeker: Seeker, spans: Sequence[Span], anchor: int, may_be_wanted: bool
) -> Iterator[Piece]:
    """`spans` run from late to early, and may overlap."""

    async def read(start: int, end: int, low: int, high: int) -> AsyncIterator[bytes]:
        start = start if start == low else min(high, await seeker.record_start(start))
        end = end if end == high else min(high, await seeker.record_start(end))
        yield await file.read(start, end - start) if end > start else b""

    ceiling = file.size
    for period, low, high in spans:
        high = min(high, ceiling)
        ceiling = min(ceiling, low)
        steps = list(pairwise([*range(low, high, CHUNK_BYTES), high]))
        stride = 1 if period in (Period.WINDOW, None) else len(steps) // (_BASELINE_CHUNKS + 1) + 1
        for order, (start, end) in enumerate(steps[::stride]):
            # The cause comes before the alert, so what follows the alert counts as further away.
            away = max(0, (anchor - end) / CHUNK_BYTES if end <= anchor else 3 * (start - anchor) / CHUNK_BYTES)
            distance = away if period == Period.WINDOW else 4 + away if period is None else 4 * (order + 1)
            is_wanted = may_be_wanted and period == Period.WINDOW
            reader = partial(read, start, end, low, high)
            yield Piece(file, distance, end - start, reader, stride, is_wanted, is_end=end == file.size)
