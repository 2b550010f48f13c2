"""The stages that another ARIA, or an API caller's own output, can stand in for."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from agents.common.windows import WindowRequest
from agents.models import Report
from agents.ports import Ledger
from agents.progress import RunProgress

StageName = Literal["reader", "extractor", "classifier", "investigator"]
_OUTPUT = {"reader": "targets", "extractor": "evidence", "classifier": "finding"}
_SPARED_BY: dict[str, tuple[StageName, ...]] = {
    "targets": ("reader",),
    "evidence": ("extractor",),
    "finding": ("extractor", "classifier", "investigator"),
}


@dataclass(frozen=True)
class Request:
    window: WindowRequest
    ledger: Ledger | None = None


Stage = Callable[[RunProgress, Request], Awaitable[None]]
"""Adds its output to the report, or a failed step."""


async def nothing_to_do(run: RunProgress, request: Request) -> None:
    pass


def remote_stage(name: StageName, ask: Callable[[Report, WindowRequest], Awaitable[object]]) -> dict[StageName, Stage]:
    """`ask` raises `UpstreamError`. Another ARIA's classifier has asked its own model."""

    async def stage(run: RunProgress, request: Request) -> None:
        async with run.step(name):
            run.update(**{_OUTPUT[name]: await ask(run.report, request.window)})

    return {name: stage, "investigator": nothing_to_do} if name == "classifier" else {name: stage}


def supplied_stages(report: Report) -> Mapping[StageName, Stage]:
    """Those whose output the report came with."""
    return {name: nothing_to_do for part in report.supplied for name in _SPARED_BY.get(part, ())}
