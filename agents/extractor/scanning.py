"""Reads a listing of files into a pattern table: nearest the failure first, and within a budget."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

from agents.extractor.compression import UnreadableError
from agents.extractor.decoding import CHUNK_BYTES, is_seekable, whole_records
from agents.extractor.folding import Chunk, fold, latest_time
from agents.extractor.patterns import PatternTable
from agents.extractor.periods import Period, Periods
from agents.extractor.seeking import Seeker
from agents.extractor.timestamps import Clock
from agents.ports import LogFile, UpstreamError, Workers

_READERS = 3
_STREAM_DISTANCE = 32
"""A large file that can only be read from its start waits for the nearer parts of the others."""
_BASELINE_CHUNKS = 4
"""For each baseline period of a large file. That is plenty to learn what is usual."""

Task = Callable[[Sequence[Chunk], Periods], PatternTable]
"""What a worker does with each batch of chunks."""


@dataclass(frozen=True)
class Budget:
    """For one host in one source."""

    most_bytes: int = 2 << 30
    most_seconds: float = 30.0
    whole_file_bytes: int = 8 << 20
    """A file up to this size is read whole, with no trust in its order."""


@dataclass(frozen=True)
class _Piece:
    file: LogFile
    distance: float
    """In chunks, from the failure."""
    size: int
    read: Callable[[], AsyncIterator[bytes]]
    stands_for: int = 1


@dataclass
class Scan:
    periods: Periods
    workers: Workers
    task: Task = fold
    budget: Budget = field(default_factory=Budget)
    on_bytes: Callable[[int], None] = lambda count: None
    table: PatternTable = field(default_factory=PatternTable)
    problems: list[str] = field(default_factory=list)
    _bytes_read: int = 0
    _bytes_cut: int = 0
    _deadline: float = 0.0

    async def read(self, files: Sequence[LogFile]) -> None:
        self._deadline = time.monotonic() + self.budget.most_seconds
        earliest = min(start for _, start, _ in self.periods.spans())
        pieces: list[_Piece] = []
        for file in files:
            if file.size and (
                _period_of(file) is not None or file.modified is None or file.modified.timestamp() >= earliest
            ):
                pieces += await self._plan(file)
        queue = iter(sorted(pieces, key=lambda piece: piece.distance))
        readers = [asyncio.ensure_future(self._read_pieces(queue)) for _ in range(_READERS)]
        try:
            await asyncio.gather(*readers)
        finally:
            for reader in readers:
                reader.cancel()
        if self._bytes_cut:
            limit = "size" if self._bytes_read >= self.budget.most_bytes else "time"
            kept = f"read {self._bytes_read / 1e6:,.0f} MB nearest the failure"
            self.problems.insert(0, f"hit the {limit} limit: {kept}, left {self._bytes_cut / 1e6:,.0f} MB or more")
        if self.table.unexamined_lines:
            self.problems.append(f"too many different lines: only counted {self.table.unexamined_lines:,} calm ones")
        if self.table.dropped_patterns:
            self.problems.append(f"too many different errors: dropped the {self.table.dropped_patterns:,} calmest")

    @property
    def _is_spent(self) -> bool:
        return self._bytes_read >= self.budget.most_bytes or time.monotonic() > self._deadline

    async def _plan(self, file: LogFile) -> list[_Piece]:
        whole = [_Piece(file, file.size / CHUNK_BYTES, file.size, partial(whole_records, file))]
        if file.size <= self.budget.whole_file_bytes or self._is_spent:
            return whole
        try:
            if not is_seekable(await file.read(0, 4096)):
                return [_Piece(file, _STREAM_DISTANCE, file.size, partial(whole_records, file))]
            return await self._plan_by_seeking(file)
        except UpstreamError as error:
            self.problems.append(f"{file.path}: {error}")
            return []

    async def _plan_by_seeking(self, file: LogFile) -> list[_Piece]:
        seeker = Seeker(file, Clock(file.timezone, self.periods.anchor))
        await seeker.sample()
        if seeker.is_ordered and _period_of(file) is None:
            spans = [(period, *await seeker.span(start, end)) for period, start, end in self.periods.spans()]
            _, anchor = await seeker.bracket(self.periods.anchor)
            if seeker.is_ordered:
                return list(_pieces_of_spans(file, seeker, spans, anchor))
        return list(_pieces_of_spans(file, seeker, [(Period.WINDOW, 0, file.size)], file.size))

    async def _read_pieces(self, queue: Iterator[_Piece]) -> None:
        batch: list[Chunk] = []
        batch_bytes = 0
        for piece in queue:
            async for data in self._within_budget(piece):
                file = piece.file
                batch.append(Chunk((file.host, file.path), data, file.timezone, _period_of(file), piece.stands_for))
                batch_bytes += len(data)
                if batch_bytes >= CHUNK_BYTES // 2:
                    self.table.merge(await self.workers.run(self.task, batch, self.periods))
                    batch, batch_bytes = [], 0
        if batch:
            self.table.merge(await self.workers.run(self.task, batch, self.periods))

    async def _within_budget(self, piece: _Piece) -> AsyncIterator[bytes]:
        if self._is_spent:
            self._bytes_cut += piece.size
            return
        chunks = piece.read()
        try:
            while True:
                async with asyncio.timeout(self._deadline - time.monotonic()):
                    data = await anext(chunks, None)
                if data is None:
                    return
                if self._is_spent:
                    raise TimeoutError
                self._bytes_read += len(data)
                self.on_bytes(len(data))
                yield data
        except TimeoutError:
            self._bytes_cut += 1
        except UnreadableError as error:
            self.problems.append(f"{piece.file.path} {error}")
        except UpstreamError as error:
            self.problems.append(f"{piece.file.path}: {error}")


def _period_of(file: LogFile) -> Period | None:
    return Period.HEALTHY if file.is_baseline else Period.WINDOW if file.is_failed_run else None


def _pieces_of_spans(
    file: LogFile, seeker: Seeker, spans: Iterable[tuple[Period, int, int]], anchor: int
) -> Iterator[_Piece]:
    """`spans` run from late to early, and may overlap."""

    async def read(start: int, end: int, low: int, high: int) -> AsyncIterator[bytes]:
        start = start if start == low else min(high, await seeker.record_start(start))
        end = end if end == high else min(high, await seeker.record_start(end))
        yield await file.read(start, end - start) if end > start else b""

    ceiling = file.size
    for period, low, high in spans:
        high = min(high, ceiling)
        ceiling = min(ceiling, low)
        edges = [*range(low, high, CHUNK_BYTES), high]
        steps = list(pairwise(edges))
        if period == Period.WINDOW:
            for start, end in steps:
                # The cause comes before the alert, so what follows the alert counts as further away.
                distance = (anchor - end) / CHUNK_BYTES if end <= anchor else 3 * (start - anchor) / CHUNK_BYTES
                yield _Piece(file, max(distance, 0), end - start, partial(read, start, end, low, high))
        else:
            stride = len(steps) // (_BASELINE_CHUNKS + 1) + 1
            for order, (start, end) in enumerate(steps[::stride]):
                yield _Piece(file, 4 * (order + 1), end - start, partial(read, start, end, low, high), stride)


async def last_record_time(files: Sequence[LogFile], near: float, workers: Workers, budget: Budget) -> float | None:
    times = []
    deadline = time.monotonic() + budget.most_seconds
    for file in files:
        if file.is_baseline or time.monotonic() > deadline:
            continue
        try:
            tail = await _tail(file, deadline)
        except UpstreamError:
            continue  # the scan that follows reports it
        times.append(await workers.run(latest_time, tail, Clock(file.timezone, near)))
    return max((moment for moment in times if moment is not None), default=None)


async def _tail(file: LogFile, deadline: float) -> bytes:
    length = 256 << 10
    if is_seekable(await file.read(0, 4096)):
        tail = await file.read(max(0, file.size - length), min(length, file.size))
        return tail if file.size <= length else tail.partition(b"\n")[2]
    tail = b""
    try:
        async for data in whole_records(file):
            tail = (tail + data)[-length:]
            if time.monotonic() > deadline:
                break
    except UnreadableError:
        pass
    return tail
