"""Slack has no idempotency key, so a post whose outcome is unknown is looked for where it would be."""

from collections.abc import Callable
from typing import Any

from slack_sdk.web.async_client import AsyncWebClient

from storage.repositories.posts import Post

_MOST_PAGES = 10
_CLOCKS_MAY_DIFFER_SECONDS = 300


async def find_sent(
    client: AsyncWebClient, post: Post, attempted_at: int, is_it: Callable[[dict[str, Any]], bool]
) -> str | None:
    """The message's `ts`."""
    oldest = attempted_at / 1000 - _CLOCKS_MAY_DIFFER_SECONDS
    query: dict[str, Any] = {"channel": post.channel, "oldest": f"{oldest:.6f}", "limit": 200}
    for _ in range(_MOST_PAGES):
        if post.thread_ts:
            page = await client.conversations_replies(ts=post.thread_ts, **query)
        else:
            page = await client.conversations_history(**query)
        if found := next(filter(is_it, page["messages"]), None):
            return str(found["ts"])
        query["cursor"] = (page.get("response_metadata") or {}).get("next_cursor")
        if not query["cursor"]:
            break
    return None
