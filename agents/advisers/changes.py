"""What changed near some items. A nearby change is a lead, and never evidence of the cause."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from agents.models import Change, ConfigurationItem, Window
from agents.ports import Changes, Cmdb, UpstreamError

_LOOK_BACK = timedelta(hours=12)
_MOST_CHANGES = 5
_MOST_ITEMS = 10
_MOST_NEIGHBOURS = 100
_ROLES_BY_SUSPICION = ("dependency", "cluster", "member", "dependant")


async def changes_near(names: Sequence[str], opened_at: datetime, cmdb: Cmdb, changes: Changes) -> tuple[Change, ...]:
    """Those on the items themselves, then those on their direct neighbours, each with the latest first."""
    items = (await cmdb.find_items(names))[:_MOST_ITEMS]
    if not items:
        return ()
    start = opened_at - _LOOK_BACK
    found = await changes.on([*items, *await _neighbours(items, cmdb)], Window(start=start, end=opened_at))
    own = {item.name for item in items}
    ranked = sorted(found, key=lambda change: (change.ci in own, change.began_at or start), reverse=True)
    return tuple(ranked[:_MOST_CHANGES])


async def _neighbours(items: Sequence[ConfigurationItem], cmdb: Cmdb) -> list[ConfigurationItem]:
    try:
        relations = [relation for item in items for relation in await cmdb.relations(item)]
    except UpstreamError as error:
        # Sites often let an account read items but not their relations.
        if error.failure != "forbidden":
            raise
        return []
    relations.sort(key=lambda relation: _ROLES_BY_SUSPICION.index(relation.role))
    neighbours = dict.fromkeys(relation.item for relation in relations if relation.item not in items)
    return list(neighbours)[:_MOST_NEIGHBOURS]
