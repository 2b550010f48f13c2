"""A report in the making: which agent is at work, and what each has added."""

import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime

from agents.common.events import log_event
from agents.investigator.budget import NoAnswerError
from agents.models import AgentStep, Report
from agents.ports import Progress, UpstreamError
from agents.redaction.masking import redact


class RunProgress:
    def __init__(self, report: Report, progress: Progress) -> None:
        self.report = report
        self._progress = progress

    def update(self, **fields: object) -> None:
        self.report = self.report.model_copy(update=fields)

    async def tell(self, agent: str, detail: str) -> None:
        await self._mark(agent, detail=detail)

    @asynccontextmanager
    async def step(self, agent: str) -> AsyncIterator[None]:
        log_event("agent_started", agent_name=agent)
        await self._mark(agent, state="running", detail="", started_at=datetime.now(UTC))
        began = time.monotonic()
        try:
            yield
        except Exception as error:  # noqa: BLE001  Whatever broke, people still get a card that says so.
            duration_ms = round((time.monotonic() - began) * 1000)
            expected, kind = isinstance(error, UpstreamError | NoAnswerError | TimeoutError), type(error).__name__
            detail = (
                (redact(str(error)) or "It timed out.")
                if expected
                else f"It stopped on an internal error ({kind}); see ARIA's log."
            )
            trace = None if expected else error
            log_event(
                "agent_failed", logging.ERROR, error=trace, agent_name=agent, duration_ms=duration_ms, error_class=kind
            )
            failure = error.failure if isinstance(error, UpstreamError) else ""
            await self._mark(agent, state="failed", detail=detail, duration_ms=duration_ms, failure=failure)
        else:
            duration_ms = round((time.monotonic() - began) * 1000)
            log_event("agent_completed", agent_name=agent, duration_ms=duration_ms)
            await self._mark(agent, state="done", duration_ms=duration_ms)

    async def _mark(self, agent: str, **fields: object) -> None:
        steps = {step.agent: step for step in self.report.steps}
        steps[agent] = steps.get(agent, AgentStep(agent=agent)).model_copy(update=fields)
        self.update(steps=tuple(steps.values()))
        await self._progress(self.report)
