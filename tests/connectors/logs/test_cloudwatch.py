import gzip
from datetime import timedelta

import pytest

from agents.models import Reference, RunFacts
from agents.ports import UpstreamError
from connectors.logs import search
from connectors.logs.cloudwatch import CloudWatchSettings, CloudWatchSource
from tests.fakes.sources import OPENED, PLANTED, WINDOW
from tests.fakes.sources._clouds import one_attempt, query_for, query_for_work, read
from tests.fakes.sources.cloudwatch import CREDENTIALS, Account, cluster, event, job_run
from tests.support.logs import ticket

CLUSTER, STEP, APPLICATION = "j-1ABCDEFGHIJ", "s-1ABCDEFGHIJ", "application_1772593000000_0007"
NOW = OPENED.timestamp()
DRIVER_LOG = f"{CLUSTER}/containers/{APPLICATION}/container_1772593000000_0007_01_000001/stderr.gz"


def step(step_id=STEP, state="FAILED", ended=NOW, seconds=120):
    timeline = {"StartDateTime": ended - seconds} | ({} if state == "RUNNING" else {"EndDateTime": ended})
    details = {"FailureDetails": {"Reason": "Unknown Error."}} if state == "FAILED" else {}
    return {"Id": step_id, "Name": "load_orders", "Status": {"State": state, "Timeline": timeline} | details}


def failed_spark_step(**changes):
    steps = [
        step("s-RETRY", "RUNNING"),
        step(),
        step("s-GOOD", "COMPLETED", NOW - 4000, 900),
        step("s-OLD", ended=NOW - 8000),
    ]
    objects = {
        f"emr/{CLUSTER}/steps/{STEP}/stderr.gz": gzip.compress(f"Application {APPLICATION} failed".encode()),
        f"emr/{DRIVER_LOG}": gzip.compress(PLANTED.encode()),
        f"emr/{DRIVER_LOG}".replace("stderr", "launch_container.sh"): b"export PASSWORD=x",
    }
    return Account(**{"clusters": [cluster(CLUSTER)], "steps": steps, "objects": objects} | changes)


async def read_account(account, query, **settings):
    async with account.source(one_attempt(), **settings) as source:
        return await read(source, query)


async def test_a_function_keeps_its_spelling_and_a_traceback_its_order():
    lines = ["Traceback (most recent call last):", '  File "a.py"\r    load()', "KeyError: 'id'"]
    account = Account({"/aws/lambda/LoadOrders": [event(line) for line in lines]})
    _, files = await read_account(account, query_for("loadorders"), resources={"LoadOrders": "lambda"})
    text = files["/aws/lambda/LoadOrders/stream-1"].replace("2026-03-04T03:12:00.000000Z ", "")
    assert text == "\n".join(lines).replace("\r", "\n") + "\n"


async def test_a_group_that_is_refused_is_reported_and_one_that_is_switched_off_is_not():
    account = Account({"airflow-prod-Task": [event(PLANTED)]}, denied=("airflow-prod-Worker",))
    listing, files = await read_account(account, query_for("prod", baseline=None), resources={"prod": "mwaa"})
    assert PLANTED in files["airflow-prod-Task/stream-1"]
    assert listing.left_out.startswith("airflow-prod-Worker: AWS logs does not let")
    assert "Scheduler" not in listing.left_out


async def test_no_group_at_all_is_could_not_look():
    with pytest.raises(UpstreamError, match="no log group /ecs/orders"):
        await read_account(Account(), query_for("orders"), resources={"*": "ecs"}, log_groups={"ecs": ["/ecs/{name}"]})


async def test_a_flood_does_not_bury_the_first_error(monkeypatch):
    monkeypatch.setattr(search, "MOST_RECORDS", 3)
    flood = [event(f"polling {number}", OPENED + timedelta(seconds=number)) for number in range(1, 10)]
    account = Account({"/aws/lambda/orders": [event(PLANTED), *flood]})
    listing, files = await read_account(account, query_for("orders"), resources={"*": "lambda"})
    assert [line[28:] for line in "".join(files.values()).splitlines()] == [
        PLANTED,
        *(f"polling {n}" for n in (1, 7)),
    ]
    assert "too many records: kept 3" in listing.left_out


@pytest.mark.parametrize(
    ("fields", "group"),
    [
        ({}, "/aws-glue/jobs/error"),
        ({"LogGroupName": "/aws-glue/python-jobs"}, "/aws-glue/python-jobs/output"),
        ({"LogGroupName": "/aws-glue/jobs/kms-role/etl/"}, "/aws-glue/jobs/kms-role/etl/error"),
        ({"SecurityConfiguration": "kms"}, "/aws-glue/jobs/logs-v2-kms"),
        ({"Arguments": {"--custom-logGroup-prefix": "/etl"}}, "/etl/error"),
    ],
)
async def test_a_glue_job_gives_its_error_and_its_own_runs_streams_wherever_they_are(fields, group):
    runs = [job_run("jr_1_attempt_1", minutes=9, **fields), job_run("jr_1", ErrorMessage="Exit 1", **fields)]
    events = [event(PLANTED, stream="jr_1-driver"), event("another job's", stream="jr_2-driver")]
    account = Account({group: events}, job_runs=runs)
    listing, files = await read_account(account, query_for("orders"), resources={"orders": "glue"})
    assert set(files) == {"job runs", f"{group}/jr_1-driver"}
    assert "jr_1 is FAILED: Exit 1" in files["job runs"]
    assert (listing.left_out, listing.run.title) == ("", "Glue job orders")


async def test_a_glue_run_that_timed_out_has_no_message_and_is_a_failure_all_the_same():
    account = Account(job_runs=[job_run("jr_1", "TIMEOUT", -200, Timeout=60)])
    listing, files = await read_account(account, query_for("orders"), resources={"orders": "glue"})
    assert "jr_1 is TIMEOUT: it timed out after its limit of 60 minutes" in files["job runs"]
    assert "no log group" in listing.left_out


@pytest.mark.parametrize(
    ("words", "ci", "denied", "found"),
    [
        ("Lambda load-orders is failing", "", (), ["load-orders"]),
        ("Load stock fails at load-time", "", (), ["load-Stock"]),
        ("Lambda load-orders is failing", "", ("DescribeLogGroups", "ListClusters"), ["load-orders"]),
        ("It is failing", "Load Orders", (), ["load-orders"]),
        ("hr-payroll is failing", "", (), []),
    ],
)
async def test_a_function_under_a_glob_is_found_by_its_name(words, ci, denied, found):
    account = Account(
        {f"/aws/lambda/{name}": [] for name in ("load-orders", "load-Stock", "hr-payroll")}, denied=denied
    )
    async with account.source(one_attempt(), resources={"load-*": "lambda"}) as source:
        references = await source.find(ticket(short_description=words, ci=ci), WINDOW)
    assert [reference.value for reference in references] == found


async def test_the_check_fails_for_resources_that_match_nothing_or_may_not_be_read():
    account = Account({"/aws/lambda/load-orders": []}, denied=("FilterLogEvents",))
    for glob, failure in (("lode-*", "rejected"), ("load-*", "forbidden")):
        async with account.source(one_attempt(), resources={glob: "lambda"}) as source:
            with pytest.raises(UpstreamError) as raised:
                await source.check()
        assert raised.value.failure == failure


@pytest.mark.parametrize("work", [("emr_cluster", CLUSTER), ("emr_step", STEP, CLUSTER)])
async def test_a_failed_step_is_followed_to_its_drivers_log(work):
    query = query_for_work(*work)
    async with failed_spark_step().source(one_attempt()) as source, source.open(query) as listing:
        files = {file.path: await file.read(0, 9) + await file.read(9, 9999) for file in listing.files}
    assert set(files) == {"steps", f"{CLUSTER}/steps/{STEP}/stderr.gz", DRIVER_LOG}
    assert gzip.decompress(files[DRIVER_LOG]).decode() == PLANTED
    assert files["steps"].count(b"load_orders is FAILED: Unknown Error.") == 1
    assert {(file.host, file.is_failed_run) for file in listing.files} == {(query.target.name, True)}
    assert listing.left_out == ""
    title = "step load_orders of EMR cluster etl"
    assert listing.run == RunFacts(title=title, seconds=120, last_good_seconds=900, is_retrying=True)


async def test_a_steps_reason_outlives_the_refusal_of_everything_else():
    account = failed_spark_step(denied=("ListObjectsV2", "ListSteps"))
    listing, files = await read_account(account, query_for_work("emr_step", STEP, CLUSTER))
    assert "Unknown Error." in files["steps"]
    assert "could not list" in listing.left_out
    assert "could not compare" in listing.left_out


async def test_a_cluster_that_never_booted_gives_the_scripts_output():
    message = "On the master instance (i-0123456789abcdef0), bootstrap action 1 returned a non-zero return code"
    path = f"{CLUSTER}/node/i-0123456789abcdef0/bootstrap-actions/1/stderr"
    ended = cluster(CLUSTER, state="TERMINATED_WITH_ERRORS", Code="BOOTSTRAP_FAILURE", Message=message)
    account = Account(clusters=[ended], objects={f"emr/{path}": PLANTED.encode()})
    _, files = await read_account(account, query_for_work("emr_cluster", CLUSTER))
    assert message in files["cluster"]
    assert files[path] == PLANTED


def test_hostile_names_and_ids_are_not_taken():
    settings = CloudWatchSettings(type="cloudwatch", url="http://127.0.0.1:1", resources={"*": "lambda"}, **CREDENTIALS)
    source = CloudWatchSource(settings, one_attempt())
    assert not any(map(source.serves, ["../audit", "a/b", "a*", "a b", ""]))
    references = [
        Reference(kind="emr_cluster", value=f"{CLUSTER}/../other"),
        Reference(kind="emr_cluster", value=f"{CLUSTER}\n"),
        Reference(kind="emr_step", value=STEP),
        Reference(kind="emr_step", value="../..", within=CLUSTER),
        Reference(kind="dag", value=CLUSTER),
    ]
    assert not any(map(source.follows, references))
