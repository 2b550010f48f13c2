"""Changed settings. Most changes do no harm, so one leads only with an effect that it can have."""

import math
import re
from collections.abc import Iterator, Sequence

from agents.comparer.spark.causes import PRESSURE, Cause, Topic
from agents.comparer.spark.facts import VERSION
from agents.comparer.spark.profile import Runs
from agents.comparer.spark.wording import bytes_in

UNSET = "unset"
_EFFECTS: dict[str, frozenset[Topic]] = {
    r"shuffle\.partitions|default\.parallelism|adaptive\.(?:coalesce|advisory)": PRESSURE | {"tasks"},
    r"adaptive\.enabled": PRESSURE | {"tasks", "skew", "broadcast", "plan"},
    r"adaptive\.(?:skewJoin|forceOptimizeSkewed|optimizeSkews)": PRESSURE | {"skew"},
    r"BroadcastJoinThreshold|preferSortMergeJoin|\.cbo\.|\.statistics\.": frozenset({"broadcast", "plan"}),
    r"sql\.files\.|split\.m(?:in|ax)size": PRESSURE | {"tasks", "unsplittable"},
    r"(?i)PartitionPruning|filterPushdown|excludedRules|convertMetastore": frozenset({"pruning", "growth", "plan"}),
    r"(?i)memory(?!Columnar)|spill|offHeap|pageSize": PRESSURE,
    r"\.(?:master|cores|cores\.max|instances|task\.cpus)$|dynamicAllocation\.(?:enabled|max|min|initial)": PRESSURE
    | {"cores", "tasks", "waiting"},
    r"yarn\.queue|nodeLabel|node\.selector|RegisteredResources|locality\.wait|BacklogTimeout": frozenset(
        {"waiting", "cores"}
    ),
    r"extraJavaOptions": frozenset({"gc", "memory"}),
    r"codegen|exchange\.reuse": frozenset({"plan"}),
}
_BEARS_ON_SPEED = re.compile(
    rf"{VERSION}|spark\.(?:sql|shuffle|io|rdd|serializer|kryo|reducer|broadcast|storage|speculation|python|scheduler)\b"
)
_HARMLESS = re.compile(
    r"(?i)(?<!Backlog)timeout|heartbeat|retained|\.(?:ui|eventLog|history|metrics|log|app|submit|redaction|debug)\."
    r"|(?:[._]id|(?-i:Id)|dirs?|path|port|host|address|name|ur[il]s?|tags?|description|date|time|zone|jars|files)$"
    r"|maxToStringFields|StringLength|maxFailures|maxRetries|\.label\.|annotation|secret|passw|token|listener"
)
_DEFAULTS = {
    "spark.sql.shuffle.partitions": "200",
    "spark.sql.adaptive.enabled": "true",
    "spark.sql.autoBroadcastJoinThreshold": "10m",
    "spark.sql.files.maxPartitionBytes": "128m",
    "spark.memory.fraction": "0.6",
    "spark.executor.memory": "1g",
    "spark.driver.memory": "1g",
}
_ROOM = re.compile(r"\.(?:memory|memoryOverhead|instances|maxExecutors|cores\.max)$")
_HEAP_FLAG = re.compile(
    r"-X(?:m[nsx]\w+|X:[+-]?\w*(?:GC|Heap(?!Dump)|NewSize|Ratio|Memory(?!Error))\w*(?:=\w+)?)(?!\S)"
)


def tuning(settings: dict[str, str]) -> dict[str, str]:
    """Without what names this one run, or only changes what is logged and how long Spark is patient."""
    kept = {name: value for name, value in settings.items() if not _HARMLESS.search(name)}
    return kept | {name: " ".join(_HEAP_FLAG.findall(kept[name])) for name in kept if name.endswith("JavaOptions")}


def _is_more_room(name: str, old: str, new: str) -> bool:
    return bool(_ROOM.search(name)) and (bytes_in(new, "m") or 0) >= (bytes_in(old, "m") or math.inf)


def setting_causes(runs: Runs, unexplained: Sequence[Cause]) -> Iterator[Cause]:
    tonight, earlier = tuning(runs.application.settings), [tuning(each.application.settings) for each in runs.good]
    for name in sorted({*tonight, *earlier[-1]} if earlier else ()):
        new, *olds = (each.get(name) or _DEFAULTS.get(name, UNSET) for each in (tonight, *earlier))
        if new in olds or len(set(olds[-3:])) > 1 or _is_more_room(name, olds[-1], new):
            continue
        can_cause = frozenset(topic for words, topics in _EFFECTS.items() if re.search(words, name) for topic in topics)
        if any(cause.topic in can_cause for cause in unexplained):
            strength = 0.94
        elif can_cause or _BEARS_ON_SPEED.match(name):
            strength = runs.if_slower(0.72) if runs.application.ending == "succeeded" or runs.is_slower else 0
        elif runs.is_slower and len(olds) > 1 and UNSET not in (new, olds[-1]):
            strength = 0.5  # It may be one of the job's own parameters.
        else:
            continue
        old, new = olds[-1][:80], new[:80]
        undo = "remove it" if old == UNSET else f"set it back to {old}"
        yield Cause(
            "setting",
            name,
            f"{runs.job} ran with {name} {'unset' if new == UNSET else f'changed to {new}'}",
            f"The setting {name} went from {old} to {new}.",
            f"{name}={new}",
            "config",
            (f"Find who changed {name}; if it was not meant, {undo}.",),
            ((name, f"{old} → {new}"),),
            f"{name}={old}",
            strength=strength,
            explains=can_cause,
            kind="setting",
        )
