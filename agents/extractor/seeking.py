"""Finds a stretch of time in a large file by bisection."""

import math
from datetime import datetime
from itertools import pairwise

from agents.extractor.lines import HEADS, STAMPED, clean, form_of
from agents.extractor.periods import JITTER_SECONDS
from agents.extractor.timestamps import Clock
from agents.ports import LogFile

ORDER_SAMPLES = 24
PROBE_BYTES = 4096
_PROBE_LENGTHS = (PROBE_BYTES, 16 << 10, 64 << 10, 256 << 10)
_STAMPS_A_PROBE = 4


class Seeker:
    def __init__(self, file: LogFile, clock: Clock) -> None:
        self._file = file
        self._clock = clock
        self._seen: dict[int, float] = {}
        """The time of each record that a probe has met, by its offset."""
        self._has_blind_spot = False

    async def sample(self) -> None:
        last = max(0, self._file.size - PROBE_BYTES)
        for step in range(ORDER_SAMPLES + 1):
            found = await self._probe(last * step // ORDER_SAMPLES)
            self._has_blind_spot |= found is None and step < ORDER_SAMPLES

    @property
    def has_dates(self) -> bool:
        return bool(self._seen)

    @property
    def is_ordered(self) -> bool:
        """Whether all that the probes have seen so far is in time order."""
        times = [time for _, time in sorted(self._seen.items())]
        in_order = all(later >= earlier - self._slack(earlier) for earlier, later in pairwise(times))
        return bool(times) and in_order and not self._has_blind_spot

    async def span(self, start: float, end: float) -> tuple[int, int]:
        """Offsets, each at the start of a record, between which lies every record from `start` to `end`."""
        low, _ = await self.bracket(start - self._slack(start))
        _, high = await self.bracket(end + self._slack(end))
        return low, max(low, high)

    async def bracket(self, time: float) -> tuple[int, int]:
        """The offsets of a record just before this time, and of one just after it."""
        low = max((offset for offset, seen in self._seen.items() if seen < time), default=0)
        high = min((offset for offset, seen in self._seen.items() if seen > time), default=self._file.size)
        limit = high
        while limit - low > 4 * PROBE_BYTES:
            middle = (low + limit) // 2
            found = await self._probe(middle)
            if found is None or found >= high:
                limit = middle
            elif self._seen[found] < time:
                low = found
            else:
                limit = middle
                high = found if self._seen[found] > time else high
        return low, high

    async def record_start(self, offset: int) -> int:
        """A good place to cut at or soon after this offset: before a stamped record, or else before a line."""
        for length in _PROBE_LENGTHS:
            lines = await self._lines(offset, length)
            if starts := next(([start] for start, line in lines if form_of(clean(line)).kind == STAMPED), None):
                return starts[0]
        return next((start for start, line in lines if not line[:1].isspace()), offset)

    async def _probe(self, offset: int) -> int | None:
        """The offset of the first dated record from here on."""
        for length in _PROBE_LENGTHS:
            found = []
            for start, raw in await self._lines(offset, length):
                form = form_of(line := clean(raw))
                if form.kind in HEADS and (time := self._clock.read(line, form.stamp)) is not None:
                    self._seen[start] = time
                    found.append(start)
                    if len(found) == _STAMPS_A_PROBE:
                        break
            if found:
                return found[0]
        return None

    async def _lines(self, offset: int, length: int) -> list[tuple[int, bytes]]:
        """The whole lines in a block, each with its offset."""
        lines = (await self._file.read(offset, min(length, self._file.size - offset))).split(b"\n")[:-1]
        placed = []
        for line in lines:
            placed.append((offset, line))
            offset += len(line) + 1
        return placed[1:] if placed and placed[0][0] else placed

    def _slack(self, time: float) -> float:
        """Local stamps repeat an hour when daylight saving ends."""
        if not math.isfinite(time):
            return 0.0
        offsets = {datetime.fromtimestamp(time + shift, self._clock.zone).utcoffset() for shift in (-7200, 7200)}
        return JITTER_SECONDS + (3600 if len(offsets) > 1 else 0)
