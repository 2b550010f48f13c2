"""Which host or service needs the fix. It is often not the one that wrote the loudest line."""

from collections.abc import Collection

from agents.classifier.clues import Clue
from agents.common.host_names import hosts_named, same_host
from agents.models import Evidence
from agents.signatures.reading import pulled_values

_JOB_CLASSES = ("code", "config")


def hosts_at_fault(clues: list[Clue], evidence: Evidence, reporter: str) -> list[str]:
    """`reporter` is the ticket's own host. More than one name means that no single host is to blame."""
    hosts = {host for outcome in evidence.outcomes for host in (outcome.host, *outcome.log_hosts)}
    if named := next(filter(None, (_named_by_signature(clue, hosts) for clue in clues)), None):
        return [named]
    signature = clues[0].match.signature
    if signature.error_class in _JOB_CLASSES and signature.owner != "platform" and reporter in hosts:
        return [reporter]
    local = [clue for clue in clues if not clue.match.signature.remote]
    if not local:
        return _far_ends(clues, hosts)
    origins = {host for clue in local for host in clue.record.hosts or (clue.record.host,)}
    # A driver or a client repeats what it was told, so any other host with the same fault is nearer the origin.
    silent = hosts - {host for each in evidence.outcomes if each.lines for host in (each.host, *each.log_hosts)}
    work = {each.host for each in evidence.outcomes if each.target and each.target.reference}
    return sorted(origins - {reporter} - work) or _far_ends(local, silent) or sorted(origins - work or origins)


def _named_by_signature(clue: Clue, hosts: Collection[str]) -> str | None:
    name = pulled_values(clue.match, clue.record.text).get("host", "").split("/")[0].split(":")[0]
    if name in ("", "localhost", "127.0.0.1", "0.0.0.0"):
        return None
    return next((host for host in hosts if same_host(host, name)), name)


def _far_ends(clues: list[Clue], hosts: Collection[str]) -> list[str]:
    for clue in clues:
        if named := [host for host in hosts_named(clue.citation.quote, hosts) if host != clue.record.host]:
            return named[:1]
    return []
