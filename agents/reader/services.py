"""The hosts behind a service, for a ticket that names nothing nearer."""

from collections.abc import Sequence

from agents.models import ConfigurationItem
from agents.ports import Cmdb

_MOST_LOOKUPS = 12


async def items_behind(services: Sequence[str], cmdb: Cmdb) -> list[ConfigurationItem]:
    """Nearest first. The walk goes down through services and clusters, and stops at anything else."""
    found = await cmdb.find_items(services)
    waiting = [item for name in services for item in found if item.name == name]
    seen = {item.sys_id for item in waiting}
    behind: list[ConfigurationItem] = []
    for _ in range(_MOST_LOOKUPS):
        if not waiting:
            break
        for relation in await cmdb.relations(waiting.pop(0)):
            item = relation.item
            if relation.role != "dependant" and item.sys_id not in seen:
                seen.add(item.sys_id)
                (waiting if item.is_service or item.is_cluster else behind).append(item)
    return behind
