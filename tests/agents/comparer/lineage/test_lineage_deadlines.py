from datetime import UTC, datetime, time, timedelta

import pytest
from pydantic import ValidationError

from agents.comparer.lineage.impact import Promise
from bot.settings.lineage import LineageSettings
from tests.support.lineage import OPENED, run_of, traced, week

BROKEN = week(load_orders=[])


async def deadlines(events, opened=OPENED, name="finance_dashboard", **given):
    settings = LineageSettings.model_validate({"deadlines": {name: {"timezone": "Europe/Berlin", **given}}})
    return (await traced(events, promises=settings.promises, opened=opened))[0].impact.deadlines


async def test_the_restart_leaves_the_usual_time_for_each_job_on_the_way():
    (deadline,) = await deadlines(BROKEN, due="6:00")
    assert (f"{deadline.due:%d %H:%M}", f"{deadline.restart_by:%H:%M}", deadline.seconds_late) == (
        "12 05:00",
        "04:30",
        0,
    )
    (nearer,) = await deadlines(BROKEN, name="marts.int_totals", due="06:00")
    assert f"{nearer.restart_by:%H:%M}" == "04:40"


async def test_a_deadline_that_has_passed_is_late_and_does_not_move_to_tomorrow():
    (deadline,) = await deadlines(BROKEN, OPENED + timedelta(hours=3), due="06:00")
    assert deadline.seconds_late == 90 * 60


async def test_nothing_is_invented():
    assert (await traced(BROKEN))[0].impact.deadlines == ()
    assert await deadlines(BROKEN, name="raw.reviews", due="06:00") == ()
    never_good = [each for each in week() if each["job"]["name"] != "load_orders"]
    never_good += run_of("load_orders", ending="FAIL")
    assert (await deadlines(never_good, due="06:00"))[0].restart_by is None


def test_a_deadline_keeps_to_its_days_and_to_summer_time():
    friday_noon = datetime(2026, 3, 27, 12, tzinfo=UTC).timestamp()
    promise = Promise("a", time(6), "Europe/Berlin", frozenset(range(5)))
    assert promise.first_after(friday_noon) == datetime(2026, 3, 30, 4, tzinfo=UTC)


@pytest.mark.parametrize("given", [{"due": 360}, {"due": "25:00"}, {"due": "06:00", "days": []}])
def test_a_deadline_that_is_unclear_is_refused(given):
    with pytest.raises(ValidationError):
        LineageSettings.model_validate({"deadlines": {"a": {"timezone": "UTC", **given}}})
