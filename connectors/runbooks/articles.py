"""Keeps up with ServiceNow's knowledge articles."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence

from agents.common.events import log_event
from connectors.runbooks.documents import parse_runbook
from connectors.runbooks.index import Page

FetchArticles = Callable[[], Awaitable[Sequence[Mapping[str, str]]]]
"""Each article has a number, a title, plain text, a url and the time when it was last updated."""

REFRESH_SECONDS = 300
WAIT_SECONDS = 4


class Articles:
    def __init__(self, fetch: FetchArticles) -> None:
        self._fetch = fetch
        self._known: dict[tuple[str, str], Page] = {}
        self._refreshing: asyncio.Task[None] | None = None
        self._due = 0.0

    async def pages(self) -> list[Page]:
        """A slow fetch goes on in the background, and serves a later call."""
        if self._refreshing is None or (self._refreshing.done() and time.monotonic() >= self._due):
            self._due = time.monotonic() + REFRESH_SECONDS
            self._refreshing = asyncio.create_task(self._refresh())
        if not self._refreshing.done():
            await asyncio.wait([self._refreshing], timeout=WAIT_SECONDS)
        return list(self._known.values())

    async def _refresh(self) -> None:
        try:
            self._known = await asyncio.to_thread(self._parse, await self._fetch())
        except Exception as error:  # noqa: BLE001  Nobody awaits this task, and the last articles still serve.
            log_event("knowledge_articles_unread", logging.WARNING, reason=str(error), error_class=type(error).__name__)

    def _parse(self, articles: Sequence[Mapping[str, str]]) -> dict[tuple[str, str], Page]:
        by_version = {(article["number"], article["updated"]): article for article in articles}
        return {
            version: self._known.get(version)
            or Page(parse_runbook(article["number"], article["text"], article["title"], article["url"]))
            for version, article in by_version.items()
        }
