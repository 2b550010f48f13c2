"""The outbox's slow lane. A chart is shared as a picture at most once; whatever goes wrong, its words go instead."""

import asyncio
import logging
from typing import Any

from agents.common.events import log_event
from agents.models import Chart
from agents.ports import UpstreamError
from blocks.charts.chart_image import chart_png
from blocks.slack.chart import alt_text
from bot.slack_client.connection import MAY_HAVE_ARRIVED, SLACK_FAILURES, Workspace, error_code, retry_after
from bot.slack_client.history import find_sent
from bot.slack_client.uploads import upload
from storage.drivers.database import now_ms
from storage.repositories.posts import Post, Posts

_IDLE_SECONDS = 0.5
_BETWEEN_SECONDS = 1
_RETRY_SECONDS = 10
SHARING_SECONDS = 15
"""Slack shares a file some time after it has answered, so looking for one sooner proves nothing."""


class Charts:
    def __init__(self, posts: Posts, workspace: Workspace) -> None:
        self._posts = posts
        self._workspace = workspace

    async def send_next(self) -> float:
        """Gives the seconds to wait before the next."""
        if not (post := await self._posts.next_chart()):
            return _IDLE_SECONDS
        try:
            await (self._settle(post, post.attempted_at) if post.attempted_at else self._share(post))
        except SLACK_FAILURES as error:
            if (code := error_code(error)) == "ratelimited":
                return retry_after(error) or _RETRY_SECONDS
            if post.attempted_at and code in MAY_HAVE_ARRIVED:
                await self._posts.postpone(post.key, _RETRY_SECONDS)
            else:
                await self._fall_back(post, f"Slack refused it ({code})." if code else "Slack is not answering.")
        except UpstreamError as error:
            await self._fall_back(post, str(error))
        except Exception as error:  # noqa: BLE001  One chart that cannot be drawn must not hold up the rest.
            await self._fall_back(post, "It could not be drawn.", error)
        return _BETWEEN_SECONDS

    async def _share(self, post: Post) -> None:
        content = post.content or {}
        chart = Chart.model_validate(content["chart"])
        png = await asyncio.to_thread(chart_png, chart)
        # Until it is completed a file is seen by nobody, so these steps are safe to repeat.
        file_id = await upload(self._workspace, _file_name(post), png, alt_text(chart))
        if not await self._posts.begin_attempt(post.key):
            return
        try:
            await self._workspace.client.files_completeUploadExternal(
                files=[{"id": file_id, "title": chart.title or None}],
                channel_id=post.channel,
                thread_ts=post.thread_ts,
                initial_comment=content["text"],
            )
        except SLACK_FAILURES as error:
            if error_code(error) in MAY_HAVE_ARRIVED:
                return  # The attempt stays open, and the next turn settles it.
            await self._posts.end_attempt(post.key)
            raise
        # Slack does not say which message it made, so the file's id stands for it.
        await self._posts.mark_sent(post, post.channel, file_id, post.revision)

    async def _settle(self, post: Post, attempted_at: int) -> None:
        if (wait := SHARING_SECONDS - (now_ms() - attempted_at) / 1000) > 0:
            await self._posts.postpone(post.key, wait)
            return

        def is_it(message: dict[str, Any]) -> bool:
            is_ours = bool(message.get("bot_id")) or message.get("user") == self._workspace.bot_user_id
            return is_ours and any(file.get("name") == _file_name(post) for file in message.get("files", []))

        if ts := await find_sent(self._workspace.client, post, attempted_at, is_it):
            await self._posts.mark_sent(post, post.channel, ts, post.revision)
        else:
            await self._fall_back(post, "The upload was interrupted.")

    async def _fall_back(self, post: Post, reason: str, error: Exception | None = None) -> None:
        log_event(
            "chart_sent_as_text", logging.WARNING, error=error, reason=reason, incident_number=post.incident_number
        )
        await self._posts.drop_picture(post)


def _file_name(post: Post) -> str:
    return f"{post.key.replace(':', '-')}.png"
