"""Whether two tickets are one incident. Sharing a host is no evidence: both would be given that host's worst line."""

import re
from functools import lru_cache

from agents.common.complaints import complaints_in
from agents.common.host_names import possible_hosts, same_host, short_name, words_in
from agents.models import ErrorClass, Report
from agents.models.base import Value

_STOPS_EVERY_JOB = ("service_down", "network", "disk")
_OUTAGE = re.compile(r"(?i)unavailable|unreachable|refused|cannot|can't|unable|not responding|outage")
_ANOTHER_MATTER = re.compile(r"(?i)suspicious|intrusion|malware|vulnerab|security|log-?[io]ns?\b|certificate|expir")
_NOT_PRODUCTION = re.compile(r"(?<![a-z])(?:te?st|dev|uat|qa|sit|stg|stag(?:e|ing)|sandbox|(?:pre|non)-?prod)(?![a-z])")


class Profile(Value):
    """What the rule needs to know of a diagnosed ticket."""

    cause: ErrorClass | None = None
    culprit: str | None = None
    label: str = ""
    proof: str = ""
    """The id of the pattern that shows the cause."""
    proof_host: str = ""
    hosts: tuple[str, ...] = ()
    """The ticket's item, and those in its title."""
    environment: str = ""
    title: str = ""
    """Without those hosts."""
    reports_trouble: bool = False
    """It says that work failed, is late or came out wrong, as a request or a warning does not."""
    names_proof: bool = False
    """It names the job in the proof, or a culprit other than its own host."""
    origin: str = ""
    """The run that the lineage led to, as the id of its proof."""
    ci: str = ""
    related: frozenset[str] = frozenset()
    """These two are in stored profiles only. Being neighbours is no reason to fold."""

    @classmethod
    def of(cls, report: Report) -> "Profile":
        ticket, finding = report.incident, report.finding
        ci, title = ticket.ci.lower(), ticket.short_description
        hosts = tuple(dict.fromkeys(filter(None, [ci, *possible_hosts(title)])))
        said = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", f"{title}\n{ticket.description}")
        own = cls(
            hosts=hosts,
            environment=_environment(*hosts),
            title=" ".join(word for word in words_in(title) if not same_host(word, ci)),
            reports_trouble=bool(complaints_in(said) or _OUTAGE.search(said)) and not _ANOTHER_MATTER.search(title),
        )
        if finding is None or finding.error_class in ("none", "unknown") or not finding.citations:
            return own
        record, culprit = finding.citations[0].record, (finding.culprit or "").lower()
        names = [word for word in words_in(title) if "_" in word]
        is_elsewhere = culprit and not same_host(culprit, record.host)
        update = {
            "cause": finding.error_class,
            # A bare name means the host of that name in the ticket's own domain.
            "culprit": culprit + ("" if "." in culprit else ci.removeprefix(short_name(ci))) if culprit else None,
            "label": finding.label,
            "proof": record.id,
            "proof_host": record.host,
            "environment": own.environment or _environment(culprit, record.host.lower()),
            "names_proof": any(name in f"{record.path} {record.text}".lower() for name in names)
            or bool(is_elsewhere and own.reports_trouble and any(same_host(culprit, host) for host in hosts)),
        }
        return own.model_copy(update={**update, "origin": _origin(report)})

    @property
    def marks(self) -> set[str]:
        """Tickets that belong together share one of these, so a flood need not be compared pair by pair."""
        return {short_name(self.culprit) if self.culprit else self.proof, self.origin, *map(short_name, self.hosts)} - {
            ""
        }


@lru_cache(maxsize=4_096)
def stored_profile(stored: str) -> Profile:
    """In a flood, the same cards are read for every ticket."""
    return Profile.model_validate_json(stored)


def belongs_with(ticket: Profile, lead: Profile) -> bool:
    if ticket.environment != lead.environment:
        return False
    if ticket.origin and ticket.origin == lead.origin:
        return True
    says_the_same = bool(ticket.title) and ticket.title == lead.title
    if ticket.cause is None:
        is_on_culprit = any(same_host(host, lead.culprit or "") for host in ticket.hosts)
        is_stopped = lead.cause in _STOPS_EVERY_JOB and ticket.reports_trouble and lead.reports_trouble
        return (is_stopped and is_on_culprit) or (says_the_same and bool(ticket.hosts) and ticket.hosts == lead.hosts)
    return _is_one_fault(ticket, lead) and (says_the_same or (_is_tied(ticket, lead) and _is_tied(lead, ticket)))


def _is_one_fault(one: Profile, other: Profile) -> bool:
    if one.cause != other.cause or (one.label != other.label and one.cause not in _STOPS_EVERY_JOB):
        return False
    if one.culprit and other.culprit:
        return same_host(one.culprit, other.culprit)
    return one.culprit == other.culprit and bool(one.proof) and one.proof == other.proof


def _is_tied(ticket: Profile, other: Profile) -> bool:
    """One job's error on a host says nothing of another job there, unless it is of a kind that stops them all."""
    is_its_own = ticket.cause in _STOPS_EVERY_JOB or ticket.proof_host != other.proof_host
    return ticket.names_proof or (ticket.reports_trouble and is_its_own)


def _origin(report: Report) -> str:
    cited = {each.record.id for each in report.finding.citations} if report.finding else set()
    traced = (each for each in (report.evidence.comparisons if report.evidence else ()) if each.path)
    return next((one.tonight.id for each in traced for one in each.differences[:1] if one.tonight.id in cited), "")


def _environment(*hosts: str) -> str:
    """Empty for production, which is seldom marked."""
    found = _NOT_PRODUCTION.search(" ".join(hosts))
    return found[0] if found else ""
