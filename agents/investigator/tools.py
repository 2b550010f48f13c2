"""What the model may do. Every tool only reads."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from agents.common.events import log_event
from agents.investigator.log_search import LogSearch, Look
from agents.models import ToolCall, ToolResult, ToolSpec, Window
from agents.ports import UpstreamError
from agents.prompts import describe_outcome, describe_record, tagged
from agents.redaction.masking import redact

_LONGEST_RESULT = 7_000
_MOST_RELATIONS = 40


class ToolError(Exception):
    """The message tells the model what to do otherwise."""


@dataclass(frozen=True)
class Tool:
    spec: ToolSpec
    run: Callable[[LogSearch, Any], Awaitable[str]]
    is_offered: Callable[[LogSearch], bool] = lambda log_search: True


class SearchLogs(BaseModel):
    host: str
    words: list[str] = Field(description="A record must hold them all. Leave empty for the most telling records.")
    start: str = Field(description="UTC, as HH:MM or ISO 8601. Empty for the incident's window.")
    end: str


class ReadAround(BaseModel):
    record_id: str


class LookUpItem(BaseModel):
    name: str


async def _search_logs(log_search: LogSearch, arguments: SearchLogs) -> str:
    if (target := await log_search.target(arguments.host[:300])) is None:
        raise ToolError("No configured source covers that host, so it cannot be read.")
    start, end = (
        log_search.time_of(text) if text else default
        for text, default in ((arguments.start, log_search.window.start), (arguments.end, log_search.window.end))
    )
    if (arguments.start and not start) or (arguments.end and not end) or (start and end and start > end):
        raise ToolError("Give start before end, as HH:MM or ISO 8601, within a week of the incident.")
    words = [word for word in arguments.words if word.strip()]
    return _described(await log_search.search([target], words, Window(start=start, end=end)))


async def _read_around(log_search: LogSearch, arguments: ReadAround) -> str:
    if (record := log_search.records.get(arguments.record_id)) is None:
        raise ToolError("There is no record with that id.")
    return _described(await log_search.around(record))


async def _look_up_item(log_search: LogSearch, arguments: LookUpItem) -> str:
    if log_search.cmdb is None:
        raise ToolError("There is no CMDB here.")
    items = await log_search.cmdb.find_items([arguments.name[:200]])
    if not items:
        return "The CMDB has no such item."
    item, relations = items[0], await log_search.cmdb.relations(items[0])
    lines = [f"{item.name}: {item.ci_class}, address {item.address or 'unknown'}, owner {item.owner or 'unknown'}"]
    lines += [f"{each.role}: {each.item.name} ({each.item.ci_class})" for each in relations[:_MOST_RELATIONS]]
    return tagged("cmdb", redact("\n".join(lines)))


def _described(look: Look) -> str:
    parts = [tagged("sources", "\n".join(map(describe_outcome, look.outcomes)) or "Its source is not available.")]
    for record in map(describe_record, look.records):
        if sum(map(len, parts)) + len(record) <= _LONGEST_RESULT:
            parts.append(record)
    return "\n".join(parts if look.records else [*parts, "No record was found."])


TOOLS = (
    Tool(ToolSpec("search_logs", "Search one host's logs by plain words and time.", SearchLogs), _search_logs),
    Tool(ToolSpec("read_around", "Read the records just before and after one, in its file.", ReadAround), _read_around),
    Tool(
        ToolSpec("look_up_item", "Look up a host, service or cluster and its neighbours in the CMDB.", LookUpItem),
        _look_up_item,
    ),
)


async def run_tool(tools: Sequence[Tool], log_search: LogSearch, call: ToolCall) -> ToolResult:
    tool = next((tool for tool in tools if tool.spec.name == call.name), None)
    try:
        if tool is None:
            raise ToolError("There is no such tool.")
        return ToolResult(
            call_id=call.id, text=await tool.run(log_search, tool.spec.arguments.model_validate(call.arguments))
        )
    except ValidationError:
        problem = "The arguments do not fit the tool's schema."
    except (ToolError, UpstreamError) as error:
        problem = redact(str(error))
    except Exception as error:  # noqa: BLE001  The model can still conclude without this one answer.
        log_event("tool_failed", logging.ERROR, error=error, tool=call.name)
        problem = "The tool failed."
    return ToolResult(call_id=call.id, text=problem, is_error=True)
