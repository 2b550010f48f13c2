"""What the company has on record: tickets, the CMDB, changes, earlier incidents and runbooks."""

from collections.abc import Sequence
from datetime import datetime
from typing import Protocol

from agents.models import (
    Band,
    Change,
    ConfigurationItem,
    Incident,
    LogHints,
    Memory,
    Relation,
    Report,
    RunbookMatch,
    Window,
)


class Tickets(Protocol):
    async def get(self, number_or_sys_id: str) -> Incident | None: ...

    async def now(self) -> datetime:
        """By the clock that dates the tickets, which need not agree with ARIA's."""

    async def changed_since(self, since: datetime, groups: Sequence[str] | None) -> Sequence[Incident]:
        """Open tickets made or changed since then, in the named assignment groups or, with None, in any."""

    async def refresh(self, sys_ids: Sequence[str]) -> Sequence[Incident]:
        """These tickets as they are now, open or not."""

    async def add_work_note(self, sys_id: str, text: str) -> None:
        """Send the note once, with no retry: a repeat would be a second note."""

    async def has_work_note(self, sys_id: str, marker: str) -> bool | None:
        """None when this account cannot read the ticket's work notes."""

    async def unclaimed_revision(self, sys_id: str) -> str | None:
        """None unless the ticket is New and assigned to nobody. Otherwise a text that changes when the ticket does."""

    async def start_progress(self, sys_id: str) -> None:
        """Move it to In Progress, with no retry."""


class Cmdb(Protocol):
    async def find_items(self, names: Sequence[str]) -> Sequence[ConfigurationItem]:
        """The items that have one of these names, fully qualified names or IP addresses, in any letter case."""

    async def relations(self, item: ConfigurationItem) -> Sequence[Relation]: ...


class Changes(Protocol):
    async def on(self, items: Sequence[ConfigurationItem], window: Window) -> Sequence[Change]:
        """The change requests on these items that were, or were planned to be, under way in the window."""


class Memories(Protocol):
    async def recall(self, terms: Sequence[str]) -> Sequence[Memory]:
        """A bounded number of those that share the most of these terms, the rarer terms counting for more."""

    async def search(self, words: str) -> Sequence[Memory]: ...

    async def track_record(self, band: Band) -> tuple[int, int]:
        """Of the verdicts in this band that people decided on: how many they approved, and how many there were."""


class Runbooks(Protocol):
    async def for_report(self, report: Report) -> Sequence[RunbookMatch]:
        """The best three at most, and none that does not fit."""

    async def search(self, words: str) -> Sequence[RunbookMatch]: ...

    async def log_hints(self, names: Sequence[str]) -> LogHints:
        """From the runbooks of the services with these names."""
