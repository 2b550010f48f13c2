"""What messages and pictures share: Slack's failures, and the search for a post whose outcome is unknown."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError

from agents.ports import Failure, UpstreamError
from bot.dispatch.sender import Sender
from bot.slack_client.connection import MAY_HAVE_ARRIVED, SLACK_FAILURES, Workspace, error_code, retry_after
from storage.repositories.posts import Post, Posts

SETTLE_SECONDS = 30.0
_MOST_PAGES = 10
_CLOCKS_MAY_DIFFER_SECONDS = 300


class SlackError(UpstreamError):
    def __init__(self, error: Exception, has_ended: bool) -> None:
        self.code = code = error_code(error)
        failure: Failure = "unreachable" if code in MAY_HAVE_ARRIVED else "rejected"
        message = f"Slack refused a message ({code})." if code else "Slack is not answering."
        super().__init__("rate_limited" if code == "ratelimited" else failure, message, retry_after(error), has_ended)


@contextmanager
def slack_errors(*, may_finish_later: bool = False) -> Iterator[None]:
    try:
        yield
    except SLACK_FAILURES as error:
        # A gateway's 502 or 504 says nothing of what Slack is doing behind it.
        is_answer = isinstance(error, SlackApiError) and getattr(error.response, "status_code", 0) not in (502, 504)
        has_ended = (is_answer and not may_finish_later) or isinstance(error, aiohttp.ClientConnectorError)
        raise SlackError(error, has_ended) from None


class SlackSender(Sender[Post]):
    longest_wait = 2

    def __init__(self, posts: Posts, workspace: Workspace) -> None:
        self.posts, self.workspace = posts, workspace

    @abstractmethod
    def is_it(self, post: Post, message: dict[str, Any]) -> bool: ...

    def settle_seconds(self, item: Post) -> float:
        return SETTLE_SECONDS

    async def find(self, item: Post) -> bool:
        oldest = (item.attempted_at.timestamp() if item.attempted_at else 0) - _CLOCKS_MAY_DIFFER_SECONDS
        client = self.workspace.client
        query: dict[str, Any] = {"channel": item.channel, "oldest": f"{oldest:.6f}", "limit": 200}
        for _ in range(_MOST_PAGES):
            with slack_errors():
                if item.thread_ts:
                    page = await client.conversations_replies(ts=item.thread_ts, **query)
                else:
                    page = await client.conversations_history(**query)
            if found := next((each for each in page["messages"] if self.is_it(item, each)), None):
                # A card may have changed since it went up, so it stays owed a redraw.
                revision = item.revision - (item.content is None or item.revision > 1)
                await self.posts.mark_sent(item, item.channel, found["ts"], revision)
                return True
            query["cursor"] = (page.get("response_metadata") or {}).get("next_cursor")
            if not query["cursor"]:
                break
        return False
