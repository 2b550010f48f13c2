"""The outbox's slow lane. A chart is shared as a picture at most once; whatever goes wrong, its words go instead."""

import asyncio
import logging
from typing import Any

from agents.common.events import log_event
from agents.models import Chart
from agents.ports import UpstreamError
from blocks.charts.chart_image import chart_png
from blocks.slack.chart import alt_text
from bot.outbox.slack_sender import SlackSender, slack_errors
from bot.slack_client.uploads import upload
from storage.repositories.posts import Post

BETWEEN_SECONDS = 1.0


class Charts(SlackSender):
    longest_wait = 10

    async def due(self) -> list[Post]:
        return [post] if (post := await self.posts.next_chart()) else []

    async def send(self, item: Post) -> None:
        if item.attempted_at:
            raise UpstreamError("rejected", "The upload was interrupted.")
        content = item.content or {}
        chart = Chart.model_validate(content["chart"])
        png = await asyncio.to_thread(chart_png, chart)
        # Until it is completed a file is seen by nobody, so these steps are safe to repeat.
        with slack_errors():
            file_id = await upload(self.workspace, _file_name(item), png, alt_text(chart))
        async with self.marked(item, self.posts.swap_mark):
            with slack_errors(may_finish_later=True):  # Slack shares a file some time after it has answered.
                await self.workspace.client.files_completeUploadExternal(
                    files=[{"id": file_id, "title": chart.title or None}],
                    channel_id=item.channel,
                    thread_ts=item.thread_ts,
                    initial_comment=content["text"],
                )
        # Slack does not say which message it made, so the file's id stands for it.
        await self.posts.mark_sent(item, item.channel, file_id, item.revision)
        await asyncio.sleep(BETWEEN_SECONDS)

    def is_it(self, post: Post, message: dict[str, Any]) -> bool:
        is_ours = bool(message.get("bot_id")) or message.get("user") == self.workspace.bot_user_id
        return is_ours and any(file.get("name") == _file_name(post) for file in message.get("files", []))

    async def postpone(self, item: Post, error: UpstreamError, seconds: float) -> None:
        if error.failure == "rate_limited":
            await asyncio.sleep(seconds)  # It speaks for every chart.
        elif (now := await self.posts.get(item.id)) and now.attempted_at:
            await self.posts.postpone(item, seconds)
        else:
            await self.give_up(item, error)

    async def give_up(self, item: Post, error: UpstreamError) -> None:
        log_event("chart_sent_as_text", logging.WARNING, reason=str(error), incident_number=item.incident_number)
        await self.posts.drop_picture(item)


def _file_name(post: Post) -> str:
    return f"{post.id.replace(':', '-')}.png"
