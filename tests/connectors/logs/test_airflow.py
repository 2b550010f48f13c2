import json

import pytest

from agents.models import Reference, RunFacts
from agents.ports import UpstreamError
from connectors.logs.airflow import AirflowSettings, AirflowSource
from connectors.logs.airflow.events import render_events
from tests.fakes.sources import PLANTED, SECRET, WINDOW
from tests.fakes.sources.airflow import Airflow, serving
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
    assert work.left_out == "could not read the last good run: Airflow does not let ARIA's account read this"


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
        ("healthy_dag is slow", []),
    ],
)
async def test_a_ticket_names_a_failed_dag_by_its_id_or_by_a_task(version, words, dags):
    airflow = failing_airflow(version=version)
    airflow.add_run("success", dag="healthy_dag")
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
