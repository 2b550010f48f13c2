"""A DAG that really fails on real Airflow 3, read with a viewer's rights and cleared with a user's."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from agents.common.windows import WindowRequest
from agents.models import LogQuery, Reference, RunFacts, Target, Window
from agents.ports import UpstreamError
from connectors.common.network import Network, NetworkSettings
from connectors.logs.airflow import AirflowSource
from tests.real.airflow_server import PASSWORD, running_airflow
from tests.support.fixing import failure_of, fixer_of, prepared, state_of, work
from tests.support.logs import chain_over, ticket

pytestmark = pytest.mark.timeout(1500)

DAGS = """
import logging
from datetime import timedelta

from airflow.sdk import dag, task


@dag(schedule=None)
def orders_daily():
    @task(retries=1, retry_delay=timedelta(seconds=1))
    def load_orders(dag_run=None):
        logging.getLogger(__name__).error("Could not reach the optional metrics sink: Connection refused")
        try:
            with open(dag_run.conf["export_to"], "w") as export:
                export.write("order,total")
        except OSError as error:
            raise RuntimeError("The export did not finish") from error

    @task
    def publish():
        pass

    load_orders() >> publish()


@dag(schedule=None)
def refunds():
    @task
    def fetch(dag_run=None):
        open(dag_run.conf["needs"]).close()

    @task
    def report():
        pass

    fetch() >> report()


orders_daily()
refunds()
"""


@pytest.fixture(scope="module")
def airflow(tmp_path_factory):
    with running_airflow(tmp_path_factory.mktemp("airflow"), DAGS) as server:
        yield server


@pytest.fixture(scope="module")
def failed_run(airflow):
    assert airflow.run("orders_daily", export_to="/dev/null")["state"] == "success"
    run = airflow.run("orders_daily", export_to="/dev/full")
    assert run["state"] == "failed"
    return run


@pytest.fixture
async def connect(airflow):
    sources = []

    def make(**credentials):
        settings = AirflowSource.settings_model(type="airflow", url=airflow.url, **credentials)
        sources.append(AirflowSource(settings, Network(NetworkSettings(timeout_seconds=60))))
        return sources[-1]

    yield make
    for source in sources:
        await source.close()


def around_now():
    return Window(start=datetime.now(UTC) - timedelta(minutes=30), end=datetime.now(UTC) + timedelta(minutes=30))


async def test_a_password_and_a_token_both_sign_in_and_wrong_ones_are_refused(airflow, connect):
    await connect(user="aria", password=PASSWORD).check()
    await connect(token=airflow.token("aria")).check()
    for credentials in ({"user": "aria", "password": "wrong"}, {"token": "wrong"}):
        with pytest.raises(UpstreamError) as raised:
            await connect(**credentials).check()
        assert raised.value.failure == "refused"


@pytest.mark.parametrize("words", ["Orders daily did not finish", "load_orders is red"])
async def test_the_dag_is_found_by_its_name_or_its_tasks(failed_run, connect, words):
    found = await connect(user="aria", password=PASSWORD).find(ticket(short_description=words), around_now())
    assert list(found) == [Reference(kind="dag", value="orders_daily")]


@pytest.mark.parametrize("named_by", ["dag", "dag and run", "run"])
async def test_both_tries_and_the_last_good_run_come_back(failed_run, connect, named_by):
    reference = {
        "dag": Reference(kind="dag", value="orders_daily"),
        "dag and run": Reference(kind="dag_run", value=failed_run["dag_run_id"], within="orders_daily"),
        "run": Reference(kind="dag_run", value=failed_run["dag_run_id"]),
    }[named_by]
    query = LogQuery(target=Target.of(reference), window=around_now())
    async with connect(user="aria", password=PASSWORD).open(query) as listing:
        texts = [(file, (await file.read(0, file.size)).decode()) for file in listing.files]
    assert listing.left_out == ""
    assert sum("OSError: [Errno 28] No space left on device" in text for file, text in texts if file.is_failed_run) == 2
    assert ["optional metrics sink" in text for file, text in texts if file.is_baseline] == [True]
    assert [lead.name for lead in listing.leads] == ["localhost"]
    durations = {"seconds": listing.run.seconds, "last_good_seconds": listing.run.last_good_seconds}
    assert listing.run == RunFacts(title="task load_orders of orders_daily", **durations)
    assert None not in durations.values()


async def test_the_failure_is_diagnosed_from_its_ticket(failed_run, connect):
    chain = chain_over(connect(user="aria", password=PASSWORD))
    incident = ticket(short_description="The orders daily load failed", ci="", opened_at=datetime.now(UTC))
    report = await chain.triage(chain.begin(incident), WindowRequest())
    assert report.failed_steps == ()
    assert report.finding.error_class == "disk"
    assert "No space left on device" in report.evidence.patterns[0].text
    assert {pattern.novelty for pattern in report.evidence.patterns if "metrics sink" in pattern.text} <= {"usual"}


async def test_a_run_that_succeeded_is_read_when_a_ticket_gives_its_id(airflow, failed_run, connect):
    source = connect(user="aria", password=PASSWORD)
    good = airflow.run("orders_daily", export_to="/dev/null")["dag_run_id"]
    incident = ticket(short_description=f"Orders daily wrote no rows in {good}.", ci="")
    [reference] = await source.find(incident, around_now())
    async with source.open(LogQuery(target=Target.of(reference), window=around_now())) as listing:
        tonight = {file.path for file in listing.files if not (file.is_baseline or file.is_failed_run)}
    assert tonight == {f"orders_daily/{good}/{task}/attempt=1.log" for task in ("load_orders", "publish")}
    assert (sum(file.is_baseline for file in listing.files), listing.run, listing.left_out) == (2, None, "")
    assert "lines of" in await source.check()


async def test_a_cleared_task_fails_again_until_its_cause_is_gone_and_then_recovers(airflow, tmp_path):
    async def outcome_of(action):
        assert await fixer.run(action) == "Airflow cleared 2 tasks."
        assert await fixer.prepare(target, {}) != action
        while (state := await state_of(fixer, action)) == "running":  # noqa: ASYNC110  Airflow can only be polled.
            await asyncio.sleep(0.2)
        return state

    run = airflow.run("refunds", needs=str(needed := tmp_path / "input"))
    entry, target = {"type": "airflow_clear", "url": airflow.url, "password": PASSWORD}, work("dag", "refunds")
    async with fixer_of(**entry, user="fixer") as fixer, fixer_of(**entry, user="aria") as viewer:
        await fixer.check()
        first = await prepared(fixer, target)
        assert first == await fixer.prepare(work("dag_run", run["dag_run_id"]), {})
        assert (await failure_of(viewer.run(first))).failure == "forbidden"
        assert await state_of(fixer, first) == "cannot_tell"
        assert await outcome_of(first) == "still_failing"

        airflow.ended(run)
        needed.touch()
        assert await outcome_of(await prepared(fixer, target)) == "recovered"
        assert await fixer.prepare(target, {}) is None
        assert (await failure_of(fixer.run(first))).failure == "rejected"
