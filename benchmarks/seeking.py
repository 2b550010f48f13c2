"""The same window from files of three sizes, locally and over SFTP. Needs sshd and 6 GB of disk.

The smallest covers under a day, so it alone has no baseline from the day before to read.

python -m benchmarks.seeking
"""

import statistics
from datetime import timedelta
from functools import partial

from agents.models import Target, Window
from benchmarks.support import EPOCH, evidence_from, seconds, write_ordered_log
from connectors.logs.files import CopiedLogs
from connectors.logs.ssh import SshSettings, SshSource
from tests.support.sshd import running_sshd

REPEATS = 15
SIZES = {"50 MB": 50_000_000, "500 MB": 500_000_000, "5 GB": 5_000_000_000}
WINDOW = Window(start=EPOCH - timedelta(hours=3), end=EPOCH - timedelta(hours=2))
HOST = Target(name="127.0.0.1")


def main() -> None:
    with running_sshd() as sshd:
        paths = {name: sshd.logs / f"{size}.log" for name, size in SIZES.items()}
        for name, path in paths.items():
            write_ordered_log(path, SIZES[name], EPOCH)
        ways = {
            "local": lambda path: CopiedLogs({HOST.name: path}, {}),
            "sftp": lambda path: SshSource(SshSettings.model_validate(sshd.source(paths=[str(path)]))),
        }
        for way, source_of in ways.items():
            reads = {name: partial(evidence_from, source_of(path), [HOST], WINDOW) for name, path in paths.items()}
            (lines,) = {read().lines_scanned for read in reads.values()}
            times = [[seconds(read) for read in reads.values()] for _ in range(REPEATS)]
            small, middling, large = map(statistics.median, zip(*times, strict=True))
            ratios = f"{large / small:.2f} times 50 MB, {large / middling:.2f} times 500 MB"
            print(f"{way:6}{lines:,} lines from 5 GB: {large:.2f} s, which is {ratios}")


if __name__ == "__main__":
    main()
