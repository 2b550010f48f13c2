import asyncio
import multiprocessing
import os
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
    print(os.getpid(), flush=True)
    if is_stuck:
        re.match("(a+)+$", "a" * 99 + "b")

async def main():
    workers = ProcessWorkers(1, task_seconds=1)
    await workers.run(work, {is_stuck})
    await asyncio.Event().wait()

if __name__ == "__main__":
    asyncio.run(main())
"""


@pytest.fixture
async def workers():
    workers = ProcessWorkers(1, task_seconds=1)
    yield workers
    workers.close()


async def until_gone(pid):
    for _ in range(1000):
        if all(child.pid != pid for child in multiprocessing.active_children()):
            return
        await asyncio.sleep(0.02)
    pytest.fail(f"process {pid} is still running")


@pytest.mark.parametrize(("task", "failure"), [((time.sleep, 600), "timeout"), ((os._exit, 1), "unreachable")])
async def test_a_worker_that_hangs_or_dies_is_replaced(workers, task, failure):
    first = await workers.run(os.getpid)
    with pytest.raises(UpstreamError) as raised:
        await workers.run(*task)
    assert raised.value.failure == failure
    await until_gone(first)
    assert await workers.run(os.getpid) != first


async def test_a_worker_that_died_while_idle_costs_no_task(workers):
    first = await workers.run(os.getpid)
    os.kill(first, signal.SIGKILL)
    await until_gone(first)
    assert await workers.run(os.getpid) != first


@pytest.mark.parametrize("is_stuck", [False, True])
def test_a_worker_exits_when_its_parent_is_killed(tmp_path, is_stuck):
    script = tmp_path / "parent.py"
    script.write_text(PARENT.format(is_stuck=is_stuck))
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, env=environment) as parent:
        worker = int(parent.stdout.readline())
        parent.kill()
        try:
            # The worker shares the pipe, which ends only once it has gone too.
            assert parent.communicate(timeout=60)[0] == b""
        except subprocess.TimeoutExpired:
            with suppress(ProcessLookupError):
                os.kill(worker, signal.SIGKILL)
            raise
