"""Which run upstream is blamed, and which is not."""

import random
from datetime import timedelta

import pytest

from bot.sandbox.stale_dashboard import run_events, table
from tests.support.lineage import COLUMNS, JOBS, OPENED, SQL, TONIGHT, run_of, traced, week

REPLACES = {"lifecycleStateChange": {"lifecycleStateChange": "OVERWRITE"}}
RENAMED = {"id": "BIGINT", "gross": "DOUBLE", "note": "VARCHAR"}
FAULTS = {
    "failed": (run_of("load_orders", error="HTTP Error 401"), "did not write raw.orders: HTTP Error 401"),
    "never ran": ([], "load_orders did not start when due, at 12 Mar 01:00"),
    "never ended": (run_of("load_orders")[:1], "no end after 2 h (it normally takes 10 min)"),
    "ran twice": (run_of("load_orders") + run_of("load_orders", late=15), "Each run wrote 1,000 rows to raw.orders"),
    "short": (run_of("load_orders", rows=70), "wrote 70 rows to raw.orders (normally about 1,000)"),
    "doubled": (run_of("load_orders", rows=2300), "wrote 2,300 rows"),
    "renamed": (run_of("load_orders", columns=RENAMED), "amount is gone and gross is new"),
    "retyped": (run_of("load_orders", columns=COLUMNS | {"amount": "TEXT"}), "amount went from DOUBLE to TEXT"),
    "late": (run_of("load_orders", late=70), "at 02:20 UTC (normally 01:10), and build_totals had read it at 01:30"),
    "retried late": (run_of("load_orders", error="reset") + run_of("load_orders", late=40), "had read it at 01:30"),
}
HARMLESS = {
    "nothing": {},
    "another branch": {"load_reviews": run_of("load_reviews", error="No space left on device")},
    "a retry": {"load_orders": run_of("load_orders", error="reset", seconds=2) + run_of("load_orders", late=5)},
    "a rerun that mends": {"load_orders": run_of("load_orders", rows=9) + run_of("load_orders", late=15)},
    "a rerun with nothing new": {"load_orders": run_of("load_orders") + run_of("load_orders", late=15, rows=0)},
    "a rerun that replaces": {"load_rates": run_of("load_rates") + run_of("load_rates", late=12, facets=REPLACES)},
    "a new column": {"load_orders": run_of("load_orders", columns=COLUMNS | {"language": "VARCHAR"})},
    "a wider type": {"load_orders": run_of("load_orders", columns=COLUMNS | {"amount": "DECIMAL(18,2)"})},
    "an unread column gone": {"load_orders": run_of("load_orders", columns={"id": "BIGINT", "amount": "DOUBLE"})},
    "new layout": {"build_totals": run_of("build_totals", sql="-- Totals.\n" + SQL.replace("select ", "SELECT\n  "))},
    "one more column": {"build_totals": run_of("build_totals", sql=SQL.replace("o.id,", "o.id, r.rate,"))},
    "a renamed job": {"load_orders": run_of("load_orders", name="orders_sync")},
    "slow, but in time": {"load_orders": run_of("load_orders", seconds=1700)},
}


@pytest.mark.parametrize("fault", FAULTS)
async def test_each_kind_of_fault_is_found_three_jobs_upstream_past_a_decoy(fault):
    events, said = FAULTS[fault]
    (found,) = await traced(week(load_orders=events, **HARMLESS["another branch"]))
    assert (found.job, found.path[1], found.path[-1]) == ("load_orders", "raw.orders", "finance_dashboard")
    assert said in found.differences[0].summary
    assert [each.name for each in found.impact.services] == ["finance_dashboard"]


@pytest.mark.parametrize("change", HARMLESS)
async def test_what_does_no_harm_is_no_difference(change):
    (found,) = await traced(week(**HARMLESS[change]))
    assert (found.differences, found.ending, found.impact) == ((), "succeeded", None)


async def test_changed_sql_leads_and_the_rows_that_it_lost_follow():
    changed = run_of("build_totals", sql=SQL.replace("left join", "join"), rows=400)
    (found,) = await traced(week(build_totals=changed, build_revenue=run_of("build_revenue", rows=380)))
    cause, *effects = found.differences
    assert (cause.error_class, cause.label) == ("code", "The SQL of build_totals changed")
    assert 'o left join raw.rates r" is now "from raw.orders o join raw.rates r"' in cause.summary
    assert [each.is_effect for each in effects] == [True, True]


async def test_a_failure_is_the_effect_of_a_lost_column_but_not_of_a_short_load_if_it_was_refused():
    broken = run_of("build_totals", error='column "amount" does not exist')
    (found,) = await traced(week(load_orders=FAULTS["renamed"][0], build_totals=broken, build_revenue=[]))
    assert [each.subject for each in found.differences] == ["amount", "build_totals"]

    refused = run_of("build_totals", error="permission denied for schema marts")
    found = await traced(week(load_orders=run_of("load_orders", rows=500), build_totals=refused), "build_totals failed")
    assert [each.job for each in found] == ["build_totals", "load_orders"]


async def test_a_bad_night_counts_later_only_if_it_lasts_or_the_ticket_points_to_it():
    def with_night(ago, job, **how):
        usual = run_of(job, ago)
        return [event for event in week() if event not in usual] + (run_of(job, ago, **how) if how else [])

    for events in (with_night(3, "load_orders", rows=20), with_night(3, "load_orders")):
        assert (await traced(events))[0].differences == ()
        assert (await traced(events, "Finance dashboard is missing 9 March"))[0].job == "load_orders"
    inner = SQL.replace("left join", "join")
    assert (await traced(with_night(1, "build_totals", sql=inner)))[0].differences == ()
    lasting = [each for each in with_night(1, "build_totals", sql=inner) if each not in run_of("build_totals")]
    (found,) = await traced(lasting + run_of("build_totals", sql=inner))
    assert "That was on 11 Mar 01:30" in found.differences[0].summary


@pytest.mark.parametrize(
    ("ending", "label"),
    [(None, "nightly did not run"), ("FAIL", "nightly failed"), ("COMPLETE", "build_totals was left out of nightly")],
)
async def test_a_job_that_did_not_run_leads_to_what_starts_it(ending, label):
    parent, events = {"job": {"namespace": "nightly", "name": "nightly"}}, []
    for ago in range(5, -1, -1):
        events += [event for job in JOBS if ago or "load" in job for event in run_of(job, ago, parent=parent)]
        if ago or ending:
            events += run_events("nightly", TONIGHT - timedelta(ago), 3600, ending="COMPLETE" if ago else ending)
    (found,) = await traced(events)
    assert found.differences[0].label == label
    assert found.impact.services[0].name == "finance_dashboard"
    if ending == "COMPLETE":
        (busy,) = await traced(events[:-1], opened=TONIGHT + timedelta(minutes=58))
        assert (busy.ending, busy.differences) == ("unfinished", ())


async def test_a_start_that_jitters_is_missed_once_its_reader_has_run_without_it():
    events = [each for each in week() if each["job"]["name"] != "load_orders"]
    events += [event for ago in range(6, 0, -1) for event in run_of("load_orders", ago, late=-16 * (ago % 2 == 0))]
    (found,) = await traced(events, "int_totals is stale", opened=TONIGHT + timedelta(minutes=42))
    assert found.differences[0].label == "load_orders did not run"


async def test_a_failing_test_is_traced_to_its_cause_and_one_that_always_warns_is_no_news():
    def tests(ago, is_unique):
        results = [
            {"name": "unique_int_totals_id", "success": is_unique, "column": "id", "actual": str(40 * (not is_unique))},
            {"name": "not_null_int_totals_note", "success": False, "severity": "warn", "actual": "3"},
        ]
        checked = [table("marts.int_totals", dataQualityAssertions={"assertions": results})]
        start = TONIGHT - timedelta(days=ago, minutes=-45)
        return run_events("check_totals", start, 1, checked, job_facets={"jobType": {"jobType": "TEST"}})

    earlier, text = [event for ago in (3, 2, 1) for event in tests(ago, True)], "unique_int_totals_id failed"
    assert (await traced(week() + earlier + tests(0, True)))[0].differences == ()
    (alone,) = await traced(week() + earlier + tests(0, False), text)
    assert "failed on marts.int_totals.id, for 40 rows" in alone.differences[0].summary
    (found,) = await traced(week(load_orders=FAULTS["ran twice"][0]) + earlier + tests(0, False), text)
    assert [each.subject for each in found.differences] == ["load_orders", "unique_int_totals_id"]
    assert (await traced(week(load_orders=FAULTS["ran twice"][0]) + earlier + tests(0, True)))[0].differences == ()


async def test_repeats_disorder_cycles_and_unknown_facets_change_nothing():
    loop = run_of("build_totals", reads=["raw.orders", "raw.rates", "marts.int_totals", "marts.fct_daily_revenue"])
    events = week(load_orders=FAULTS["short"][0], build_totals=loop)
    (expected,) = await traced(events)
    assert expected.job == "load_orders"
    noisy = [event | {"run": {**event["run"], "facets": {"new": [1], "parent": 7}}, "extra": {}} for event in events]
    for seed in range(3):
        assert await traced(random.Random(seed).sample(events + noisy, 2 * len(events))) == [expected]


async def test_it_gives_no_calm_that_it_cannot_prove():
    assert await traced(week(), "The finance server is wrong") == []
    assert (await traced(week(), "Finance dashboard is slow"))[0].ending == "unknown"
    assert not (await traced(week(load_orders=[]), "The finance server is down"))[0].is_named
    busy = week(build_revenue=run_of("build_revenue")[:1])
    assert (await traced(busy, opened=TONIGHT + timedelta(minutes=55)))[0].ending == "unfinished"
    silent, *_ = await traced(week(), opened=OPENED + timedelta(days=1))
    assert "events may not be reaching ARIA" in silent.gap
