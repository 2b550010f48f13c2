import bz2
import gzip
import lzma
import random
import uuid
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from xopen import zstd

from agents.extractor import patterns, planning, scanning
from agents.extractor.periods import Periods
from tests.support.logs import OPENED, at, log_file, scan, triage

FAULT = "ERROR Écriture: java.io.IOException: No space left on device"
LOG = at(-300, "ERROR long ago") + at(-5, FAULT) + at(-4, "INFO after")


def found(scanned):
    sightings = scanned.table.sightings
    return {key: (each.example, each.count, each.first, each.last) for key, each in sightings.items()}


@pytest.mark.parametrize(
    "saved",
    [
        LOG.replace("\n", "\r\n").encode(),
        LOG.replace("\n", "\r").encode(),
        LOG.encode("utf-8-sig"),
        LOG.encode("utf-16"),
        LOG.encode("utf-16-le"),
        LOG.encode("utf-16-be"),
        LOG.replace("ERROR", "\x1b[1;31mERROR\x1b[0m").encode(),
        LOG.rstrip().encode(),
        LOG.replace(" ", "\u00a0").encode(),
        b"\0" * 5000 + LOG.encode(),
        gzip.compress(LOG.encode()),
        gzip.compress(LOG[:40].encode()) + gzip.compress(LOG[40:].encode()),
        gzip.compress(LOG.encode("utf-16")),
        bz2.compress(LOG.encode()),
        lzma.compress(LOG.encode()),
        b"".join(zstd.compress(LOG[at : at + 30].encode()) for at in range(0, len(LOG), 30)),
    ],
    ids=range(16),
)
async def test_a_file_reads_the_same_however_it_was_saved(saved):
    scanned = await scan(log_file(saved))
    assert [example.decode() for example, *_ in found(scanned).values()] == [at(-5, FAULT).strip()]
    assert scanned.problems == []


async def test_what_can_be_saved_from_a_damaged_file_is_kept_and_the_rest_is_reported():
    cut_short = gzip.compress((LOG + at(0, "INFO x") * 5000).encode())[:-30]
    binaries = (log_file(bytes(range(256)) * 20, path=path) for path in ("core", "b.log"))
    scanned = await scan(log_file(cut_short, path="a.gz"), *binaries)
    assert len(found(scanned)) == 1
    assert sorted(scanned.problems) == ["a.gz is compressed, and was cut short", "b.log is not text"]


async def test_a_small_cut_file_loses_no_more_than_its_last_lines():
    log = "".join(at(-5, f"INFO step {number**3}") for number in range(200))
    assert (await scan(log_file(gzip.compress(log.encode())[:-12]))).table.window_lines >= 195


async def test_a_growing_file_is_read_up_to_its_listed_size():
    grown = log_file(LOG + at(0, "ERROR written meanwhile"))
    assert len(found(await scan(replace(grown, size=len(LOG.encode()))))) == 1


async def test_a_cause_in_the_middle_of_a_megabyte_line_with_bad_bytes_is_quoted():
    line = at(-1, "INFO " + "lorem ipsum " * 50_000 + "No space left on device " + "dolor sit " * 50_000)
    report = await triage(b"\xff\xfe\xfd".join([b"x", line.encode()]).replace(b"x\xff\xfe\xfd", b"x\xfd\n"))
    assert report.finding.error_class == "disk"
    assert "No space left on device" in report.finding.citations[0].quote
    assert len(report.evidence.patterns[0].text) < 3000


def random_log(seed, zone, start):
    """Bursts, gaps, traces, stampless output, and lines a little out of order."""
    chance, time, records = random.Random(seed), start, []
    for number in range(6000):
        time += timedelta(seconds=chance.choice([0, 0, 1, 5, 20, 20, 20, 200]))
        stamp = (time - timedelta(seconds=chance.choice([0, 0, 0, 30]))).astimezone(ZoneInfo(zone))
        trace = chance.choice(
            ["", "", "", "\njava.io.IOException: x" + "\n\tat a.B.c(B.java:1)" * chance.randint(1, 300)]
        )
        records.append(f"{stamp:%Y-%m-%d %H:%M:%S},000 ERROR {chance.choice('abcdefgh')} broke {number}{trace}\n")
    return records, time


@pytest.mark.parametrize("seed", range(12))
async def test_bisection_returns_what_a_full_scan_does(seed, monkeypatch):
    monkeypatch.setattr(planning, "CHUNK_BYTES", 20_000)
    zone, start = ("Europe/Paris", datetime(2026, 10, 24, 0, tzinfo=UTC)) if seed % 2 else ("UTC", OPENED)
    records, end = random_log(seed, zone, start)
    anchor = (start + (end - start) * random.Random(seed).uniform(-0.02, 1.02)).timestamp()
    anchor = datetime(2026, 10, 25, 1, seed, tzinfo=UTC).timestamp() if seed % 4 == 1 else anchor
    periods, reads = Periods(anchor - 1800, anchor + 1800, anchor), []
    file = log_file("".join(records), timezone=zone, reads=reads)

    sought = await scan(file, periods=periods, whole_file_bytes=0)
    bytes_sought = sum(reads)
    whole = await scan(file, periods=periods, whole_file_bytes=file.size)
    assert {key: each[1] for key, each in found(sought).items()} == {key: each[1] for key, each in found(whole).items()}
    assert sought.table.window_lines == whole.table.window_lines
    assert bytes_sought < file.size


@pytest.mark.parametrize("disorder", ["reversed", "two logs joined", "shuffled"])
async def test_a_file_out_of_time_order_is_read_whole(disorder):
    records = [at(minute / 10, f"ERROR broke {minute}") for minute in range(-5000, 1000)]
    records = {
        "reversed": records[::-1],
        "two logs joined": records[::2] + records[1::2],
        "shuffled": random.Random(1).sample(records, len(records)),
    }[disorder]
    scanned = await scan(log_file("".join(records)), whole_file_bytes=0)
    assert scanned.table.window_lines == 601


async def test_past_the_budget_the_part_nearest_the_failure_is_kept_and_the_cut_is_told(monkeypatch):
    monkeypatch.setattr(planning, "CHUNK_BYTES", 10_000)
    filler = [at(second / 60, "INFO busy " * 10) for second in range(-1790, 1790)]
    log = at(-29.9, "ERROR far") + "".join(filler[:1780]) + at(-0.1, "ERROR near") + "".join(filler[1790:])
    scanned = await scan(log_file(log), whole_file_bytes=0, most_bytes=100_000)
    assert [example[-4:] for example, *_ in found(scanned).values()] == [b"near"]
    assert "hit the size limit" in scanned.problems[0]


async def test_a_gzip_bomb_stops_at_the_budget():
    scanned = await scan(
        log_file(gzip.compress(b"x" * 99 + b"\n") * 1 + gzip.compress((b"y" * 999 + b"\n") * 30_000)),
        most_bytes=1 << 20,
    )
    assert "hit the size limit" in scanned.problems[0]
    assert scanned.table.window_lines < 5000


async def test_the_table_stays_bounded_when_every_error_differs_and_keeps_the_loudest(monkeypatch):
    monkeypatch.setattr(patterns, "MOST_SIGHTINGS", 100)
    chance = random.Random(1)
    noise = "".join(at(-2, f"WARN {''.join(chance.choices('ghijklmnop', k=12))}") for _ in range(1000))
    scanned = await scan(log_file(noise + at(-1, FAULT)))
    assert len(found(scanned)) <= 100
    assert any(b"No space" in example for example, *_ in found(scanned).values())
    assert scanned.problems == []
    assert "dropped" in (await scan(log_file(noise.replace("WARN", "ERROR")))).problems[0]


async def test_a_cause_with_no_alarming_word_is_found_after_6000_varied_lines():
    chance = random.Random(1)
    varied = "".join(at(-9, f"INFO saw {''.join(chance.choices('ghjkpqvwxz', k=9))}") for _ in range(6000))
    scanned = await scan(log_file(varied + at(-2, "INFO Name node is in safe mode")))
    assert [example[-9:] for example, *_ in found(scanned).values()] == [b"safe mode"]
    assert scanned.problems == []


async def test_past_what_is_affordable_only_alarming_lines_are_examined_and_that_is_told(monkeypatch):
    monkeypatch.setattr(scanning, "_MOST_VARIED", -1)
    log = at(-3, "INFO a wording that no other test has") * 2 + at(-2, FAULT)
    hurried = await scan(log_file(log))
    assert (len(found(hurried)), hurried.problems) == (1, ["too many different lines: only counted 2 calm ones"])
    monkeypatch.undo()
    assert len((await scan(log_file(log))).table.routine) == 1


async def test_lines_that_differ_only_in_ids_are_not_varied():
    chance = random.Random(1)
    log = "".join(at(-2, f"INFO got {uuid.UUID(int=chance.getrandbits(128))}") for _ in range(3000))
    table = (await scan(log_file(log))).table
    assert (table.varied_lines, list(table.routine_counts.values())) == (0, [3000])


async def test_a_line_out_of_order_is_found_in_a_file_that_looks_ordered():
    lines = [at(minute, "INFO busy") for minute in range(-9000, 0)]
    lines.insert(1234, at(-2, FAULT))
    scanned = await scan(log_file("".join(lines)), whole_file_bytes=100_000)
    assert len(found(scanned)) == 1
    assert scanned.table.window_lines == 31


async def test_what_could_not_hold_the_window_is_no_gap():
    yesterday = OPENED - timedelta(hours=24)
    damaged = log_file(gzip.compress(b"old")[:-9], path="app.log.1.gz", modified=yesterday)
    unread = [log_file(at(-24 * 60, "INFO x") * 100, path=f"{number}.log", modified=yesterday) for number in range(9)]
    scanned = await scan(log_file(LOG), damaged, *unread, most_bytes=5000)
    assert (len(found(scanned)), scanned.problems) == (1, [])
