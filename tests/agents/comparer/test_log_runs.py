"""Tonight's run against the good ones, from plain logs. Each test is one rule."""

import re
from datetime import datetime, timedelta

import pytest

from agents.comparer.logs.names import log_of
from agents.redaction.masking import use_site_patterns
from tests.support.logs import MemorySource, at, triage
from tests.support.nights import ROWS, TONIGHT, history, nights, run, steps
from tests.support.planted_secrets import PLANTED, SITE_PATTERNS, leaks_in

LOW, LATE, STUCK = "stock_sync loaded too few rows", "stock_sync was slow", "stock_sync is still running"
FAILED, STALE = "stock_sync failed", "stock_sync: the table is stale"


async def found(log, says, ci="edge-01", **hosts):
    logs = {"edge-01": log if isinstance(log, dict) else {"stock_sync.log": log}}
    logs |= {host.replace("_", "-"): each for host, each in hosts.items()}
    return (await triage(logs, short_description=says, ci=ci)).finding


def server(minutes_before_the_run, line):
    return {"postgresql.log": run(TONIGHT - timedelta(minutes=minutes_before_the_run), [(0, line)])}


@pytest.mark.parametrize(
    ("log", "says", "error_class", "words"),
    [
        (nights(files=0, rows=0, rejected=0), STALE, "data", ["picked up 0 files", "3 in each earlier run"]),
        (nights(rejected=41_000), LOW, "data", ["bypassed 41000 of 41000", "normally"]),
        (nights(rows=17_000, zones="south"), LOW, "config", ["without north in zones", "north,south to south"]),
        (nights(rows=ROWS[1]), STALE, "data", ["the same input", "39,800"]),
        (history(), STALE, "config", ["did not run", "02:50 UTC on each of 5"]),
        (nights() + run(TONIGHT + timedelta(minutes=9), steps()), "stock_sync: totals doubled", "config", ["twice"]),
    ],
    ids=["no input", "all dropped", "a setting", "old input", "no start", "ran twice"],
)
async def test_a_fault_that_raises_no_error_is_named_with_its_normal_value(log, says, error_class, words):
    finding = await found(log, says)
    assert (finding.error_class, finding.culprit) == (error_class, "edge-01")
    is_a_reason = re.search("without|twice", finding.label)
    assert finding.band == ("high" if is_a_reason else "medium")
    assert [each for each in words if each not in f"{finding.label} {finding.explanation}"] == []


@pytest.mark.parametrize(("says", "error_class"), [(FAILED, "service_down"), (STUCK, "db_lock")])
async def test_a_log_that_just_stops_gives_its_last_line_and_is_never_sure(says, error_class):
    finding = await found(nights(steps()[:4]), says)
    assert (finding.error_class, finding.band) == (error_class, "medium")
    assert "merging into stock_levels" in finding.explanation
    assert (finding.rerun == "harmful") == (says == STUCK)


async def test_a_slow_step_alone_is_named_and_given_no_class():
    finding = await found(nights(pause=300), LATE)
    assert (finding.error_class, finding.band) == ("unknown", "low")
    assert "merging into stock_levels" in finding.label


async def test_a_host_that_only_the_jobs_lines_name_is_read_for_what_happened_since_the_last_good_run():
    finding = await found(nights(pause=300), LATE, db_07=server(400, "LOG:  statement: DROP INDEX stock_sku_idx"))
    assert (finding.error_class, finding.band, finding.culprit) == ("config", "high", "db-07")
    assert "stock_sku_idx" in finding.explanation


async def test_what_happened_before_the_last_good_run_is_not_blamed():
    finding = await found(nights(pause=300), LATE, db_07=server(2_000, "LOG:  statement: DROP INDEX stock_sku_idx"))
    assert finding.error_class == "unknown"


async def test_a_ticket_that_names_only_the_job_finds_it_from_its_logs_name():
    logs = {
        "other-01": {"mailer.log": at(-1, "ERROR No space left on device")},
        "edge-01": {"stock_sync.log": history()},
    }
    finding = (await triage(source := MemorySource(logs), short_description="Stock sync: stale", ci="")).finding
    assert (finding.label, finding.culprit, source.opened[-1]) == ("stock_sync did not run", "edge-01", "edge-01")


async def test_a_change_leads_the_bug_that_follows_it_but_not_a_servers_refusal():
    def failing(error):
        return nights([*steps(lib="3.1.2")[:3], (1, f"ERROR {error}"), (0, "~~ giving up, rc=1")])

    bug = await found(failing("TypeError: 'NoneType' object is not subscriptable"), FAILED)
    assert (bug.error_class, "tidy went from 2.2.3 to 3.1.2" in bug.explanation) == ("config", True)
    refusal = await found(failing('FATAL:  password authentication failed for user "stock"'), FAILED)
    assert (refusal.error_class, "tidy went from 2.2.3 to 3.1.2" in refusal.explanation) == ("auth", True)


async def test_another_jobs_louder_error_does_not_lead():
    logs = {"stock_sync.log": nights(rejected=41_000), "mailer.log": at(-9, "ERROR mailer: No space left on device")}
    assert (await found(logs, LOW)).error_class == "data"
    assert (await found(logs | {"stock_sync.log": nights()}, LOW)).error_class == "none"


@pytest.mark.parametrize(
    "log",
    [
        nights(rows=44_000, rejected=19),
        nights(lib="2.2.4"),
        nights([*steps()[:3], (1, "WARN Connection refused; retrying"), *steps()[3:]]),
        history(lines=lambda ago: [*steps()[:3], (1, "ERROR deadlock detected")] if ago == 1 else steps(ROWS[ago]))
        + run(TONIGHT, steps()),
        history(8, lines=lambda ago: steps(12_000 if ago in (6, 7) else ROWS[ago % 8])) + run(TONIGHT, steps(12_400)),
    ],
    ids=["jitter", "a harmless upgrade", "a retry", "yesterday failed", "as small as a week ago"],
)
async def test_a_healthy_night_is_calm_and_says_what_was_compared(log):
    finding = await found(log, LOW)
    assert finding.error_class == "none"
    assert "Compared its" in finding.explanation
    assert "goodnight" in finding.citations[0].quote


async def test_a_quiet_weekend_does_not_excuse_a_quiet_weekday():
    week = history(8, lines=lambda ago: steps(12_000 if ago in (3, 4) else ROWS[ago % 8]))
    assert (await found(week + run(TONIGHT, steps(12_400)), LOW)).error_class == "data"


async def test_a_fault_that_began_two_runs_ago_does_not_pass_for_normal():
    hourly = history(9, timedelta(hours=1), lambda ago: steps(900 if ago < 3 else ROWS[ago % 8]))
    assert (await found(hourly + run(TONIGHT, steps(900)), LOW)).error_class == "data"


@pytest.mark.parametrize(
    ("last", "says", "error_class", "band"),
    [
        ("done, rc=0", "Please check stock_sync", "none", "high"),
        ("done, rc=0", LOW, "none", "medium"),
        ("kept 41000 rows", "Please check stock_sync", "unknown", "low"),
        ("INFO exiting with status 3", FAILED, "unknown", "low"),
        ("WARN STEP020 ABENDED S0C7", FAILED, None, None),
    ],
)
async def test_with_no_earlier_run_calm_needs_a_good_ending_and_the_last_line_is_cited(last, says, error_class, band):
    finding = await found(run(TONIGHT, [*steps()[:4], (1, last)]), says)
    assert (finding.error_class, finding.band) == (error_class, band) if error_class else finding.error_class != "none"
    assert last in finding.citations[0].record.text


async def test_an_error_in_every_run_is_still_the_cause_of_a_failure():
    lines = [*steps()[:3], (1, "ERROR No space left on device"), (1, "~~ goodnight")]
    log = history(340, timedelta(minutes=10), lambda ago: lines) + run(TONIGHT, lines)
    assert (
        await found(
            log + run(TONIGHT + timedelta(minutes=10), lines) + run(TONIGHT + timedelta(minutes=20), lines), FAILED
        )
    ).error_class == "disk"


async def test_a_changed_password_is_not_shown():
    def with_password(password, **changes):
        return [(0, f"~~ stock_sync wakes password={password}"), *steps(**changes)[1:]]

    log = history(lines=lambda ago: with_password("Old-s3cret-word")) + run(
        TONIGHT, with_password("New-s3cret-word", rows=900)
    )
    report = await triage({"edge-01": {"stock_sync.log": log}}, short_description=LOW)
    assert report.finding.error_class == "config"
    assert "s3cret" not in report.model_dump_json()


@pytest.mark.parametrize(
    "paths",
    [
        ["etl/load.log", "etl/load.log.1", "etl/load.log.12.gz", "etl/load.log-20261201.gz", "etl/load.log.2026-12-01"],
        ["load/20261201T031501.jsonl", "load/20261202T031503.jsonl"],
        [
            "d/run_id=manual__2026-12-25T08:59:46+00:00/t/attempt=1.log",
            "d/run_id=scheduled__2026-12-24/t/attempt=2.log",
        ],
    ],
)
def test_rotations_and_the_files_of_other_runs_are_one_log(paths):
    assert len({log_of(path) for path in paths}) == 1
    assert log_of(paths[0]) != log_of(f"other/{paths[0]}")


async def test_a_job_that_logs_through_syslog_is_found_by_its_tag():
    def tagged(lines):
        return [
            (0, "edge-01 CRON[7]: session opened"),
            *((wait, f"edge-01 stock_sync[8]: {line}") for wait, line in lines),
        ]

    log = history(lines=lambda ago: tagged(steps(ROWS[ago]))) + run(TONIGHT, tagged(steps(rejected=41_000)))
    finding = await found({"syslog": re.sub(r"(?m)^(\S+) (\S+)", r"\1T\2", log)}, LOW)
    assert (finding.error_class, finding.label) == ("data", "stock_sync: bypassed 41000 of 41000 rows")


@pytest.mark.long
@pytest.mark.parametrize("place", ["last", "new", "missing", "before a slow step"])
async def test_no_secret_shows_in_a_difference(place):
    use_site_patterns(SITE_PATTERNS)
    leaked = []
    for planted in PLANTED:
        with_it = [*steps()[:3], (1, planted.line), *steps()[3:]]
        usual, tonight = {
            "last": (steps(), with_it[:4]),
            "new": (steps(), [*with_it[:4], with_it[-1]]),
            "missing": (with_it, [*steps()[:2], steps()[-1]]),
            "before a slow step": (with_it, [*with_it[:4], (300, with_it[4][1]), *with_it[5:]]),
        }[place]
        log = history(3, lines=lambda ago, usual=usual: usual) + run(TONIGHT, tonight)
        report = await triage({"edge-01": {"stock_sync.log": log}}, short_description=f"{LOW}, and was slow")
        assert report.evidence.comparisons[0].differences, planted.line
        leaked += leaks_in(report.model_dump_json())
    assert leaked == []


async def test_a_good_ending_does_not_cover_an_error_that_the_job_logged_later_elsewhere():
    logs = {
        "stock_sync.log": nights(),
        "messages": at(-2, "ERROR stock_sync: could not write: No space left on device"),
    }
    assert (await found(logs, FAILED)).error_class == "disk"


async def test_rows_lost_between_two_counts_show_though_both_are_in_range():
    tonight = [*steps(44_000)[:4], (1, "kept 39000 rows"), steps()[-1]]
    finding = await found(nights(tonight), LOW)
    assert (finding.error_class, "kept 39000 rows" in finding.label) == ("data", True)


async def test_a_denial_names_the_revoke_since_the_last_good_run_and_who_ran_it():
    tonight = [*steps()[:4], (1, "ERROR:  permission denied for table stock_levels"), (0, "giving up, rc=1")]
    revoke = server(400, "[71] dba@shop LOG:  statement: REVOKE INSERT ON stock_levels FROM loader")
    finding = await found(nights(tonight), FAILED, db_07=revoke)
    assert (finding.error_class, "dba@shop LOG: statement: REVOKE" in finding.explanation[:200]) == ("auth", True)


async def test_another_jobs_good_ending_does_not_calm_the_log_that_the_ticket_names():
    logs = {
        "stock_sync.log": at(-3, "ERROR ORA-01017: invalid username/password; logon denied"),
        "other.log": at(-20, "INFO job_1445076437777_0005Job Transitioned from COMMITTING to SUCCEEDED"),
    }
    assert (await found(logs, "The stock_sync table was not refreshed")).error_class == "auth"


async def test_a_log_with_each_time_on_a_line_of_its_own_is_split_into_runs():
    def header(stamp):
        return f"{datetime.fromisoformat(stamp[1]):%b %d, %Y %I:%M:%S %p} StockSync main\nINFO: "

    finding = await found(re.sub(r"(?m)^(\S+ \S+) ", header, nights(rows=17_000, zones="south")), LOW)
    assert "without north in zones" in finding.label


@pytest.mark.parametrize(("lib", "band"), [("3.0.1", "high"), ("2.2.4", "medium")])
async def test_a_librarys_new_version_is_sure_only_if_it_is_more_than_a_patch(lib, band):
    finding = await found(nights(rows=900, lib=lib), LOW)
    assert (finding.error_class, finding.band, lib in finding.label) == ("config", band, True)


async def test_a_requests_status_in_the_last_lines_is_no_exit_status():
    tonight = [*steps()[:5], (0, "WARN stock_sync: feed not ready, will retry, status=404"), steps()[-1]]
    assert (await found(nights(tonight), "Please check stock_sync")).error_class == "none"


async def test_a_kill_that_a_scheduler_on_another_host_saw_is_named():
    scheduler = {"scheduler.log": run(TONIGHT, [(4, "stock_sync ended, status 137")])}
    finding = await found(nights(steps()[:4]), FAILED, db_07=scheduler)
    assert (finding.label, finding.culprit) == ("stock_sync was killed in mid-run", "edge-01")
