from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import pytest

from tests.fakes.sources.data_factory import Factory, run, run_id
from tests.support.fixing import failure_of, fixer_of, losing_the_reply, prepared, state_of, work

PIPELINE = work("data_factory_pipeline", "pl orders")
RUN = work("data_factory_run", run_id(1))


def recent(number, minutes, status="Failed", **parameters):
    return run(number, "pl orders", status, datetime.now(UTC) - timedelta(minutes=minutes)) | {"parameters": parameters}


@asynccontextmanager
async def failing(*middlewares):
    factory = Factory([recent(0, 90), recent(1, 30)])
    async with (
        factory.running(*middlewares) as access,
        fixer_of(type="data_factory_rerun", factory="adf-prod", **access) as fixer,
    ):
        yield factory, fixer


@pytest.mark.parametrize("from_failure", [True, False])
@pytest.mark.parametrize(
    ("status", "outcome"), [("Succeeded", "recovered"), ("Failed", "still_failing"), ("Cancelled", "cannot_tell")]
)
async def test_what_was_shown_is_sent_and_the_new_run_decides(from_failure, status, outcome):
    async with failing() as (factory, fixer):
        await fixer.check()
        action = await prepared(fixer, PIPELINE, from_failure=from_failure)
        assert action == await fixer.prepare(RUN, {"from_failure": from_failure})
        assert action.subject == "pl orders"
        assert await state_of(fixer, action) == "cannot_tell"

        receipt = await fixer.run(action)
        assert [f"POST {path}\n{{}}" for path in factory.reruns] == [action.request]
        assert f"RunId={run_id(1)}&isRecovery=true&startFromFailure={str(from_failure).lower()}" in action.request
        assert await state_of(fixer, action, receipt) == await state_of(fixer, action) == "running"
        factory.runs[-1]["status"] = status
        assert await state_of(fixer, action, receipt) == await state_of(fixer, action) == outcome


async def test_a_rerun_spoils_the_action_and_its_failure_is_not_taken_for_the_next():
    async with failing() as (factory, fixer):
        await fixer.run(first := await prepared(fixer, PIPELINE))
        assert await fixer.prepare(PIPELINE, {}) is None
        factory.runs[-1]["status"] = "Failed"
        assert await fixer.prepare(RUN, {}) is None
        second = await prepared(fixer, PIPELINE)
        assert second != first
        assert await state_of(fixer, second) == "cannot_tell"


async def test_only_a_later_run_with_the_same_parameters_supersedes_it_and_neither_is_its_rerun():
    async with failing() as (factory, fixer):
        factory.runs.append(recent(2, 20, "Succeeded", table="refunds"))
        action = await prepared(fixer, PIPELINE)
        factory.runs.append(recent(3, 10, "Succeeded"))
        assert await fixer.prepare(PIPELINE, {}) is None
        assert await state_of(fixer, action) == "cannot_tell"


async def test_nothing_is_proposed_without_a_failed_run_or_a_full_view_of_the_later_ones():
    async with failing() as (factory, fixer):
        factory.runs += [recent(number, 5, "Cancelled", table=str(number)) for number in range(2, 600)]
        assert "cannot tell whether" in str(await failure_of(fixer.prepare(RUN, {})))
        others = [work("data_factory_run", run_id(number)) for number in (2, 700)]
        for target in (*others, work("data_factory_pipeline", "../other"), work("dag", "pl orders")):
            assert await fixer.prepare(target, {}) is None


async def test_a_lost_reply_is_not_followed_by_a_second_run():
    async with failing(losing_the_reply("/createRun")) as (factory, fixer):
        action = await prepared(fixer, RUN)
        assert (await failure_of(fixer.run(action))).is_passing
        assert (await state_of(fixer, action), len(factory.reruns)) == ("running", 1)
