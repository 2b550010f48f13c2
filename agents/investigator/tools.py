"""What the model may do. Every tool only reads."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from agents.common.events import log_event
from agents.investigator.log_search import LogSearch
from agents.models import ToolCall, ToolResult, ToolSpec
from agents.ports import UpstreamError
from agents.redaction.masking import redact


class ToolError(Exception):
    """The message tells the model what to do otherwise."""


@dataclass(frozen=True)
class Tool:
    spec: ToolSpec
    run: Callable[[LogSearch, Any], Awaitable[str]]
    is_offered: Callable[[LogSearch], bool] = lambda log_search: True


def capped(lines: Sequence[str], most: int) -> list[str]:
    return [*lines[:most], *([f"Capped: {len(lines) - most} more are not shown."] if lines[most:] else [])]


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
