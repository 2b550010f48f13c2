import random
from datetime import UTC, datetime, timedelta

from agents.comparer.lineage.graph import Node
from agents.comparer.lineage.history import MOST_NAMESAKES
from storage.migrations.lineage import LINEAGE
from storage.repositories import lineage
from storage.repositories.lineage import LineageHistory
from tests.support.lineage import OPENED, SQL, parts_of, run_of, traced, week

TABLES = [statement.split()[2] for statement in LINEAGE if statement.startswith("CREATE TABLE")]


async def everything(database):
    return {table: await database.rows(f"SELECT * FROM {table}") for table in TABLES}


async def test_it_gives_what_memory_gives_from_events_repeated_and_out_of_order(database):
    events = week(build_totals=run_of("build_totals", sql=SQL.replace("left join", "join")))
    history = LineageHistory(database)
    await history.add(*parts_of(random.Random(1).sample(events * 2, 2 * len(events))))
    found = await traced((), history=history)
    assert found[0].job == "build_totals"
    assert found == await traced(events)
    kept = await everything(database)
    assert (len(kept["lineage_runs"]), len(kept["lineage_queries"])) == (35, 2)


async def test_no_secret_is_stored(database):
    events = run_of(
        "build_totals",
        sql="copy t from 's3://b' credentials 'aws_secret_access_key=Zq81hunter22Zq81'",
        error="cannot reach postgresql://etl:hunter22@db/dw",
        reads=["jdbc:mysql://db/dw?password=hunter22"],
        spark_properties={"key": "hunter22"},
    )
    await LineageHistory(database).add(*parts_of(events))
    kept = str(await everything(database))
    assert "cannot reach" in kept
    assert "hunter22" not in kept


async def test_what_is_old_or_too_many_goes(database, monkeypatch):
    monkeypatch.setattr(lineage, "MOST_RUNS_KEPT", 3)
    history, parts = LineageHistory(database), parts_of(week())
    await history.add(*parts)
    assert [run.id for run in await history.runs(parts[-1].job, OPENED.timestamp())] == [
        each.id for each in parts[-21::10]
    ]
    assert await history.prune(datetime.now(UTC) - timedelta(hours=1)) == 0
    assert await history.prune(datetime.now(UTC) + timedelta(hours=1)) > 0
    assert await everything(database) == {table: [] for table in TABLES}


async def test_a_word_that_fits_too_many_names_none_and_an_owner_outlasts_events_without_one(database):
    history = LineageHistory(database)
    tables = [Node(key=str(n), kind="dataset", name=f"s{n}.orders", owner="Sales") for n in range(MOST_NAMESAKES + 1)]
    await history.describe([*tables, tables[3].model_copy(update={"owner": ""})])
    assert await history.named(["order", "s3order", "other"]) == {"s3order": [tables[3]]}
