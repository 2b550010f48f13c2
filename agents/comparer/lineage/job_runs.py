"""What is kept of a run's events. Each event gives a part, and the parts add up alike in any order."""

import hashlib
import re
from typing import Literal, TypeVar

from agents.models.base import Value

State = Literal["running", "succeeded", "skipped", "aborted", "failed"]
_STATES: tuple[State, ...] = ("running", "succeeded", "skipped", "aborted", "failed")
"""A later one stands over an earlier: Spark may report COMPLETE after FAIL."""
_DATE = re.compile(
    r"(?<!\d)20\d\d(?:[-/_]|/month=)?[01]\d(?:[-/_]|/day=)?[0-3]\d(?:[T_ -]?\d\d(?:[:-]?\d\d){0,2})?(?!\d)"
)

Part = TypeVar("Part", bound=Value)


def key_of(kind: str, namespace: str, name: str) -> str:
    """Each day's file or partition is the same dataset."""
    return digest(f"{kind}\n{namespace.rstrip('/')}\n{undated(name)}".casefold())


def undated(name: str) -> str:
    return _DATE.sub("", name)


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=10).hexdigest()


class Named(Value):
    key: str
    name: str


class Check(Value):
    """The result of a data test."""

    name: str
    column: str = ""
    has_passed: bool
    only_warns: bool = False
    failures: str = ""


class Dataset(Named):
    """As one run saw it."""

    seen: float = 0
    rows: int | None = None
    columns: tuple[tuple[str, str], ...] = ()
    """Each name, with its type."""
    is_replaced: bool = False
    """The run wrote it afresh, so a second run adds nothing."""
    checks: tuple[Check, ...] = ()
    exposures: tuple[Named, ...] = ()
    owner: str = ""


class JobRun(Value):
    id: str
    job: str
    """The job's key."""
    name: str = ""
    namespace: str = ""
    is_test: bool = False
    dbt_node: str = ""
    parent: Named | None = None
    """The job that started it, such as a DAG or a `dbt build`."""
    started: float
    ended: float | None = None
    state: State = "running"
    error: str = ""
    sql: str = ""
    version: str = ""
    """Of its code."""
    owner: str = ""
    inputs: tuple[Dataset, ...] = ()
    outputs: tuple[Dataset, ...] = ()

    def merged(self, other: "JobRun") -> "JobRun":
        earlier, later = sorted((self, other), key=lambda run: run.ended or run.started)
        return _filled(later, earlier).model_copy(
            update={
                "job": (later if later.name else earlier).job,
                "started": min(self.started, other.started),
                "state": max(self.state, other.state, key=_STATES.index),
                "error": max(self.error, other.error, key=_fullness),
                "sql": max(self.sql, other.sql, key=_fullness),
                "inputs": _datasets(*self.inputs, *other.inputs),
                "outputs": _datasets(*self.outputs, *other.outputs),
            }
        )


def _fullness(text: str) -> tuple[int, str]:
    return len(text), text


def _datasets(*parts: Dataset) -> tuple[Dataset, ...]:
    merged: dict[str, Dataset] = {}
    for part in sorted(parts, key=lambda each: (each.key, each.seen)):
        merged[part.key] = _filled(part, merged[part.key]) if part.key in merged else part
    return tuple(merged.values())


def _filled(newer: Part, older: Part) -> Part:
    fields = type(newer).model_fields
    return older.model_copy(update={name: value for name, value in newer if value != fields[name].default})
