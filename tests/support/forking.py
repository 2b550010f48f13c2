"""Starts `aria` as a fork of a process that has imported it, which spares each test some three seconds of CPU."""

import asyncio
import multiprocessing
import os
import pickle
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from bot.cli import main
from bot.wiring.workers import ProcessWorkers
from tests.support import loopback

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.support.preloaded"])
_WORKER = ThreadPoolExecutor(1)
"""A worker's caches are not safe across threads."""


class Fork:
    """As much of `asyncio.subprocess.Process` as the tests use."""

    @classmethod
    async def start(cls, arguments, folder, environment):
        fork = cls()
        fork._process = _CONTEXT.Process(target=_aria, args=(arguments, folder, environment))
        await asyncio.to_thread(fork._process.start)
        fork.pid = fork._process.pid
        return fork

    @property
    def returncode(self):
        return self._process.exitcode

    async def wait(self):
        while self.returncode is None:  # noqa: ASYNC110  Another process is its parent.
            await asyncio.sleep(0.01)
        return self.returncode

    def send_signal(self, number):
        os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self._process.kill()


async def _on_a_thread(_workers, function, *arguments):
    """In place of a worker process, which would import everything afresh. What crosses over must still pickle."""
    function, arguments = pickle.loads(pickle.dumps((function, arguments)))
    return pickle.loads(pickle.dumps(await asyncio.wrap_future(_WORKER.submit(function, *arguments))))


def _aria(arguments, folder, environment):
    with (folder / "output.txt").open("ab") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    sys.argv = ["aria", *arguments]
    ProcessWorkers.run = _on_a_thread
    loopback.install()
    main()
