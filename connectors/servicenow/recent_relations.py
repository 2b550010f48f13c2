"""Spares the hourly quota in a storm, when hundreds of tickets walk the same relations within minutes."""

import asyncio
import time
from collections.abc import Sequence

from agents.models import ConfigurationItem, Relation
from agents.ports import Cmdb

_KEPT_SECONDS = 120
_ITEMS_KEPT_SECONDS = 2
"""Enough for one ticket's reader and advisers, which ask for the same names."""
_MOST_KEPT = 2_000


class RecentRelations:
    def __init__(self, cmdb: Cmdb) -> None:
        self._cmdb = cmdb
        self._kept: dict[str, tuple[float, Sequence[Relation]]] = {}
        self._found: dict[tuple[str, ...], asyncio.Task[Sequence[ConfigurationItem]]] = {}

    async def find_items(self, names: Sequence[str]) -> Sequence[ConfigurationItem]:
        def forget(search: asyncio.Task[Sequence[ConfigurationItem]]) -> None:
            if search.cancelled() or search.exception():
                del self._found[key]
            else:
                search.get_loop().call_later(_ITEMS_KEPT_SECONDS, self._found.pop, key)

        if (key := tuple(names)) not in self._found:
            self._found[key] = asyncio.create_task(self._cmdb.find_items(names))
            self._found[key].add_done_callback(forget)
        return await asyncio.shield(self._found[key])  # One caller's timeout must not end another's wait.

    async def relations(self, item: ConfigurationItem) -> Sequence[Relation]:
        expires, relations = self._kept.get(item.sys_id, (0.0, ()))
        if time.monotonic() >= expires:
            relations = await self._cmdb.relations(item)
            if len(self._kept) >= _MOST_KEPT:
                self._kept.clear()
            self._kept[item.sys_id] = (time.monotonic() + _KEPT_SECONDS, relations)
        return relations
