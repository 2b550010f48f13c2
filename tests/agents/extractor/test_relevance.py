"""What is tonight's fault, and what only sounds like one."""

from datetime import timedelta

import pytest

from agents.extractor import scanning
from tests.support.logs import OPENED, at, log_file, scan, triage

OOM = 'Exception in thread "main" java.lang.OutOfMemoryError: Java heap space\n\tat a.B.c(B.java:1)\n'
NO_SPACE = "ERROR write failed: No space left on device"
CAUGHT = "INFO java.lang.ClassNotFoundException: com.acme.FastCodec; using the plain one"


def runs(count):
    return "".join(f"starting sync {number}\ncopied {number} files\n" for number in range(count))


@pytest.mark.parametrize(
    "log",
    [
        OOM + at(-1200, "INFO up") + at(-3, "INFO polling"),
        OOM + runs(5000),
        runs(2) + OOM + runs(4),
        at(-1200, "INFO up") + OOM + runs(5000),
    ],
    ids=range(4),
)
async def test_an_old_unstamped_error_is_not_tonights(log):
    finding = (await triage({"edge-01": {"nohup.out": log}})).finding
    assert finding.error_class != "oom" or finding.band != "high"


@pytest.mark.parametrize(
    "log", [runs(5000) + OOM, OOM + runs(5000) + OOM + runs(1), OOM + "waiting\n" * 200], ids=range(3)
)
async def test_an_unstamped_error_in_the_last_run_is(log):
    finding = (await triage({"edge-01": {"nohup.out": log}})).finding
    assert (finding.error_class, finding.band) == ("oom", "high")


async def test_an_unstamped_file_last_written_long_ago_is_outside_the_window():
    assert (await scan(log_file(OOM, modified=OPENED - timedelta(hours=20)))).table.sightings == {}
    assert (await scan(log_file(OOM, modified=OPENED - timedelta(minutes=2)))).table.sightings


@pytest.mark.parametrize("whole_file_bytes", [0, 1 << 20])
async def test_a_dateless_log_of_many_chunks_is_counted_back_from_its_end(monkeypatch, whole_file_bytes):
    for module in ("planning", "decoding"):
        monkeypatch.setattr(f"agents.extractor.{module}.CHUNK_BYTES", 30_000)

    def night(ending):
        steps = "".join(f"03:0{n // 600}:{n // 10 % 60:02}.{n:06} [info ] step {n} is done\n" for n in range(1500))
        return f"{steps}03:05:00.000000 [error] {ending}\n"

    log = night("first failed") + night("second failed") + night("third failed")
    table = (await scan(log_file(log), whole_file_bytes=whole_file_bytes)).table
    assert [each.example[-12:] for each in table.sightings.values()] == [b"third failed"]
    assert table.window_lines == 1501


@pytest.mark.parametrize("is_rotated", [False, True])
async def test_a_fault_that_has_repeated_for_days_is_the_cause_and_says_since_when(is_rotated):
    lines = [at(-5 * 24 * 60, NO_SPACE), *(at(minutes, NO_SPACE) for minutes in range(-58 * 60, 0, 10))]
    logs = {"app.log.1": "".join(lines[:200]), "app.log": "".join(lines[200:])} if is_rotated else "".join(lines)
    report = await triage({"edge-01": logs}, short_description="orders are late")
    assert report.finding.error_class == "disk"
    assert report.finding.citations[0].record.since == OPENED - timedelta(hours=58)
    assert "since at least 1 Mar 17:12" in report.finding.explanation


async def test_a_large_log_is_followed_back_as_far_as_is_affordable(monkeypatch):
    monkeypatch.setattr(scanning, "_HISTORY_BYTES", 50_000)
    log = "".join(at(minute, "INFO busy" if minute % 10 else NO_SPACE) for minute in range(-58 * 60, 0))
    since = (await triage(log)).finding.citations[0].record.since
    assert OPENED - timedelta(hours=58) < since < OPENED - timedelta(hours=15)


async def test_a_nightly_error_has_not_been_repeating():
    report = await triage("".join(at(-2 - night * 24 * 60, NO_SPACE) for night in (3, 2, 1, 0)))
    assert [each.since for each in report.evidence.patterns] == [None]


@pytest.mark.parametrize(
    "line",
    [
        CAUGHT,
        "INFO Effective settings: retry.on=Connection refused, safemode.wait=30",
        "INFO ClientConfig values:\n\tretry.on.exceptions = java.net.ConnectException: Connection refused\n\tacks = 1",
        'INFO loaded config {"give_up_on": "No space left on device", "tries": 3}',
        "INFO fs.client.ignore.pattern=Name node is in safe mode",
    ],
    ids=range(5),
)
async def test_what_only_sounds_alarming_is_no_fault(line):
    log = at(-9, line) + at(-8, "INFO read 12 files") + at(-7, "INFO wrote 4100 rows") + at(-6, "INFO bye")
    assert (await triage(log)).finding.error_class in ("none", "unknown")
    assert (await triage(log + at(-2, NO_SPACE))).finding.error_class == "disk"


@pytest.mark.parametrize(
    ("log", "error_class"),
    [
        (at(-9, "INFO a") + at(-3, CAUGHT), "config"),
        (at(-3, CAUGHT) + at(-3, "INFO closing") + at(-3, "INFO closed") + at(-3, "ERROR giving up"), "config"),
        (at(-3, "INFO java.io.IOException: No space left on device") + at(-2, "INFO a") + at(-1, "INFO b"), "disk"),
        (at(-3, 'INFO config reload path=/etc/a msg="No space left on device"'), "disk"),
        (at(-3, "INFO saving settings dir=/etc/a last_error=No space left on device"), "disk"),
        (at(-3, "INFO cannot save settings: No space left on device, dir=/etc/a"), "disk"),
    ],
    ids=range(6),
)
async def test_a_cause_at_info_still_counts(log, error_class):
    assert (await triage(log)).finding.error_class == error_class
