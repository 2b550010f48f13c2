"""Sends what the store says Slack is owed: urgent first, merged, paced, and never twice."""

import logging
from typing import Any

from agents.common.events import log_event
from agents.ports import UpstreamError
from blocks.common.kit import Message
from bot.observability.logs import run_context
from bot.outbox.drawing import Drawing
from bot.outbox.pacing import Pace
from bot.outbox.slack_sender import SlackError, SlackSender, slack_errors
from bot.slack_client.connection import Workspace
from storage.repositories.posts import Post, Posts, verdict_key
from storage.repositories.runs import Runs

_BROKEN_RETRY_SECONDS = 30
_TURNS_KEPT_FROM_PROGRESS = 3
# Sending the same thing again cannot mend these.
_HOPELESS = (
    "invalid_blocks", "msg_too_long", "msg_blocks_too_long", "cant_update_message", "edit_window_closed",
    "restricted_action_thread_locked", "cannot_reply_to_message",
)  # fmt: skip
_CARD_IS_GONE = ("message_not_found", "thread_not_found")


class Outbox(SlackSender):
    def __init__(self, posts: Posts, runs: Runs, workspace: Workspace, drawing: Drawing) -> None:
        super().__init__(posts, workspace)
        self._runs, self._drawing = runs, drawing
        self._messages, self._edits = Pace(per_minute=58, burst=4), Pace(per_minute=48, burst=8)
        self.problem = ""

    async def due(self) -> list[Post]:
        if self._messages.allows() and (message := await self.posts.next_message()):
            return [message] if self._messages.take() else []
        edit = self._edits.allows() and await self.posts.next_edit()
        return [edit] if edit and self._edits.take(keep=_TURNS_KEPT_FROM_PROGRESS * edit.is_progress) else []

    async def send(self, item: Post) -> None:
        client, content = self.workspace.client, await self._content(item)
        if item.ts:
            with slack_errors():
                sent = await client.chat_update(channel=item.channel, ts=item.ts, **content)
        else:
            async with self.marked(item, self.posts.swap_mark):
                with slack_errors():
                    sent = await client.chat_postMessage(
                        channel=item.channel,
                        thread_ts=item.thread_ts,
                        unfurl_links=False,
                        unfurl_media=False,
                        **content,
                    )
        await self.posts.mark_sent(item, sent["channel"], sent["ts"], item.revision)
        self.problem = ""
        run_id = item.id.removeprefix(verdict_key(""))
        if run_id != item.id and not item.ts and (run := await self._runs.get(run_id)):
            with run_context(run_id, run.incident_number):
                log_event("notification_sent", channel="slack", is_partial=run.status == "partial")

    def is_it(self, post: Post, message: dict[str, Any]) -> bool:
        return bool(message.get("bot_id")) and post.id in [block.get("block_id") for block in message.get("blocks", [])]

    async def postpone(self, item: Post, error: UpstreamError, seconds: float) -> None:
        self._note_problem(item, error)
        if error.failure == "rate_limited":
            (self._edits if item.ts else self._messages).hold(seconds)
        else:
            await self.posts.postpone(item, seconds)

    async def give_up(self, item: Post, error: UpstreamError) -> None:
        """Slack is where giving up would be said, so a ticket's posts stay owed for as long as anything may help."""
        code = self._note_problem(item, error)
        if code in _CARD_IS_GONE and item.incident_number:
            await self.posts.post_again(item.incident_number)
        elif code in _HOPELESS or not item.incident_number:
            await self.posts.mark_sent(item, item.channel, item.ts, item.revision)
        else:
            await self.posts.postpone(item, self.longest_wait if code else _BROKEN_RETRY_SECONDS)

    async def _content(self, post: Post) -> Message:
        message = post.content or await self._drawing.card(post.incident_number)
        first, *rest = message["blocks"]
        return message | {"blocks": [first | {"block_id": post.id}, *rest]}

    def _note_problem(self, post: Post, error: UpstreamError) -> str:
        """Gives Slack's code for it, if any."""
        if not isinstance(error, SlackError):
            return ""
        problem = str(error)
        if error.code in ("not_in_channel", "channel_not_found", "is_archived"):
            problem = f"ARIA cannot post in <#{post.channel}> ({error.code}); type /invite @ARIA there."
        if problem != self.problem:
            log_event("slack_failed", logging.WARNING, reason=problem, incident_number=post.incident_number)
        self.problem = problem
        return error.code
