"""Who is hit: the services that the CMDB puts downstream of some items."""

import asyncio
from collections.abc import Sequence

from agents.models import Affected, ConfigurationItem, Impact, Priority, Relation
from agents.ports import Cmdb, UpstreamError

MOST_STEPS = 6
MOST_LOOKUPS = 30
_LOOKUPS_AT_ONCE = 4
_LOW_PRIORITIES = ("P3", "P4", "P5")


async def impact_of(names: Sequence[str], priority: Priority, cmdb: Cmdb) -> Impact | None:
    """Critical services first, then the nearest. None when the CMDB knows none of the names.

    The priority looks low when it is P3 or lower and a critical service is downstream.
    """
    origins = await cmdb.find_items(names)
    if not origins:
        return None
    downstream, is_partial = await _walk(origins, cmdb)
    services = sorted((item for item in downstream if item.is_service), key=lambda item: not item.is_critical)
    return Impact(
        services=tuple(Affected(name=item.name, owner=item.owner, is_critical=item.is_critical) for item in services),
        is_partial=is_partial,
        priority_looks_low=priority in _LOW_PRIORITIES and any(item.is_critical for item in services),
    )


async def _walk(origins: Sequence[ConfigurationItem], cmdb: Cmdb) -> tuple[list[ConfigurationItem], bool]:
    """What is downstream, breadth first, and whether any item's relations went unread."""
    reached = list(origins)
    steps = {item.sys_id: 0 for item in origins}
    looked_up = 0
    while waiting := [item for item in reached[looked_up:MOST_LOOKUPS] if steps[item.sys_id] < MOST_STEPS]:
        batch = waiting[:_LOOKUPS_AT_ONCE]
        answers = await asyncio.gather(*(_relations_or_failure(item, cmdb) for item in batch))
        for item, answer in zip(batch, answers, strict=True):
            for relation in () if isinstance(answer, UpstreamError) else answer:
                if _carries_harm(item, relation) and relation.item.sys_id not in steps:
                    steps[relation.item.sys_id] = steps[item.sys_id] + 1
                    reached.append(relation.item)
        if failure := next((answer for answer in answers if isinstance(answer, UpstreamError)), None):
            # With no service to show, a partial answer would read as "nothing is hit".
            if not any(item.is_service for item in reached[len(origins) :]):
                raise failure
            break
        looked_up += len(batch)
    return reached[len(origins) :], looked_up < len(reached)


async def _relations_or_failure(item: ConfigurationItem, cmdb: Cmdb) -> Sequence[Relation] | UpstreamError:
    try:
        return await cmdb.relations(item)
    except UpstreamError as error:
        return error


def _carries_harm(item: ConfigurationItem, relation: Relation) -> bool:
    if relation.role == "cluster":
        # A failed node harms its cluster, but a failed service does not harm the cluster that it runs on.
        return not (item.is_service and relation.item.is_cluster)
    return relation.role == "dependant"
