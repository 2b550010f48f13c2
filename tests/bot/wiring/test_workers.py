import asyncio
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from agents.ports import UpstreamError
from bot.wiring.workers import ProcessWorkers

PARENT = """
import asyncio, os, re
from bot.wiring.workers import ProcessWorkers

def work(is_stuck):
    os.write(os.open("pipe", os.O_WRONLY), b"%d\\n" % os.getpid())
    if is_stuck:
        re.match("(a+)+$", "a" * 99 + "b")

async def main():
    workers = ProcessWorkers(task_seconds=1)
    await workers.run(work, {is_stuck})
    await asyncio.Event().wait()

if __name__ == "__main__":
    asyncio.run(main())
"""


async def until_gone(pid):
    with suppress(ProcessLookupError):
        async with asyncio.timeout(45):
            while not os.kill(pid, 0):  # noqa: ASYNC110
                await asyncio.sleep(0.02)
    await asyncio.sleep(0.1)  # For the loop to hear of it.


@pytest.mark.parametrize(
    ("task", "seconds", "failure"), [((time.sleep, 600), 0.5, "timeout"), ((os._exit, 1), 60, "unreachable")]
)
async def test_a_worker_that_hangs_or_dies_is_replaced(task, seconds, failure):
    workers = ProcessWorkers(task_seconds=seconds)
    first = await workers.run(os.getpid)
    with pytest.raises(UpstreamError) as raised:
        await workers.run(*task)
    assert raised.value.failure == failure
    await until_gone(first)
    assert await workers.run(os.getpid) != first


async def test_a_worker_that_died_while_idle_costs_no_task():
    workers = ProcessWorkers()
    first = await workers.run(os.getpid)
    os.kill(first, signal.SIGKILL)
    await until_gone(first)
    assert await workers.run(os.getpid) != first


@pytest.mark.parametrize("is_stuck", [False, True])
def test_a_worker_exits_when_its_parent_is_killed(tmp_path, is_stuck):
    script = tmp_path / "parent.py"
    script.write_text(PARENT.format(is_stuck=is_stuck))
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
    os.mkfifo(tmp_path / "pipe")
    parent = subprocess.Popen([sys.executable, script], cwd=tmp_path, env=environment)
    try:
        with (tmp_path / "pipe").open("rb", buffering=0) as pipe:
            worker = int(pipe.readline())
            parent.kill()
            # The pipe ends only once the worker has gone too.
            if not (has_gone := select.select([pipe], [], [], 60)[0]):
                os.kill(worker, signal.SIGKILL)
            assert has_gone
    finally:
        parent.kill()
        parent.wait()
