"""How ARIA itself is doing, for `/aria status` and the health route."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from agents.models import OperatingMode
from agents.pipeline import Pipeline
from blocks.common.kit import line
from blocks.slack.notices import Status
from bot.health.model_check import ModelCheck
from bot.health.storage_watch import StorageWatch
from bot.intake.poller import Poller
from bot.outbox.slack import Outbox
from storage.store import Deliveries, Pause, Posts, Proposals, Runs, Truths

STALLED_AFTER_SECONDS = 300
"""Longer than a poll takes to fail, however slowly ServiceNow refuses it."""


async def _always() -> bool:
    return True


@dataclass(frozen=True)
class Health:
    deliveries: Deliveries
    pause: Pause
    posts: Posts
    proposals: Proposals
    runs: Runs
    truths: Truths
    pipeline: Pipeline
    outbox: Outbox
    poller: Poller
    storage: StorageWatch
    mode: OperatingMode
    is_leader: Callable[[], bool] = lambda: True
    """Only the leader polls."""
    is_listening: Callable[[], Awaitable[bool]] = _always
    model_check: ModelCheck = field(default_factory=ModelCheck)

    def readiness(self) -> dict[str, bool]:
        return {
            "agent1": not (self.poller.problem or self.storage.problem),
            "agent2": self.pipeline.reads_logs,
            "agent3": True,  # The signatures need nothing from outside.
            "agent4": not (self.outbox.problem or self.storage.problem),
        }

    async def faults(self) -> list[str]:
        """What a restart may mend. An upstream's outage is not among them."""
        faults = [] if await self.is_listening() else ["The Slack socket has gone deaf."]
        if self.storage.problem or not (self.poller.settings.assignment_groups and self.is_leader()):
            self.poller.due_at = time.monotonic()  # No poll is owed, and a new leader starts with a clean slate.
        elif time.monotonic() - self.poller.due_at > STALLED_AFTER_SECONDS:
            faults.append("The poller has stalled.")
        return faults

    async def status(self) -> Status:
        sources = [source.name for source in self.pipeline.extractor.sources]
        no_sources = "" if self.readiness()["agent2"] else "conf.yaml lists no `sources`, so there are no logs to read."
        latest = await self.truths.latest(5)
        model_problem = await self.model_check.problem(latest, self.runs)
        problems = (self.storage.problem, self.poller.problem, model_problem, *await self.deliveries.problems())
        elsewhere = [line(problem, 300) for problem in problems]
        return Status(
            mode=self.mode,
            model=self.pipeline.investigator.model.name if self.pipeline.investigator else None,
            sources=sources,
            polling=self._polling(),
            running=len(await self.runs.unfinished()),
            awaiting_approval=await self.proposals.count("waiting"),
            unsent=await self.posts.unsent(),
            problems=list(filter(None, [self.outbox.problem, *elsewhere, no_sources])),
            paused_by=await self.pause.by(),
            latest=[truth.report for truth in latest],
        )

    def _polling(self) -> str:
        groups, last = self.poller.settings.assignment_groups, self.poller.last_success
        if groups is None:
            return "off"
        scope = "all groups" if groups == "all" else ", ".join(groups)
        return f"{scope}, last at {last:%H:%M:%S} UTC" if last else f"{scope}, none has succeeded yet"
