"""A 1 GB Spark event log, read by `aria triage` and replayed by the History Server. Needs Java.

The log is a real job's, with its query run again and again under new ids, and each task a hundred times over.

python -m benchmarks.event_log [MEGABYTES]
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path

from xopen import xopen

from benchmarks.support import seconds
from tests.real.conda_server import fetch, wait_until
from tests.real.spark_server import count_listed, run_job, running_history_server

COPIES = 100
_IDS = re.compile(
    rb'("(?:Job ID|Stage ID|executionId|rootExecutionId|accumulatorId|ID)":|"spark.sql.execution.id":")(\d+)'
)
_STAGE_LISTS = re.compile(rb'("Stage IDs":\[)([\d,]+)')
_TIMES = re.compile(rb'((?:Time|time|Timestamp)":)(1\d{12})\b')
_TASK = re.compile(rb'"Task ID":(\d+)')


def write_long_log(real: Path, path: Path, size: int) -> int:
    """Gives the number of tasks."""
    with xopen(real, "rb", threads=0) as file:
        lines = file.readlines()
    first = next(at for at, line in enumerate(lines) if b"SQLExecutionStart" in line[:100])
    tasks = 0
    with path.open("wb") as log:
        log.writelines(lines[:first])
        for turn in count():
            for line in (_moved(line, turn) for line in lines[first:-1]):
                if task := line.startswith(b'{"Event":"SparkListenerTask') and _TASK.search(line):
                    start = (turn * 1000 + int(task[1])) * COPIES
                    log.writelines(
                        line.replace(task[0], b'"Task ID":%d' % each) for each in range(start, start + COPIES)
                    )
                    tasks += COPIES * (b"TaskEnd" in line[:40])
                else:
                    log.write(line)
            if log.tell() >= size:
                log.write(_moved(lines[-1], turn))
                break
    return tasks


def _moved(line: bytes, turn: int) -> bytes:
    def plus(step: int, number: bytes) -> bytes:
        return b"%d" % (int(number) + step * turn)

    line = _STAGE_LISTS.sub(lambda hit: hit[1] + b",".join(plus(1000, each) for each in hit[2].split(b",")), line)
    line = _IDS.sub(lambda hit: hit[1] + plus(1000, hit[2]), line)
    return _TIMES.sub(lambda hit: hit[1] + plus(60_000, hit[2]), line)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (real,) = run_job(folder, 0).glob("*/events_1_*")
        (long := folder / "long").mkdir()
        log = long / real.stem.removeprefix("events_1_")
        tasks = write_long_log(real, log, int(float((sys.argv[1:] or [1000])[0]) * 1e6))
        print(f"{log.stat().st_size / 1e6:,.0f} MB, {tasks:,} tasks")

        # A busy machine must lengthen the reading, and not cut it short.
        (config := folder / "conf.yaml").write_text("scan: {most_seconds: 1800}")
        environment = {**os.environ, "ARIA_DATA_DIR": scratch, "ARIA_CONFIG_PATH": str(config)}

        def triage() -> None:
            command = [sys.executable, "-m", "bot", "triage", "--json", "--no-llm", log]
            with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as aria:
                finding = json.load(aria.stdout)["data"]["classification"]
                _, _, usage = os.wait4(aria.pid, 0)
            assert "Only a part was read" not in str(finding), finding
            print(f"ARIA: {usage.ru_maxrss / 1000:.0f} MB of memory, {usage.ru_utime + usage.ru_stime:.1f} s of CPU")

        ours = seconds(triage)
        with running_history_server(folder, long, memory="4g") as url:
            wait_until(lambda: count_listed(url), 600)
            theirs = seconds(lambda: fetch(f"{url}/api/v1/applications/{log.name}/jobs", timeout=3600).read())
        print(f"ARIA took {ours:.1f} s from its start, {ours / theirs:.2f} of the running server's {theirs:.1f} s")


if __name__ == "__main__":
    main()
