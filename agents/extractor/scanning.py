"""Reads a listing of files into a pattern table: nearest the failure first, and within a budget."""

import asyncio
import re
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from agents.extractor import planning
from agents.extractor.compression import UnreadableError
from agents.extractor.dating import first_time, is_dateless
from agents.extractor.decoding import CHUNK_BYTES, NotTextError
from agents.extractor.folding import Chunk, fold
from agents.extractor.patterns import PatternTable
from agents.extractor.periods import DAY, Period, Periods
from agents.extractor.planning import Piece, period_of
from agents.extractor.rotation import log_of
from agents.extractor.timestamps import Clock
from agents.ports import LogFile, UpstreamError, Workers

_READERS = 3
_WHOLE_FILES = 4
"""Ordered files are read whole too, while together they come to no more than this many of `whole_file_bytes`."""
_HISTORY_BYTES = 16 << 20
_OLDEST_HISTORY = 8 * DAY
_HELD_CHUNKS = 16
_MOST_VARIED = 20_000
_CAUSE_WEIGHT = 0.85
_MAY_BE_A_LOG = re.compile(
    r"\.(?:log|out|err|txt|jsonl?|journal~?|evtx|7z|rar|lz4|snappy|zip|tar|tgz)\b|std(?:out|err)"
)

Task = Callable[[Sequence[Chunk], Periods], PatternTable]
"""What a worker does with each batch of chunks."""


@dataclass(frozen=True)
class Budget:
    """For one host in one source."""

    most_bytes: int = 2 << 30
    most_seconds: float = 30.0
    whole_file_bytes: int = 8 << 20
    """A file up to this size is read whole, with no trust in its order."""


@dataclass
class Scan:
    periods: Periods
    workers: Workers
    task: Task = fold
    budget: Budget = field(default_factory=Budget)
    on_bytes: Callable[[int], None] = lambda count: None
    table: PatternTable = field(default_factory=PatternTable)
    problems: list[str] = field(default_factory=list)
    """Each is a gap that could hide the cause."""
    _not_text: list[str] = field(default_factory=list)
    _cut: dict[str, int] = field(default_factory=dict)
    """The bytes of each file that the budget left unread."""
    _bytes_read: int = 0

    def __post_init__(self) -> None:
        self._deadline = time.monotonic() + self.budget.most_seconds

    async def read(self, files: Sequence[LogFile]) -> None:
        """They must have been through `prepared`."""
        await self._read_all(await self._plan(files))
        await self._read_history(files)
        self.problems += (gap for gap in self._not_text if _MAY_BE_A_LOG.search(gap) or not self.table.window_lines)
        if self._cut:
            limit = "size" if self._bytes_read >= self.budget.most_bytes else "time"
            others = f" and {len(self._cut) - 1:,} other files" if len(self._cut) > 1 else ""
            left = f"{-(-sum(self._cut.values()) // 10**6):,} MB or more of {next(iter(self._cut))}{others}"
            kept = f"read {self._bytes_read / 1e6:,.0f} MB nearest the failure"
            self.problems.insert(0, f"hit the {limit} limit: {kept}, left {left}")
        if self.table.unexamined_lines:
            self.problems.append(f"too many different lines: only counted {self.table.unexamined_lines:,} calm ones")
        if self.table.dropped_patterns:
            self.problems.append(f"too many different errors: dropped the {self.table.dropped_patterns:,} calmest")

    @property
    def _is_spent(self) -> bool:
        return self._bytes_read >= self.budget.most_bytes or time.monotonic() > self._deadline

    async def _plan(self, files: Sequence[LogFile]) -> list[Piece]:
        pieces, room = list[Piece](), _WHOLE_FILES * self.budget.whole_file_bytes
        for file in sorted(files, key=lambda file: file.size):
            if not file.size or (period_of(file) is None and not _is_written_since(file, self.periods.earliest)):
                continue
            if file.size <= self.budget.whole_file_bytes or self._is_spent:
                pieces.append(planning.whole(file, self.periods))
                continue
            try:
                pieces += await planning.by_seeking(file, self.periods, (room := room - file.size) >= 0)
            except UpstreamError as error:
                self.problems += [f"{file.path}: {error}"] * planning.may_hold_window(file, self.periods)
        return pieces

    async def _read_history(self, files: Sequence[LogFile]) -> None:
        """A sure fault that was there before the window is followed back through its log, to say since when."""
        earlier = self.table.baseline[Period.BEFORE]
        faults = [key for key, each in self.table.sightings.items() if each.weight >= _CAUSE_WEIGHT and earlier[key[0]]]
        logs, pieces, room = {log_of(*place) for _, place in faults}, list[Piece](), _HISTORY_BYTES
        theirs = (file for file in files if logs and log_of(file.host, file.path) in logs and not file.is_baseline)
        for file in sorted(theirs, key=lambda file: (len(file.path), file.path)):
            if room > 0 and not self._is_spent and _is_written_since(file, self.periods.start - _OLDEST_HISTORY):
                try:
                    found = await planning.before(file, self.periods, room)
                except UpstreamError:
                    continue
                pieces += (replace(piece, may_hold_window=False) for piece in found)
                room -= sum(piece.size for piece in found)
        await self._read_all(pieces, frozenset(pattern for pattern, _ in faults))

    async def _read_all(self, pieces: Sequence[Piece], tracked: frozenset[str] = frozenset()) -> None:
        queue = iter(sorted(pieces, key=lambda piece: piece.distance))
        # A few small files make one batch, and so one trip to a worker.
        count = min(_READERS, len(pieces), 1 + len(pieces) // 16 + sum(piece.size for piece in pieces) // (256 << 10))
        readers = [asyncio.ensure_future(self._read_pieces(queue, tracked)) for _ in range(count)]
        try:
            await asyncio.gather(*readers)
        finally:
            for reader in readers:
                reader.cancel()

    async def _read_pieces(self, queue: Iterator[Piece], tracked: frozenset[str]) -> None:
        batch: list[Chunk] = []
        batch_bytes = 0
        for piece in queue:
            file = piece.file
            async for data, written in self._with_times(piece):
                place = (file.host, file.path)
                chunk = Chunk(place, data, file.timezone, period_of(file), piece.stands_for, written, tracked)
                batch.append(replace(chunk, is_hurried=True) if self.table.varied_lines > _MOST_VARIED else chunk)
                batch_bytes += len(data) + 1000
                if batch_bytes >= CHUNK_BYTES // 2:
                    self.table.merge(await self.workers.run(self.task, batch, self.periods))
                    batch, batch_bytes = [], 0
        if batch:
            self.table.merge(await self.workers.run(self.task, batch, self.periods))

    async def _with_times(self, piece: Piece) -> AsyncIterator[tuple[bytes, float | None]]:
        """Each chunk, and when its last line was written. Without dates, the chunk after it must say."""
        file, chunks = piece.file, self._within_budget(piece)
        written = file.modified.timestamp() if file.modified and piece.is_end else None
        is_start_lost = False
        if not piece.is_backwards:
            held = deque[bytes](maxlen=_HELD_CHUNKS)
            async for data in chunks:
                if held and (period_of(file) is not None or not is_dateless(held[0])):
                    yield held.popleft(), None
                is_start_lost |= len(held) == _HELD_CHUNKS
                held.append(data)
            chunks = _last_first(held)
        later = None
        async for data in chunks:
            if later:
                clock = Clock(file.timezone, self.periods.anchor)
                written = await self.workers.run(first_time, later, clock, written)
                if written is not None and written < self.periods.earliest:
                    return
            yield (later := data), written
        if is_start_lost and piece.may_hold_window and (written is None or written >= self.periods.start):
            self.problems.append(
                f"{file.path} has no dates, so only its last {_HELD_CHUNKS * CHUNK_BYTES >> 20} MB were read"
            )

    async def _within_budget(self, piece: Piece) -> AsyncIterator[bytes]:
        path, chunks, left = piece.file.path, piece.read(), piece.size
        gaps = self.problems if piece.may_hold_window else []
        try:
            while not self._is_spent:
                async with asyncio.timeout(self._deadline - time.monotonic()):
                    data = await anext(chunks, None)
                if data is None:
                    return
                self._bytes_read, left = self._bytes_read + len(data), left - len(data)
                self.on_bytes(len(data))
                yield data
                if not left and len(data) == piece.size:
                    return
            raise TimeoutError
        except TimeoutError:
            if piece.may_hold_window:
                self._cut[path] = self._cut.get(path, 0) + max(left, 1)
        except NotTextError as error:
            self._not_text += [f"{path} {error}"] * piece.may_hold_window
        except UnreadableError as error:
            gaps.append(f"{path} {error}")
        except UpstreamError as error:
            gaps.append(f"{path}: {error}")


async def _last_first(chunks: Sequence[bytes]) -> AsyncIterator[bytes]:
    for data in reversed(chunks):
        yield data


def _is_written_since(file: LogFile, moment: float) -> bool:
    return file.modified is None or file.modified.timestamp() >= moment
