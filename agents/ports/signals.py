"""Where metrics and traces come from."""

from collections.abc import Sequence
from typing import Protocol

from agents.models import Series, SignalQuery, Span


class SignalSource(Protocol):
    """Subclass it to get the defaults. A source gives metrics, traces or both. Each method raises `UpstreamError`."""

    name: str

    async def series(self, query: SignalQuery) -> Sequence[Series]:
        return ()

    async def spans(self, query: SignalQuery) -> Sequence[Span]:
        """Whole traces, a bounded number of them."""
        return ()

    async def check(self) -> str | None:
        """One small real read for `aria doctor`. It may give a sentence on what it saw."""

    async def close(self) -> None:
        return None
