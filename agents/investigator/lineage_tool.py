"""The lineage walks as a tool for the model, where the ticket names something in the lineage."""

import time

from pydantic import BaseModel, Field

from agents.comparer.lineage.naming import subject_of
from agents.comparer.lineage.reader import LineageReader
from agents.investigator.log_search import LogSearch
from agents.investigator.tools import Tool, ToolError
from agents.models import Incident, ToolSpec
from agents.prompts import describe_comparison, describe_record
from agents.prompts.citable import records_of
from agents.prompts.comparisons import trimmed

_SECONDS = 5


class TraceLineage(BaseModel):
    name: str = Field(description="A table, dashboard, test or job.")


def lineage_tool(reader: LineageReader) -> Tool:
    async def trace(log_search: LogSearch, arguments: TraceLineage) -> str:
        if (subject := await subject_of(Incident(number="", ci=arguments.name[:300]), reader.history)) is None:
            raise ToolError("The lineage has nothing by that name.")
        if not (found := await reader.trace(subject, log_search.anchor.timestamp(), time.monotonic() + _SECONDS)):
            return "No run is known of any job upstream of it."
        records = log_search.records.add_all(record for each in found for record in records_of(trimmed(each)))
        summaries = (describe_comparison(each, log_search.records) for each in found)
        return "\n".join([*summaries, *map(describe_record, records)])

    purpose = "Walk upstream to the first run that differs from its good ones, and list what is hit downstream of that."

    def is_offered(log_search: LogSearch) -> bool:
        return any(each.reader == reader.name for each in log_search.evidence().comparisons)

    return Tool(ToolSpec("trace_lineage", purpose, TraceLineage), trace, is_offered)
