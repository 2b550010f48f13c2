"""Configuration items and how they relate."""

import asyncio
from collections.abc import Collection, Sequence
from typing import Literal

from agents.models import ConfigurationItem, Relation
from agents.ports import UpstreamError
from connectors.servicenow import classes
from connectors.servicenow.query import is_plain, one_of
from connectors.servicenow.references import is_sys_id
from connectors.servicenow.row import Row
from connectors.servicenow.table_api import TableApi

Role = Literal["member", "cluster", "dependency", "dependant"]

_NAME_FIELDS = ("name", "fqdn", "ip_address")
_ITEM_FIELDS = (*_NAME_FIELDS, "sys_class_name", "support_group", "owned_by")
_ENDS = ("parent", "child")
_LINK_FIELDS = ("type.name", *_ENDS, *(f"{end}.{field}" for end in _ENDS for field in _ITEM_FIELDS))
_NAMES_PER_QUERY = 25
"""Keeps the URL within what proxies take."""
_MOST_ASSOCIATED = 200
"""A dynamic group may hold every server that the site has."""
_CRITICALITY = "busines_criticality"
"""ServiceNow's own spelling."""
_CRITICAL_LEVELS = ("1", "2")

# A type is known by the first half of its name, which reads "parent <half> child".
_HOLDS = {"members", "contains", "cluster"}
_BELONGS_TO = {"member of", "contained by", "cluster of"}
_RUNS_ON = {"runs on", "hosted on", "installed on"}
_NEEDS = {"depends on", "uses", "receives data from", "connects to", "consumes", "virtualized by"}
_SERVES = {"used by", "sends data to", "feeds", "provides storage for"}


class ServiceNowCmdb:
    def __init__(self, api: TableApi) -> None:
        self._api = api

    async def find_items(self, names: Sequence[str]) -> Sequence[ConfigurationItem]:
        """Names come from ticket text. One that could pass for query syntax is no item's name, and is left out."""
        wanted = list({name.strip().lower(): name.strip() for name in names if is_plain(name)}.values())
        found: dict[str, ConfigurationItem] = {}
        for start in range(0, len(wanted), _NAMES_PER_QUERY):
            batch = wanted[start : start + _NAMES_PER_QUERY]
            lowered = {name.lower() for name in batch}
            for row in await self._api.rows("cmdb_ci", one_of(_NAME_FIELDS, batch), _ITEM_FIELDS):
                if any(row.value(field).lower() in lowered for field in _NAME_FIELDS):
                    found[row.value("sys_id")] = _item(row, row.value("sys_id"))
        rated = await self._rated(list(filter(_matters, found.values())))
        return sorted(rated.values(), key=lambda item: item.name)

    async def relations(self, item: ConfigurationItem) -> Sequence[Relation]:
        if not is_sys_id(item.sys_id):
            return []
        drawn, associated = await asyncio.gather(self._drawn(item), self._associated(item))
        found = {relation for relation in (*drawn, *associated) if _matters(relation.item)}
        rated = await self._rated({relation.item for relation in found})
        relations = [Relation(role=relation.role, item=rated[relation.item.sys_id]) for relation in found]
        return sorted(relations, key=lambda relation: (relation.item.name, relation.role))

    async def _drawn(self, item: ConfigurationItem) -> list[Relation]:
        """Both directions in one request, with the neighbours' fields dot-walked."""
        found = []
        for row in await self._api.rows("cmdb_rel_ci", one_of(_ENDS, [item.sys_id]), _LINK_FIELDS):
            parent, child = (_item(row, row.value(end), prefix=f"{end}.") for end in _ENDS)
            roles = _roles(row.value("type.name"), parent, child)
            if roles is None or parent.sys_id == child.sys_id:
                continue
            if item.sys_id == child.sys_id:
                found.append(Relation(role=roles[0], item=parent))
            elif item.sys_id == parent.sys_id:
                found.append(Relation(role=roles[1], item=child))
        return found

    async def _associated(self, item: ConfigurationItem) -> list[Relation]:
        """A dynamic group's members, or the groups and mapped services that hold an item. Neither is drawn."""
        is_group = item.ci_class == classes.DYNAMIC_GROUP
        if classes.has_criticality(item.ci_class) and not is_group:
            return []
        own, other = ("service_id", "ci_id") if is_group else ("ci_id", "service_id")
        fields = [own, other, *(f"{other}.{field}" for field in _ITEM_FIELDS)]
        try:
            rows = await self._api.first("svc_ci_assoc", one_of([own], [item.sys_id]), fields, _MOST_ASSOCIATED)
        except UpstreamError as error:
            if error.failure not in ("forbidden", "rejected"):
                raise
            return []
        return [
            Relation(role="member" if is_group else "dependant", item=_item(row, row.value(other), f"{other}."))
            for row in rows
            if row.value(own) == item.sys_id != row.value(other)
        ]

    async def _rated(self, items: Collection[ConfigurationItem]) -> dict[str, ConfigurationItem]:
        """By sys_id. Criticality is a column of the service table alone, so services cost one more request."""
        services = [item.sys_id for item in items if classes.has_criticality(item.ci_class)]
        try:
            rows = await self._api.rows_by_id("cmdb_ci_service", "sys_id", services, [_CRITICALITY])
        except UpstreamError as error:
            if error.failure != "forbidden":
                raise
            rows = []
        critical = {row.value("sys_id") for row in rows if row.value(_CRITICALITY).startswith(_CRITICAL_LEVELS)}
        return {item.sys_id: item.model_copy(update={"is_critical": item.sys_id in critical}) for item in items}


def _item(row: Row, sys_id: str, prefix: str = "") -> ConfigurationItem:
    ci_class = row.value(f"{prefix}sys_class_name")
    return ConfigurationItem(
        sys_id=sys_id,
        name=row.value(f"{prefix}name"),
        ci_class=ci_class,
        address=row.value(f"{prefix}fqdn") or row.value(f"{prefix}ip_address"),
        is_cluster=classes.is_cluster(ci_class),
        owner=row.label(f"{prefix}support_group") or row.label(f"{prefix}owned_by"),
        is_service=classes.is_service(ci_class),
    )


def _matters(item: ConfigurationItem) -> bool:
    return bool(item.name) and not classes.is_part_or_place(item.ci_class)


def _roles(type_name: str, parent: ConfigurationItem, child: ConfigurationItem) -> tuple[Role, Role] | None:
    """What the parent is to the child, and the child to the parent. Only this function knows the direction."""
    verb = type_name.partition("::")[0].strip().lower()
    if verb in _HOLDS and parent.is_service and child.is_cluster:
        return "dependant", "member"
    if verb in _HOLDS | _BELONGS_TO:
        # Sites draw membership both ways round, so the classes decide when they can.
        parent_holds = parent.is_cluster if parent.is_cluster != child.is_cluster else verb in _HOLDS
        # A host has no members: what it holds runs on it.
        holder = parent if parent_holds else child
        roles: tuple[Role, Role] = (
            ("member", "dependant") if classes.is_host(holder.ci_class) else ("cluster", "member")
        )
        return roles if parent_holds else (roles[1], roles[0])
    if verb in _RUNS_ON:
        if child.is_cluster:
            return "dependant", "cluster"
        if classes.is_host(parent.ci_class):
            return "dependant", "dependency"
        return "cluster" if parent.is_cluster else "dependant", "member"
    if verb in _NEEDS:
        return "dependant", "dependency"
    return ("dependency", "dependant") if verb in _SERVES else None
