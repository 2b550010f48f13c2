"""The lineage walks as a tool for the model, where the ticket names something in the lineage."""

import time
from collections.abc import Iterator

from pydantic import BaseModel, Field

from agents.comparer.lineage.naming import subject_of
from agents.comparer.lineage.reader import LineageReader
from agents.investigator.log_search import LogSearch
from agents.investigator.tools import Tool, ToolError
from agents.models import Comparison, Incident, ToolSpec
from agents.prompts import describe_record, tagged

_SECONDS = 5
_MOST_EXPOSURES = 20


class TraceLineage(BaseModel):
    name: str = Field(description="A table, dashboard, test or job.")


def lineage_tool(reader: LineageReader) -> Tool:
    async def trace(log_search: LogSearch, arguments: TraceLineage) -> str:
        if (subject := await subject_of(Incident(number="", ci=arguments.name[:300]), reader.history)) is None:
            raise ToolError("The lineage has nothing by that name.")
        if not (found := await reader.trace(subject, log_search.anchor.timestamp(), time.monotonic() + _SECONDS)):
            return "No run is known of any job upstream of it."
        proofs = [record for one in found for each in one.differences[:2] for record in (each.tonight, each.before)]
        records = {
            each.id: log_search.records.setdefault(each.id, each) for each in (*proofs, found[0].last_record) if each
        }
        summary = tagged("lineage", "\n".join(line for each in found for line in _lines(each)))
        return "\n".join([summary, *map(describe_record, records.values())])

    purpose = "Walk upstream to the first run that differs from its good ones, and list what is hit downstream of that."

    def is_offered(log_search: LogSearch) -> bool:
        return any(each.reader == reader.name for each in log_search.evidence().comparisons)

    return Tool(ToolSpec("trace_lineage", purpose, TraceLineage), trace, is_offered)


def _lines(comparison: Comparison) -> Iterator[str]:
    yield from (each.summary for each in comparison.differences)
    if not comparison.differences:
        yield f"No difference in {comparison.compared}, against {comparison.good_runs} good runs."
    if comparison.gap:
        yield f"Only a part was read: {comparison.gap}."
    if comparison.impact and comparison.impact.services:
        yield f"Downstream: {', '.join(each.name for each in comparison.impact.services[:_MOST_EXPOSURES])}"
