"""The specialists' data as tools for the model. It gives a name, and never a query."""

from collections.abc import Iterable

from pydantic import BaseModel, Field

from agents.classifier.anomalies import measurement
from agents.common.host_names import same_host
from agents.investigator.log_search import LogSearch
from agents.investigator.tools import Tool, capped
from agents.models import ToolSpec
from agents.prompts import describe_outcome, describe_record, tagged
from agents.specialists.panel import Signals
from agents.specialists.summaries import series_summary, trace_summary

_LONGEST_NAME = 300
_MOST_SERIES = 8
_MOST_NAMES = 60


class QueryMetrics(BaseModel):
    entity: str = Field(description="A host or service.")
    metric: str = Field(description="Part of a metric's name. Empty for all.")


class QueryTraces(BaseModel):
    service: str


async def _query_metrics(log_search: LogSearch, arguments: QueryMetrics) -> str:
    signals, healthy = await log_search.signals(arguments.entity[:_LONGEST_NAME])
    own = [each for each in signals.series if same_host(each.entity, arguments.entity)]
    if not own:
        return _nothing(signals, "Entities with metrics", (each.entity for each in signals.series))
    if not (wanted := [each for each in own if arguments.metric.lower() in each.metric.lower()]):
        return _nothing(signals, "Its metrics", (each.metric for each in own))
    usual = {(each.entity, each.metric): each.values for each in healthy.series}
    parts = [
        _citable(log_search, each.entity, each.metric, series_summary(each, usual.get((each.entity, each.metric), ())))
        for each in wanted[:_MOST_SERIES]
    ]
    if left_out := [each.metric for each in wanted[_MOST_SERIES:][:_MOST_NAMES]]:
        parts.append(tagged("sources", f"Not shown: {', '.join(left_out)}"))
    return "\n".join(parts)


async def _query_traces(log_search: LogSearch, arguments: QueryTraces) -> str:
    signals, healthy = await log_search.signals(arguments.service[:_LONGEST_NAME])
    services = sorted({span.service for span in (*signals.spans, *healthy.spans)})
    if (service := next((each for each in services if same_host(each, arguments.service)), None)) is None:
        return _nothing(signals, "Services with traces", services)
    lines = await log_search.workers.run(trace_summary, service, signals.spans, healthy.spans)
    return _citable(log_search, service, "traces", "\n".join(lines))


def _citable(log_search: LogSearch, entity: str, source: str, text: str) -> str:
    record = measurement(entity, source, text)
    return describe_record(log_search.records.add(record))


def _nothing(signals: Signals, title: str, names: Iterable[str]) -> str:
    listed = ", ".join(capped(list(dict.fromkeys(names)), _MOST_NAMES)) or "none"
    sources = tagged("sources", "\n".join([*map(describe_outcome, signals.outcomes), f"{title}: {listed}"]))
    return f"{sources}\nNothing was found by that name."


SIGNAL_TOOLS = (
    Tool(
        ToolSpec("query_metrics", "One host's or service's metrics around the incident.", QueryMetrics),
        _query_metrics,
        lambda log_search: log_search.has_signals("metrics"),
    ),
    Tool(
        ToolSpec("query_traces", "One service's calls and operations, timed against the baseline.", QueryTraces),
        _query_traces,
        lambda log_search: log_search.has_signals("traces"),
    ),
)
