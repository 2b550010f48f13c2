"""Sends each model a small request of the shape that its role sends."""

import time
from dataclasses import replace

from agents.investigator.conclusion import ConclusionWithFix
from agents.investigator.investigator import Review
from agents.investigator.log_tools import LOG_TOOLS
from agents.investigator.signal_tools import SIGNAL_TOOLS
from agents.models.dialogue import UNPRICED_USD
from agents.ports import LanguageModel
from bot.doctor.outcome import Outcome, outcome_of

_SYSTEM = "This is a test of the connection."
_REQUEST = "Call no tool. Give the shortest answer that fits the schema."
_REACHING = "Check its address, the network and any proxy."


async def check_model(model: LanguageModel, investigates: bool) -> list[Outcome]:
    tools = [tool.spec for tool in (*LOG_TOOLS, *SIGNAL_TOOLS)] if investigates else []
    doubts = []

    async def ask() -> str:
        began = time.monotonic()
        reply = await model.converse(_SYSTEM, ConclusionWithFix if investigates else Review, tools).send(_REQUEST)
        if reply.stop not in ("answered", "tools"):
            doubts.append(f"Its reply was of no use ({reply.stop}).")
        if reply.cost_usd is None:
            doubts.append(
                "The caps count it at ${} in and ${} out for a million tokens; set `price`.".format(*UNPRICED_USD)
            )
        asked = f"an answer schema and {len(tools)} tools" if tools else "an answer schema"
        cost = "" if reply.cost_usd is None else f", for ${reply.cost_usd:.3f}"
        return f"{reply.model} took {asked}, and replied in {time.monotonic() - began:.1f} s{cost}."

    outcome = await outcome_of(f"model {model.name}", ask(), {"unreachable": _REACHING, "timeout": _REACHING})
    return [replace(outcome, status="warn", detail=" ".join([outcome.detail, *doubts])) if doubts else outcome]
