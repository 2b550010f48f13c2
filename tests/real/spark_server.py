"""Real pyspark and its History Server on loopback, from a virtual environment that is kept between runs."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.real.conda_server import fetch, running
from tests.support.loopback import free_port

VERSION = "4.3.0"
JOB = """
import sys
from pyspark.sql import SparkSession, Window, functions as F

for hot_percent in map(int, sys.argv[2:]):
    builder = SparkSession.builder.master("local[2]").appName("merchant_scores").config(map={
        "spark.eventLog.enabled": "true", "spark.eventLog.dir": sys.argv[1], "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "8", "spark.sql.adaptive.coalescePartitions.enabled": "false",
    })
    with builder.getOrCreate() as spark:
        merchant = F.when(F.col("id") % 100 < hot_percent, 0).otherwise(F.col("id") % 4001)
        payments = spark.range(20_000).withColumn("merchant_id", merchant)
        # Each row looks at all the later ones of its merchant, so a large merchant costs its size squared.
        later = Window.partitionBy("merchant_id").orderBy("id").rowsBetween(1, Window.unboundedFollowing)
        payments.withColumn("score", F.max("id").over(later)).write.mode("overwrite").parquet("scores")
"""


def installed_spark():
    if not shutil.which("java"):
        pytest.skip("Java, which Spark needs, is not installed")
    venv = Path.home() / ".cache" / "aria-tests" / f"pyspark-{VERSION}"
    if not (finished := venv / ".installed").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", venv], check=True)
        subprocess.run([venv / "bin" / "pip", "install", "--quiet", f"pyspark=={VERSION}"], check=True)
        finished.touch()
    return venv / "bin"


def _environment(folder):
    path = os.pathsep.join([str(installed_spark()), os.environ["PATH"]])
    return {"PATH": path, "HOME": str(folder), "SPARK_LOCAL_IP": "127.0.0.1", "SPARK_LOCAL_HOSTNAME": "localhost"}


def run_job(folder, *hot_percents):
    """Once for each share of the rows that one merchant has. Gives the folder of event logs."""
    (events := folder / "events").mkdir(exist_ok=True)
    command = [installed_spark() / "python", "-c", JOB, events.as_uri(), *map(str, hot_percents)]
    done = subprocess.run(command, cwd=folder, env=_environment(folder), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return events


@contextmanager
def running_history_server(folder, events, memory="1g"):
    url = f"http://127.0.0.1:{(port := free_port())}"
    options = f"-Dspark.history.ui.port={port} -Dspark.history.fs.logDirectory={events.as_uri()}"
    environment = _environment(folder) | {"SPARK_HISTORY_OPTS": options, "SPARK_DAEMON_MEMORY": memory}
    command = [installed_spark() / "spark-class", "org.apache.spark.deploy.history.HistoryServer"]
    with running(command, folder, f"{url}/api/v1/version", environment):
        yield url


def count_listed(url):
    with fetch(f"{url}/api/v1/applications?status=completed", timeout=30) as reply:
        return len(json.load(reply))
