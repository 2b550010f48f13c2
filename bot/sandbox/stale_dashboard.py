"""A made-up week of OpenLineage events that ends in a stale dashboard, for showing a walk upstream and a deadline."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta

import aiohttp

from bot.sandbox.samples import GROUP
from bot.sandbox.servicenow import ServiceNowSandbox

DASHBOARD = "revenue_dashboard"
_WAREHOUSE = "postgres://warehouse:5432"
_NIGHTS = 6
_EXPIRED = "requests.exceptions.HTTPError: 401 Client Error: Unauthorized for url: https://pay.example.com/settled"
# Each job with how many minutes before the ticket it starts, how many it takes, what it reads and what it writes.
_JOBS = (
    ("ingest_orders", 150, 9, (), "raw.orders"),
    ("ingest_payments", 140, 22, (), "raw.payments"),
    ("build_order_totals", 100, 31, ("raw.orders", "raw.payments"), "marts.order_totals"),
    ("build_daily_revenue", 60, 17, ("marts.order_totals",), "marts.daily_revenue"),
)

Json = dict[str, object]


def table(name: str, rows: int | None = None, **facets: object) -> Json:
    counted = {} if rows is None else {"outputStatistics": {"rowCount": rows}}
    return {"namespace": _WAREHOUSE, "name": name, "facets": facets, "outputFacets": counted}


def run_events(
    job: str,
    start: datetime,
    seconds: float,
    inputs: Sequence[Json] = (),
    outputs: Sequence[Json] = (),
    *,
    ending: str = "COMPLETE",
    job_facets: Mapping[str, object] | None = None,
    **run_facets: object,
) -> list[Json]:
    shared: Json = {
        "run": {"runId": str(uuid.uuid5(uuid.NAMESPACE_OID, f"{job} {start}")), "facets": run_facets},
        "job": {"namespace": "nightly", "name": job, "facets": job_facets or {}},
        "inputs": inputs,
    }
    end = start + timedelta(seconds=seconds)
    return [
        {**shared, "eventType": "START", "eventTime": start.isoformat()},
        {**shared, "eventType": ending, "eventTime": end.isoformat(), "outputs": outputs},
    ]


def week_until(now: datetime) -> Iterator[Json]:
    """On the last night, the payments feed refuses its token, and the rest runs on without it."""
    shown = {"dbt_exposures": {"exposures": [{"name": DASHBOARD}]}}
    for nights_ago in range(_NIGHTS, -1, -1):
        for job, before, minutes, reads, writes in _JOBS:
            start, rows = now - timedelta(days=nights_ago, minutes=before), 41_000 + 173 * (nights_ago % 4)
            output = table(writes, None if reads else rows, **(shown if job == _JOBS[-1][0] else {}))
            if job == "ingest_payments" and not nights_ago:
                yield from run_events(job, start, 4, ending="FAIL", errorMessage={"message": _EXPIRED})
            else:
                yield from run_events(job, start, 60 * minutes, [table(each) for each in reads], [output])


def lineage_settings(now: datetime) -> Json:
    """Due on the hour, two to three hours from `now`, which is in UTC."""
    return {"deadlines": {DASHBOARD: {"due": f"{now + timedelta(hours=3):%H}:00", "timezone": "UTC"}}}


async def open_stale_dashboard(bot_url: str, token: str, servicenow: ServiceNowSandbox, now: datetime) -> str:
    """Gives the ticket's number."""
    async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {token}"}, raise_for_status=True) as session:
        for event in week_until(now):
            (await session.post(f"{bot_url}/api/v1/lineage", json=event)).release()
    servicenow.add_item(DASHBOARD, owner="Finance BI", criticality=2)
    ticket = servicenow.add_incident(
        short_description="Revenue dashboard is stale",
        description="It has no payments for yesterday. Finance need it for the morning's meeting.",
        priority="2",
        assignment_group=GROUP,
    )
    return ticket["number"]
