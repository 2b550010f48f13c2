"""A pipeline has no output and no log. Why it failed is in its events."""

from datetime import UTC, datetime

from agents.models import Reference, RunFacts
from agents.ports import LogFile, LogListing
from connectors.logs.databricks.api import Api
from connectors.logs.databricks.pipeline_shapes import PipelineEvent
from connectors.logs.runs import Gaps

UPDATE = "databricks_update"


async def read_update(api: Api, reference: Reference, host: str, gaps: Gaps) -> LogListing:
    query, update = f"events of update {reference.value}", await api.update(reference.within, reference.value)
    if update is None or not update.has_failed:
        return LogListing([], query)
    events, is_cut = await api.pipeline_events(reference.within, update.created, datetime.now(UTC))
    own = [event for event in events if event.origin.get("update_id") == update.update_id]
    name = next((event.origin["pipeline_name"] for event in own if event.origin.get("pipeline_name")), reference.within)
    files = events_file(host, "events", own, is_cut and len(own) == len(events), gaps)
    state = LogFile.of_text(host, "states", f"The update is in state {update.state}\n", is_failed_run=True)
    return LogListing([state, *files], query, str(gaps), run=RunFacts(title=f"pipeline {name}"))


def events_file(host: str, path: str, events: list[PipelineEvent], is_cut: bool, gaps: Gaps) -> list[LogFile]:
    if is_cut:
        gaps.append(f"read only the pipeline's first {len(events)} warnings and errors")
    records = [(event.timestamp, str(event)) for event in events]
    return [LogFile.of_records(host, path, records, is_failed_run=True)] if records else []
