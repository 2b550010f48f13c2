"""Each cause beside what it could be mistaken for. Real jobs' logs are in cases/spark-more."""

import time

import pytest

from agents.comparer.spark.comparison import compare_applications
from agents.comparer.spark.event_logs import read_application
from agents.ports import LogFile
from bot.wiring.pipeline import InlineWorkers
from tests.fakes.spark_events import EventLog, nights, skewed, usual

HEAP = "java.lang.OutOfMemoryError: Java heap space"
BY_DAY = {"PartitionFilters": "[isnotnull(day#4), (day#4 = 2026-03-04)]"}


async def compared(tonight, good=None):
    files = [LogFile.of_text("edge-01", log.id, log.data) for log in (tonight, *(nights() if good is None else good))]
    first, *earlier = [await read_application([file], InlineWorkers(), time.monotonic() + 60) for file in files]
    return compare_applications(first, earlier)


async def root_of(tonight, good=None):
    return max((await compared(tonight, good)).differences, key=lambda each: each.strength)


def spilling(settings, rows=10_000):
    return EventLog(settings=settings).scan([rows] * 8).stage([rows] * 8, 90, spilled=1 << 30).end()


@pytest.mark.parametrize(
    ("tonight", "error_class", "words"),
    [
        (
            skewed(),
            "data",
            "Stage 1 is skewed: one task read 91% of the rows (73,000, against a median of 1,000) and took 90 s",
        ),
        (skewed(settings={"spark.network.timeout": "600s", "spark.executor.memory": "8g"}), "data", "skew"),
        (EventLog().scan().stage([1000] * 8, [1] * 7 + [400], hangs=True).end(), "data", "about 73,000 rows are left"),
        (spilling({"spark.sql.shuffle.partitions": "220"}, 90_000), "data", "720,000 rows of orders, 9 times"),
        (spilling({"spark.memory.fraction": "0.1"}), "config", "from 0.6 to 0.1. Stage 1 spilled 8 GB"),
        (
            EventLog(settings={"spark.sql.shuffle.partitions": "2"}).scan().stage([15_000, 65_000], [20, 80]).end(),
            "config",
            "from 200 to 2",
        ),
        (spilling({}), "oom", "spilled 8 GB"),
        (EventLog().scan(seconds=90, files=9000).stage().end(), "data", "9,000 small files"),
        (EventLog().scan([80_000], 80, files=1).stage().end(), "data", "unsplittable"),
        (EventLog().scan([80_000], 80, over="Coalesce").stage().end(), "code", "coalesce"),
        (EventLog().scan(seconds=90, over="BatchEvalPython").stage().end(), "code", "Python UDF"),
        (EventLog().scan().stage([100] * 800, 60).end(), "code", "800 tasks rather than 8"),
        (EventLog().scan(seconds=60, gc=0.7).stage().end(), "oom", "GC took 60% of task time (normally 0%)"),
        (EventLog().scan(seconds=[10, 80] * 4).stage().end(), "cpu", "executor 1 on worker-1"),
        (usual(wait=600), "quota", "waited 10 min for executors"),
        (EventLog(executors=1).scan(seconds=30).stage(seconds=30).end(), "quota", "2 cores at most, rather than 4"),
        (EventLog().scan().lose(1, "Node decommissioned").stage(seconds=60).end(), "service_down", "lost 1 executor"),
        (EventLog().scan().stage(seconds=90).end(), "unknown", "Stage 1 took 90 s (normally 10 s)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_the_root_cause_is_the_strongest_difference(tonight, error_class, words):
    root = await root_of(tonight)
    assert words in f"{root.label} {root.summary}"
    assert (root.error_class, root.is_effect) == (error_class, error_class == "unknown")


@pytest.mark.parametrize(
    ("tonight", "good"),
    [
        (skewed(), nights(skewed)),
        (usual(settings={"spark.sql.shuffle.partitions": "300", "spark.ui.port": "1"}), nights()),
        (EventLog().scan([11_500] * 8, 13, folder="/data/orders/dt=2026-03-04").stage(seconds=13).end(), nights()),
        (usual(wait=7), nights()),
        (EventLog().scan().lose(1, "Executor killed by driver.").stage().end(), nights()),
    ],
)
async def test_what_is_so_every_night_or_did_no_harm_is_no_difference(tonight, good):
    comparison = await compared(tonight, good)
    assert (comparison.ending, comparison.good_runs, comparison.differences) == ("succeeded", 3, ())


@pytest.mark.parametrize(
    ("metadata", "error_class", "words"),
    [
        ({"PartitionFilters": "[]"}, "code", "filter on day is gone, so it scanned 30 partitions"),
        ({"PartitionFilters": "[isnotnull(day#9), (day#9 <= 2026-03-04)]"}, "code", "filter on day has changed"),
        (BY_DAY, "data", "from 30 partitions rather than 1"),
    ],
)
async def test_more_partitions_are_lost_pruning_only_if_the_filter_changed(metadata, error_class, words):
    good = nights(lambda start: EventLog(start).scan(parts=1, metadata=BY_DAY).end())
    root = await root_of(EventLog().scan([300_000] * 8, 200, 240, parts=30, metadata=metadata).end(), good)
    assert root.error_class == error_class
    assert words in root.summary


async def test_more_rows_from_the_same_files_are_a_lost_pushdown():
    pushed = {"PushedFilters": "[IsNotNull(shop), EqualTo(shop,7)]"}
    good = nights(lambda start: EventLog(start).scan(size=10**9, metadata=pushed).end())
    root = await root_of(EventLog().scan([90_000] * 8, 90, size=10**9).end(), good)
    assert (root.error_class, root.label) == ("code", "orders_daily lost filter pushdown on orders")


@pytest.mark.parametrize(
    ("error", "settings", "step"),
    [
        (HEAP, {"spark.executor.memory": "4g"}, "spark.executor.memory from 4g to 8g"),
        (HEAP, {"spark.master": "local[2]", "spark.driver.memory": "700m"}, "spark.driver.memory from 700m to 1400m"),
        (
            "Container killed by YARN for exceeding memory limits. 11 GB of 11 GB physical memory used",
            {"spark.executor.memory": "10g"},
            "spark.executor.memoryOverhead from 1g to 2g",
        ),
    ],
)
async def test_running_out_of_memory_gives_the_setting_and_one_to_try(error, settings, step):
    root = await root_of(EventLog(settings=settings).scan().stage(error=error).end(), [])
    assert (root.error_class, root.strength) == ("oom", 0.92)
    assert step in root.next_steps[0]


async def test_a_run_that_broke_is_not_put_down_to_its_slowness():
    tonight = EventLog().scan([90_000] * 8, 90).stage(error="java.lang.ArithmeticException: / by zero").end()
    (failure,) = (each for each in (await compared(tonight)).differences if "failed" in each.accounts_for)
    assert "/ by zero" in failure.tonight.text


async def test_a_wait_that_is_half_of_the_overrun_is_not_sure():
    root = await root_of(EventLog(wait=100).scan().stage(seconds=110).end())
    assert ("waited" in root.label, root.strength) == (True, 0.62)


async def test_with_no_good_run_nothing_is_sure():
    root = await root_of(skewed(), [])
    assert ("skew" in root.label, root.strength) == (True, 0.55)


async def test_no_secret_or_literal_is_kept():
    def run(start, secret, seconds=10):
        settings = {"spark.sql.catalog.db.uri.options": f"jdbc:postgresql://db/x?password={secret}"}
        settings["spark.hadoop.fs.s3a.secret.key"] = secret
        metadata = {"PartitionFilters": f"[(customer#1 {'=' if seconds == 10 else '>'} {secret})]"}
        log = EventLog(start, settings=settings)
        return log.scan([1000 * seconds] * 8, seconds, parts=seconds, folder=f"/key:{secret}@bucket", metadata=metadata)

    tonight = run(1_772_625_600, "dummy7Tonight", 90).stage(error="login failed, password=dummy7Tonight").end()
    comparison = await compared(tonight, nights(lambda start: run(start, "dummy7Before").end()))
    assert "pruning" in comparison.model_dump_json()
    assert "dummy7" not in comparison.model_dump_json()
