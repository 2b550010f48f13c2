"""Breadth first through the graph, at a cost that depends on what is reached and not on what is kept."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.comparer.lineage.graph import Node
from agents.comparer.lineage.history import History
from agents.comparer.lineage.job_runs import JobRun

MOST_NODES = 3_000


@dataclass
class Walk:
    nodes: dict[str, Node] = field(default_factory=dict)
    """The nearest first."""
    feeds: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    reached_from: dict[str, str] = field(default_factory=dict)
    runs: dict[str, Sequence[JobRun]] = field(default_factory=dict)
    is_partial: bool = False

    def way_back(self, key: str) -> list[Node]:
        """From this node to where the walk began."""
        way = [self.nodes[key]]
        while way[-1].key in self.reached_from:
            way.append(self.nodes[self.reached_from[way[-1].key]])
        return way

    def below(self, key: str) -> set[str]:
        """What it feeds at any remove, with the tests of those datasets."""
        reached, waiting = set[str](), [key]
        while waiting:
            fresh = self.feeds[waiting.pop()] - reached
            reached |= fresh
            waiting += fresh
        tests = (each for each, node in self.nodes.items() if node.kind == "test")
        return reached | {test for test in tests if self.feeds[test] & reached and self.nodes[key].kind != "test"}

    def reach(self, node: Node, origin: str) -> bool:
        if node.key in self.nodes:
            return False
        self.nodes[node.key], self.reached_from[node.key] = node, origin
        return True


async def upstream(starts: Sequence[Node], history: History, until: float, deadline: float) -> Walk:
    walk, level = Walk({node.key: node for node in starts}), list(starts)
    while level:
        for node in level:
            if time.monotonic() > deadline or len(walk.runs) >= MOST_NODES:
                walk.is_partial = True
                return walk
            if node.has_runs:
                walk.runs[node.key] = await history.runs(node.key, until)
        # A test may also read a table on another branch.
        asked = [node.key for node in level if node.kind != "test" or node in starts]
        found, level = await history.feeding(asked, MOST_NODES), []
        walk.is_partial |= len(found) == MOST_NODES
        for key, node in sorted(found, key=_by_name):
            if node.kind == "dataset" and walk.runs.get(key) and node.key not in _still_read(walk.runs[key]):
                continue
            if walk.nodes[key].kind == "test":
                walk.feeds[key].add(node.key)
            else:
                walk.feeds[node.key].add(key)
            level += [node] if walk.reach(node, key) else []
    return walk


async def downstream(starts: Sequence[Node], history: History) -> Walk:
    walk, level = Walk({node.key: node for node in starts}), list(starts)
    while level and len(walk.nodes) < MOST_NODES:
        found, level = await history.fed_by([node.key for node in level], MOST_NODES), []
        walk.is_partial |= len(found) == MOST_NODES
        for key, node in sorted(found, key=_by_name):
            if node.kind != "test" and not (node.has_runs and walk.nodes[key].has_runs):
                walk.feeds[key].add(node.key)
                level += [node] if walk.reach(node, key) else []
    walk.is_partial |= bool(level)
    return walk


def _by_name(neighbour: tuple[str, Node]) -> tuple[str, str, str]:
    return neighbour[1].name, neighbour[1].key, neighbour[0]


def _still_read(runs: Sequence[JobRun]) -> set[str]:
    """A job that no longer reads a table is not fed by it. The run before counts, as dropping it may be the fault."""
    good = [place for place, run in enumerate(runs) if run.state == "succeeded"]
    return {dataset.key for run in runs[good[-2] if len(good) > 1 else 0 :] for dataset in run.inputs}
