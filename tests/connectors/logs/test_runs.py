from datetime import timedelta
from types import SimpleNamespace

import pytest

from connectors.logs.runs import latest_failure, named_in
from tests.fakes.sources import OPENED, WINDOW

NAMES = ["orders", "orders_daily", "daily", "Finance Mart (prod)", "etl.refunds", "a", "(.*)"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Orders daily failed", ["orders_daily"]),
        ("OrdersDaily.load failed", ["orders_daily"]),
        ("orders failed, and so did orders-daily", ["orders", "orders_daily"]),
        ("finance mart prod waits for etl.refunds", ["Finance Mart (prod)", "etl.refunds"]),
        ("orders_daily_v2 failed", []),
        ("a disk in reorders is full (.*)", []),
    ],
)
def test_a_name_counts_however_it_is_spaced_but_only_whole(text, named):
    assert named_in(text, NAMES) == named


@pytest.mark.parametrize(
    ("runs", "chosen"),
    [
        ([("failed", 0), ("failed", -10)], 0),
        ([("succeeded", 5), ("failed", -10)], 1),
        ([("failed", -300)], 0),
        ([("succeeded", -200), ("failed", -300)], None),
        ([("failed", -3000)], None),
    ],
)
def test_an_older_failure_counts_for_a_day_unless_a_success_followed(runs, chosen):
    runs = [
        SimpleNamespace(has_failed=end == "failed", has_succeeded=end != "failed", ended=OPENED + timedelta(minutes=at))
        for end, at in runs
    ]
    assert latest_failure(runs, WINDOW) is (None if chosen is None else runs[chosen])
