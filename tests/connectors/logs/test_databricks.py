import pytest

from agents.models import Reference, RunFacts
from agents.ports import UpstreamError
from connectors.logs.databricks import DatabricksSettings, DatabricksSource
from tests.fakes.sources import PLANTED, SECRET, WINDOW
from tests.fakes.sources.databricks import CLUSTER, Workspace, at, serving
from tests.support.logs import ticket
from tests.support.work import no_retries, read_work

SPOT_LOST = {"code": "SPOT_INSTANCE_TERMINATION", "type": "CLOUD_FAILURE", "parameters": {"instance_id": "i-1"}}


def failing_workspace(**fields):
    """The failed run is 1000."""
    workspace = Workspace(**fields)
    workspace.add_task(workspace.add_run("FAILED"), "FAILED", {"error": PLANTED, "logs": "Reading orders"})
    workspace.add_task(workspace.add_run("SUCCESS", -1450, seconds=40), "SUCCESS", {"logs": "usual noise"})
    return workspace


async def read(workspace, run_id=1000):
    async with serving(workspace, no_retries()) as source:
        return await read_work(source, "databricks_run", str(run_id))


def source_with(**credentials):
    settings = DatabricksSettings(type="databricks", url="http://127.0.0.1:1", **credentials)
    return DatabricksSource(settings, no_retries())


async def test_the_output_comes_with_the_last_good_log_and_the_durations():
    work = await read(failing_workspace())
    assert PLANTED in work.failed
    assert "Reading orders" in work.failed
    assert (work.baseline, work.left_out, {file.host for file in work.files}) == ("usual noise", "", {"1000"})
    assert work.run == RunFacts(title="task load of [prod] Orders Daily", seconds=120, last_good_seconds=40)


async def test_a_tasks_own_run_id_is_read_too():
    assert PLANTED in (await read(failing_workspace(), 1001)).failed


async def test_a_run_that_succeeded_gives_nothing():
    assert (await read(failing_workspace(), 1002)).files == []


async def test_a_trace_loses_its_html():
    workspace = Workspace()
    trace = '<span class="ansi-red-fg">KeyError</span>: &#39;total&#39; in &lt;module&gt;'
    workspace.add_task(workspace.add_run("FAILED"), "FAILED", {"error_trace": trace})
    assert "KeyError: 'total' in <module>" in (await read(workspace)).failed


@pytest.mark.parametrize(("minutes", "is_shown"), [(-8, True), (600, False), (-600, False)])
async def test_only_what_befell_the_cluster_during_the_task_is_shown(minutes, is_shown):
    event = {"timestamp": at(minutes), "type": "NODES_LOST", "details": {"reason": SPOT_LOST, "current_num_workers": 1}}
    cluster = {"terminated_time": at(minutes), "termination_reason": SPOT_LOST}
    work = await read(failing_workspace(cluster=cluster, events=[event]))
    reason = "Reason: SPOT_INSTANCE_TERMINATION (CLOUD_FAILURE) instance_id=i-1"
    assert (f"Cluster {CLUSTER} was terminated. {reason}" in work.failed) is is_shown
    assert (f"NODES_LOST {reason} current_num_workers=1" in work.failed) is is_shown


async def test_a_clusters_settings_stay_out_of_the_evidence():
    details = {"attributes": {"spark_env_vars": {"KEY": "hunter2"}}}
    work = await read(failing_workspace(events=[{"timestamp": at(-9), "type": "EDITED", "details": details}]))
    assert "EDITED" in work.failed
    assert "hunter2" not in work.failed


async def test_only_tasks_that_failed_by_themselves_and_stayed_failed_are_read():
    workspace = Workspace(page_size=2)
    run = workspace.add_run("RUNNING")
    workspace.add_task(run, "FAILED", {"error": "mended"}, task_key="extract")
    workspace.add_task(run, "SUCCESS", task_key="extract", attempt_number=1)
    workspace.add_task(run, "UPSTREAM_FAILED", {"error": "follows"}, task_key="publish")
    workspace.add_task(run, "SKIPPED", {"error": "not needed"}, task_key="archive")
    workspace.add_task(run, "FAILED", {"error": "first attempt"})
    workspace.add_task(run, "FAILED", {"error": PLANTED}, attempt_number=1)
    workspace.add_task(run, "RUNNING", attempt_number=2)
    work = await read(workspace)
    assert PLANTED in work.failed
    assert not any(text in work.failed for text in ("mended", "follows", "not needed", "first attempt"))
    assert work.run.is_retrying


@pytest.mark.parametrize(("minutes", "is_retrying"), [(2, True), (-60, False)])
async def test_only_a_newer_run_counts_as_a_retry(minutes, is_retrying):
    workspace = failing_workspace()
    workspace.add_run("RUNNING", minutes)
    assert (await read(workspace)).run.is_retrying is is_retrying


async def test_a_run_with_no_tasks_gives_its_own_reason():
    workspace = Workspace()
    details = {"code": "MAX_CONCURRENT_RUNS_EXCEEDED", "type": "CLIENT_ERROR", "message": "Skipping this run"}
    workspace.add_run("SKIPPED")["status"] = {"termination_details": details}
    assert "REACHED: MAX_CONCURRENT_RUNS_EXCEEDED (CLIENT_ERROR) Skipping this run" in (await read(workspace)).failed


async def test_a_child_job_and_a_loop_are_leads():
    workspace = Workspace()
    run = workspace.add_run("FAILED")
    workspace.add_task(run, "FAILED", {"run_job_output": {"run_id": 5555}})
    iteration = workspace.add_task({**run, "tasks": []}, "FAILED", {"error": PLANTED}, task_key="each_iteration")
    loop = workspace.add_task(run, "FAILED", task_key="each", for_each_task={"inputs": "[1]"}, iterations=[iteration])
    assert (await read(workspace)).leads == [str(loop["run_id"]), "5555"]
    assert PLANTED in (await read(workspace, loop["run_id"])).failed


@pytest.mark.parametrize(
    ("is_forbidden", "gap"),
    [
        (lambda request: "completed_only" in request.query, "the last good run"),
        (lambda request: "/clusters/" in request.path, f"cluster {CLUSTER}"),
    ],
)
async def test_a_side_request_that_fails_is_reported_and_costs_no_evidence(is_forbidden, gap):
    work = await read(failing_workspace(is_forbidden=is_forbidden))
    assert PLANTED in work.failed
    assert (
        work.left_out == f"could not read {gap}: Databricks does not let ARIA's account read this "
        "(“User does not have View permissions”)"
    )


async def test_every_cut_is_reported():
    workspace = Workspace(events=[{"timestamp": at(-9), "type": "RESIZING"}] * 201)
    run = workspace.add_run("FAILED")
    for number in range(6):
        workspace.add_task(run, "FAILED", {"logs": "x", "logs_truncated": not number}, task_key=f"load{number}")
    gaps = (await read(workspace)).left_out
    assert all(gap in gaps for gap in ("5 of 6 failed tasks", "last 5 MB of the log of load0", "last 200 events"))


async def test_a_ticket_names_a_job_and_the_names_are_listed_once():
    workspace = failing_workspace(jobs={5: "refunds", 6: "healthy job", 7: "[prod] Orders Daily"}, page_size=2)
    workspace.add_run("FAILED", job_id=5)
    workspace.add_run("SUCCESS", job_id=6)
    async with serving(workspace, no_retries()) as source:
        assert await source.find(ticket(), WINDOW) == [Reference(kind="databricks_run", value="1000")]
        assert await source.find(ticket(short_description="Healthy job is slow"), WINDOW) == []
    assert workspace.paths.count("/api/2.2/jobs/list") == 2


@pytest.mark.parametrize(("token_seconds", "sign_ins"), [(3600, 1), (0, 4)])
async def test_a_service_principals_token_is_kept_until_it_nears_its_end(token_seconds, sign_ins):
    workspace = Workspace(token_seconds=token_seconds)
    async with serving(workspace, no_retries(), client_id="aria", client_secret=SECRET) as source:
        await source.check()
        await source.check()
    assert workspace.paths.count("/oidc/v1/token") == sign_ins


@pytest.mark.parametrize("credentials", [{"token": "wrong"}, {"client_id": "aria", "client_secret": "wrong"}])
async def test_wrong_credentials_fail_the_check(credentials):
    async with serving(Workspace(), no_retries(), **credentials) as source:
        with pytest.raises(UpstreamError) as raised:
            await source.check()
    assert raised.value.failure == "refused"


@pytest.mark.parametrize(
    "credentials", [{}, {"client_id": "a"}, {"token": "t", "client_id": "a", "client_secret": "s"}]
)
def test_missing_or_double_credentials_are_refused_at_start(credentials):
    with pytest.raises(ValueError, match="either `token`"):
        source_with(**credentials)


@pytest.mark.parametrize("hostile", ["", "-1", "1&job_id=2", "../secrets", "1\n", "\u0661\u0662", "9" * 19, "9" * 5000])
async def test_hostile_ids_are_not_followed(hostile):
    source = source_with(token=SECRET)
    assert not source.follows(Reference(kind="databricks_run", value=hostile))
    with pytest.raises(UpstreamError, match="not a Databricks run id"):
        await read_work(source, "databricks_run", hostile)


async def found_by(workspace, words):
    async with serving(workspace, no_retries()) as source:
        return [each.value for each in await source.find(ticket(short_description=words), WINDOW)]


@pytest.mark.parametrize("later", ["SKIPPED", "CANCELED"])
async def test_a_later_run_that_was_skipped_or_cancelled_does_not_hide_the_failed_one(later):
    workspace = failing_workspace()
    run = workspace.add_run(later, -5)
    if later == "CANCELED":
        workspace.add_task(run, later)
    assert await found_by(workspace, "Orders daily failed") == ["1000"]


async def test_a_number_that_is_no_run_of_the_workspaces_does_not_stop_the_search_by_name():
    assert await found_by(failing_workspace(), "Orders daily failed, run id 4711") == ["1000"]


@pytest.mark.parametrize("most_pages", [200, 1], ids=["listed", "asked for by name"])
async def test_the_last_of_thousands_of_jobs_is_found(monkeypatch, most_pages):
    monkeypatch.setattr("connectors.logs.name_lists._MOST_PAGES", most_pages)
    jobs = {number: f"job {number}" for number in range(10, 3010)} | {7: "orders_daily"}
    assert await found_by(failing_workspace(jobs=jobs), "Orders_Daily failed") == ["1000"]


async def test_a_pipeline_task_gives_the_events_of_its_own_time():
    workspace = Workspace()
    workspace.add_update("orders", "FAILED", "last night's", minutes=-1450)
    pipeline = workspace.add_update("orders", "FAILED", PLANTED)["pipeline_id"]
    workspace.add_task(run := workspace.add_run("FAILED"), "FAILED", pipeline_task={"pipeline_id": pipeline})
    work = await read(workspace, run["run_id"])
    assert f"ERROR Flow 'orders' has FAILED.\nCaused by: Error: {PLANTED}" in work.failed
    assert "last night's" not in work.failed


async def test_three_good_runs_are_the_baseline_under_paths_that_differ_only_in_digits():
    workspace = failing_workspace()
    for days in (2, 3, 4):
        workspace.add_task(workspace.add_run("SUCCESS", -1440 * days), "SUCCESS", {"logs": "as ever"})
    logs = [(file.path, file.is_baseline) for file in (await read(workspace)).files if file.path.endswith("logs")]
    assert logs == [(f"{run}/load/logs", run > 1001) for run in (1001, 1003, 1005, 1007)]


async def test_the_check_fails_for_an_account_that_sees_no_job():
    async with serving(Workspace(jobs={}), no_retries()) as source:
        with pytest.raises(UpstreamError, match="CAN VIEW"):
            await source.check()
