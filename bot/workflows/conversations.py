"""Answers a stored question: shows that ARIA is at work, and sends the reply where it may be seen."""

import asyncio
import logging
import warnings
from contextlib import suppress
from dataclasses import dataclass

from agents.common.events import log_event
from agents.models import Answer
from bot.slack_client.access import Access
from bot.slack_client.connection import SLACK_FAILURES, Workspace
from bot.workflows.replies import Replies, Reply
from storage.repositories.questions import Question
from storage.store import Questions

_STATUS_SECONDS = 2
# The SDK points to agents.sessions.setStatus, which works only for an app that is declared an agent.
warnings.filterwarnings("ignore", "assistant.threads.setStatus is deprecated")


@dataclass(frozen=True)
class Conversations:
    workspace: Workspace
    access: Access
    questions: Questions
    replies: Replies

    async def answer(self, question_id: str) -> None:
        question = await self.questions.get(question_id)
        if question is None or question.is_answered:
            return
        if refusal := await self.replies.refusal(question, question.card_of):
            await self._deliver(question, refusal)
            return
        is_shown = self._is_shared(question, None)
        reply, _ = await asyncio.gather(self.replies.to(question), self._set_status(question, is_shown, "is thinking…"))
        if not await self._deliver(question, reply):
            # Slack clears it when a reply is posted, and a private one is not.
            await self._set_status(question, is_shown, "")

    async def give_up(self, question_id: str, activity: str, reason: str) -> None:
        log_event("question_failed", logging.ERROR, reason=reason)
        if question := await self.questions.get(question_id):
            await self._deliver(question, Reply.of(Answer(text="That failed inside ARIA, and its log has the reason.")))

    async def _set_status(self, question: Question, is_shown: bool, status: str) -> None:
        if is_shown and question.thread_ts:
            with suppress(*SLACK_FAILURES):
                async with asyncio.timeout(_STATUS_SECONDS):
                    await self.workspace.client.assistant_threads_setStatus(
                        channel_id=question.channel, thread_ts=question.thread_ts, status=status
                    )

    def _is_shared(self, question: Question, home: str | None) -> bool:
        """Evidence goes only to its card's channel and to the person who asked."""
        channels = [home] if home else self.workspace.channel_ids.values()
        return question.channel in channels or bool(question.card_of) or question.channel.startswith("D")

    async def _deliver(self, question: Question, reply: Reply) -> bool:
        """Whether it is posted for all to see."""
        home = await self.access.channel_of(reply.subject.incident_number if reply.subject else "")
        is_shared = not reply.is_refusal and self._is_shared(question, home)
        posted = reply.message if is_shared else None
        await self.questions.close(question, reply.said, posted, reply.subject, reply.another_look)
        if not is_shared:
            # A private reply is not shown in a thread that does not exist yet.
            thread_ts = None if question.id == f"{question.channel}:{question.thread_ts}" else question.thread_ts
            with suppress(*SLACK_FAILURES):
                await self.workspace.client.chat_postEphemeral(
                    channel=question.channel, user=question.asked_by, thread_ts=thread_ts, **reply.message
                )
        return is_shared
