"""How a host's or a service's name appears in a label. The patterns mean the same to Prometheus and to Python."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from connectors.common.host_globs import is_address

_MOST_ENTITIES = 50
_LONGEST_NAME = 253
_PORT = "(?::[0-9]+)?"
# It ends in a letter, or a host called 10 would own the address 10.0.0.1.
_DOMAIN = "(?:[.][a-z0-9_.-]*[a-z][.]?)?"
# Kubernetes makes up suffixes with no vowels, which keeps orders-cache from being a pod of orders.
_MADE_UP = "[bcdfghjklmnpqrstvwxz2456789]"
_POD_SUFFIX = f"(?:-[0-9]+|(?:-{_MADE_UP}{{6,10}}|-[0-9]+)?-{_MADE_UP}{{5}})?"


@dataclass(frozen=True)
class Entity:
    name: str

    @cached_property
    def as_host(self) -> str:
        name = _literal(self.name)
        if is_address(self.name):
            return rf"(?:{name}|\x5b{name}\x5d){_PORT}" if ":" in self.name else f"{name}{_PORT}"
        if short := "." in self.name and _literal(self.name.partition(".")[0]):
            return f"(?:{name}|{short}){_PORT}"
        return f"{name}{_DOMAIN}{_PORT}"

    @cached_property
    def as_pod(self) -> str:
        return f"{_literal(self.name)}{_POD_SUFFIX}"

    def is_named_by(self, label: str, value: str) -> bool:
        return bool(re.fullmatch(self.as_pod if "pod" in label else self.as_host, value, re.IGNORECASE))


class Anything(Entity):
    as_host = as_pod = ".+"


def entities_of(names: Iterable[str]) -> list[Entity]:
    usable = {name.lower(): name for name in names if 0 < len(name) <= _LONGEST_NAME and name.isprintable()}
    return [Entity(name) for name in usable.values()][:_MOST_ENTITIES]


def owners(labels: Mapping[str, str], naming: Sequence[str], entities: Sequence[Entity]) -> list[Entity]:
    """Those whom a series is about, the most exactly named first."""
    for label in naming:
        if found := [entity for entity in entities if entity.is_named_by(label, labels.get(label, ""))]:
            return sorted(found, key=lambda entity: -len(entity.name))
    return []


def own_name(labels: Mapping[str, str], naming: Sequence[str]) -> str:
    """For a series about something that was not asked for. Empty when no label names it."""
    label = next((label for label in naming if labels.get(label)), "")
    value = labels.get(label, "")[:_LONGEST_NAME]
    if label != "instance" or is_address(value):
        return value
    host = re.sub(r":[0-9]+$", "", value).strip("[]")
    return host if is_address(host) else host.partition(".")[0]


def _literal(text: str) -> str:
    """With no quote and no operator left. Whatever is beyond ASCII means nothing to PromQL or to a pattern."""
    return re.sub(r"[^A-Za-z0-9_\x80-\U0010ffff-]", lambda found: rf"\x{ord(found[0]):02x}", text)
