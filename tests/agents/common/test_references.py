import pytest

from agents.common.references import platform_of, references_in, references_of
from agents.models import Incident, Reference, Target


@pytest.mark.parametrize(
    ("text", "platform"),
    [
        ("Databricks Spark job cannot read a Hive table", "databricks"),
        ("Spark step on EMR killed by YARN", "aws"),
        ("Spark on YARN cannot write to S3", "cdp"),
        ("nothing in gs://landing/orders", "gcp"),
        ("Airflow DAG failed with ORA-01555", "oracle"),
        ("Airflow DAG is late", "airflow"),
        ("the archive breaks two laws", "unknown"),
    ],
)
def test_the_platform(text, platform):
    assert platform_of(text) == platform


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("application_1772334000000_0042 twice: application_1772334000000_0042", ["application_1772334000000_0042"]),
        (
            "dag orders_daily, scheduled__2026-03-01T03:00:00+00:00.",
            ["orders_daily/scheduled__2026-03-01T03:00:00+00:00"],
        ),
        (
            "manual__2026-03-01T03:00:00.123456+00:00_aB3dE6gH failed",
            ["manual__2026-03-01T03:00:00.123456+00:00_aB3dE6gH"],
        ),
        (
            "/dags/orders/grid?dag_run_id=manual__2026-03-01T03%3A00%3A00%2B00%3A00&tab=logs",
            ["orders/manual__2026-03-01T03:00:00+00:00"],
        ),
        ("https://airflow.example.com/dags/orders/runs/refill_7/tasks/load", ["orders/refill_7"]),
        ("Airflow alert: <TaskInstance: orders.load refill_7 [failed]>", ["orders/refill_7"]),
        ("<TaskInstance: orders.load 2021-03-01T03:00:00+00:00 [failed]>", ["orders"]),
        ('File "/opt/airflow/dags/orders/load.py"', []),
        ("see /jobs/12/runs/987654 on j-2AXXXXXXGAPLF", ["987654", "j-2AXXXXXXGAPLF"]),
        ("The DAG failed in run id 2026-03-01", []),
        ("can read on DAG Run:orders_daily", []),
    ],
)
def test_the_ids(text, found):
    assert [Target.of(reference).name for reference in references_in(text)] == found


def test_a_run_in_an_alerts_text_takes_the_place_of_the_dag_that_the_alert_gives():
    alert = Incident(number="", description="dag_run_id=refill_7", references=[Reference(kind="dag", value="orders")])
    assert references_of(alert) == (Reference(kind="dag_run", value="refill_7", within="orders"),)
