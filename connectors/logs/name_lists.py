"""A platform's names for its jobs. Its API cannot search them, and a storm of tickets would each list them all."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from typing import Generic, TypeVar

Id = TypeVar("Id")

_KEPT_SECONDS = 300
_LISTING_SECONDS = 6
_MOST_PAGES = 200


class NameList(Generic[Id]):
    def __init__(self, page: Callable[[str], Awaitable[tuple[Iterable[tuple[str, Id]], str]]]) -> None:
        """`page` takes a token, and gives names with their ids and the next token."""
        self._page = page
        self._known: dict[Id, str] = {}
        self._fresh: dict[Id, str] = {}
        self._token, self._pages, self._renew_at = "", 0, 0.0
        self._listing = asyncio.Lock()
        self.is_whole = False

    async def ids_by_name(self) -> dict[str, list[Id]]:
        """A listing too long for one ticket goes on with the next, and until then the names in hand serve."""
        deadline = time.monotonic() + _LISTING_SECONDS
        async with self._listing:
            while self._renew_at <= time.monotonic() < deadline:
                await self._read_page()
        ids: dict[str, list[Id]] = {}
        for each, name in (self._known | self._fresh).items():
            ids.setdefault(name, []).append(each)
        return ids

    async def _read_page(self) -> None:
        token, self._token = self._token, ""  # One that fails may have expired, so the listing then starts again.
        names, token = await self._page(token)
        self._fresh |= {each: name for name, each in names}
        self._pages += 1
        if token and self._pages < _MOST_PAGES:
            self._token = token
        else:
            self._known, self._fresh, self._pages, self.is_whole = self._fresh, {}, 0, not token
            self._renew_at = time.monotonic() + _KEPT_SECONDS
