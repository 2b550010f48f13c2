import json
import random

import pytest

from agents.comparer.lineage.events import BadEventError, read_event
from agents.comparer.lineage.sql import model_query, normalised
from bot.sandbox.stale_dashboard import run_events, table
from tests.support.lineage import TONIGHT, history_of, parts_of, run_of

EVENT = run_of("build_totals")[1]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("{", "The event: Invalid JSON"),
        ("[" * 5000, "The event: Invalid JSON"),
        ("[]", "The event: Input should be an object"),
        (json.dumps(EVENT | {"eventTime": "last night"}), "eventTime: "),
        (json.dumps(EVENT | {"eventTime": "0001-01-01T00:00:00Z"}), "between the years"),
        (json.dumps(EVENT | {"eventType": "DONE"}), "eventType: "),
        (json.dumps(EVENT | {"run": None}), "run: Field required"),
        (json.dumps(EVENT | {"job": {"name": "a"}}), "job.namespace: Field required"),
        (json.dumps(EVENT | {"inputs": [{"namespace": "a", "name": 7}]}), "inputs.0.name: "),
        (json.dumps(EVENT | {"inputs": [table("a")] * 2001}), "at most 2000"),
    ],
    ids=range(10),
)
def test_a_bad_event_is_refused_by_its_field(body, said):
    with pytest.raises(BadEventError, match=said):
        read_event(body)


def test_an_event_of_a_job_or_a_dataset_alone_is_sound():
    assert parts_of([{"eventTime": EVENT["eventTime"], kind: table("a")} for kind in ("job", "dataset")]) == []


def test_no_shape_of_a_facet_is_an_error():
    words = """schema fields name type ownership owners sql query parent job run runId errorMessage message symlinks
    identifiers dbt_exposures exposures outputStatistics rowCount dataQualityAssertions assertions success jobType"""
    chance = random.Random(1)

    def junk(depth):
        if not depth or chance.random() < 0.15:
            return chance.choice([None, True, -1, 1e300, 10**30, "", "TABLE", "\0"])
        if chance.random() < 0.25:
            return [junk(depth - 1) for _ in range(2)]
        return {word: junk(depth - 1) for word in chance.sample(words.split(), 5)}

    for _ in range(60):
        event = EVENT | {part: EVENT[part] | {"facets": junk(4)} for part in ("job", "run")}
        event["outputs"] = [table("a") | {"facets": junk(4), "outputFacets": junk(2)}]
        assert [run.name for run in history_of([event]).job_runs.values()] == ["build_totals"]


def test_a_days_files_are_one_dataset_and_a_table_is_its_link():
    def written(*outputs):
        return parts_of(run_events("job", TONIGHT, 1, outputs=outputs))[1].outputs

    (both,) = written(table("lake/orders/dt=2026-03-11", 5), table("lake/orders/dt=2026-03-12", 7))
    assert (both.key, both.rows) == (written(table("lake/orders/dt=2026-03-13"))[0].key, 12)
    link = {"identifiers": [{"namespace": table("")["namespace"], "name": "dw.orders", "type": "TABLE"}]}
    assert written(table("/lake/orders", symlinks=link))[0].key == written(table("DW.ORDERS"))[0].key


def test_a_models_query_is_the_same_in_both_of_dbts_styles_and_on_every_night():
    query = 'select a, \'{}\' as run from "db"."raw"."t" -- all\nwhere day < date \'{}\''
    plain = normalised(query.format("19f953cb-c8fa-477d-a373-42c40edc3cf3", "2026-03-11"))
    body = query.format("c94af2c1-0500-4372-8191-5fab0f3c5dad", "2026-03-12 01:00:07")
    assert model_query(f'/* {{"app": "dbt"}} */ create  table "db"."m__dbt_tmp20260312" as (\n{body}\n);') == plain
    bookkeeping = ["BEGIN", "select 1 from duckdb_indexes()", "insert into m (a) (select a from m__dbt_tmp)"]
    assert [model_query(each) for each in bookkeeping] == ["", "", ""]


@pytest.mark.parametrize(("given", "rows"), [(12.0, 12), ("12", 12), (-1, None), (True, None)])
def test_a_row_count_is_a_whole_number_however_it_is_written(given, rows):
    assert parts_of(run_events("job", TONIGHT, 1, outputs=[table("a", given)]))[1].outputs[0].rows == rows
