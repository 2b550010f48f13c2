from datetime import timedelta

import pytest

from agents.models import Incident, Reference, RunFacts
from agents.ports import UpstreamError
from tests.fakes.sources import OPENED, PLANTED, WINDOW
from tests.fakes.sources._clouds import one_attempt, query_for_work, read
from tests.fakes.sources.data_factory import Factory, activity, run, run_id

RUN = query_for_work("data_factory_run", run_id(1))


async def read_factory(factory, query=RUN, /, **settings):
    async with factory.source(one_attempt(), **settings) as source:
        return await read(source, query)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PL_Orders failed, so pl_stock is late.", [("data_factory_pipeline", "pl_orders")]),
        ("pl_orders_eu failed", [("data_factory_pipeline", "pl_orders_eu")]),
        ("Load (daily) failed", [("data_factory_pipeline", "Load (daily)")]),
        (f"pl_orders failed in {run_id(1)}", [("data_factory_run", run_id(1))]),
        ("pl_old failed", []),
    ],
)
async def test_a_ticket_finds_only_the_failed_pipelines_that_it_names(text, expected):
    failed = [
        run(1),
        run(2, "pl_orders_eu"),
        run(3, "Load (daily)"),
        run(4, "pl_old", ended=OPENED - timedelta(days=3)),
    ]
    factory = Factory([*failed, run(5, "pl_stock", "Succeeded")])
    async with factory.source(one_attempt()) as source:
        found = await source.find(Incident(number="INC0010001", short_description=text), WINDOW)
    assert [(each.kind, each.value) for each in found] == expected
    assert "pl_" not in str(factory.bodies)


async def test_failed_activities_give_their_errors_and_lead_on():
    page = "https://adb-1.azuredatabricks.net/?o=1234567#job/88/run/4455"
    activities = [
        activity(1, "transform", "Databricks execution failed", "DatabricksNotebook", output={"runPageUrl": page}),
        activity(1, "child", "Inner activity failed", "ExecutePipeline", output={"pipelineRunId": run_id(2)}),
        activity(1, "copy", PLANTED, output="not an object"),
        activity(1, "fine", "", status="Succeeded", output={"pipelineRunId": run_id(3)}),
    ]
    listing, files = await read_factory(Factory([run(1)], activities))
    assert set(files) == {"transform", "child", "copy"}
    assert files["copy"].endswith(f"ERROR Activity copy (Copy) failed with 2200 UserError: {PLANTED}\n")
    assert {(file.host, file.is_failed_run) for file in listing.files} == {(RUN.target.name, True)}
    assert [lead.reference for lead in listing.leads] == [
        Reference(kind="databricks_run", value="4455"),
        Reference(kind="data_factory_run", value=run_id(2)),
    ]


@pytest.mark.parametrize(("active_for_seconds", "is_retrying"), [(30, True), (3000, False)])
async def test_the_run_is_compared_with_the_last_good_one(active_for_seconds, is_retrying):
    others = [
        run(2, status="Succeeded", ended=OPENED - timedelta(days=2), seconds=500),
        run(3, status="Succeeded", ended=OPENED - timedelta(days=1), seconds=600),
        run(4, "pl_stock", "Succeeded", OPENED - timedelta(hours=1)),
        run(5, status="InProgress", ended=OPENED + timedelta(minutes=5), seconds=active_for_seconds),
    ]
    listing, _ = await read_factory(Factory([run(1), *others]))
    assert listing.run == RunFacts(
        title="pipeline pl_orders", seconds=60, last_good_seconds=600, is_retrying=is_retrying
    )


@pytest.mark.parametrize(
    ("behaviour", "gap"),
    [("no_run_queries", "could not compare"), ("no_activity_queries", "could not read the activities")],
)
async def test_a_failed_side_request_does_not_cost_the_evidence(behaviour, gap):
    listing, files = await read_factory(Factory([run(1, message=PLANTED)], behaviour=behaviour))
    assert PLANTED in files["pipeline"]
    assert gap in listing.left_out


async def test_a_loop_of_failures_is_cut_and_says_so():
    listing, files = await read_factory(Factory([run(1)], [activity(1, "copy", PLANTED)] * 450))
    assert files["copy"].count(PLANTED) == 200
    assert "cut at 200" in listing.left_out


@pytest.mark.parametrize("runs", [[], [run(1, status="Succeeded")]])
async def test_a_run_that_is_elsewhere_or_that_succeeded_gives_nothing(runs):
    listing, files = await read_factory(Factory(runs, [activity(1, "copy", "failed once")]))
    assert (files, listing.left_out) == ({}, "")


async def test_a_wrong_factory_is_not_taken_for_a_missing_run():
    with pytest.raises(UpstreamError, match="no such factory"):
        await read_factory(Factory([run(1)]), factory="adf-typo")


@pytest.mark.parametrize("kind", ["data_factory_run", "data_factory_pipeline"])
@pytest.mark.parametrize("value", ["../../other", f"{run_id(1)}/cancel", f"{run_id(1)}\n", "a?api-version=1", ""])
async def test_hostile_ids_are_not_taken(kind, value):
    with pytest.raises(UpstreamError, match="not a Data Factory"):
        await read_factory(Factory(), query_for_work(kind, value))
