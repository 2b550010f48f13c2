"""What a site's metric measures, and in which unit, from its name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

Resource = Literal["cpu", "memory", "disk"]

_PERCENT = re.compile(r"%|percent|pct|utili[sz]ation")
_FRACTION = re.compile(r"ratio|fraction|cores")
_OTHER_UNIT = re.compile(r"millicores|nanocores|(?<![a-z])(?:[kmgt]i?b|load|seconds|ms|iops)(?![a-z])")
_SURELY_BYTES = 1e6


@dataclass(frozen=True)
class MetricNames:
    """Globs, in any letter case."""

    cpu: Sequence[str] = ("*cpu*", "*processor*")
    memory: Sequence[str] = ("*memory*", "mem", "mem[._ ]*", "*[._ ]mem[._ ]*", "*heap*", "rss", "*[._ ]rss*")
    disk: Sequence[str] = ("*disk*", "*filesystem*", "fs[._ ]*", "*[._ ]fs[._ ]*")
    ignore: Sequence[str] = (
        "*idle*", "*free*", "*avail*", "*limit", "*limit_bytes", "*capacity*", "*_total", "*read*", "*writ*",
    )  # fmt: skip
    """Those for which more is not worse, and counters, which only ever rise."""

    def resource_of(self, metric: str) -> Resource | None:
        """A name that is listed in full is never ignored."""
        name = metric.lower()
        listed: dict[Resource, Sequence[str]] = {"cpu": self.cpu, "memory": self.memory, "disk": self.disk}
        if exact := [resource for resource, globs in listed.items() if name in map(str.lower, globs)]:
            return exact[0]
        if _fits(name, self.ignore):
            return None
        return next((resource for resource, globs in listed.items() if _fits(name, globs)), None)


class Unit(NamedTuple):
    symbol: str
    scale: float = 1


def unit_of(metric: str, resource: Resource, highest: float) -> Unit:
    name = metric.lower()
    if _OTHER_UNIT.search(name):
        return Unit("")
    if _FRACTION.search(name):
        return Unit("%", 100)
    if _PERCENT.search(name):
        return Unit("%")
    if "bytes" in name or (resource != "cpu" and highest >= _SURELY_BYTES):
        return Unit("B")
    return Unit("%" if resource == "cpu" or highest <= 100 else "")


def _fits(name: str, globs: Sequence[str]) -> bool:
    return any(fnmatchcase(name, glob.lower()) for glob in globs)
