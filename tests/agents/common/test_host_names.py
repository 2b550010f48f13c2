import pytest

from agents.common.host_names import hosts_named, possible_hosts, possible_names


@pytest.mark.parametrize("name", ["cdp-worker-03", "db7", "192.0.2.7", "ip-10-0-0-1.ec2.internal", "nn.example.com"])
def test_these_may_be_hosts(name):
    assert possible_hosts(f"Lost ({name.upper()}:8020), then {name}.") == [name]


@pytest.mark.parametrize(
    "text",
    [
        "read-only follow-up e.g. end-to-end",
        "orders.csv run-2026.log part-00000 app.log.1 etl.tar.gz",
        "utf-8 sha256 python3 log4j spark-3.5.1 pool-1-thread-2",
        "org.apache.spark.SparkException spark.executor.memory",
        "INC0010001 ORA-01555 app-20260301030000-0001",
    ],
)
def test_these_are_not_hosts(text):
    assert possible_hosts(text) == []


def test_a_name_with_no_number_is_still_worth_looking_up():
    assert possible_names("the hive-metastore is down") == ["hive-metastore"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("EDGE-01's disk", ["edge-01"]),
        ("edge-01.example.com:22 and edge-01.log", ["edge-01"]),
        ("edge-011 and old-edge-01", []),
        ("db1.eu.example.com", ["db1.eu.example.com"]),
        ("db1.asia.example.com", []),
        ("db1", ["db1.eu.example.com", "db1.us.example.com"]),
        ("spark.executor.memory in spark.py", []),
        ("spark.example.com then edge-01", ["spark", "edge-01"]),
    ],
)
def test_which_known_hosts_a_text_names(text, named):
    assert hosts_named(text, ["edge-01", "spark", "db1.eu.example.com", "db1.us.example.com"]) == named
