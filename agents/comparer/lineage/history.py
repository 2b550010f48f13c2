"""Where the runs and the graph are kept: the database for the bot, and memory for a bundle."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from agents.comparer.lineage.graph import Node, edges_of, nodes_of
from agents.comparer.lineage.job_runs import JobRun
from agents.comparer.lineage.spellings import check_spellings, spellings

MOST_RUNS = 200
MOST_NAMESAKES = 20

Neighbour = tuple[str, Node]
"""A key that was asked about, and a node next to it."""


class History(Protocol):
    async def named(self, spellings: Collection[str]) -> Mapping[str, Sequence[Node]]:
        """A spelling that fits more than `MOST_NAMESAKES` names nothing."""

    async def feeding(self, keys: Collection[str], most: int) -> Sequence[Neighbour]: ...

    async def fed_by(self, keys: Collection[str], most: int) -> Sequence[Neighbour]: ...

    async def runs(self, job: str, until: float) -> Sequence[JobRun]:
        """The last `MOST_RUNS` that had started by then, oldest first."""


class HistoryInMemory:
    def __init__(self) -> None:
        self.job_runs: dict[str, JobRun] = {}
        self._ids: dict[str, set[str]] = defaultdict(set)
        self._nodes: dict[str, Node] = {}
        self._named: dict[str, set[str]] = defaultdict(set)
        self._sources: dict[str, set[str]] = defaultdict(set)
        self._targets: dict[str, set[str]] = defaultdict(set)

    def add(self, part: JobRun) -> None:
        known = self.job_runs.get(part.id)
        self.job_runs[part.id] = run = known.merged(part) if known else part
        self._ids[run.job].add(run.id)
        for node in nodes_of(part):
            self.describe(node)
        for spelling, key in check_spellings(part):
            self._named[spelling].add(key)
        for source, target in edges_of(part):
            self._sources[target].add(source)
            self._targets[source].add(target)

    def describe(self, node: Node) -> None:
        known = self._nodes.get(node.key)
        self._nodes[node.key] = node.over(known) if known else node
        if self._nodes[node.key] != known:
            for spelling in spellings(node):
                self._named[spelling].add(node.key)

    async def named(self, spellings: Collection[str]) -> Mapping[str, Sequence[Node]]:
        found = {each: sorted(self._named[each]) for each in spellings if each in self._named}
        return {each: [self._nodes[key] for key in keys] for each, keys in found.items() if len(keys) <= MOST_NAMESAKES}

    async def feeding(self, keys: Collection[str], most: int) -> Sequence[Neighbour]:
        return [(key, self._nodes[other]) for key in keys for other in self._sources[key]][:most]

    async def fed_by(self, keys: Collection[str], most: int) -> Sequence[Neighbour]:
        return [(key, self._nodes[other]) for key in keys for other in self._targets[key]][:most]

    async def runs(self, job: str, until: float) -> Sequence[JobRun]:
        runs = (self.job_runs[each] for each in self._ids[job])
        kept = [run for run in runs if run.job == job and run.started <= until]
        return sorted(kept, key=lambda run: (run.started, run.id))[-MOST_RUNS:]
