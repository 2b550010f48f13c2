"""What the API needs of the process that serves it: the whole bot, or the agents alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from agents.common.windows import WindowRequest
from agents.models import Report
from agents.pipeline import Pipeline
from agents.ports import Tickets
from blocks.envelope.shapes import Notification
from storage.repositories.runs import Run
from storage.store import Store


class Runner(Protocol):
    @property
    def channel(self) -> str | None:
        """Where verdicts go, if anywhere."""

    async def run(self, report: Report, window: WindowRequest, is_delegated: bool) -> tuple[Run, Notification]:
        """From wherever the report has got to, through to telling people."""


class Vitals(Protocol):
    def readiness(self) -> Mapping[str, bool]: ...

    async def faults(self) -> list[str]: ...


@dataclass(frozen=True)
class Backend:
    store: Store
    pipeline: Pipeline
    tickets: Tickets | None
    runner: Runner
    vitals: Vitals
