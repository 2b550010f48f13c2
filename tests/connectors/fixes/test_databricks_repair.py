import json
from contextlib import asynccontextmanager

import pytest

from bot.sandbox.serving import serve
from tests.fakes.sources import SECRET
from tests.fakes.sources.databricks import Workspace
from tests.support.fixing import failure_of, fixer_of, losing_the_reply, prepared, state_of, work

RUN = work("databricks_run", "1000")


@asynccontextmanager
async def failing(*middlewares):
    workspace = Workspace()
    workspace.add_task(run := workspace.add_run("FAILED"), "FAILED")
    workspace.add_task(run, "UPSTREAM_FAILED", task_key="publish")
    async with (
        serve(workspace.application("records", *middlewares)) as url,
        fixer_of(type="databricks_repair", url=url, client_id="aria", client_secret=SECRET) as fixer,
    ):
        yield workspace, run, fixer


@pytest.mark.parametrize(
    ("result", "outcome"), [("SUCCESS", "recovered"), ("FAILED", "still_failing"), ("CANCELED", "cannot_tell")]
)
async def test_what_was_shown_is_sent_and_the_repair_decides(result, outcome):
    async with failing() as (workspace, run, fixer):
        await fixer.check()
        action = await prepared(fixer, RUN, downstream=False)
        assert action == await fixer.prepare(work("databricks_run", "1001"), {"downstream": False})
        assert action.subject == "[prod] Orders Daily"
        assert action.summary == "Repair the failed task load of [prod] Orders Daily, run 1000"
        assert await state_of(fixer, action) == "cannot_tell"

        receipt = await fixer.run(action)
        sent = {"run_id": 1000, "rerun_all_failed_tasks": True, "rerun_dependent_tasks": False}
        assert workspace.repairs == [sent] == [json.loads(action.request.splitlines()[1])]
        assert await state_of(fixer, action, receipt) == "running"
        workspace.end_repair(run, result, "password=hunter2-not-real")
        seen = await fixer.watch(action, receipt)
    assert seen.state == outcome
    assert "hunter2" not in seen.detail


async def test_a_repair_by_someone_else_spoils_the_action_and_is_not_taken_for_the_next():
    async with failing() as (workspace, run, fixer):
        first = await prepared(fixer, RUN)
        workspace.start_repair(run)
        assert await fixer.prepare(RUN, {}) is None
        workspace.end_repair(run, "FAILED")
        assert (await failure_of(fixer.run(first))).failure == "rejected"
        second = await prepared(fixer, RUN)
        assert second != first
        assert await state_of(fixer, second) == "cannot_tell"
        assert await state_of(fixer, second, await fixer.run(second)) == "running"


async def test_only_a_later_run_with_the_same_parameters_supersedes_it():
    async with failing() as (workspace, _, fixer):
        workspace.add_run("SUCCESS", -60)
        workspace.add_run("SKIPPED", -9)
        workspace.add_run("SUCCESS", -5)["job_parameters"] = [{"name": "day", "value": "another"}]
        assert await fixer.prepare(RUN, {})
        workspace.add_run("RUNNING", -1)
        assert await fixer.prepare(RUN, {}) is None


@pytest.mark.parametrize(
    "change",
    [
        {"state": {"life_cycle_state": "RUNNING"}},
        {"state": {"life_cycle_state": "TERMINATED", "result_state": "CANCELED"}},
        {"state": {"life_cycle_state": "TERMINATED", "result_state": "SUCCESS"}},
        {"run_type": "SUBMIT_RUN"},
        {"tasks": []},
        {"run_id": 5},
    ],
)
async def test_only_a_jobs_run_that_ended_with_a_failed_task_is_repaired(change):
    async with failing() as (_, run, fixer):
        run |= change
        assert await fixer.prepare(RUN, {}) is None
        assert not fixer.applies_to(work("databricks_run", "1000&x"))


async def test_a_lost_reply_is_not_followed_by_a_second_repair():
    async with failing(losing_the_reply("/repair")) as (workspace, run, fixer):
        action = await prepared(fixer, RUN)
        assert (await failure_of(fixer.run(action))).is_passing
        workspace.end_repair(run, "SUCCESS")
        assert (await state_of(fixer, action), len(workspace.repairs)) == ("recovered", 1)
