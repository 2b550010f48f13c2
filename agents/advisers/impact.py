"""Who is hit: the services that the CMDB puts downstream of some items, and the lineage's exposures."""

import asyncio
import re
from collections.abc import Sequence

from agents.models import Affected, ConfigurationItem, Impact, Priority, Relation
from agents.ports import Cmdb, UpstreamError

MOST_STEPS = 6
MOST_LOOKUPS = 30
_LOOKUPS_AT_ONCE = 4
_CMDB_SECONDS = 4
_LOW_PRIORITIES = ("P3", "P4", "P5")


async def impact_of(names: Sequence[str], priority: Priority, cmdb: Cmdb, stated: Sequence[str] = ()) -> Impact | None:
    """Critical services first, then the nearest. None when the CMDB knows none of the names.

    The priority looks low when it is P3 or lower and a critical service is downstream. `stated` are the services that
    the ticket itself calls affected.
    """
    origins = await cmdb.find_items(names)
    said = [item for item in await cmdb.find_items(stated) if item not in origins]
    if not (origins or said):
        return None
    downstream, is_partial = await _walk(origins, cmdb)
    downstream += [item for item in said if item not in downstream]
    return _impact([_affected(item) for item in downstream if item.is_service], is_partial, priority)


async def with_lineage(listed: Impact | None, traced: Impact, priority: Priority, cmdb: Cmdb | None) -> Impact:
    """The CMDB may know an exposure too, with how critical it is and what depends on it."""
    listed, known, is_partial = listed or Impact(), list[ConfigurationItem](), False
    try:
        async with asyncio.timeout(_CMDB_SECONDS):
            if cmdb and traced.services:
                known += await cmdb.find_items([each.name for each in traced.services[:MOST_LOOKUPS]])
                downstream, is_partial = await _walk(known, cmdb)
                known += [item for item in downstream if item.is_service]
    except (UpstreamError, TimeoutError) as error:
        is_partial = isinstance(error, TimeoutError) or error.failure != "forbidden"
    merged: dict[str, Affected] = {}
    for each in (*traced.services, *map(_affected, known), *listed.services):
        first = merged.setdefault(key := re.sub(r"[\W_]", "", each.name).casefold(), each)
        owner, is_critical = first.owner or each.owner, first.is_critical or each.is_critical
        merged[key] = Affected(name=first.name, owner=owner, is_critical=is_critical)
    whole = _impact(list(merged.values()), is_partial or listed.is_partial or traced.is_partial, priority)
    return whole.model_copy(update={"deadlines": traced.deadlines})


def _impact(services: Sequence[Affected], is_partial: bool, priority: Priority) -> Impact:
    return Impact(
        services=tuple(sorted(services, key=lambda each: not each.is_critical)),
        is_partial=is_partial,
        priority_looks_low=priority in _LOW_PRIORITIES and any(each.is_critical for each in services),
    )


def _affected(item: ConfigurationItem) -> Affected:
    return Affected(name=item.name, owner=item.owner, is_critical=item.is_critical)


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
