"""A conversation in which the model may use tools, for a bounded number of rounds, before it answers."""

import asyncio
from collections.abc import Sequence
from typing import Generic

from agents.investigator.budget import ModelBudget, NoAnswerError, Shape, parsed
from agents.investigator.log_search import LogSearch
from agents.investigator.tools import Tool, run_tool
from agents.models import ToolCall, ToolResult
from agents.ports import LanguageModel
from agents.prompts import instructions

MOST_ROUNDS = 5
_CALLS_A_ROUND = 5
_CONCLUDE = "You may use no more tools. Answer now with what you have."


class Inquiry(Generic[Shape]):
    def __init__(
        self,
        model: LanguageModel,
        purpose: str,
        shape: type[Shape],
        tools: Sequence[Tool],
        log_search: LogSearch,
        model_budget: ModelBudget,
    ) -> None:
        tools = [tool for tool in tools if tool.is_offered(log_search)]
        self._conversation = model.converse(instructions(purpose), shape, [tool.spec for tool in tools])
        self._purpose = purpose
        self._shape = shape
        self._tools = tools
        self._log_search = log_search
        self._budget = model_budget
        self._rounds = 0
        self.cut_short_by: str | None = None
        """The cap that made it conclude early."""

    async def answer(self, text: str) -> Shape:
        """Raises `NoAnswerError`."""
        results: list[ToolResult] = []
        while True:
            self._rounds += 1
            # The tools stay in the request, since changing them would void the model's earlier thinking.
            ending = f"\n{_CONCLUDE}" if self.cut_short_by else ""
            reply = await self._budget.send(self._conversation, self._purpose, text + ending, results)
            if reply.stop != "tools":
                return parsed(reply, self._shape)
            if self.cut_short_by:
                raise NoAnswerError(f"It had not concluded by {self.cut_short_by}.")
            text, results = "", await self._run(reply.tool_calls)
            self.cut_short_by = await self._budget.cap_within(2, sum(len(result.text) for result in results))
            if self._rounds >= MOST_ROUNDS - 1:
                self.cut_short_by = self.cut_short_by or f"the cap of {MOST_ROUNDS} rounds"

    async def _run(self, calls: Sequence[ToolCall]) -> list[ToolResult]:
        async def run(number: int, call: ToolCall) -> ToolResult:
            if number >= _CALLS_A_ROUND:
                return ToolResult(call_id=call.id, text="Too many calls in one turn.", is_error=True)
            try:
                return await asyncio.wait_for(
                    run_tool(self._tools, self._log_search, call), self._budget.seconds_left / 2
                )
            except TimeoutError:
                return ToolResult(call_id=call.id, text="The tool ran out of time.", is_error=True)

        return await asyncio.gather(*(run(number, call) for number, call in enumerate(calls)))
