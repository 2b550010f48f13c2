"""A query's physical plan, cut down to what tells one run from another. It holds no literal from the SQL."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

ROWS, FILES, BYTES = "number of output rows", "number of files read", "size of files read"
PARTITIONS, SHUFFLED, FETCHED = "number of partitions read", "shuffle records written", "records read"
METRICS = frozenset({ROWS, FILES, BYTES, PARTITIONS, SHUFFLED, FETCHED})

_WRAPPER = re.compile(r"WholeStageCodegen|InputAdapter|\w*QueryStage|AdaptiveSparkPlan|ColumnarToRow|Project")
_SCAN = re.compile(r"(?:Batch|File)?Scan (?!ExistingRDD|OneRowRelation)")
_COLUMN = re.compile(r"(?<![\w`])`?([A-Za-z_]\w{0,79})`?#\d+")
_FUNCTION = re.compile(r"(?<!\w)([a-z_]\w{0,39})\(| (OR|IN|[<>]=?|=) ")
_PUSHED = re.compile(r"\b(?:Equal\w+|Greater\w+|Less\w+|In|String\w+)\((\w{1,80}),")
_DATE = re.compile(r"\d{4}-\d\d-\d\d[\dT:_.-]*|\d{4,}")
_LONGEST = 2_000


class Source(NamedTuple):
    """What a scan reads."""

    table: str
    """The same from night to night."""
    format: str
    columns: str
    partition_filter: tuple[str, ...] = ()
    """The columns that it tests."""
    filter_form: tuple[str, ...] = ()
    """The functions and comparisons that it is made of."""
    pushed_filter: tuple[str, ...] = ()


class Operator(NamedTuple):
    name: str
    keys: tuple[str, ...]
    """The columns that it joins or partitions by."""
    metrics: Mapping[str, int]
    """The ids of their accumulators."""
    children: tuple["Operator", ...]
    source: Source | None = None

    @property
    def is_join(self) -> bool:
        return self.name.endswith("Join") or self.name == "CartesianProduct"

    def walk(self) -> Iterator["Operator"]:
        waiting = [self]
        while waiting:
            yield (operator := waiting.pop())
            waiting += reversed(operator.children)


def plan_of(info: Any) -> Operator:
    """From an event's `sparkPlanInfo`."""
    while len(info["children"]) == 1 and _WRAPPER.match(info["nodeName"]):
        info = info["children"][0]
    title, text = str(info["nodeName"])[:_LONGEST], str(info["simpleString"])[:_LONGEST]
    name = re.split(r"[ (]", title, maxsplit=1)[0][:60]
    if name == "Exchange" and "SinglePartition" in text:
        name = "SinglePartition"
    has_keys = name.endswith(("Join", "Exchange")) and name != "BroadcastExchange"
    return Operator(
        name,
        tuple(dict.fromkeys(_COLUMN.findall(text.partition("]")[0])))[:4] if has_keys else (),
        {each["name"]: int(each["accumulatorId"]) for each in info["metrics"] if each["name"] in METRICS},
        tuple(map(plan_of, info["children"])),
        _source(title, info.get("metadata") or {}) if _SCAN.match(title) else None,
    )


def _source(title: str, metadata: Mapping[str, Any]) -> Source:
    def field(name: str) -> str:
        return str(metadata.get(name, ""))[:_LONGEST]

    # A JDBC scan's title holds its whole query.
    words = title.partition("(")[0].split()
    catalogued = words[-1] if len(words) > 2 or words[0] == "BatchScan" else ""
    condition = field("PartitionFilters")
    functions = {one or other for one, other in _FUNCTION.findall(condition)} - {"isnotnull", "cast"}
    columns = set(_COLUMN.findall(re.sub(r"isnotnull\([^()]*\)", "", condition)))
    return Source(
        _DATE.sub("*", catalogued.removeprefix("spark_catalog.") or _folder(field("Location")) or words[-1])[:80],
        field("Format")[:20],
        field("ReadSchema")[:300],
        tuple(sorted(columns)),
        tuple(sorted(functions)),
        tuple(sorted(set(_PUSHED.findall(field("PushedFilters"))))),
    )


def _folder(location: str) -> str:
    """The last part of the first path that is no partition, date or numbered file."""
    path = re.split(r"[,\]]", location.partition("[")[2], maxsplit=1)[0]
    parts = [part for part in path.split("/")[1:] if part and "@" not in part and not part.endswith("...")]
    named = (part for part in reversed(parts) if "=" not in part and re.search(r"[A-Za-z]{2}", part))
    return next((part for part in named if not part.startswith("part-")), "")
