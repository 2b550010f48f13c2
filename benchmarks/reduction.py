"""Bytes to ranked patterns, against Drain3 and grep on the same logs.

python -m benchmarks.reduction FOLDER
"""

import gzip
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from drain3 import TemplateMiner
from drain3.template_miner_config import TemplateMinerConfig

from agents.extractor.knowledge import knowledge_for
from agents.models import Target, Window
from benchmarks.support import evidence_from, seconds
from connectors.logs.files import CopiedLogs

REPEATS = 3
LONGER = 15


def aria(folder: Path) -> float:
    knowledge_for(())
    return seconds(lambda: evidence_from(CopiedLogs({"host": folder}, {}), [Target(name="host")], Window()))


def drain3(folder: Path) -> float:
    miner = TemplateMiner(config=TemplateMinerConfig())

    def mine() -> None:
        for path in folder.iterdir():
            for line in path.read_text(errors="replace").splitlines():
                miner.add_log_message(line)

    return seconds(mine)


def grep(folder: Path) -> float:
    command = ["grep", "-ciE", "error|warn|exception", *folder.iterdir()]
    return seconds(lambda: subprocess.run(command, capture_output=True, check=False))


def compare(folder: Path) -> None:
    lines = sum(path.read_bytes().count(b"\n") for path in folder.iterdir())
    timings: dict[str, list[float]] = {"drain3": [], "aria": [], "grep": []}
    # A new process for each timing, so that nothing learnt in one helps the next.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for _ in range(REPEATS):
            for tool in (drain3, aria, grep):
                timings[tool.__name__].append(pool.submit(tool, folder).result())
    print(f"{lines:,} lines; the median of {REPEATS}")
    for name, times in timings.items():
        took = statistics.median(times)
        print(f"  {name:8}{lines / took:>12,.0f} lines/s{statistics.median(timings['drain3']) / took:8.1f} x Drain3")


def main(source: Path) -> None:
    """As they are, where the cost of meeting each pattern dominates; and each file many times as long."""
    for copies in (1, LONGER):
        with tempfile.TemporaryDirectory() as folder:
            for number, path in enumerate(sorted(source.rglob("*.log*"))):
                data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
                Path(folder, f"{number}.log").write_bytes(data * copies)
            compare(Path(folder))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
