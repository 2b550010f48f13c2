"""What a check of an application gives, and which of those findings follow from which."""

from dataclasses import dataclass
from typing import Literal

from agents.models import Complaint, DifferenceKind, ErrorClass, Rerun

Topic = Literal[
    "setting", "pruning", "growth", "small_files", "unsplittable", "join", "broadcast", "plan", "skew", "tasks",
    "cores", "waiting", "lost_executors", "slow_executor", "gc", "spill", "memory", "straggler",
]  # fmt: skip
PRESSURE: frozenset[Topic] = frozenset({"spill", "gc", "memory", "straggler"})
"""What too much data in one place leads to."""


def topics(*names: Topic) -> frozenset[Topic]:
    return frozenset(names)


@dataclass(frozen=True)
class Cause:
    topic: Topic
    subject: str
    label: str
    summary: str
    fact: str
    """Tonight's figures alone, as the proof."""
    error_class: ErrorClass
    next_steps: tuple[str, ...]
    values: tuple[tuple[str, str], ...] = ()
    before: str = ""
    """The same figures from the last good run."""
    at: float = 0
    strength: float = 0.9
    explains: frozenset[Topic] = frozenset()
    also_accounts_for: tuple[Complaint, ...] = ()
    """Beyond slowness."""
    kind: DifferenceKind = "measure"
    culprit: str = ""
    rerun: Rerun = "will_fail"
