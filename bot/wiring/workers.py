"""Where CPU work on untrusted bytes runs."""

import asyncio
import faulthandler
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from multiprocessing.process import BaseProcess

from agents.ports import Arguments, Result, UpstreamError
from agents.redaction.masking import site_patterns, use_site_patterns
from agents.signatures.catalogue import SiteFiles, load_catalogue

_LONGEST_TASK_SECONDS = 30
_GRACE_SECONDS = 2


class ProcessWorkers:
    """Each worker has an executor to itself, so that one can be killed without failing the others' tasks."""

    def __init__(self, count: int, site_files: SiteFiles = (), task_seconds: float = _LONGEST_TASK_SECONDS) -> None:
        self._task_seconds = task_seconds
        self._workers = [_Worker(site_files) for _ in range(count)]
        self._idle: asyncio.Queue[_Worker] = asyncio.Queue()
        for worker in self._workers:
            self._idle.put_nowait(worker)

    async def ready(self) -> None:
        await asyncio.gather(*(worker.ready() for worker in self._workers))

    async def run(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        worker = await self._idle.get()
        try:
            await worker.ready()
            if not worker.is_alive:
                # It died while idle, which is no fault of this task.
                worker.restart()
                await worker.ready()
            async with asyncio.timeout(self._task_seconds):
                call = partial(function, *arguments)
                task = worker.executor.submit(_run_or_exit, call, self._task_seconds + _GRACE_SECONDS)
                return await asyncio.wrap_future(task)
        except TimeoutError:
            worker.restart()
            raise UpstreamError(
                "timeout", f"Scanning one part of the logs took over {self._task_seconds:g} s."
            ) from None
        except BrokenExecutor:
            worker.restart()
            raise UpstreamError("unreachable", "The process that was scanning the logs died.") from None
        except asyncio.CancelledError:
            worker.restart()
            raise
        finally:
            self._idle.put_nowait(worker)

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()


class _Worker:
    def __init__(self, site_files: SiteFiles) -> None:
        self._site_files = site_files
        self._is_stopped = False
        self._start()

    @property
    def is_alive(self) -> bool:
        return self._process() is not None

    async def ready(self) -> None:
        await asyncio.shield(asyncio.wrap_future(self._pid))

    def restart(self) -> None:
        if not self._is_stopped:
            self._kill()
            self._start()

    def stop(self) -> None:
        self._is_stopped = True
        self._kill()

    def _start(self) -> None:
        # A fork would copy the bot's sockets, threads and secrets.
        self.executor = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        self._pid = self.executor.submit(_prepare, self._site_files, site_patterns())

    def _kill(self) -> None:
        if process := self._process():
            process.kill()
        self.executor.shutdown(wait=False, cancel_futures=True)

    def _process(self) -> BaseProcess | None:
        if not self._pid.done() or self._pid.cancelled() or self._pid.exception():
            return None
        return next((child for child in multiprocessing.active_children() if child.pid == self._pid.result()), None)


def _run_or_exit(call: Callable[[], Result], seconds: float) -> Result:
    """A runaway regular expression holds the GIL, so `_exit_with_parent` cannot run. This watchdog needs no GIL."""
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        return call()
    finally:
        faulthandler.cancel_dump_traceback_later()


def _prepare(site_files: SiteFiles, patterns: tuple[str, ...]) -> int:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    use_site_patterns(patterns)
    load_catalogue(site_files)
    return os.getpid()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
