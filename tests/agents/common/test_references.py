import pytest

from agents.common.references import platform_of, references_in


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
            ["orders_daily", "scheduled__2026-03-01T03:00:00+00:00"],
        ),
        ("see /jobs/12/runs/987654 on j-2AXXXXXXGAPLF", ["987654", "j-2AXXXXXXGAPLF"]),
        ("The DAG failed in run id 2026-03-01", []),
    ],
)
def test_the_ids(text, found):
    assert [reference.value for reference in references_in(text)] == found
