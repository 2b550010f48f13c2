"""Jobs, tests, datasets and exposures, and what feeds what."""

import re
from collections.abc import Iterator
from typing import Literal

from agents.comparer.lineage.job_runs import JobRun
from agents.models.base import Value

Edge = tuple[str, str]
"""The key of what feeds, then of what is fed."""


class Node(Value):
    key: str
    kind: Literal["job", "test", "dataset", "exposure"]
    name: str
    owner: str = ""
    label: str = ""
    """What people call an exposure."""

    @property
    def shown(self) -> str:
        return short_name(self.name) if self.kind == "dataset" else self.name

    @property
    def has_runs(self) -> bool:
        return self.kind in ("job", "test")

    def over(self, known: "Node") -> "Node":
        """Most events leave out the owner."""
        return self.model_copy(update={"owner": self.owner or known.owner, "label": self.label or known.label})


def short_name(dataset: str) -> str:
    """A table with its schema, or a file without its folders and partitions."""
    if "/" not in dataset:
        return ".".join(dataset.split(".")[-2:])
    parts = [part for part in dataset.split("/") if re.search(r"[^\W\d]", part) and "=" not in part]
    return parts[-1] if parts else dataset


def nodes_of(run: JobRun) -> Iterator[Node]:
    if not run.name:
        return
    yield Node(key=run.job, kind="test" if run.is_test else "job", name=run.name, owner=run.owner)
    if run.parent:
        yield Node(key=run.parent.key, kind="job", name=run.parent.name)
    for dataset in (*run.inputs, *run.outputs):
        yield Node(key=dataset.key, kind="dataset", name=dataset.name, owner=dataset.owner)
        yield from (Node(key=each.key, kind="exposure", name=each.name) for each in dataset.exposures)


def edges_of(run: JobRun) -> Iterator[Edge]:
    """A test stands upstream of what it tests too, since its failure holds that back. A job feeds what started it."""
    for dataset in run.inputs:
        yield dataset.key, run.job
    for dataset in run.inputs if run.is_test else run.outputs:
        yield run.job, dataset.key
    for dataset in (*run.inputs, *run.outputs):
        yield from ((dataset.key, exposure.key) for exposure in dataset.exposures)
    if run.parent and run.parent.key != run.job:
        yield run.job, run.parent.key
