"""What carries a fix out. Nothing that investigates is ever given one."""

from collections.abc import Mapping
from typing import Protocol

from agents.models import Action, Observation, ParameterValue, Target


class Fixer(Protocol):
    """Each method that waits raises `UpstreamError`."""

    def applies_to(self, target: Target) -> bool:
        """With no network call. The target's name and id may come from untrusted text."""

    async def prepare(self, target: Target, parameters: Mapping[str, ParameterValue]) -> Action | None:
        """Only reads. None when there is nothing to fix. While nothing changes, it gives an equal action."""

    async def run(self, action: Action) -> str:
        """Sends it once, with no retry, and gives a receipt. After a passing failure it may or may not have run."""

    async def watch(self, action: Action, receipt: str) -> Observation:
        """One look at the platform's own state. The receipt is empty if the run's reply was lost."""

    async def check(self) -> str | None:
        """Prove the credentials without changing anything, for `aria doctor`. It may say what it saw."""

    async def close(self) -> None: ...
