"""Bytes to ranked patterns with their numbers, against Drain3 and grep on the same logs, in CPU time.

python -m benchmarks.reduction FOLDER
"""

import gzip
import math
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from drain3 import TemplateMiner
from drain3.template_miner_config import TemplateMinerConfig

from agents.extractor.knowledge import knowledge_for
from agents.models import Target, Window
from benchmarks.support import evidence_from
from connectors.logs.files import CopiedLogs

REPEATS = 3
LINES = 1_000_000


def cpu_seconds(work: Callable[[], object]) -> float:
    began = sum(os.times()[:4])
    work()
    return max(sum(os.times()[:4]) - began, 0.01)


def scan(folder: Path) -> None:
    evidence_from(CopiedLogs({"host": folder}, {}), [Target(name="host")], Window())


def aria(folder: Path) -> float:
    """The signatures are loaded, as in a worker that is ready, but none is compiled and no line has been seen."""
    knowledge_for(())
    return cpu_seconds(lambda: scan(folder))


def drain3(folder: Path) -> float:
    miner = TemplateMiner(config=TemplateMinerConfig())

    def mine() -> None:
        for path in folder.iterdir():
            for line in path.read_text(errors="replace").splitlines():
                miner.add_log_message(line)

    return cpu_seconds(mine)


def grep(folder: Path) -> float:
    command = ["grep", "-ciE", "error|warn|exception", *folder.iterdir()]
    return cpu_seconds(lambda: subprocess.run(command, capture_output=True, check=False))


def compare(folder: Path) -> None:
    lines = sum(path.read_bytes().count(b"\n") for path in folder.iterdir())
    timings: dict[str, list[float]] = {"drain3": [], "aria": [], "grep": []}
    # A new process for each timing, so that nothing learnt in one helps the next.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for _ in range(REPEATS):
            for tool in (drain3, aria, grep):
                timings[tool.__name__].append(pool.submit(tool, folder).result())
    print(f"{lines:,} lines in {len(list(folder.iterdir())):,} files; the median of {REPEATS}")
    for name, times in timings.items():
        took = statistics.median(times)
        print(f"  {name:8}{lines / took:>12,.0f} lines/s{statistics.median(timings['drain3']) / took:8.1f} x Drain3")


def main(source: Path) -> None:
    """As they are, where meeting each pattern dominates; then a million lines, in as many files and in a few."""
    paths = sorted(source.rglob("*.log*"))
    logs = [gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes() for path in paths]
    copies = math.ceil(LINES / sum(log.count(b"\n") for log in logs))
    for files in (logs, (log * copies for log in logs), [b"".join(logs)] * copies):
        with tempfile.TemporaryDirectory() as folder:
            for number, log in enumerate(files):
                Path(folder, f"{number}.log").write_bytes(log)
            compare(Path(folder))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
