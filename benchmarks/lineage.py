"""A lineage walk among 5,000 datasets and among 50,000. The aim is a ratio of at most 2.

python -m benchmarks.lineage
"""

import asyncio
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from datetime import time as time_of_day
from pathlib import Path

from agents.comparer.lineage.impact import Promise
from agents.comparer.lineage.job_runs import Dataset, JobRun, Named, digest, key_of
from agents.comparer.lineage.naming import subject_of
from agents.comparer.lineage.reader import LineageReader
from agents.models import Incident
from benchmarks.support import EPOCH
from storage.drivers.sqlite import SqliteDatabase
from storage.repositories.lineage import LineageHistory

SIZES = (5_000, 50_000)
TICKETS = 40
LAYERS, WIDTH, NIGHTS = 5, 20, 3
DAY = 86_400
WORDS = ("orders", "payments", "sessions", "accounts", "stock", "claims", "trips", "invoices")


def dataset(team: int, layer: int, place: int, rows: int | None = None) -> Dataset:
    """Every team uses the same few words, as real names do."""
    name = f"team{team}.{WORDS[place % len(WORDS)]}_t{team}_l{layer}_p{place}"
    shown = (Named(key=key_of("exposure", "", name), name=f"board_{team}_{place}"),) if layer == LAYERS - 1 else ()
    return Dataset(key=key_of("dataset", "warehouse", name), name=name, rows=rows, exposures=shown)


def runs_of(team: int) -> Iterator[JobRun]:
    """Each table reads three of the layer before, and every team reads the first team's first. One load is short."""
    for layer in range(LAYERS):
        for place in range(WIDTH):
            reads = [dataset(team, layer - 1, (place + 3 * step) % WIDTH) for step in range(3) if layer]
            reads += [dataset(0, 0, 1)] if layer == 1 else []
            job = f"build_t{team}_l{layer}_p{place}"
            for night in range(NIGHTS):
                start = EPOCH.timestamp() + night * DAY + layer * 600
                rows = 10 if (layer, place, night) == (0, 0, NIGHTS - 1) else 40_000 + 100 * (night % 2)
                yield JobRun(
                    id=digest(f"{job} {night}"),
                    job=key_of("job", "nightly", job),
                    name=job,
                    started=start,
                    ended=start + 300,
                    state="succeeded",
                    inputs=tuple(reads),
                    outputs=(dataset(team, layer, place, rows),),
                )


async def walk(history: LineageHistory, team: int) -> bool:
    """From the ticket's words to the origin, then down to the exposures and the deadline."""
    board = f"board_{team}_0"
    ticket = Incident(number="INC1", short_description=f"{board} has too few orders and payments")
    reader = LineageReader(history, [Promise(board, time_of_day(6), "UTC")], clock=None)
    subject = await subject_of(ticket, history)
    found = subject and await reader.trace(subject, EPOCH.timestamp() + (NIGHTS - 0.9) * DAY, time.monotonic() + 60)
    return bool(found and found[0].job == f"build_t{team}_l0_p0" and found[0].impact and found[0].impact.deadlines)


async def measure(folder: Path) -> None:
    databases = {size: await SqliteDatabase.open(folder / f"{size}.db") for size in SIZES}
    for size, database in databases.items():
        for team in range(size // (LAYERS * WIDTH)):
            await LineageHistory(database).add(*runs_of(team))
    times: dict[int, list[float]] = {size: [] for size in SIZES}
    right = dict.fromkeys(SIZES, 0)
    # The sizes take turns, so that a busy machine slows both alike.
    for team in random.Random(1).sample(range(SIZES[0] // (LAYERS * WIDTH)), TICKETS):
        for size, database in databases.items():
            began = time.process_time()
            right[size] += await walk(LineageHistory(database), team)
            times[size].append(time.process_time() - began)
    for size, database in databases.items():
        await database.close()
        print(
            f"{size:,} datasets, {database.path.stat().st_size / 1e6:.0f} MB: "
            f"median {statistics.median(times[size]) * 1000:.1f} ms of CPU, the origin in {right[size]} of {TICKETS}"
        )
    small, large = (statistics.median(times[size]) for size in SIZES)
    print(f"Ratio of medians: {large / small:.2f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder)))


if __name__ == "__main__":
    main()
