from datetime import UTC, datetime

import pytest

from agents.extractor.timestamps import Clock, find_stamp

NEAR = datetime(2026, 3, 4, 3, 12, tzinfo=UTC).timestamp()


def read(line, zone="UTC", near=NEAR):
    time = Clock(zone, near).read(line.encode())
    return time and datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%d %H:%M:%S")


@pytest.mark.parametrize(
    "line",
    [
        "2026-03-04 03:05:09,978 INFO [main] Task: done",
        "2026-03-04 3:05:09 INFO one-digit hour",
        "2026-03-04 03:05:09,747 - INFO  [QuorumPeer] zookeeper",
        "2026-03-04 03:05:09INFO glued",
        "26/03/04 03:05:09 INFO SparkContext: year first",
        "260304 030509 148 INFO dfs.DataNode: hdfs",
        "[3/4/26 10:05:09:387 ICT] 0000 SystemOut websphere",
        "03/04/2026 03:05:09 AM windows",
        "Mar  4 03:05:09 edge-01 kernel: syslog",
        "<13>Mar  4 03:05:09 edge-01 kernel: syslog with a priority",
        "Mar 04, 2026 3:05:09 AM org.apache.Catalina start",
        "I0304 03:05:09.416205   883 client.cc:391] glog",
        "E20260304 03:05:09.416205 883 client.cc:391] glog with a year",
        "[2026-03-04 03:05:09,468] {taskinstance.py:1} INFO - airflow",
        "[2026-03-04, 03:05:09 UTC] {taskinstance.py:1} INFO - airflow",
        "[2026-03-04, 10:05:09 +07] {subprocess.py:94} INFO - 03:14:54 the outer stamp wins",
        "[2026-03-04T04:05:09.847+0100] {job.py:1} INFO - airflow",
        "[2026-03-03, 22:05:09 EST] {job.py:1} INFO - zone name",
        "[2026-03-04 03:05:09,100: WARNING/ForkPoolWorker-1] celery",
        '{"timestamp":"2026-03-04T03:05:09.1Z","level":"error","event":"airflow 3"}',
        '{"log":"ERROR at 2020-01-01 00:00:00\\n","stream":"stderr","time":"2026-03-04T03:05:09.123456789Z"}',
        '{"level":"info","ts":1772593509.5,"msg":"zap"}',
        '{"message":"late key","timeMillis":1772593509123}',
        'time="2026-03-04T03:05:09Z" level=error msg="logfmt"',
        "2026-03-04T03:05:09.123456789Z stderr F container runtime",
        "Wed Mar 04 03:05:09 2026",
        "Wed Mar  4 03:05:09 UTC 2026 starting orders_daily",
        "2026-03-04T08:35:09.526000+05:30",
        "*** 2026-03-04 03:05:09.123",
        "  Time: 04-MAR-2026 03:05:09",
        "<msg time='2026-03-04T03:05:09.000+00:00' org_id='oracle'",
        '  "timestamp": "2026-03-04T03:05:09.721391316Z",',
        "2026-03-04 03:05:09.612 UTC [27350] etl@salesdb LOG:  postgres",
        "%3|1772593509.961|FAIL|rdkafka#consumer-1| librdkafka",
        "1:S 04 Mar 2026 03:05:09.258 * redis",
        '10.0.0.1 - - [04/Mar/2026:03:05:09 +0000] "GET / HTTP/1.1" 200',
        "\t2026-03-04 03:05:09 after a tab",
        "[Stage 0:>      (0 + 2) / 2]26/03/04 03:05:09 WARN after a progress bar",
        "WARN  2026-03-04 03:05:09,001 [main] level first",
    ],
)
def test_a_stamp_is_read(line):
    assert read(line) == "2026-03-04 03:05:09"


@pytest.mark.parametrize(
    "line",
    [
        "Token has expired at 2019-01-01 00:00:00",
        "DETAIL:  Key (day)=(2019-01-01 00:00:00) already exists.",
        "Expires: 2019-01-01 00:00:00",
        "0001-01-01T00:00:00Z the zero time",
        "2026-13-45 25:61:61 no such day",
        "15:15:19  dbt gives no date",
        "wrote 1772593509 rows",
    ],
)
def test_a_date_that_is_not_the_lines_own_is_not_taken(line):
    assert read(line) is None


def test_a_line_with_only_a_time_still_starts_a_record():
    assert find_stamp(b"15:15:19  Database Error in model orders")


def test_a_stamp_with_no_zone_is_in_the_sources_and_follows_daylight_saving():
    assert read("2026-01-15 12:00:00 x", "Europe/Paris") == "2026-01-15 11:00:00"
    assert read("2026-07-15 12:00:00 x", "Europe/Paris") == "2026-07-15 10:00:00"
    assert read("2026-07-15 12:00:00 UTC x", "Europe/Paris") == "2026-07-15 12:00:00"
    assert read("2026-07-15 12:00:00 IST x", "Asia/Kolkata") == "2026-07-15 06:30:00"


@pytest.mark.parametrize("hour", [0, 1])
def test_the_repeated_hour_is_read_as_the_one_nearer_the_incident(hour):
    near = datetime(2026, 10, 25, hour, 35, tzinfo=UTC).timestamp()
    assert read("2026-10-25 02:30:00 x", "Europe/Paris", near) == f"2026-10-25 0{hour}:30:00"


def test_a_stamp_with_no_year_crosses_new_year():
    near = datetime(2027, 1, 1, 0, 5, tzinfo=UTC).timestamp()
    assert read("Dec 31 23:58:00 host kernel: x", near=near) == "2026-12-31 23:58:00"
    assert read("Jan  1 00:01:00 host kernel: x", near=near) == "2027-01-01 00:01:00"
