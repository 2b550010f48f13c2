from datetime import timedelta
from types import SimpleNamespace

import pytest

from connectors.logs.runs import latest_failure
from tests.fakes.sources import OPENED, WINDOW


@pytest.mark.parametrize(
    ("runs", "chosen"),
    [
        ([("failed", 0), ("failed", -10)], 0),
        ([("succeeded", 5), ("failed", -10)], 1),
        ([("failed", -300)], 0),
        ([("succeeded", -200), ("failed", -300)], None),
        ([("failed", -3000)], None),
        ([("stopped", 5), ("stopped", 0), ("failed", -100)], 2),
        ([("stopped", 5), ("failed", -1400)], 0),
        ([("stopped", 5), ("succeeded", -50), ("failed", -100)], 0),
    ],
)
def test_an_older_failure_counts_for_a_day_unless_a_success_followed(runs, chosen):
    runs = [
        SimpleNamespace(
            has_failed=end != "succeeded",
            has_succeeded=end == "succeeded",
            was_stopped=end == "stopped",
            ended=OPENED + timedelta(minutes=at),
        )
        for end, at in runs
    ]
    assert latest_failure(runs, WINDOW) is (None if chosen is None else runs[chosen])
