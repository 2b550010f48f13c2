"""The agents that advise. Each is there only if what it needs is."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from agents.advisers.changes import changes_near
from agents.advisers.impact import impact_of, with_lineage
from agents.advisers.memory import precedents
from agents.models import Impact, LogHints, Report
from agents.ports import Changes, Cmdb, Memories, Runbooks

Adviser = Callable[[Report], Awaitable[dict[str, object]]]
"""Gives the fields of `Advice` that it fills."""

_DECISIONS_FOR_A_RECORD = 10
_MOST_ITEMS = 5


@dataclass(frozen=True)
class Advisers:
    cmdb: Cmdb | None = None
    changes: Changes | None = None
    memories: Memories | None = None
    runbooks: Runbooks | None = None

    @property
    def on_the_ticket(self) -> dict[str, Adviser]:
        """These need only the ticket, so they run beside the extractor."""
        advisers = {"impact": self._impact} if self.cmdb else {}
        return {**advisers, **({"changes": self._changes} if self.cmdb and self.changes else {})}

    @property
    def on_the_verdict(self) -> dict[str, Adviser]:
        advisers = {"history": self._history} if self.memories else {}
        return {**advisers, **({"runbooks": self._runbooks} if self.runbooks else {})}

    def on_the_origin(self, report: Report) -> dict[str, Adviser]:
        """This adds to the CMDB's impact, so it comes after."""
        comparisons = report.evidence.comparisons if report.evidence else ()
        traced = next((each.impact for each in comparisons if each.impact), None)
        return {"impact": partial(self._traced, traced)} if traced and (traced.services or traced.deadlines) else {}

    async def log_hints(self, report: Report) -> LogHints:
        return await self.runbooks.log_hints(_items(report)) if self.runbooks else LogHints()

    async def _impact(self, report: Report) -> dict[str, object]:
        ticket, cmdb = report.incident, self.cmdb
        return {"impact": await impact_of(_items(report), ticket.priority, cmdb, ticket.services)} if cmdb else {}

    async def _traced(self, traced: Impact, report: Report) -> dict[str, object]:
        return {"impact": await with_lineage(report.advice.impact, traced, report.incident.priority, self.cmdb)}

    async def _changes(self, report: Report) -> dict[str, object]:
        if not (self.cmdb and self.changes and (opened := report.incident.opened_at)):
            return {}
        return {"changes": await changes_near(_items(report), opened, self.cmdb, self.changes)}

    async def _history(self, report: Report) -> dict[str, object]:
        if not (self.memories and report.finding):
            return {}
        right, decided = await self.memories.track_record(report.finding.band)
        record = (right, decided) if decided >= _DECISIONS_FOR_A_RECORD else None
        return {"precedents": await precedents(report, self.memories), "track_record": record}

    async def _runbooks(self, report: Report) -> dict[str, object]:
        return {"runbooks": tuple(await self.runbooks.for_report(report))} if self.runbooks else {}


def _items(report: Report) -> list[str]:
    hosts = [host.name for host in report.targets.hosts] if report.targets else []
    return list(dict.fromkeys(filter(None, [report.incident.ci, *hosts])))[:_MOST_ITEMS]
