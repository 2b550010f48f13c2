import json

import pytest

from agents.models import Reference, RunFacts
from agents.ports import UpstreamError
from connectors.logs.airflow import AirflowSettings, AirflowSource
from connectors.logs.airflow.events import render_events
from tests.fakes.sources import PLANTED, SECRET, WINDOW
from tests.fakes.sources.airflow import Airflow, serving, serving_composer, serving_mwaa
from tests.support.logs import ticket
from tests.support.work import no_retries, read_work

both_versions = pytest.mark.parametrize("version", [2, 3])


def failing_airflow(**fields):
    airflow = Airflow(**fields)
    airflow.add_task(airflow.add_run("success", -1450, seconds=40), "success", ["usual noise"])
    airflow.add_task(airflow.add_run("failed"), "failed", ["first try"], ["second try"], [PLANTED])
    return airflow


async def read(airflow, kind="dag", value="orders_daily", within=""):
    async with serving(airflow, no_retries(), user="aria", password=SECRET) as source:
        return await read_work(source, kind, value, within)


def source_with(**credentials):
    return AirflowSource(AirflowSettings(type="airflow", url="http://127.0.0.1:1", **credentials), no_retries())


@both_versions
async def test_the_last_two_tries_come_with_the_last_good_log_the_host_and_the_durations(version):
    work = await read(failing_airflow(version=version))
    assert [text in work.failed for text in ("first try", "second try", PLANTED)] == [False, True, True]
    assert "usual noise" in work.baseline
    assert {file.host for file in work.files if file.path.endswith(".log")} == {"worker-1"}
    assert (work.leads, work.left_out) == (["worker-1"], "")
    assert work.run == RunFacts(title="task load_orders of orders_daily", seconds=120, last_good_seconds=40)


@pytest.mark.parametrize("within", ["orders_daily", ""])
async def test_a_run_is_read_by_its_id(within):
    airflow = failing_airflow()
    run_id = airflow.runs[-1]["dag_run_id"]
    airflow.add_task(airflow.add_run("failed", 5), "failed", ["a later failure"])
    work = await read(airflow, "dag_run", run_id, within)
    assert PLANTED in work.failed
    assert "a later failure" not in work.failed


async def test_a_run_id_that_several_failed_dags_share_is_not_guessed_at():
    airflow = failing_airflow()
    run = airflow.add_run("failed", dag="refunds")
    work = await read(airflow, "dag_run", run["dag_run_id"])
    assert work.files == []
    assert "2 DAGs" in work.left_out


@pytest.mark.parametrize(("state", "logs"), [("up_for_retry", [[PLANTED]]), ("running", [[PLANTED], ["so far"]])])
async def test_a_task_on_its_retry_is_read_while_the_run_goes_on(state, logs):
    airflow = Airflow()
    airflow.add_task(airflow.add_run("running"), state, *logs)
    work = await read(airflow)
    assert PLANTED in work.failed
    assert "so far" not in work.failed
    assert work.run.is_retrying


@pytest.mark.parametrize(("minutes", "is_retrying"), [(2, True), (-60, False)])
async def test_only_a_newer_run_counts_as_a_retry(minutes, is_retrying):
    airflow = failing_airflow()
    airflow.add_task(airflow.add_run("running", minutes), "running", ["so far"])
    assert (await read(airflow)).run.is_retrying is is_retrying


async def test_a_failed_task_is_found_in_a_run_that_succeeded_and_is_not_its_own_baseline():
    airflow = Airflow()
    airflow.add_task(airflow.add_run("success"), "failed", [PLANTED])
    work = await read(airflow)
    assert PLANTED in work.failed
    assert work.baseline == ""


async def test_a_run_that_failed_with_no_failed_task_says_where_to_look():
    airflow = Airflow()
    airflow.add_task(airflow.add_run("failed"), "skipped", ["cut short"])
    work = await read(airflow)
    assert "scheduler's log" in work.failed
    assert work.run == RunFacts(title="DAG orders_daily", seconds=120)


@both_versions
async def test_many_mapped_failures_do_not_crowd_out_another_task(version):
    airflow = Airflow(version=version, page_size=4)
    run = airflow.add_run("failed")
    for index in range(9):
        airflow.add_task(run, "failed", [f"shard {index}"], map_index=index)
    airflow.add_task(run, "failed", [PLANTED], task_id="publish")
    work = await read(airflow)
    assert PLANTED in work.failed
    assert "shard 3" in work.failed
    assert work.left_out == "read 5 of 10 failed tasks"


@both_versions
async def test_the_end_of_a_long_log_is_kept(version):
    airflow = Airflow(version=version)
    airflow.add_task(airflow.add_run("failed"), "failed", ["the start", *["x" * 100_000] * 50, PLANTED])
    work = await read(airflow)
    assert work.failed.endswith(f"ERROR - {PLANTED}\n")
    assert "the start" not in work.failed
    assert work.left_out == "read only the last 4 MB of the log of load_orders, try 1"


async def test_a_baseline_that_cannot_be_read_costs_no_evidence():
    work = await read(failing_airflow(is_broken=lambda request: request.query.get("state") == "success"))
    assert PLANTED in work.failed
    assert (
        work.left_out == "could not read the last good run: Airflow does not let ARIA's account read this (“Forbidden”)"
    )


async def test_a_hostname_that_is_not_one_is_no_lead():
    airflow = Airflow()
    airflow.add_task(airflow.add_run("failed"), "failed", [PLANTED], hostname="-oProxyCommand=x y")
    work = await read(airflow)
    assert (work.leads, {file.host for file in work.files}) == ([], {"orders_daily"})


@both_versions
@pytest.mark.parametrize(
    ("words", "dags"),
    [
        ("The orders daily feed is late", ["orders_daily"]),
        ("load orders is red", ["orders_daily"]),
        ("task_id=check failed", ["refunds_hourly"]),
        ("orders_daily: load_refunds waits on it", ["orders_daily"]),
        ("Load refunds failed", ["refunds_hourly"]),
        ("Please check the cluster", []),
        ("healthy_dag is slow", ["healthy_dag"]),
        ("healthy_dag waits for orders_daily", ["orders_daily"]),
        ("the stock is low", []),
        ("DAG stock is slow", ["stock"]),
    ],
)
async def test_a_ticket_names_a_failed_dag_by_its_id_or_by_a_task(version, words, dags):
    airflow = failing_airflow(version=version)
    airflow.add_run("success", dag="healthy_dag")
    airflow.add_run("success", dag="stock")
    run = airflow.add_run("running", dag="refunds_hourly")
    for task in ("check", "group.load_refunds"):
        airflow.add_task(run, "failed", ["no"], task_id=task)
    async with serving(airflow, no_retries()) as source:
        found = await source.find(ticket(short_description=words), WINDOW)
    assert found == [Reference(kind="dag", value=dag) for dag in dags]


async def test_a_token_is_reused_until_airflow_stops_taking_it():
    airflow = failing_airflow()
    async with serving(airflow, no_retries(), user="aria", password=SECRET) as source:
        await read_work(source, "dag", "orders_daily")
        airflow.tokens.clear()
        assert await source.find(ticket(), WINDOW)
    assert airflow.sign_ins == 2


@both_versions
@pytest.mark.parametrize("credentials", [{"token": "wrong"}, {"user": "aria", "password": "wrong"}])
async def test_wrong_credentials_fail_the_check(version, credentials):
    async with serving(Airflow(version=version), no_retries(), **credentials) as source:
        with pytest.raises(UpstreamError) as raised:
            await source.check()
    assert raised.value.failure == "refused"


@pytest.mark.parametrize("credentials", [{"user": "aria"}, {"token": "t", "user": "aria", "password": "p"}])
def test_half_or_double_credentials_are_refused_at_start(credentials):
    with pytest.raises(ValueError, match="either `token`"):
        source_with(**credentials)


@pytest.mark.parametrize("hostile", ["~", "..", "../../variables", "a/b", "a?limit=1", "a%2Fb", "a\n", "a" * 251])
async def test_hostile_ids_are_not_followed(hostile):
    source = source_with()
    assert not source.follows(Reference(kind="dag", value=hostile))
    assert not source.follows(Reference(kind="dag_run", value=hostile, within="orders_daily"))
    assert not source.follows(Reference(kind="dag_run", value="manual__1", within=hostile))
    with pytest.raises(UpstreamError, match="not an Airflow DAG"):
        await read_work(source, "dag", hostile)


def test_an_event_becomes_a_line_with_its_exceptions_in_the_order_python_prints_them():
    frames = [{"filename": "dags.py", "lineno": 7, "name": "load"}]
    event = {
        "timestamp": "2026-03-04T03:02:00Z",
        "level": "error",
        "event": "Task failed with exception",
        "filename": "task_runner.py",
        "lineno": 9,
        "dag_id": "orders_daily",
        "exit_code": 1,
        "error_detail": [
            {"exc_type": "RuntimeError", "exc_value": "no export", "is_cause": False, "frames": frames},
            {"exc_type": "OSError", "exc_value": "disk full", "is_cause": True, "frames": []},
        ],
    }
    assert render_events(json.dumps(event).encode()).decode().splitlines() == [
        "[2026-03-04T03:02:00Z] {task_runner.py:9} ERROR - Task failed with exception exit_code=1",
        "Traceback (most recent call last):",
        "OSError: disk full",
        "",
        "The above exception was the direct cause of the following exception:",
        "",
        "Traceback (most recent call last):",
        '  File "dags.py", line 7, in load',
        "RuntimeError: no export",
    ]


@pytest.mark.parametrize("line", [b"not json", b"[1]", b'{"event": "x", "error_detail": "text"}'])
def test_a_line_that_is_no_event_is_kept_as_it_is(line):
    assert render_events(line) == line + b"\n"


async def test_three_good_runs_are_the_baseline_under_paths_that_differ_only_in_the_run():
    airflow = failing_airflow()
    for days in (2, 3, 4):
        airflow.add_task(airflow.add_run("success", -1440 * days), "success", [f"{days} days ago"])
    work = await read(airflow)
    assert [file.path for file in work.files if file.is_baseline] == [
        f"orders_daily/scheduled__2026-03-0{day}:00+00:00/load_orders/attempt=1.log"
        for day in ("3T03:02", "2T03:12", "1T03:12")
    ]


@both_versions
@pytest.mark.parametrize("state", ["success", "running"])
async def test_a_run_with_no_failure_gives_its_logs_but_not_as_a_failed_runs(version, state):
    airflow = Airflow(version=version)
    airflow.add_task(earlier := airflow.add_run("success", -1450), "success", ["wrote 41003 rows"])
    airflow.add_task(run := airflow.add_run(state), state, ["wrote 0 rows"])
    airflow.add_task(run, "skipped", task_id="alert")
    work = await read(airflow)
    [tonight] = [file for file in work.files if not file.is_baseline]
    assert b"wrote 0 rows" in await tonight.read(0, 999)
    assert ("41003" in work.baseline, work.failed, work.run, work.left_out) == (True, "", None, "")
    [named] = (await read(airflow, "dag_run", earlier["dag_run_id"], "orders_daily")).files
    assert b"41003" in await named.read(0, 999)


async def test_a_named_run_that_is_gone_is_said_and_no_other_is_read():
    work = await read(failing_airflow(), "dag_run", "manual__2026-01-01", "orders_daily")
    assert (work.files, work.left_out) == ([], "Airflow has no run manual__2026-01-01 of orders_daily")


@both_versions
async def test_mwaa_is_signed_in_to_with_a_web_login_token_and_again_when_the_session_ends(version):
    airflow = failing_airflow(version=version)
    async with serving_mwaa(airflow, no_retries()) as (source, sessions):
        assert PLANTED in (await read_work(source, "dag", "orders_daily")).failed
        assert len(sessions) == 1
        sessions.clear()
        assert "of load_orders in run scheduled__" in await source.check()


async def test_composer_gets_a_google_token_that_is_renewed(tmp_path):
    async with serving_composer(failing_airflow(version=2), no_retries(), tmp_path) as (source, tokens):
        assert PLANTED in (await read_work(source, "dag", "orders_daily")).failed
    assert len(tokens) > 1


@pytest.mark.parametrize(
    "airflow",
    [Airflow(), failing_airflow(is_broken=lambda request: "/logs/" in request.path)],
    ids=["no DAG", "no log"],
)
async def test_the_check_fails_for_an_account_that_cannot_see_what_it_needs(airflow):
    async with serving(airflow, no_retries()) as source:
        with pytest.raises(UpstreamError) as raised:
            await source.check()
    assert raised.value.failure == "forbidden"
