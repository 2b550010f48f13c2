from datetime import UTC, datetime

import pytest

from agents.comparer.lineage.naming import EXACT, LIKELY, LOOSE, earliest_meant, subject_of
from agents.models import Incident
from tests.support.lineage import OPENED, history_of, week


@pytest.mark.parametrize(
    ("title", "description", "names", "fit"),
    [
        ("Finance dashboard is stale", "raw.orders looks fine", ["finance_dashboard"], EXACT),
        ("Numbers are off", "See MARTS.FCT_DAILY_REVENUE.", ["marts.fct_daily_revenue"], EXACT),
        ("Daily revenues are low", "", ["marts.fct_daily_revenue"], LIKELY),
        ("The finance report is low", "Few orders?", ["finance_dashboard"], LIKELY),
        ("Load rates failed", "", ["load_rates"], EXACT),
        ("Revenue is low", "", ["marts.fct_daily_revenue"], LOOSE),
        ("Today's revenue is low", "", ["marts.fct_daily_revenue"], LOOSE),
        ("orders_v2 failed to load", "", None, None),
    ],
)
async def test_a_ticket_names_things_in_its_own_words(title, description, names, fit):
    ticket = Incident(number="INC1", short_description=title, description=description)
    subject = await subject_of(ticket, history_of(week()))
    assert (subject and ([node.name for node in subject.nodes], subject.fit)) == (names and (names, fit))


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("since Monday", 9),
        ("for three days", 9),
        ("on 2026-03-08", 8),
        ("March 7th", 7),
        ("11 March", None),
        ("31 Feb", None),
    ],
)
def test_only_a_day_before_yesterday_points_back(text, day):
    assert earliest_meant(text, OPENED.timestamp()) == (day and datetime(2026, 3, day, tzinfo=UTC).timestamp())
