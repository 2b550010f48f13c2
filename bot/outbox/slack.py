"""Sends what the store says Slack is owed: urgent first, merged, paced, and never twice."""

import logging
from typing import Any

from slack_sdk.errors import SlackApiError

from agents.common.events import log_event
from blocks.common.kit import Message
from bot.observability.logs import run_context
from bot.outbox.charts import Charts
from bot.outbox.drawing import Drawing
from bot.outbox.pacing import Pace
from bot.slack_client.connection import MAY_HAVE_ARRIVED, SLACK_FAILURES, Workspace, error_code, retry_after
from bot.slack_client.history import find_sent
from storage.drivers.database import StorageError
from storage.repositories.posts import Post, verdict_key
from storage.store import Store

_IDLE_SECONDS = 0.1
_RETRY_SECONDS = 2
_BROKEN_RETRY_SECONDS = 30
_TURNS_KEPT_FROM_PROGRESS = 3
# Sending the same thing again cannot mend these.
_HOPELESS = (
    "invalid_blocks", "msg_too_long", "msg_blocks_too_long", "cant_update_message", "edit_window_closed",
    "restricted_action_thread_locked", "cannot_reply_to_message",
)  # fmt: skip
_CARD_IS_GONE = ("message_not_found", "thread_not_found")


class Outbox:
    def __init__(self, store: Store, workspace: Workspace, drawing: Drawing) -> None:
        self._store = store
        self._client = workspace.client
        self._drawing = drawing
        self._posts = Pace(per_minute=58, burst=4)
        self._edits = Pace(per_minute=48, burst=8)
        self.problem = ""
        self.charts = Charts(store.posts, workspace)
        """It has a loop of its own, since an upload may take seconds."""

    async def send_next(self) -> float:
        """Gives the seconds to wait before the next."""
        posts = self._store.posts
        if (message := await posts.next_message()) and self._posts.take():
            await self._deliver(message, self._posts)
        if (edit := await posts.next_edit()) and self._edits.take(keep=_TURNS_KEPT_FROM_PROGRESS * edit.is_progress):
            await self._deliver(edit, self._edits)
        return _IDLE_SECONDS

    async def _deliver(self, post: Post, pace: Pace) -> None:
        try:
            await (self._edit(post, post.ts) if post.ts else self._post(post))
        except SLACK_FAILURES as error:
            await self._recover(post, pace, error)
        except StorageError:
            raise
        except Exception as error:  # noqa: BLE001  One card that cannot be drawn must not hold up the rest.
            log_event("post_failed", logging.ERROR, error=error, incident_number=post.incident_number)
            await self._store.posts.postpone(post.key, _BROKEN_RETRY_SECONDS)
        else:
            self.problem = ""

    async def _edit(self, post: Post, ts: str) -> None:
        await self._client.chat_update(channel=post.channel, ts=ts, **await self._content(post))
        await self._store.posts.mark_sent(post, post.channel, ts, post.revision)

    async def _post(self, post: Post) -> None:
        posts = self._store.posts
        if post.attempted_at and (ts := await self._find_earlier_attempt(post, post.attempted_at)):
            # A card may have changed since it went up, so it stays owed a redraw.
            await posts.mark_sent(post, post.channel, ts, post.revision - (post.content is None or post.revision > 1))
            return
        content = await self._content(post)
        if not await posts.begin_attempt(post.key):
            return
        try:
            sent = await self._client.chat_postMessage(
                channel=post.channel, thread_ts=post.thread_ts, unfurl_links=False, unfurl_media=False, **content
            )
        except SlackApiError as error:
            if error_code(error) not in MAY_HAVE_ARRIVED:
                await posts.end_attempt(post.key)
            raise
        await posts.mark_sent(post, sent["channel"], sent["ts"], post.revision)
        run = await self._store.runs.shown(post.incident_number)
        if run and post.key == verdict_key(run.run_id):
            with run_context(run.run_id, run.incident_number):
                log_event("notification_sent", channel="slack", is_partial=run.status == "partial")

    async def _content(self, post: Post) -> Message:
        message = post.content or await self._drawing.card(post.incident_number)
        first, *rest = message["blocks"]
        return {"text": message["text"], "blocks": [first | {"block_id": post.key}, *rest]}

    async def _find_earlier_attempt(self, post: Post, attempted_at: int) -> str | None:
        def is_it(message: dict[str, Any]) -> bool:
            block_ids = [block.get("block_id") for block in message.get("blocks", [])]
            return bool(message.get("bot_id")) and post.key in block_ids

        return await find_sent(self._client, post, attempted_at, is_it)

    async def _recover(self, post: Post, pace: Pace, error: Exception) -> None:
        code, posts = error_code(error), self._store.posts
        problem = f"Slack refused a message ({code})." if code else "Slack is not answering."
        if code in ("not_in_channel", "channel_not_found", "is_archived"):
            problem = f"ARIA cannot post in <#{post.channel}> ({code}); type /invite @ARIA there."
        if problem != self.problem:
            log_event("slack_failed", logging.WARNING, reason=problem, incident_number=post.incident_number)
        self.problem = problem
        if code in _CARD_IS_GONE and post.incident_number:
            await posts.post_again(post.incident_number)
        elif code in _HOPELESS or (not post.incident_number and code not in (*MAY_HAVE_ARRIVED, "ratelimited")):
            await posts.mark_sent(post, post.channel, post.ts, post.revision)
        elif code == "ratelimited":
            pace.hold(retry_after(error) or _RETRY_SECONDS)
        else:
            await posts.postpone(post.key, _RETRY_SECONDS)
