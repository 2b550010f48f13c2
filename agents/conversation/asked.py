"""One question with all that an answer can draw on."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from datetime import tzinfo

from agents.extractor.extractor import Extractor
from agents.investigator.conclusion import cite
from agents.investigator.log_search import LogSearch
from agents.models import Citation, Evidence, Finding, LogPattern, Report, Window

MOST_SHOWN = 5
LookAgain = Callable[[Window], Awaitable[Report]]
"""Diagnoses the same hosts and jobs in a later window."""
_NO_FINDING = Finding(error_class="unknown", label="I have no verdict", explanation="", confidence=0)


@dataclass(frozen=True)
class Asked:
    question: str
    zone: tzinfo
    """The asker's."""
    log_search: LogSearch
    extractor: Extractor
    look_again: LookAgain

    @property
    def report(self) -> Report:
        return self.log_search.report

    @property
    def finding(self) -> Finding:
        return self.report.finding or _NO_FINDING

    @property
    def evidence(self) -> Evidence:
        return self.log_search.evidence()

    def cite(self, records: Iterable[LogPattern]) -> tuple[Citation, ...]:
        return cite([record.id for record in records], self.log_search)[:MOST_SHOWN]


def sentences(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def lines(*parts: str | None) -> str:
    return "\n".join(filter(None, parts))
