"""A small nightly platform as OpenLineage events, which a test breaks on its last night."""

import json
import time
from datetime import UTC, datetime, timedelta

from agents.common.complaints import complaints_in
from agents.comparer.lineage.events import read_event
from agents.comparer.lineage.history import HistoryInMemory
from agents.comparer.lineage.naming import earliest_meant, subject_of
from agents.comparer.lineage.reader import LineageReader
from agents.models import Incident
from bot.sandbox.stale_dashboard import run_events, table

TONIGHT = datetime(2026, 3, 12, 1, tzinfo=UTC)
OPENED = TONIGHT + timedelta(hours=2)
COLUMNS = {"id": "BIGINT", "amount": "DOUBLE", "note": "VARCHAR"}
SQL = "select o.id, o.amount from raw.orders o left join raw.rates r on r.id = o.id where o.day < '{day}'"
# Each job's minute, inputs and output.
JOBS = {
    "load_orders": (0, [], "raw.orders"),
    "load_rates": (5, [], "raw.rates"),
    "load_reviews": (6, [], "raw.reviews"),
    "build_totals": (30, ["raw.orders", "raw.rates"], "marts.int_totals"),
    "build_revenue": (50, ["marts.int_totals"], "marts.fct_daily_revenue"),
}


def run_of(job, ago=0, *, late=0, seconds=600, rows=None, columns=COLUMNS, sql=None, error=None, name=None, **more):
    minute, reads, writes = JOBS[job]
    start = TONIGHT + timedelta(days=-ago, minutes=minute + late)
    facets = {"schema": {"fields": [{"name": name, "type": kind} for name, kind in columns.items()]}}
    facets |= {"dbt_exposures": {"exposures": [{"name": "finance_dashboard"}]}} if job == "build_revenue" else {}
    output = table(writes, 1000 + 40 * (ago % 3) if rows is None else rows, **facets, **more.pop("facets", {}))
    query = (sql or SQL).format(day=start.date()) if job == "build_totals" else ""
    more |= {"ending": "FAIL", "errorMessage": {"message": error}} if error else {}
    inputs, outputs = [table(each) for each in more.pop("reads", reads)], [] if error else [output]
    return run_events(name or job, start, seconds, inputs, outputs, job_facets={"sql": {"query": query}}, **more)


def week(**tonight):
    """Each keyword gives a job's events for the last night, in place of its usual ones."""
    earlier = [event for ago in range(6, 0, -1) for job in JOBS for event in run_of(job, ago)]
    return earlier + [event for job in JOBS for event in tonight.get(job, run_of(job))]


def parts_of(events):
    return [part for event in events if (part := read_event(json.dumps(event)))]


def history_of(events):
    history = HistoryInMemory()
    for part in parts_of(events):
        history.add(part)
    return history


async def traced(events, text="Finance dashboard is wrong", promises=(), opened=OPENED, history=None):
    history, anchor = history or history_of(events), opened.timestamp()
    subject = await subject_of(Incident(number="INC1", short_description=text), history)
    reader = LineageReader(history, promises, clock=None)
    return await reader.trace(subject, anchor, time.monotonic() + 60, complaints_in(text), earliest_meant(text, anchor))
