"""Times each dashboard page over HTTP on SQLite, with 100,000 runs against 1,000: python -m benchmarks.dashboard"""

import asyncio
import statistics
import tempfile
import time
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

import aiohttp
from aiohttp import web
from pydantic import SecretStr

from agents.models import Citation, Evidence, Finding, Incident, LogPattern, Memory, ModelReply, Report
from bot.sandbox.serving import serve
from bot.web.dashboard import routes
from storage.drivers.database import Query, moment, now_ms
from storage.drivers.sqlite import SqliteDatabase
from storage.store import Store

SIZES = (1_000, 100_000)
REPEATS = 9
TOKEN = "dummy-token"
YEAR_MS = 365 * 86_400_000
PAGES = {
    "runs": "",
    "runs, one class": "?error_class=oom",
    "runs, three filters": "?status=success&error_class=oom&band=high",
    "runs, one incident": "?incident=INC500",
    "runs, incident, status": "?incident=INC500&status=success",
    "runs, last page": "?page={last}",
    "one run": "/runs/run500",
    "trends, 30 days": "/trends",
    "trends, 90 days": "/trends?days=90",
    "memory": "/memory",
    "memory, search": "/memory?q=heap+worker7",
}
_NUMBERS = "(WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < :size) SELECT n FROM up)"
_BAND = "CASE n % 3 WHEN 0 THEN 'high' WHEN 1 THEN 'medium' ELSE 'low' END"


def _report() -> Report:
    text = "java.lang.OutOfMemoryError: Java heap space\n" * 4
    patterns = [LogPattern(id=f"p{n}", text=text, host="w1", path="log", first_seen=moment(n * 1000)) for n in range(8)]
    citation = Citation(record=patterns[0], quote=text)
    finding = Finding(error_class="oom", label="Heap exhausted", explanation="", confidence=0.9, citations=(citation,))
    return Report(incident=Incident(number="INC1"), evidence=Evidence(patterns=tuple(patterns)), finding=finding)


def _fill(size: int, query: Query) -> None:
    """A year of runs, each with a decision and a model call."""
    at = f"{now_ms()} - (:size - n) * {YEAR_MS // size}"
    query(
        f"""INSERT INTO runs (run_id, incident_number, origin, requested_by, window_request, status, report,
                              started_at, ended_at, error_class, band)
            SELECT 'run' || n, 'INC' || n, 'poll', '', '{{}}', 'success', :report, {at}, {at} + 900 + n * 37 % 9000,
                   CASE n % 5 WHEN 0 THEN 'oom' WHEN 1 THEN 'disk' ELSE 'code' END, {_BAND} FROM {_NUMBERS}""",
        size=size,
        report=_report().model_dump_json(),
    )
    query(
        f"""INSERT INTO proposals (id, run_id, incident_number, note, state, band, decided_at)
            SELECT 'run' || n, 'run' || n, 'INC' || n, 'A note', 'written', {_BAND}, {at} FROM {_NUMBERS}""",
        size=size,
    )
    query(
        f"""INSERT INTO model_calls (id, run_id, purpose, prompt, reply, cost_usd, duration_ms, made_at)
            SELECT n, 'run' || n, 'investigate', 'A prompt', :reply, 0.02, 900, {at} FROM {_NUMBERS}""",
        size=size,
        reply=ModelReply(model="model", stop="answered").model_dump_json(),
    )


async def _dashboard(size: int, stack: AsyncExitStack) -> str:
    database = await SqliteDatabase.open(Path(stack.enter_context(tempfile.TemporaryDirectory())) / "aria.db")
    stack.push_async_callback(database.close)
    await database.transaction(partial(_fill, size))
    store, app = Store(database), web.Application()
    await store.memories.remember_many(
        Memory(incident_number=f"INC{n}", label="Heap exhausted", culprit=f"worker{n % 40}") for n in range(size // 10)
    )
    app.add_routes(routes(store, SecretStr(TOKEN)))
    return f"{await stack.enter_async_context(serve(app))}/dashboard"


async def _milliseconds(session: aiohttp.ClientSession, url: str) -> float:
    began = time.perf_counter()
    async with session.get(url, headers={"Authorization": f"Bearer {TOKEN}"}, raise_for_status=True) as response:
        await response.read()
    return (time.perf_counter() - began) * 1000


async def main() -> None:
    async with AsyncExitStack() as stack:
        homes = {size: await _dashboard(size, stack) for size in SIZES}
        session = await stack.enter_async_context(aiohttp.ClientSession())
        print(f"{'median of ' + str(REPEATS):22}{SIZES[0]:>11,}{SIZES[1]:>11,}{'ratio':>8}")
        for name, path in PAGES.items():
            urls = [home + path.format(last=size // 50) for size, home in homes.items()]
            # The sizes take turns, so that other work on the machine slows both alike.
            pairs = [[await _milliseconds(session, url) for url in urls] for _ in range(REPEATS)]
            small, large = map(statistics.median, zip(*pairs, strict=True))
            print(f"{name:22}{small:8.1f} ms{large:8.1f} ms{large / small:7.1f}×")


if __name__ == "__main__":
    asyncio.run(main())
