"""When some logs end, which stands in for the time of a ticket where there is none."""

import time
from collections.abc import Sequence

from agents.extractor.compression import UnreadableError
from agents.extractor.decoding import HEAD_BYTES, is_seekable, whole_records
from agents.extractor.event_logs import without_event_logs
from agents.extractor.preparing import prepared
from agents.extractor.records import DATED, Alphabet, Records
from agents.extractor.timestamps import Clock
from agents.ports import LogFile, UpstreamError, Workers

_TAIL_BYTES = 256 << 10


async def last_record_time(files: Sequence[LogFile], near: float, workers: Workers, seconds: float) -> float | None:
    times, deadline = [], time.monotonic() + seconds
    for file in await without_event_logs((await prepared(files, near))[0]):
        if file.is_baseline or time.monotonic() > deadline:
            continue
        try:
            tail = await _tail(file, deadline)
        except UpstreamError:
            continue  # the scan that follows reports it
        times.append(await workers.run(_latest_time, tail, Clock(file.timezone, near)))
    return max((moment for moment in times if moment is not None), default=None)


def _latest_time(data: bytes, clock: Clock) -> float | None:
    records = Records(data, Alphabet())
    dated = [line for line, kind in enumerate(records.stamp_kinds) if kind == DATED][-200:]
    return max(filter(None, (clock.read(records.line(line), records.stamp_of(line)) for line in dated)), default=None)


async def _tail(file: LogFile, deadline: float) -> bytes:
    if is_seekable(await file.read(0, HEAD_BYTES)):
        tail = await file.read(max(0, file.size - _TAIL_BYTES), min(_TAIL_BYTES, file.size))
        return tail if file.size <= _TAIL_BYTES else tail.partition(b"\n")[2]
    tail = b""
    try:
        async for data in whole_records(file):
            tail = (tail + data)[-_TAIL_BYTES:]
            if time.monotonic() > deadline:
                break
    except UnreadableError:
        pass
    return tail
