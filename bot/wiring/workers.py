"""Where CPU work on untrusted bytes runs: in processes that are replaced when they hang or die."""

import asyncio
import faulthandler
import os
import signal
import time
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module

from anyio import BrokenWorkerProcess, to_process

from agents.ports import Arguments, Result, UpstreamError
from agents.redaction.masking import site_patterns, use_site_patterns
from agents.signatures.catalogue import SiteFiles, load_catalogue

WORKERS = max(2, min(4, os.cpu_count() or 2))


class ProcessWorkers:
    def __init__(self, site_files: SiteFiles = (), task_seconds: float = 30) -> None:
        self._task_seconds = task_seconds
        self._settings = site_files, site_patterns(), task_seconds
        self._slots = asyncio.Semaphore(WORKERS)

    async def keep_warm(self) -> float:
        """So that no incident waits for one to start. The pool drops a worker that has been idle for five minutes."""
        await asyncio.gather(*(self.run(os.getpid) for _ in range(WORKERS)))
        return 240

    async def run(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        async with self._slots:
            began, call = time.monotonic(), partial(function, *arguments)
            try:
                return await to_process.run_sync(_run_or_exit, *self._settings, call, cancellable=True)
            except BrokenWorkerProcess:
                if time.monotonic() - began < self._task_seconds:
                    raise UpstreamError("unreachable", "The process that was scanning the logs died.") from None
                late = f"Scanning one part of the logs took over {self._task_seconds:g} s."
                raise UpstreamError("timeout", late) from None


def _run_or_exit(
    site_files: SiteFiles, patterns: tuple[str, ...], seconds: float, call: Callable[[], Result]
) -> Result:
    """This watchdog needs neither the parent nor the GIL, which a runaway regular expression holds."""
    _prepare(site_files, patterns)
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        return call()
    finally:
        faulthandler.cancel_dump_traceback_later()


@cache
def _prepare(site_files: SiteFiles, patterns: tuple[str, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    use_site_patterns(patterns)
    load_catalogue(site_files)
    import_module("agents.pipeline")  # And with it every task, so that the first does not wait.
