"""A report in the making: which agent is at work, and what each has added."""

import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime

from agents.common.events import log_event
from agents.common.focus import Focus
from agents.investigator.budget import NoAnswerError
from agents.models import AgentStep, Evidence, Finding, Report
from agents.ports import Progress, UpstreamError
from agents.redaction.masking import redact


async def unwatched(report: Report) -> None:
    pass


class RunProgress:
    def __init__(self, report: Report, progress: Progress = unwatched) -> None:
        self.report = report
        self.verdict: tuple[tuple[Evidence, Focus], Finding] | None = None
        """The classifier's latest, with what it was given. Often nothing is added before it is asked again."""
        self._progress = progress

    def update(self, **fields: object) -> None:
        self.report = self.report.model_copy(update=fields)

    def tell(self, agent: str, detail: str) -> None:
        self._mark(agent, detail=detail)

    def verdict_on(self, evidence: Evidence, focus: Focus) -> Finding | None:
        return self.verdict[1] if self.verdict and self.verdict[0] == (evidence, focus) else None

    def has_failed(self, agent: str) -> bool:
        return any(step.agent == agent for step in self.report.failed_steps)

    @asynccontextmanager
    async def step(self, agent: str) -> AsyncIterator[None]:
        """An agent may work several times in a run, and its times add up."""
        before = self._step(agent)
        log_event("agent_started", agent_name=agent)
        self._mark(agent, state="running", started_at=before.started_at or datetime.now(UTC))
        if before.started_at is None:
            await self._progress(self.report)
        began, outcome = time.monotonic(), {"state": "done"}
        try:
            yield
        except Exception as error:  # noqa: BLE001  Whatever broke, people still get a card that says so.
            duration_ms = round((time.monotonic() - began) * 1000)
            expected, kind = isinstance(error, UpstreamError | NoAnswerError | TimeoutError), type(error).__name__
            detail = f"It stopped on an internal error ({kind}); see ARIA's log."
            log_event(
                "agent_failed",
                logging.ERROR,
                error=None if expected else error,
                agent_name=agent,
                duration_ms=duration_ms,
                error_class=kind,
            )
            detail = (redact(str(error)) or "It timed out.") if expected else detail
            failure = error.failure if isinstance(error, UpstreamError) else ""
            outcome = {"state": "failed", "detail": detail, "failure": failure}
        else:
            duration_ms = round((time.monotonic() - began) * 1000)
            log_event("agent_completed", agent_name=agent, duration_ms=duration_ms)
        self._mark(agent, duration_ms=before.duration_ms + duration_ms, **outcome)
        # Nobody could read the card as fast as the next agent starts, and that shows this one's end too.
        if before.is_advice or self.report.finding or self.has_failed(agent):
            await self._progress(self.report)

    def _step(self, agent: str) -> AgentStep:
        return next((step for step in self.report.steps if step.agent == agent), AgentStep(agent=agent))

    def _mark(self, agent: str, **fields: object) -> None:
        steps = {step.agent: step for step in self.report.steps} | {agent: self._step(agent).model_copy(update=fields)}
        self.update(steps=tuple(steps.values()))
