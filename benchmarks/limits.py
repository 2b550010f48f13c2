"""`aria triage` on input far past its limits, with 1 GB of address space. Linux only.

python -m benchmarks.limits
"""

import gzip
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MEMORY_CAP = 1 << 30
ERROR = "ERROR java.lang.OutOfMemoryError: Java heap space\n"


def gzip_bomb_of_10_gb(folder):
    (folder / "logs/bomb.gz").write_bytes(gzip.compress(b"all is well\n" * 875_000) * 1024)
    return "unpacks to over"


def a_million_files(folder):
    for number in range(1_000_000):
        (folder / f"logs/{number}.log").touch()
    return "holds over"


def json_100_000_levels_deep(folder):
    (folder / "incident.json").write_text("[" * 100_000 + "]" * 100_000)
    return "nested too deeply"


def a_regex_that_would_backtrack(folder):
    """It is not refused: it does not backtrack, and the verdict arrives."""
    (folder / "conf.yaml").write_text("redaction: {patterns: ['(a+)+$']}")
    (folder / "logs/long.log").write_text(f"ERROR {'a' * 100_000}!\n")
    return "Java heap exhausted"


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


def measure(prepare):
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).joinpath("logs").mkdir()
        (folder / "logs/app.log").write_text(ERROR)
        expected = prepare(folder)
        target = "." if (folder / "incident.json").exists() else "logs"
        began = time.monotonic()
        with subprocess.Popen(
            [sys.executable, "-m", "bot", "triage", "--no-llm", target],
            cwd=folder,
            env=os.environ | {"MALLOC_ARENA_MAX": "2"},  # Each arena reserves address space that it never uses.
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            preexec_fn=cap_memory,
        ) as process:
            output = process.stdout.read()
            peak = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
        took = time.monotonic() - began
    assert expected in output, output
    said = next(line.strip() for line in output.splitlines() if expected in line)
    print(f"{prepare.__name__.replace('_', ' ')}: {took:.1f} s, peak {peak:.0f} MB: {said}")


if __name__ == "__main__":
    for each in (gzip_bomb_of_10_gb, json_100_000_levels_deep, a_regex_that_would_backtrack, a_million_files):
        measure(each)
