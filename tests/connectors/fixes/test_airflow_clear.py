import asyncio
import json
from contextlib import asynccontextmanager

import pytest

from agents.models import Reference, Target
from bot.sandbox.airflow import AirflowSandbox
from tests.support.fixing import failure_of, fixer_of, losing_the_reply, prepared, state_of, work

DAG = work("dag", "orders_daily")
both_versions = pytest.mark.parametrize("version", [2, 3])


@asynccontextmanager
async def failing(*middlewares, login=None, **fields):
    airflow = AirflowSandbox(rerun_seconds=1e6, **fields)
    airflow.add_failed_run(["Connection reset by peer"])
    login = login or {"user": "operator", "password": airflow.operator_token}
    async with airflow.serving(*middlewares) as url, fixer_of(type="airflow_clear", url=url, **login) as fixer:
        yield airflow, fixer


@both_versions
@pytest.mark.parametrize(("succeeds", "outcome"), [(True, "recovered"), (False, "still_failing")])
async def test_what_was_shown_is_sent_and_the_new_try_decides(version, succeeds, outcome):
    async with failing(version=version, rerun_succeeds=succeeds) as (airflow, fixer):
        await fixer.check()
        action = await prepared(fixer, DAG)
        assert action == await fixer.prepare(DAG, {})
        assert (action.subject, airflow.clears) == ("orders_daily", [])
        assert action.summary.startswith("Clear the failed task load_orders of orders_daily, run scheduled__")
        assert await state_of(fixer, action) == "cannot_tell"

        assert await fixer.run(action) == "Airflow cleared 2 tasks."
        line, body = action.request.splitlines()
        assert line == f"POST /api/v{version - 1}/dags/orders_daily/clearTaskInstances"
        assert airflow.clears == [{"dag_id": "orders_daily", **json.loads(body)}]
        assert await state_of(fixer, action) == "running"
        airflow.rerun_seconds = 0
        assert await state_of(fixer, action) == outcome


async def test_without_downstream_the_run_stays_failed_and_that_is_said():
    async with failing() as (airflow, fixer):
        await fixer.run(action := await prepared(fixer, DAG, downstream=False))
        airflow.rerun_seconds = 0
        seen = await fixer.watch(action, "")
    assert seen.state == "still_failing"
    assert "load_orders succeeded, but the run" in seen.detail


async def test_a_rerun_by_someone_else_spoils_the_action_and_no_older_run_takes_its_place():
    async with failing(rerun_succeeds=False) as (airflow, fixer):
        airflow.add_failed_run(["an hour before"], minutes=-60)
        action = await prepared(fixer, DAG)
        airflow.clear(airflow.runs[0])
        assert await fixer.prepare(DAG, {}) is None
        assert not (await failure_of(fixer.run(action))).is_passing
        airflow.rerun_seconds = 0
        again = await prepared(fixer, DAG)
        assert again.request == action.request
        assert again != action


async def test_a_task_marked_as_a_success_is_no_recovery():
    async with failing() as (airflow, fixer):
        action = await prepared(fixer, DAG)
        for row in (*airflow.runs, *airflow.tasks):
            row["state"] = "success"
        assert await state_of(fixer, action) == "cannot_tell"


async def test_a_dag_means_its_newest_run_of_the_last_day_and_a_run_id_must_be_of_one_dag():
    async with failing() as (airflow, fixer):
        run_id = airflow.runs[0]["dag_run_id"]
        action = await prepared(fixer, DAG)
        assert await fixer.prepare(work("dag_run", run_id), {}) == action
        airflow.add_run("success", -1)
        airflow.add_failed_run(["long ago"], dag="stale", minutes=-3000)
        airflow.add_task({**airflow.runs[0], "dag_id": "refunds"}, "failed", ["no"])
        for target in (DAG, work("dag", "stale"), work("dag", "unknown"), work("dag_run", run_id)):
            assert await fixer.prepare(target, {}) is None
        assert await fixer.prepare(work("dag_run", run_id, "orders_daily"), {}) == action


async def test_a_dag_that_is_only_one_of_several_that_the_ticket_fits_is_left_alone():
    guess = Reference(kind="dag", value="orders_daily", rivals=("orders_daily", "orders-daily"))
    async with failing() as (_, fixer):
        assert await fixer.prepare(Target.of(guess), {}) is None


async def test_only_well_formed_references_and_offered_parameters_are_taken():
    async with failing() as (_, fixer):
        for target in (Target(name="orders_daily"), work("dag", "~"), work("dag_run", "../x", "orders_daily")):
            assert not fixer.applies_to(target)
            assert await fixer.prepare(target, {}) is None
        for parameters in ({"downstream": "yes"}, {"upstream": True}):
            assert (await failure_of(fixer.prepare(DAG, parameters))).failure == "rejected"


@both_versions
async def test_the_sources_token_may_not_clear(version):
    async with failing(version=version, login={"token": AirflowSandbox.read_token}) as (airflow, fixer):
        error = await failure_of(fixer.run(await prepared(fixer, DAG)))
    assert (error.failure, airflow.runs[0]["state"]) == ("forbidden", "failed")


async def test_a_lost_reply_is_not_followed_by_a_second_clear():
    async with failing(losing_the_reply("/clearTaskInstances")) as (airflow, fixer):
        action = await prepared(fixer, DAG)
        assert (await failure_of(fixer.run(action))).is_passing
        airflow.rerun_seconds = 0
        assert (await state_of(fixer, action), len(airflow.clears)) == ("recovered", 1)


@pytest.mark.parametrize(("stall", "state"), [("before", "cannot_tell"), ("after", "running")])
async def test_a_clear_that_is_held_shows_only_once_it_has_taken_effect(stall, state):
    async with failing(stall=stall) as (airflow, fixer):
        action = await prepared(fixer, DAG)
        running = asyncio.create_task(fixer.run(action))
        await airflow.stalled.wait()
        assert await state_of(fixer, action) == state
        airflow.released.set()
        assert await running
