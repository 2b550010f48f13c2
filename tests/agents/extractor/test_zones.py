from datetime import timedelta

import pytest

from agents.extractor.preparing import prepared
from tests.support.logs import OPENED, at, log_file, triage


def written(minutes, seconds=0):
    return OPENED + timedelta(minutes=minutes, seconds=seconds)


async def zones(*files):
    return [file.timezone for file in (await prepared(files, OPENED.timestamp()))[0]]


def half_hourly(hours, last="ERROR write failed: No space left on device", until=-4):
    earlier = (
        at(minute + hours * 60, "INFO orders_daily finished with exit code 0")
        for minute in range(until - 300, until, 30)
    )
    return "".join(earlier) + at(until + hours * 60, last)


@pytest.mark.parametrize(
    ("hours", "zone"), [(0, "UTC"), (1, "+01:00"), (-5, "-05:00"), (5.5, "+05:30"), (13, "+13:00")]
)
async def test_a_files_time_gives_its_offset_and_its_hosts(hours, zone):
    live = log_file(half_hourly(hours), modified=written(-4, 1))
    quiet = log_file("no stamps\n", path="other.log", modified=written(-77))
    assert await zones(live, quiet, log_file(half_hourly(0), host="db-01")) == [zone, zone, "UTC"]


async def test_logs_on_one_host_may_differ_and_a_rotation_follows_its_log():
    local, utc = (
        log_file(half_hourly(2), modified=written(-4)),
        log_file(half_hourly(0), path="jvm.log", modified=written(-4)),
    )
    assert await zones(local, utc, log_file(b"\x1f\x8b", path="app.log.2.gz")) == ["+02:00", "UTC", "+02:00"]


async def test_dateless_stamps_show_an_offset_too():
    assert await zones(log_file("22:08:00 done\n", modified=written(-4))) == ["-05:00"]


async def test_a_configured_zone_is_kept_unless_the_files_gainsay_it():
    files = (
        log_file(half_hourly(hours), host=f"h{hours}", modified=written(-4), timezone="Europe/Paris")
        for hours in (1, 0)
    )
    assert await zones(*files) == ["Europe/Paris", "UTC"]


async def test_files_that_were_shipped_together_show_no_offset():
    chance, other = (
        log_file(at(-64, "INFO a"), modified=written(-4)),
        log_file(at(-17, "INFO b"), path="b.log", modified=written(-4)),
    )
    assert await zones(chance, other) == ["UTC", "UTC"]


@pytest.mark.parametrize(("hours", "zone"), [(-5, "-05:00"), (0, "UTC")])
async def test_a_copy_takes_the_zone_that_its_hosts_other_stamps_name(hours, zone):
    syslog = log_file("2026-03-03T22:10:00-05:00 edge-01 cron[1]: tick\n", path="syslog")
    assert (await zones(log_file(half_hourly(hours)), syslog))[0] == zone


async def test_a_failure_cannot_follow_its_own_ticket():
    finding = (await triage(half_hourly(1))).finding
    assert (finding.error_class, finding.band) == ("disk", "high")
    assert finding.citations[0].record.first_seen == written(-4)


@pytest.mark.parametrize(
    "log",
    [
        half_hourly(0, last="INFO done", until=56),
        half_hourly(0) + at(56, "ERROR write failed again"),
        half_hourly(0, until=-184),
        half_hourly(1) + at(300, "INFO later"),
    ],
    ids=["copied later", "failed twice", "stopped hours ago", "goes on"],
)
async def test_the_tickets_time_shows_nothing_when_there_is_another_reading(log):
    assert await zones(log_file(log)) == ["UTC"]
