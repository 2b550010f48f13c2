"""The advisers as tools for the model."""

from pydantic import BaseModel

from agents.advisers.advisers import Advisers
from agents.advisers.changes import changes_near
from agents.advisers.impact import impact_of
from agents.investigator.log_search import LogSearch
from agents.investigator.tools import Tool, capped
from agents.models import ToolSpec
from agents.prompts import describe_change, describe_memory, tagged
from agents.redaction.masking import redact

_MOST_RESULTS = 3
_LONGEST_SECTION = 1_500


class Words(BaseModel):
    words: str


class Item(BaseModel):
    name: str


def advice_tools(advisers: Advisers) -> list[Tool]:
    memories, runbooks, cmdb, changes = advisers.memories, advisers.runbooks, advisers.cmdb, advisers.changes

    async def search_history(_: LogSearch, arguments: Words) -> str:
        found = await memories.search(arguments.words[:300]) if memories else ()
        return _advice(capped([describe_memory(memory) for memory in found], _MOST_RESULTS))

    async def search_runbooks(_: LogSearch, arguments: Words) -> str:
        found = await runbooks.search(arguments.words[:300]) if runbooks else ()
        return _advice(capped([f"{each.title}\n{each.section[:_LONGEST_SECTION]}" for each in found], _MOST_RESULTS))

    async def list_changes(log_search: LogSearch, arguments: Item) -> str:
        found = await changes_near([arguments.name[:200]], log_search.anchor, cmdb, changes) if cmdb and changes else ()
        return _advice([describe_change(change) for change in found])

    async def list_impact(log_search: LogSearch, arguments: Item) -> str:
        impact = cmdb and await impact_of([arguments.name[:200]], log_search.report.incident.priority, cmdb)
        return _advice(
            capped([f"{each.name}, owned by {each.owner or 'unknown'}" for each in impact.services], 20)
            if impact
            else []
        )

    offered = (
        (
            memories,
            Tool(ToolSpec("search_history", "Search earlier incidents and their fixes.", Words), search_history),
        ),
        (runbooks, Tool(ToolSpec("search_runbooks", "Search the runbooks.", Words), search_runbooks)),
        (
            cmdb and changes,
            Tool(ToolSpec("list_changes", "Recent changes on an item and its neighbours.", Item), list_changes),
        ),
        (cmdb, Tool(ToolSpec("list_impact", "The services downstream of an item.", Item), list_impact)),
    )
    return [tool for needed, tool in offered if needed]


def _advice(lines: list[str]) -> str:
    return tagged("advice", redact("\n".join(lines)) or "Nothing was found.")
