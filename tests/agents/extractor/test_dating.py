from datetime import UTC, datetime, timedelta

import pytest

from agents.extractor.dating import dated_records
from agents.extractor.timestamps import Clock
from tests.support.logs import OPENED, at

OOM = 'Exception in thread "main" java.lang.OutOfMemoryError: Java heap space\n'


def times(text, written=None, zone="UTC"):
    written = None if written is None else (OPENED + timedelta(minutes=written)).timestamp()
    records = dated_records(text.encode(), Clock(zone, OPENED.timestamp()), written)
    return [each.time and f"{datetime.fromtimestamp(each.time, UTC):%d %H:%M:%S}" for each in records]


def runs(*spans):
    return "".join(f"{start}  Running with dbt=1.9.11\n{end}  Done. PASS=4\n" for start, end in spans)


@pytest.mark.parametrize(
    ("text", "written", "expected"),
    [
        (OOM, None, [None]),
        (OOM, -20 * 60, ["03 07:12:00"]),
        (OOM, 5 * 60, [None]),
        (OOM + at(-1200, "INFO up"), 0, ["03 07:12:00"] * 2),
        (at(-1200, "INFO up") + OOM + at(-1, "INFO up"), 0, ["03 07:12:00", "03 07:12:00", "04 03:11:00"]),
        (at(-1200, "INFO up") + OOM, -2, ["03 07:12:00", "04 03:10:00"]),
        (at(-1200, "INFO up") + OOM, None, ["03 07:12:00"] * 2),
    ],
)
def test_an_unstamped_record_is_dated_by_its_neighbours_and_the_files_time(text, written, expected):
    assert times(text, written) == expected


def test_each_nightly_run_gets_its_own_day_even_where_the_clock_does_not_run_backwards():
    log = runs(("03:00:58", "03:01:50"), ("03:00:09", "03:00:21"), ("03:00:53", "03:01:40"), ("03:00:51", "03:01:07"))
    assert [time[:2] for time in times(log)] == ["01", "01", "02", "02", "03", "03", "04", "04"]


def test_a_second_run_later_in_the_night_is_the_same_day():
    log = runs(("02:00:05", "02:00:50"), ("02:00:03", "02:00:40"), ("02:20:00", "02:20:40"))
    assert [time[:2] for time in times(log)] == ["03", "03", "04", "04", "04", "04"]


def test_the_files_time_says_which_day_was_the_last():
    assert times(runs(("03:00:00", "03:01:00")), written=-24 * 60 - 11) == ["03 03:00:00", "03 03:01:00"]


def test_midnight_starts_a_day_and_a_late_line_does_not():
    log = "23:59:50 one\n00:00:01 two\n23:59:59 late\n00:00:02 three\n00:00:40 four\n00:00:20 late\n00:00:41 five\n"
    assert [time[:2] for time in times(log)] == ["03", "04", "03", "04", "04", "04", "04"]


def test_dateless_stamps_take_their_date_from_a_wrappers_lines():
    log = at(-3 * 24 * 60 - 12, "start") + runs(("03:00:05", "03:00:50")) + at(-12, "start") + "03:00:07  Running\n"
    assert times(log) == ["01 03:00:00", "01 03:00:05", "01 03:00:50", "04 03:00:00", "04 03:00:07"]


def test_a_fixed_offset_is_a_zone():
    assert times("2026-03-04 08:40:00 a\n08:41:00 b\n", zone="+05:30") == ["04 03:10:00", "04 03:11:00"]
