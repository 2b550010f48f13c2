"""What is known of an incident before any log is read. It steers the search, but never decides the class."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise

from agents.common.complaints import complaints_in
from agents.common.host_names import same_host
from agents.common.windows import MARGIN, WindowRequest
from agents.models import Complaint, Report, Targets, Window

_FAILURE_WORDS = re.compile(r"fail|abort|crash|broke|\bdown\b|\berror|exception|stuck|hang|died|killed|time[ds]? ?out")
_MOST_NAMES = 60


@dataclass(frozen=True)
class Focus:
    job_names: tuple[str, ...] = ()
    """What logs might call the ticket's job: `orders_daily`, an id, or "Orders daily" as `orders_daily`."""
    reporter: str = ""
    """The ticket's own host."""
    says_failed: bool = False
    complaints: frozenset[Complaint] = frozenset()
    usual_window: Window = field(default_factory=Window)
    """Around the ticket. It is open when a person chose the times, or there is no ticket."""
    hinted_paths: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    """These two come from the service's runbook."""
    known_usual: frozenset[str] = frozenset()
    """Patterns that a narrower window found to be no news."""
    trouble_began: datetime | None = None

    @classmethod
    def of(cls, report: Report, request: WindowRequest) -> "Focus":
        incident, targets, hints = report.incident, report.targets or Targets(), report.advice.log_hints
        opened = None if request.since or request.until else incident.opened_at
        text = incident.text.lower()[:5000]
        words = re.findall(r"[a-z][a-z\d_]*", text)
        names = [name.lower() for each in targets.references for name in (each.within, each.value) if name]
        names += [word for word in words if "_" in word and len(word) > 4]
        names += [f"{one}_{two}" for one, two in pairwise(words) if len(one) > 3 and len(two) > 3]
        return cls(
            job_names=tuple(dict.fromkeys(names))[:_MOST_NAMES],
            reporter=next((host.name for host in targets.hosts if same_host(host.name, incident.ci)), ""),
            usual_window=Window(start=opened - MARGIN, end=opened + MARGIN) if opened else Window(),
            hinted_paths=hints.paths,
            keywords=tuple(keyword.lower() for keyword in hints.keywords if keyword.strip()),
            complaints=complaints_in(text),
            trouble_began=request.trouble_began,
            says_failed=_FAILURE_WORDS.search(text) is not None,
        )
