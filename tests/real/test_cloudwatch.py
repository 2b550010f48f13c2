"""The `cloudwatch` source against moto, an independent imitation of AWS, on loopback."""

import gzip
import socket
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import boto3
import pytest

from agents.models import Window
from agents.ports import UpstreamError
from connectors.logs.cloudwatch import CloudWatchSettings, CloudWatchSource
from tests.fakes.sources import PLANTED, SECRET
from tests.fakes.sources._clouds import closing, one_attempt, query_for, query_for_work, read
from tests.fakes.sources.cloudwatch import CREDENTIALS
from tests.support.logs import ticket
from tests.support.loopback import free_port

VERSION = "5.2.7"

pytestmark = pytest.mark.timeout(900)


def installed_moto():
    venv = Path.home() / ".cache" / "aria-tests" / f"moto-{VERSION}"
    if not (finished := venv / ".installed").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", venv], check=True)
        subprocess.run([venv / "bin" / "pip", "install", "--quiet", f"moto[server]=={VERSION}"], check=True)
        finished.touch()
    return venv / "bin" / "moto_server"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def moto_url(tmp_path_factory):
    port, home = free_port(), tmp_path_factory.mktemp("moto")
    environment = {
        "HOME": str(home),
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    command = [installed_moto(), "--host", "127.0.0.1", "--port", str(port)]
    with (
        (home / "moto.log").open("w") as log,
        subprocess.Popen(command, env=environment, stdout=log, stderr=log) as moto,
    ):
        try:
            while not is_listening(port):
                assert moto.poll() is None, (home / "moto.log").read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            moto.kill()


@pytest.fixture(scope="module")
def client(moto_url):
    session = boto3.Session(CREDENTIALS["access_key_id"], SECRET, region_name=CREDENTIALS["region"])
    return lambda service: session.client(service, endpoint_url=moto_url)


@pytest.fixture
async def source(moto_url):
    resources = {"load-*": "lambda", "prod": "mwaa", "orders": "glue"}
    settings = CloudWatchSettings(type="cloudwatch", url=moto_url, resources=resources, **CREDENTIALS)
    async with closing(CloudWatchSource(settings, one_attempt())) as opened:
        yield opened


def put_events(logs, group, stream, messages_by_minutes_ago):
    logs.create_log_group(logGroupName=group)
    logs.create_log_stream(logGroupName=group, logStreamName=stream)
    events = [
        {"timestamp": int((time.time() - 60 * minutes) * 1000), "message": message}
        for minutes, message in messages_by_minutes_ago.items()
    ]
    logs.put_log_events(logGroupName=group, logStreamName=stream, logEvents=events)


def last_hour_of(name):
    start = datetime.now(UTC) - timedelta(hours=1)
    return query_for(name, window=Window(start=start), baseline=Window(start=start - timedelta(hours=3), end=start))


@pytest.mark.parametrize(("name", "group"), [("load-orders", "/aws/lambda/load-orders"), ("prod", "airflow-prod-Task")])
async def test_a_resource_gives_its_window_and_the_hours_before(client, source, name, group):
    put_events(client("logs"), group, "one", {600: "long ago", 120: "as usual", 5: PLANTED})
    listing, files = await read(source, last_hour_of(name))
    assert [line.partition(" ")[2] for line in files[f"{group}/one"].splitlines()] == ["as usual", PLANTED]
    assert listing.left_out == ""


async def test_a_function_that_does_not_exist_is_could_not_look(source):
    with pytest.raises(UpstreamError, match="no log group"):
        await read(source, last_hour_of("load-nothing"))


async def test_a_glue_job_gives_its_runs_stream(client, source):
    glue = client("glue")
    glue.create_job(Name="orders", Role="dummy", Command={"Name": "glueetl"})
    run_id = glue.start_job_run(JobName="orders")["JobRunId"]
    group = glue.get_job_run(JobName="orders", RunId=run_id)["JobRun"]["LogGroupName"] + "/error"
    put_events(client("logs"), group, run_id, {0: PLANTED})
    _, files = await read(source, last_hour_of("orders"))
    assert PLANTED in files[f"{group}/{run_id}"]


async def test_an_emr_step_is_followed_to_its_containers_log_in_s3(client, source):
    """moto cannot make a step fail, so this one is still running."""
    emr, s3, application = client("emr"), client("s3"), "application_1772593000000_0007"
    cluster = emr.run_job_flow(
        Name="etl",
        LogUri="s3://emr-logs/etl/",
        ReleaseLabel="emr-7.1.0",
        Instances={"InstanceCount": 1, "MasterInstanceType": "m5.xlarge", "KeepJobFlowAliveWhenNoSteps": True},
        Steps=[{"Name": "load_orders", "HadoopJarStep": {"Jar": "command-runner.jar"}}],
    )["JobFlowId"]
    step = emr.list_steps(ClusterId=cluster)["Steps"][0]["Id"]
    driver_log = f"{cluster}/containers/{application}/container_01/stderr.gz"
    s3.create_bucket(Bucket="emr-logs", CreateBucketConfiguration={"LocationConstraint": CREDENTIALS["region"]})
    for path, text in {f"{cluster}/steps/{step}/stderr.gz": f"Submitted {application}", driver_log: PLANTED}.items():
        s3.put_object(Bucket="emr-logs", Key=f"etl/{path}", Body=gzip.compress(text.encode()))
    async with source.open(query_for_work("emr_step", step, cluster)) as listing:
        files = {file.path: await file.read(0, 9) + await file.read(9, file.size) for file in listing.files}
    assert gzip.decompress(files[driver_log]).decode() == PLANTED
    assert (listing.run.title, listing.left_out) == ("step load_orders of EMR cluster etl", "")


async def test_names_are_found_and_the_check_reads_each_service(client, source):
    """With what the tests above have made."""
    incident = ticket(short_description="Load orders fails on EMR cluster ETL", ci="")
    found = await source.find(incident, Window(start=datetime.now(UTC), end=datetime.now(UTC) + timedelta(minutes=9)))
    assert [each.kind for each in found] == ["aws_resource", "emr_cluster"]
    assert "load-orders has events from the last day" in await source.check()
