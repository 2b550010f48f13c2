"""Recall over 5,000 remembered incidents and over 50,000. The aim is a ratio of at most 3.

python -m benchmarks.recall
"""

import asyncio
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from datetime import timedelta
from itertools import accumulate
from pathlib import Path

from agents.advisers.likeness import Likeness
from agents.models import Memory
from benchmarks.support import EPOCH
from storage.drivers.sqlite import SqliteDatabase
from storage.repositories.memories import Memories

SIZES = (5_000, 50_000)
QUERIES = 300
# Zipf's law, for words and for kinds of failure: a few make up most of them, and most are seen once or twice.
WORDS = [f"word{rank}" for rank in range(30_000)]
KINDS = range(10_000)
WORD_WEIGHTS = list(accumulate(1 / (rank + 1) for rank in range(len(WORDS))))
KIND_WEIGHTS = list(accumulate(1 / (rank + 1) for rank in KINDS))


def words(chance: random.Random, count: int) -> list[str]:
    return chance.choices(WORDS, cum_weights=WORD_WEIGHTS, k=count)


def incidents(count: int) -> Iterator[Memory]:
    """The same ones whatever the count, so that both stores hold what is asked for."""
    chance = random.Random(1)
    for position in range(count):
        kind = random.Random(chance.choices(KINDS, cum_weights=KIND_WEIGHTS)[0])
        main = frozenset(words(kind, 8))
        yield Memory(
            incident_number=f"INC{position:07}",
            title=" ".join(words(chance, 5)),
            fix=" ".join(words(chance, 10)),
            terms=Likeness(main, main | {*words(kind, 10), *words(chance, 4)}).terms,
            happened_at=EPOCH + timedelta(minutes=10 * position),
        )


async def measure(folder: Path) -> None:
    databases = {size: await SqliteDatabase.open(folder / f"{size}.db") for size in SIZES}
    for size, database in databases.items():
        await Memories(database).remember_many(incidents(size))
    times: dict[int, list[float]] = {size: [] for size in SIZES}
    found = dict.fromkeys(SIZES, 0)
    # The sizes take turns, so that a busy machine slows both alike.
    for wanted in random.Random(2).sample(list(incidents(SIZES[0])), QUERIES):
        for size, database in databases.items():
            began = time.perf_counter()
            recalled = await Memories(database).recall(wanted.terms)
            times[size].append(time.perf_counter() - began)
            found[size] += Likeness.of_terms(recalled[0].terms).main == Likeness.of_terms(wanted.terms).main
    for size, database in databases.items():
        await database.close()
        print(
            f"{size:,} memories, {database.path.stat().st_size / 1e6:.0f} MB: "
            f"median {statistics.median(times[size]) * 1000:.1f} ms, "
            f"95th percentile {statistics.quantiles(times[size], n=20)[-1] * 1000:.1f} ms, "
            f"the same failure first in {found[size]} of {QUERIES}"
        )
    small, large = (statistics.median(times[size]) for size in SIZES)
    print(f"Ratio of medians: {large / small:.2f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder)))


if __name__ == "__main__":
    main()
