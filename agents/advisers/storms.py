"""Which tickets are one incident. The rule is short, so that people can predict it."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import combinations
from typing import NamedTuple

from agents.common.host_names import short_name
from agents.models import ErrorClass, Report
from agents.models.base import Value

STORM_LASTS = timedelta(minutes=15)
"""A card takes in related tickets until this long after the last one."""
BUSY_WITHIN = timedelta(minutes=5)
CARDS_BEFORE_WAITING = 2


class Profile(Value):
    """What the rule needs to know of a diagnosed ticket."""

    cause: ErrorClass | None = None
    culprit: str | None = None
    proof: str = ""
    """The id of the pattern that shows the cause."""
    ci: str = ""
    related: frozenset[str] = frozenset()

    @classmethod
    def of(cls, report: Report) -> "Profile":
        finding, targets = report.finding, report.targets
        related = (
            frozenset(short_name(each.name) for each in (*targets.hosts, *targets.neighbours))
            if targets
            else frozenset()
        )
        ci = short_name(report.incident.ci)
        if finding is None or finding.error_class in ("none", "unknown"):
            return cls(ci=ci, related=related)
        culprit = short_name(finding.culprit) if finding.culprit else None
        proof = finding.citations[0].record.id if finding.citations else ""
        return cls(cause=finding.error_class, culprit=culprit, proof=proof, ci=ci, related=related)

    @property
    def marks(self) -> set[str]:
        """Tickets that belong together share one of these, so a flood need not be compared pair by pair."""
        return {self.culprit or self.proof, self.ci, *self.related}


def belongs_with(ticket: Profile, lead: Profile) -> bool:
    """The same cause and culprit; or related configuration items, with no sign of two different faults."""
    if ticket.cause and lead.cause:
        if ticket.cause != lead.cause or (ticket.culprit and lead.culprit and ticket.culprit != lead.culprit):
            return False
        if ticket.culprit == lead.culprit and (ticket.culprit or ticket.proof == lead.proof):
            return True
    elif ticket.cause:
        # A ticket that knows the cause is not hidden under one that does not.
        return False
    return bool(ticket.ci) and (ticket.ci in (lead.ci, lead.culprit, *lead.related) or lead.ci in ticket.related)


class Recent(NamedTuple):
    """A ticket that the channel has had lately."""

    priority: int
    ci: str
    profile: Profile | None
    """None until it is diagnosed."""


def waits_for_its_verdict(priority: int, ci: str, recent: Sequence[Recent]) -> bool:
    """Whether a ticket's card should wait to see if it is part of a storm. `recent` has the oldest first."""
    peers = [each for each in recent if priority > 1 or each.priority == 1]
    if ci and any(each.ci == ci for each in peers):
        return True
    if priority == 1:
        return bool(peers) and _may_be_a_storm(recent)
    return len(peers) >= CARDS_BEFORE_WAITING and _may_be_a_storm(recent)


def _may_be_a_storm(recent: Sequence[Recent]) -> bool:
    profiles = [each.profile for each in recent if each.profile]
    return len(profiles) < len(recent) or any(belongs_with(later, first) for first, later in combinations(profiles, 2))
