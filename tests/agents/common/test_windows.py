from datetime import UTC, datetime, timedelta

import pytest

from agents.common.windows import WindowRequest, parse_duration, windows_around

ANCHOR = datetime(2026, 3, 1, 3, tzinfo=UTC)


def at(hours):
    return None if hours is None else ANCHOR + timedelta(hours=hours)


@pytest.mark.parametrize(
    ("asked", "has_ticket", "hours"),
    [
        ({}, True, [(-0.5, 0.5), (-6, 0.5), (-26, 14)]),
        ({}, False, [(-1, 0), (-26, 0), (None, 0)]),
        ({"since": timedelta(hours=2)}, True, [(-2, 0.5)]),
        ({"since": at(-3), "until": at(-2)}, True, [(-3, -2)]),
        ({"since": at(5)}, True, [(5, None)]),
        ({"until": at(-2)}, True, [(-2.5, -2), (-8, -2), (-28, -2)]),
        ({"until": at(100)}, False, [(-1, 100), (-26, 100), (None, 100)]),
    ],
)
def test_the_windows_in_hours_from_the_anchor(asked, has_ticket, hours):
    windows = windows_around(ANCHOR, WindowRequest(**asked), has_ticket)
    assert [(window.start, window.end) for window in windows] == [(at(start), at(end)) for start, end in hours]


@pytest.mark.parametrize(("text", "minutes"), [("90m", 90), ("1.5 Hours", 90), ("1d", 1440)])
def test_durations(text, minutes):
    assert parse_duration(text) == timedelta(minutes=minutes)


@pytest.mark.parametrize("text", ["", "2", "-2h", "2 months"])
def test_what_is_no_duration(text):
    assert parse_duration(text) is None
