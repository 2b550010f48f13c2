"""What the benchmarks share."""

import asyncio
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from agents.extractor.extractor import Extraction, Extractor
from agents.models import Evidence, Target, Window
from agents.ports import LogSource
from bot.wiring.pipeline import InlineWorkers

EPOCH = datetime(2026, 1, 1, tzinfo=UTC)
LINES_A_MINUTE = 600
_MESSAGES = (
    "INFO [main] org.apache.hadoop.mapred.MapTask: Finished spill {0} of attempt_1700000000000_{0:04}_m_000001_0",
    "INFO [IPC Server handler {0} on 8020] org.apache.hadoop.hdfs.StateChange: BLOCK* allocate blk_10737{0}_1001",
    "WARN [ResponseProcessor] org.apache.hadoop.hdfs.DFSClient: Slow ReadProcessor read fields took {0}ms",
)


def evidence_from(source: LogSource, targets: Sequence[Target], window: Window) -> Evidence:
    """From bytes to ranked, redacted patterns, in this one process."""

    async def extract() -> Evidence:
        extractor = Extractor([source], InlineWorkers())
        extraction = Extraction(extractor, window, window.end or datetime.now(UTC), extractor.new_deadline())
        await extraction.read(targets)
        return await extraction.evidence()

    return asyncio.run(extract())


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def write_ordered_log(path: Path, size: int, end: datetime) -> None:
    """A steady log that stops at `end`, so that files of any size share their last hours."""
    lines = (f"MINUTE_GOES_HERE:{n // 10:02},{n:03} {_MESSAGES[n % 3].format(n)}\n" for n in range(LINES_A_MINUTE))
    block = "".join(lines).encode()
    with path.open("wb") as file:
        for minutes_before in range(size // len(block), 0, -1):
            minute = f"{end - timedelta(minutes=minutes_before):%Y-%m-%d %H:%M}"
            file.write(block.replace(b"MINUTE_GOES_HERE", minute.encode()))
