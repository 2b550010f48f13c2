"""One execution of a job, whatever it was read from."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from agents.models import Ending, LogPattern
from agents.redaction.masking import redact

_LONGEST_PROOF = 1_200


class Proof(NamedTuple):
    """Where a fact was read: a log's own line, or a sentence made from an event's fields."""

    host: str
    path: str
    text: str
    time: float | None = None
    line: int = 0
    """Its place in its log."""

    @property
    def id(self) -> str:
        return hashlib.blake2b(
            repr((self.host, self.text, self.time)).encode(errors="replace"), digest_size=5
        ).hexdigest()

    @property
    def record(self) -> LogPattern:
        text, seen = redact(self.text[: 20 * _LONGEST_PROOF])[:_LONGEST_PROOF], as_datetime(self.time)
        return LogPattern(
            id=self.id,
            text=text,
            host=self.host,
            hosts=(self.host,),
            path=redact(self.path),
            first_seen=seen,
            last_seen=seen,
        )


class Measure(NamedTuple):
    name: str
    """For people, such as "rows written to dw.orders"."""
    value: float
    proof: Proof
    kind: Literal["volume", "loss", "seconds"] = "volume"
    """A loss counts what went wrong or was left out, so only a rise is news."""


class Setting(NamedTuple):
    """A parameter, a version, a piece of code, a plan or a schema."""

    name: str
    value: str
    proof: Proof


class RunStep(NamedTuple):
    name: str
    seconds: float
    proof: Proof


@dataclass(frozen=True)
class Run:
    """The mappings' keys stay the same from run to run."""

    job: str
    first: Proof
    last: Proof
    ending: Ending = "unknown"
    steps: Mapping[str, RunStep] = field(default_factory=dict)
    measures: Mapping[str, Measure] = field(default_factory=dict)
    settings: Mapping[str, Setting] = field(default_factory=dict)
    marks: Mapping[str, Setting] = field(default_factory=dict)
    """The dates and checksums by which one run's input is told from another's."""

    @property
    def start(self) -> float | None:
        return self.first.time

    @property
    def seconds(self) -> float | None:
        return None if self.first.time is None or self.last.time is None else self.last.time - self.first.time


def as_datetime(time: float | None) -> datetime | None:
    return None if time is None else datetime.fromtimestamp(time, UTC)
