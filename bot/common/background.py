"""Work that goes on for as long as the bot runs."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any

from agents.common.events import log_event
from storage.drivers.database import StorageError

Work = Callable[[], Awaitable[float]]
"""Gives the seconds to wait before it is called again."""

_SECONDS_AFTER_A_FAILURE = 2


async def repeat(work: Work) -> None:
    while True:
        try:
            delay = await work()
        except StorageError as error:
            log_event("background_work_failed", logging.DEBUG, reason=str(error), work=work.__name__)  # Told once.
            delay = _SECONDS_AFTER_A_FAILURE
        except Exception as error:  # noqa: BLE001  A loop that died would leave ARIA up but deaf.
            log_event("background_work_failed", logging.ERROR, error=error, work=work.__name__)
            delay = _SECONDS_AFTER_A_FAILURE
        await asyncio.sleep(delay)


@asynccontextmanager
async def in_background(work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
