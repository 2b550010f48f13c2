import pytest

from agents.common.job_names import job_name, jobs_named, names_in
from agents.models import Incident

OOZIE = "oozie:launcher:T=spark:W=stock-wf:A=load:ID=0000012-260304010000000-oozie-oozi-W"
NAMES = [
    *("orders", "orders_daily", "daily", "Finance Mart (prod)", "etl.refunds", "a", "(.*)", "pl_sales"),
    *("com.acme.etl.BuildSessions", "com.acme.Main", OOZIE, "[prod] payroll", "[dev] payroll"),
    *("send-mail", "send_mail", "export_ledger.log-20260304.gz"),
]


@pytest.mark.parametrize(
    ("text", "fits"),
    [
        ("Orders daily failed", [("orders_daily",)]),
        ("OrdersDaily.load failed", [("orders_daily",)]),
        ("orders failed, and so did orders-daily", [("orders",), ("orders_daily",)]),
        ("finance mart prod waits for etl.refunds", [("Finance Mart (prod)",), ("etl.refunds",)]),
        ("PL Sales is red", [("pl_sales",)]),
        ("build sessions died in main", [("com.acme.etl.BuildSessions",)]),
        ("Oozie workflow stock_wf was killed", [(OOZIE,)]),
        ("Export ledger wrote nothing", [("export_ledger.log-20260304.gz",)]),
        ("payroll failed", [("[dev] payroll", "[prod] payroll")]),
        ("[prod] payroll failed", [("[prod] payroll",)]),
        ("Send mail failed", [("send-mail", "send_mail")]),
        ("send_mail failed", [("send_mail",)]),
        ("orders_daily_v2 failed", []),
        ("a disk in reorders is full (.*)", []),
    ],
)
def test_a_name_counts_however_it_is_spaced_but_only_whole(text, fits):
    assert names_in(text, NAMES) == fits


def test_the_configuration_item_names_a_job_too_and_does_not_run_on_from_the_text():
    incident = Incident(number="INC1", short_description="No rows in orders", ci="Daily")
    assert jobs_named(incident, iter(NAMES)) == [("orders",), ("daily",)]


@pytest.mark.parametrize(
    ("name", "job"),
    [
        ("orders_2026-03-04", "orders"),
        ("orders-20260304.log.1", "orders"),
        ("orders.py", "orders"),
        (OOZIE, "stock-wf"),
        ("orders_v2", "orders_v2"),
        (".log", ".log"),
    ],
)
def test_what_all_runs_of_a_job_share(name, job):
    assert job_name(name) == job
