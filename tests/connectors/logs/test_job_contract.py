"""What every source of jobs owes a ticket: the job by its name alone, and the very run that an id names.

Each platform holds two failed runs of one job. The older one logged OLDER, and the newer one NEWER.
"""

from contextlib import asynccontextmanager
from datetime import timedelta
from functools import partial

import pytest

from agents.common.windows import WindowRequest
from agents.extractor.extractor import Extractor
from agents.pipeline import Pipeline
from agents.reader.reader import Reader
from bot.wiring.pipeline import InlineWorkers
from tests.fakes.sources import OPENED, airflow, cloudwatch, data_factory, databricks, yarn
from tests.fakes.sources._dataproc import Dataproc
from tests.support.logs import ticket
from tests.support.work import no_retries

OLDER, NEWER = "java.lang.OutOfMemoryError: Java heap space", "java.io.IOException: No space left on device"
RUNS = ((-25, OLDER), (-10, NEWER))


@asynccontextmanager
async def in_airflow(name="orders_daily", run_id=None):
    server = airflow.Airflow()
    for minutes, line in RUNS:
        run = server.add_run("failed", minutes, name)
        run["dag_run_id"] = run_id if run_id and line == OLDER else run["dag_run_id"]
        server.add_task(run, "failed", [line])
    async with airflow.serving(server, no_retries()) as source:
        yield source, server.runs[0]["dag_run_id"]


@asynccontextmanager
async def in_databricks(kind):
    workspace, ids = databricks.Workspace(jobs={7: "[prod] orders-daily" if kind == "job" else "other"}), []
    for minutes, line in RUNS:
        if kind == "pipeline":
            update = workspace.add_update("orders_daily", "FAILED", line, minutes)
            ids.append(f"#joblist/pipelines/{update['pipeline_id']}/updates/{update['update_id']}")
            continue
        add = workspace.add_run if kind == "job" else partial(workspace.submit_run, "orders_daily")
        workspace.add_task(run := add("FAILED", minutes), "FAILED", {"error": line})
        ids.append(f"run id {run['run_id']}")
    async with databricks.serving(workspace, no_retries()) as source:
        yield source, ids[0]


@asynccontextmanager
async def in_yarn(name):
    cluster, workflows = yarn.Cluster(), [f"000000{number}-260304010000000-oozie-oozi-W" for number in (1, 2)]
    for (minutes, line), workflow in zip(RUNS, workflows, strict=True):
        cluster.add_application("FAILED", minutes, name=name.format(workflow), diagnostics=line)
    async with yarn.listening(cluster.application()) as url, yarn.connected(no_retries(), url=url) as source:
        yield source, workflows[0] if "oozie" in name else yarn.APPLICATION


@asynccontextmanager
async def in_data_factory():
    runs = [
        data_factory.run(number, "Orders_Daily", ended=OPENED + timedelta(minutes=minutes), message=line)
        for number, (minutes, line) in enumerate(RUNS)
    ]
    async with data_factory.Factory(runs).source(no_retries()) as source:
        yield source, f"pipeline run id {data_factory.run_id(0)}"


@asynccontextmanager
async def in_glue():
    runs = [
        cloudwatch.job_run(f"jr_{-minutes:064x}", minutes=minutes, job="orders-daily", ErrorMessage=line)
        for minutes, line in RUNS
    ]
    account = cloudwatch.Account({"/aws-glue/jobs/error": []}, job_runs=runs[::-1])
    async with account.source(no_retries(), resources={"orders-*": "glue"}) as source:
        yield source, runs[0]["Id"]


@asynccontextmanager
async def in_emr():
    clusters = [
        cloudwatch.cluster(
            f"j-ABCDEFGHIJ{-minutes}", "orders-daily", "TERMINATED", minutes, Code="STEP_FAILURE", Message=line
        )
        for minutes, line in RUNS
    ]
    async with cloudwatch.Account(clusters=clusters).source(no_retries()) as source:
        yield source, clusters[0]["Id"]


@asynccontextmanager
async def in_dataproc():
    dataproc = Dataproc()
    for minutes, line in RUNS:
        dataproc.add_job(f"job-{-minutes:08x}", line, minutes=minutes)
    async with dataproc.source(no_retries()) as source:
        yield source, dataproc.jobs[0]["reference"]["jobId"]


PLATFORMS = {
    "airflow": in_airflow,
    "airflow 3, no logical date": partial(in_airflow, run_id="manual__2026-03-04T02:47:00.123456+00:00_aB3dE6gH"),
    "databricks job": partial(in_databricks, "job"),
    "databricks submitted run": partial(in_databricks, "submitted"),
    "databricks pipeline": partial(in_databricks, "pipeline"),
    "spark class": partial(in_yarn, "com.acme.etl.OrdersDaily"),
    "oozie": partial(in_yarn, "oozie:launcher:T=spark:W=orders-daily:A=load:ID={}"),
    "data factory": in_data_factory,
    "glue": in_glue,
    "emr": in_emr,
    "dataproc": in_dataproc,
}


async def triage(*sources, **fields):
    pipeline = Pipeline(Reader(sources), Extractor(sources, InlineWorkers()))
    return await pipeline.triage(pipeline.begin(ticket(**{"ci": ""} | fields)), WindowRequest())


def runs_read(report):
    text = "\n".join(pattern.text for pattern in report.evidence.patterns)
    return [line for line in (OLDER, NEWER) if line in text]


@pytest.mark.parametrize("platform", PLATFORMS.values(), ids=PLATFORMS)
async def test_a_name_finds_the_latest_failure_and_an_id_the_run_that_it_names(platform):
    async with platform() as (source, older):
        by_name = await triage(source, short_description="Orders daily failed")
        by_item = await triage(source, short_description="The nightly batch failed", ci="Orders Daily")
        by_id = await triage(source, short_description="Orders daily failed", description=older, ci="orders-daily")
    assert [runs_read(report) for report in (by_name, by_item, by_id)] == [[NEWER], [NEWER], [OLDER]]


async def test_a_schedulers_run_also_keeps_other_platforms_from_their_latest_failure():
    async with in_airflow() as (scheduler, older), in_yarn("orders_daily") as (cluster, _):
        report = await triage(scheduler, cluster, short_description=f"dag_id=orders_daily failed in {older}")
    assert runs_read(report) == [OLDER]
    assert [each.value for each in report.targets.references] == [older]


async def test_words_that_fit_several_jobs_say_so():
    server = airflow.Airflow()
    for dag in ("orders_daily", "orders-daily"):
        server.add_task(server.add_run("failed", dag=dag), "failed", [NEWER])
    async with airflow.serving(server, no_retries()) as source:
        report = await triage(source, short_description="Orders daily failed")
    assert {(each.host, each.status, each.detail) for each in report.evidence.outcomes} == {
        (dag, "partial", "the ticket's words fit 2 jobs: orders-daily, orders_daily")
        for dag in ("orders_daily", "orders-daily")
    }


async def test_a_run_that_succeeded_with_no_rows_is_compared_with_the_good_runs_before_it():
    server = airflow.Airflow()
    for days, rows in ((3, 41_000), (2, 40_200), (1, 41_500), (0, 0)):
        log = [
            {"event": line, "level": "info"} for line in ("Starting", f"wrote {rows} rows", "Marking task as SUCCESS")
        ]
        server.add_task(server.add_run("success", -1440 * days - 10), "success", log)
    async with airflow.serving(server, no_retries()) as source:
        report = await triage(source, short_description="Orders daily loaded no rows")
    assert "wrote 0 rows" in report.finding.explanation
    assert report.evidence.comparisons[0].good_runs == 3
