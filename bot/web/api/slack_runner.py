"""A run that the API starts in the bot. It is as durable as any other, and goes on if the caller hangs up."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace

from agents.common.windows import WindowRequest
from agents.models import Report
from agents.ports import UpstreamError
from blocks.envelope.shapes import Notification
from bot.intake.intake import Intake
from storage.repositories.posts import card_key, verdict_key
from storage.repositories.runs import Run
from storage.store import Posts, Runs, Truths

RUN_SECONDS = 300
_SLACK_SECONDS = 15
_LOOK_EVERY_SECONDS = 0.1


@dataclass(frozen=True)
class SlackRunner:
    posts: Posts
    runs: Runs
    truths: Truths
    intake: Intake
    channel = "slack"

    async def run(self, report: Report, window: WindowRequest, is_delegated: bool) -> tuple[Run, Notification]:
        number = report.incident.number
        try:
            async with asyncio.timeout(RUN_SECONDS):
                # A run that is still going has no verdict yet to compare this one's with.
                if shown := await self.runs.shown(number):
                    await self._ended(shown.run_id)
                run = await self._ended(await self.intake.admit_from_api(report, window))
        except TimeoutError:
            raise UpstreamError("timeout", f"A run of {number} is still going; follow it in /api/v1/runs.") from None
        if (truth := await self.truths.of_run(run.run_id)) and not truth.rejection:
            truth = await self.truths.of(number)
        if truth and truth.rejection:
            run = replace(
                run,
                report=run.report.model_copy(update={"finding": truth.report.finding, "advice": truth.report.advice}),
            )
        with suppress(TimeoutError):
            async with asyncio.timeout(_SLACK_SECONDS):
                return run, await self._delivered(number)
        return run, Notification(notification_sent=False)

    async def _ended(self, run_id: str) -> Run:
        """Another replica may be doing the work, so only the store can tell."""
        while True:
            if (run := await self.runs.get(run_id)) and run.status != "running":
                return run
            await asyncio.sleep(_LOOK_EVERY_SECONDS)

    async def _delivered(self, number: str) -> Notification:
        while True:
            shown = await self.runs.shown(number)
            verdict = await self.posts.get(verdict_key(shown.run_id)) if shown else None
            # A folded ticket's verdict is never posted if it was rejected meanwhile.
            is_said = verdict.ts if verdict else shown and shown.status != "running"
            if is_said and (card := await self.posts.get(card_key(number))) and card.ts:
                return Notification(
                    notification_sent=True, channels=("slack",), slack_message_ts=card.ts, slack_channel=card.channel
                )
            await asyncio.sleep(_LOOK_EVERY_SECONDS)
