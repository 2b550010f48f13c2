"""A run's difference is traced to what other logs show. Each test is one rule."""

import random
from datetime import timedelta

import pytest

from agents.redaction.masking import use_site_patterns
from blocks.envelope.envelope import log_result
from blocks.envelope.parsing import evidence_of
from tests.support.logs import triage
from tests.support.nights import ROWS, TONIGHT, history, nights, run, steps
from tests.support.planted_secrets import PLANTED, SITE_PATTERNS, leaks_in

LOW, FAILED, TWICE = "stock_sync loaded too few rows", "stock_sync failed", "stock_sync: every row is duplicated"
DAY = timedelta(days=1)


async def found(log, says, **hosts):
    logs = {"edge-01": log if isinstance(log, dict) else {"stock_sync.log": log}}
    logs |= {host.replace("_", "-"): each for host, each in hosts.items()}
    return (await triage(logs, short_description=says, ci="edge-01")).finding


def before(minutes, *lines, days=0):
    return run(TONIGHT - timedelta(days=days, minutes=minutes), [(0, line) for line in lines])


def nightly(minutes, usual, tonight):
    return "".join(before(minutes, *usual, days=ago) for ago in range(5, 0, -1)) + before(minutes, *tonight)


def reading_a_file(ending=None, **changes):
    def lines(rows=41_000):
        return [*steps(rows)[:1], (1, "opening stock_feed.csv"), *steps(rows)[1:]]

    tonight = lines(**changes)
    return history(lines=lambda ago: lines(ROWS[ago])) + run(TONIGHT, [*tonight[:3], *ending] if ending else tonight)


async def test_a_setting_that_changed_on_a_host_that_the_job_names_is_the_cause():
    api = before(60, "gateway started rows_cap=90000 gzip=on", days=3) + before(
        300, "gateway started rows_cap=900 gzip=on"
    )
    finding = await found(nights(rows=900), LOW, db_07={"gateway.log": api})
    assert (finding.error_class, finding.culprit, finding.band) == ("config", "db-07", "high")
    assert finding.label == "rows_cap went from 90000 to 900 on db-07, and stock_sync came up short"


async def test_a_change_that_nothing_ties_to_the_job_is_not_blamed():
    api = before(60, "gateway started theme=dark", days=3) + before(300, "gateway started theme=light")
    finding = await found(nights(rows=900), LOW, web_02={"gateway.log": api})
    assert (finding.error_class, finding.culprit, "theme" in finding.explanation) == ("data", "edge-01", False)


async def test_the_jobs_own_release_is_never_sure_and_yields_to_a_reason():
    def released(version, rows):
        return [(0, f"stock_sync {version} wakes, store=db-07"), *steps(rows)[1:]]

    log = history(lines=lambda ago: released("1.4.0", ROWS[ago])) + run(TONIGHT, released("1.4.1", 900))
    alone = await found(log, LOW)
    assert (alone.error_class, alone.band) == ("code", "medium")
    api = before(60, "gateway started rows_cap=90000", days=3) + before(300, "gateway started rows_cap=900")
    assert (await found(log, LOW, db_07={"gateway.log": api})).culprit == "db-07"


async def test_the_error_of_the_job_that_wrote_the_file_leads_the_error_of_the_job_that_read_it():
    feed = nightly(
        40, ["feed begins", "wrote stock_feed.csv"], ["feed begins", "ERROR stock_feed.csv: No space left on device"]
    )
    log = reading_a_file([(1, "ERROR IndexError: list index out of range"), (0, "giving up, rc=1")])
    finding = await found(log, FAILED, db_07={"feed.log": feed})
    assert (finding.error_class, finding.culprit) == ("disk", "db-07")


@pytest.mark.parametrize(
    ("minutes", "words"),
    [(40, "The input was cut off on its way"), (-9, "while it was incomplete")],
    ids=["cut", "early"],
)
async def test_a_short_input_is_set_beside_what_its_supplier_wrote(minutes, words):
    wrote = ["wrote stock_feed.csv, 41000 rows"]
    feed = "".join(before(40, *wrote, days=ago) for ago in range(5, 0, -1)) + before(minutes, *wrote)
    finding = await found(reading_a_file(rows=900), LOW, db_07={"feed.log": feed})
    assert (finding.culprit, words in finding.explanation) == ("db-07", True)


@pytest.mark.parametrize(("after", "is_blamed"), [([], True), (["broker started, listening"], False)])
async def test_a_server_that_stopped_is_blamed_only_if_it_stayed_down(after, is_blamed):
    log = nights([*steps()[:2], (1, "ERROR peer went quiet: broken pipe"), (0, "giving up, rc=1")])
    broker = before(60, "accepted a client", days=2) + before(30, "shutting down", *after)
    finding = await found(log, FAILED, db_07={"broker.log": broker})
    assert ("broker on db-07 was stopped" in finding.label) == is_blamed


async def test_of_two_dropped_indexes_the_one_in_the_jobs_words_is_named():
    drops = before(
        300,
        "[7] dba@shop LOG:  statement: DROP INDEX notes_ix",
        "[7] dba@shop LOG:  statement: DROP INDEX stock_levels_sku_ix",
    )
    finding = await found(nights(pause=90), "stock_sync was slow", db_07={"postgresql.log": drops})
    assert "stock_levels_sku_ix" in finding.explanation


async def test_a_full_disk_names_what_was_stored_before_it():
    log = nights([*steps()[:2], (1, "ERROR write failed: No space left on device"), (0, "giving up, rc=1")])
    intake = nightly(90, ["stored small.bak (90000 bytes)"], ["stored huge.bak (9000000000 bytes)"])
    finding = await found({"stock_sync.log": log, "intake.log": intake}, FAILED)
    assert (finding.error_class, "huge.bak" in finding.explanation) == ("disk", True)


async def test_a_job_that_did_not_start_names_its_new_schedule():
    scheduler = before(60, "launch stock_sync", days=1) + before(500, 'loaded stock_sync "50 2 * * 0"')
    finding = await found({"stock_sync.log": history(), "scheduler.log": scheduler}, "stock_sync: the table is stale")
    assert "50 2 * * 0" in finding.explanation


@pytest.mark.parametrize(("earlier", "error_class"), [(0, "config"), (5, "none")])
async def test_a_run_on_a_second_host_is_one_too_many_unless_it_always_ran_there(earlier, error_class):
    other = history(earlier) + run(TONIGHT + timedelta(minutes=1), steps())
    finding = await found(nights(), TWICE, db_07={"stock_sync.log": other})
    assert finding.error_class == error_class


async def test_a_second_run_that_only_a_server_saw():
    login = ["[7] LOG:  connection authorized: user=etl application_name=stock_sync"]
    finding = await found(nights(), TWICE, db_07={"postgresql.log": nightly(0, login, login) + before(-3, *login)})
    assert finding.label == "stock_sync ran twice"


async def test_a_checksum_that_always_changed_and_did_not_is_a_stale_input():
    def lines(ago):
        return [*steps(ROWS[ago])[:2], (0, f"source md5 {max(ago, 1)}f3a9c07be21"), *steps(ROWS[ago])[2:]]

    finding = await found(history(lines=lines) + run(TONIGHT, lines(0)), "stock_sync: the table is stale")
    assert (finding.error_class, "1f3a9c07be21" in finding.explanation) == ("data", True)


async def test_an_id_and_the_last_of_some_pages_are_no_measures():
    def lines(ago):
        pages = [(0, f"fetched {count} rows") for count in (250, 250, 250, 170 + ago if ago else 3)]
        return [*steps()[:2], *pages, (0, f"busiest is visitor {5_000_000 + ago if ago else 12_345}"), *steps()[2:]]

    assert (await found(history(lines=lines) + run(TONIGHT, lines(0)), LOW)).error_class == "none"


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("stock_sync-{day:%Y%m%d}.log", lambda day, text: f"{day:%H:%M:%S} {text}"),
        ("stock_sync/run_{day:%Y-%m-%d_%H%M}.log", lambda day, text: text),
        ("stock_sync.log.{ago}", lambda day, text: f"{text}: done at {day:%a %b %e %H:%M:%S UTC %Y}"),
        ("stock_sync.log.{ago}", lambda day, text: f"{day:%m/%d %H:%M:%S} {text}"),
    ],
    ids=["date in the name", "time in the name", "banner", "no year"],
)
async def test_each_nights_file_is_dated_however_little_it_says(name, line):
    files = {}
    for ago in range(5, -1, -1):
        day, lines = TONIGHT - ago * DAY, steps(ROWS[ago] if ago else 900)
        files[name.format(day=day, ago=ago).removesuffix(".0")] = "".join(f"{line(day, text)}\n" for _, text in lines)
    report = await triage({"edge-01": files}, short_description=LOW, ci="edge-01")
    assert (report.finding.error_class, report.evidence.comparisons[0].started.date()) == ("data", TONIGHT.date())


async def test_no_secret_shows_in_what_another_log_said():
    use_site_patterns(SITE_PATTERNS)
    leaked = []
    for planted in (each for each in PLANTED if "\n" not in each.line):
        usual = ["feed starts mode=a", "wrote stock_feed.csv"]
        feed = nightly(40, usual, [f"feed starts mode=a {planted.line}", f"skipped stock_feed.csv {planted.line}"])
        leaked += leaks_in((await found(reading_a_file(rows=900), LOW, db_07={"feed.log": feed})).model_dump_json())
    assert leaked == []


@pytest.mark.parametrize("name", ["password", "api_keys", "auth_tokens"])
async def test_a_secret_that_changed_elsewhere_is_not_shown(name):
    feed = nightly(
        40,
        [f"feed starts {name}=Zq8vLm2xRt", "wrote stock_feed.csv"],
        [f"feed starts {name}=Hk4wPn7yBs", "wrote stock_feed.csv"],
    )
    said = (await found(reading_a_file(rows=900), LOW, db_07={"feed.log": feed})).model_dump_json()
    assert (name in said, "Zq8vLm2xRt" in said, "Hk4wPn7yBs" in said) == (True, False, False)


@pytest.mark.parametrize(
    ("statement", "says", "error_class"),
    [
        ("ALTER TABLE stock_levels ALTER qty TYPE int", "stock_sync: the quantities are wrong", "data"),
        ("ALTER TABLE stock_levels ADD COLUMN note text", "stock_sync: the quantities are wrong", "none"),
        ("ALTER TABLE staff_notes ALTER qty TYPE int", "stock_sync: the quantities are wrong", "none"),
        ("ALTER TABLE stock_levels ALTER qty TYPE int", "Please check stock_sync", "none"),
    ],
)
async def test_behind_a_run_like_any_other_only_a_change_to_its_own_table_is_suspected(statement, says, error_class):
    server = {"postgresql.log": before(300, f"[7] dba@shop LOG:  statement: {statement}")}
    finding = await found(nights(), says, db_07=server)
    assert finding.error_class == error_class
    assert (finding.band == "high") == ("wrong" not in says)


async def test_what_slows_a_job_explains_its_timeout():
    log = nights([*steps()[:4], (60, "ERROR canceling statement due to statement timeout"), (0, "giving up, rc=1")])
    server = {"postgresql.log": before(300, "[7] dba@shop LOG:  statement: DROP INDEX stock_levels_ix")}
    assert "An index was dropped on db-07" in (await found(log, FAILED, db_07=server)).label


@pytest.mark.parametrize(("behind", "error_class"), [(1, "none"), (0, "config"), (120, "data")])
async def test_a_date_that_is_not_as_far_back_as_usual(behind, error_class):
    def lines(ago):
        return [
            *steps(ROWS[ago])[:2],
            (0, f"day {TONIGHT - (ago + 1 if ago else behind) * DAY:%F}"),
            *steps(ROWS[ago])[2:],
        ]

    assert (await found(history(lines=lines) + run(TONIGHT, lines(0)), LOW)).error_class == error_class


async def test_a_release_is_told_with_what_was_in_it():
    def released(version, rows):
        return [(0, f"stock_sync {version} wakes, store=db-07"), *steps(rows)[1:]]

    log = history(lines=lambda ago: released("1.4.0", ROWS[ago])) + run(TONIGHT, released("1.4.1", 900))
    deploys = before(300, "installing stock_sync 1.4.1", "9f3c2ab skip closed depots")
    assert "skip closed depots" in (await found({"stock_sync.log": log, "rollout.log": deploys}, LOW)).explanation


@pytest.mark.parametrize(
    ("files", "verdict"), [(29, ("none", "medium")), (27, ("data", "low")), (14, ("data", "medium"))]
)
async def test_a_steady_count_that_is_off_by_one_says_little(files, verdict):
    log = history(lines=lambda ago: steps(ROWS[ago], files=28)) + run(TONIGHT, steps(files=files))
    finding = await found(log, LOW)
    assert (finding.error_class, finding.band) == verdict


async def test_a_traced_difference_comes_back_whole_from_the_envelope():
    gateway = before(60, "gateway started rows_cap=90000", days=3) + before(300, "gateway started rows_cap=900")
    logs = {"edge-01": {"stock_sync.log": nights(rows=900)}, "db-07": {"gateway.log": gateway}}
    report = await triage(logs, short_description=LOW, ci="edge-01")
    sent, back = (each.comparisons[0].differences[0] for each in (report.evidence, evidence_of(log_result(report))))
    records = {"tonight", "before", "related"}
    assert sent.is_traced
    assert back.model_dump(exclude=records) == sent.model_dump(exclude=records)


@pytest.mark.parametrize("seed", range(12))
async def test_lines_in_any_order_or_cut_anywhere_never_fail_the_comparer(seed):
    dice = random.Random(seed)

    def spoilt(log):
        lines = [line[dice.choice([0] * 9 + [25]) :] for line in log.splitlines(keepends=True) if dice.random() < 0.9]
        return "".join(sorted(lines, key=lambda line: lines.index(line) + dice.gauss(0, seed / 3)))

    feed = nightly(40, ["feed starts mode=a", "wrote stock_feed.csv"], ["feed starts mode=b", "shutting down"])
    logs = {"edge-01": {"stock_sync.log": spoilt(reading_a_file(rows=900))}, "db-07": {"feed.log": spoilt(feed)}}
    report = await triage(logs, short_description=f"{LOW}, twice, and slow", ci="edge-01")
    assert (report.failed_steps, report.finding is not None) == ((), True)


async def test_a_service_that_speaks_only_when_the_job_calls_is_no_other_job():
    served = "".join(before(0, "request came in", "request answered", days=ago) for ago in range(5, 0, -1))
    api = served + before(5, "Terminating due to java.lang.OutOfMemoryError: Java heap space")
    log = nights([*steps()[:2], (1, "ERROR 502 Server Error: Bad Gateway for url"), (0, "giving up, rc=1")])
    assert (await found(log, FAILED, db_07={"quotes.out": api})).error_class == "oom"
