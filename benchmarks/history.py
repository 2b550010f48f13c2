"""What 8 days of a job's history add to a triage of tonight alone, for a quiet job and for a wordy one.

python -m benchmarks.history
"""

import asyncio
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from pathlib import Path

from agents.common.windows import WindowRequest
from agents.comparer.logs.fields import message_of, numbers_in, read_line, settings_in
from agents.extractor.extractor import Extractor
from agents.models import Finding, Incident, Target, Targets
from agents.pipeline import Pipeline
from agents.reader.reader import Reader
from benchmarks.support import EPOCH
from bot.wiring.pipeline import InlineWorkers
from connectors.logs.files import FilesSettings, FilesSource

REPEATS = 7
LINES_A_RUN = (200, 5_000, 50_000)
TICKET = Incident(number="INC0010001", short_description="stock_sync loaded too few rows", opened_at=EPOCH)
STEPS = [f"{verb} {noun}" for verb in ("read", "checked", "joined", "wrote") for noun in ("stock", "prices", "sites")]


def write_night(folder: Path, nights_ago: int, lines: int) -> None:
    dice, start = random.Random(nights_ago), EPOCH - timedelta(days=nights_ago, minutes=20)
    rows = dice.randint(39_000, 42_000) if nights_ago else 900
    work = (f"{STEPS[n * len(STEPS) // lines]}: part {n} holds {dice.randint(900, 1100)} rows" for n in range(lines))
    messages = ["stock_sync wakes", f"found {rows} rows", *work, "goodnight"]
    stamps = (start + timedelta(seconds=600 * n / lines) for n in range(len(messages)))
    text = "".join(f"{stamp:%Y-%m-%d %H:%M:%S} INFO {each}\n" for stamp, each in zip(stamps, messages, strict=True))
    path = folder / "etl-01" / f"stock_sync.log{f'.{nights_ago}' * bool(nights_ago)}"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    written = (start + timedelta(minutes=11)).timestamp()
    os.utime(path, (written, written))


def triage(root: Path) -> Finding:
    sources = [FilesSource(FilesSettings(type="files", root=root))]
    pipeline = Pipeline(Reader(sources), Extractor(sources, InlineWorkers()))
    report = pipeline.begin(TICKET, Targets(hosts=(Target(name="etl-01"),)))
    return asyncio.run(pipeline.triage(report, WindowRequest(since=timedelta(minutes=30)))).finding


def cpu_seconds(work: Callable[[], object]) -> float:
    """Nothing that was learnt from the last repeat may help."""
    for cache in (message_of, numbers_in, read_line, settings_in):
        cache.cache_clear()
    began = time.process_time()
    work()
    return time.process_time() - began


def main() -> None:
    for lines in LINES_A_RUN:
        with tempfile.TemporaryDirectory() as scratch:
            alone, week = Path(scratch, "alone"), Path(scratch, "week")
            write_night(alone, 0, lines)
            for nights_ago in range(9):
                write_night(week, nights_ago, lines)
            said = triage(week)
            times = [[cpu_seconds(partial(triage, root)) for root in (alone, week)] for _ in range(REPEATS)]
            tonight, with_history = map(statistics.median, zip(*times, strict=True))
            ratio = f"{with_history / tonight:.1f} times tonight alone"
            print(f"{lines:,} lines a run: {with_history:.2f} s, {ratio}; {said.label}")


if __name__ == "__main__":
    main()
