import random

import pytest

from agents.prompts import describe_record
from tests.support.logs import at, log_file, scan, triage

TWINS = [
    ("WARN There are {} missing blocks", 0, 37),
    (
        "WARN JvmPauseMonitor: Detected pause in JVM or host machine (eg GC): pause of approximately {}ms\nGC pool",
        1200,
        95000,
    ),
    ("WARN node CPU at {}%", 12, 99),
]


@pytest.mark.parametrize(("wording", "mild", "grave"), TWINS)
async def test_a_mild_twin_changes_no_verdict_now_or_later(wording, mild, grave):
    async def verdict(*earlier):
        finding = (await triage("".join(earlier) + at(-2, wording.format(grave)))).finding
        return finding.error_class, finding.confidence, [each.quote for each in finding.citations]

    calm = (await triage(at(-2, wording.format(mild)))).finding
    alone = await verdict(at(-60, "INFO up"))
    assert alone[0] not in ("none", "unknown")
    assert (calm.error_class, calm.confidence) != alone[:2]
    assert await verdict(at(-60, "INFO up"), at(-9, wording.format(mild))) == alone
    assert await verdict(at(-60, wording.format(mild))) == alone
    assert (await triage(at(-2, wording.format(mild)))).finding == calm


@pytest.mark.parametrize("seed", range(3))
async def test_each_number_keeps_its_lowest_and_highest_with_their_lines(seed):
    chance = random.Random(seed)
    rows = [(chance.randint(0, 10 ** chance.randint(1, 9)), round(chance.uniform(-50, 50), 3)) for _ in range(300)]
    lines = [at(-5, f"INFO [worker 7] job_12 at 10.0.0.7:80 wrote {n:,} rows, drift={d}s") for n, d in rows]
    ancient = at(-900, "INFO [worker 7] job_12 at 10.0.0.7:80 wrote 99,999,999,999 rows, drift=99.5s")
    extents = (await scan(log_file(ancient + "".join(lines)))).table.extents
    for measure in (0, 1):
        found, values = [each for key, each in extents.items() if key[1] == measure], [row[measure] for row in rows]
        low, high = min(found, key=lambda each: each.low), max(found, key=lambda each: each.high)
        assert (low.low, high.high) == pytest.approx((min(values), max(values)))
        assert high.high_line.decode() == lines[values.index(max(values))].strip()
    assert {measure for _, measure in extents} == {0, 1}


async def test_the_evidence_shows_a_patterns_extreme_but_never_a_secret():
    log = "".join(at(-5, f"INFO stalled for {ms} ms") + at(-5, f"INFO pin password={ms}7") for ms in (1200, 95000, 900))
    patterns = (await triage(log)).evidence.patterns
    extremes = [each for pattern in patterns for each in pattern.extremes]
    assert "ran from 900 to 95000] 2026" in "".join(map(describe_record, patterns))
    assert [(each.low, each.high, each.text) for each in extremes] == [
        (900, 95000, at(-5, "INFO stalled for 95000 ms").strip())
    ]
