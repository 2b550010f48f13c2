"""The hosts that a person would say a ticket was about."""

from agents.models import Report

_MOST_HOSTS = 10


def ticket_hosts(report: Report) -> tuple[str, ...]:
    """Its configuration item and the hosts in its text, but no others that were only read."""
    text = report.incident.text.casefold()
    named = [host.name for host in (report.targets.hosts if report.targets else ()) if host.name.casefold() in text]
    return tuple(dict.fromkeys(filter(None, [report.incident.ci, *named])))[:_MOST_HOSTS]
