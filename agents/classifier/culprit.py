"""Which host or service needs the fix. It is often not the one that wrote the loudest line."""

import re
from collections.abc import Collection, Sequence

from agents.classifier.clues import Clue
from agents.classifier.naming import Naming
from agents.common.host_names import hosts_named, is_confirmed_host, same_host
from agents.models import Evidence
from agents.signatures.reading import pulled_values
from agents.signatures.speakers import is_own_voice, is_quoted

_JOB_CLASSES = ("code", "config")
_OF_A_SHARED_THING = ("db_lock", "data")
_DATA_FILE = re.compile(r"\.(?:parquet|orc|avro|csv|json)\b|^(?!file:)\w+://")
_PRODUCTS = {"redis": "redis", "postgresql": "postgres", "mysql": "mysql|maria"}
_THIS_HOST = ("", "localhost", "127.0.0.1", "0.0.0.0")


def hosts_read(evidence: Evidence) -> set[str]:
    return {host for outcome in evidence.outcomes for host in (outcome.host, *outcome.log_hosts)}


def hosts_at_fault(clues: list[Clue], evidence: Evidence, reporter: str, naming: Naming) -> list[str]:
    """`reporter` is the ticket's own host. More than one name means that no single host is to blame."""
    hosts, signature = hosts_read(evidence), clues[0].match.signature
    servers = [clue for clue in clues if is_own_voice(clue.match.signature.id, clue.record.text)]
    is_the_jobs = signature.error_class in _JOB_CLASSES and signature.owner != "platform" and reporter in hosts
    if servers and not is_the_jobs:
        return sorted(_origins(servers))
    if named := next(filter(None, (_named_by_signature(clue, hosts) for clue in clues)), None):
        # A name that no source knows may be an alias of the one other host that logged the same.
        others = _origins([clue for clue in clues if not is_quoted(clue.record.text)]) - {reporter}
        return (
            sorted(others) if named not in hosts and len(others) == 1 and signature.error_class == "auth" else [named]
        )
    if is_the_jobs:
        return _odd_one_out(clues, hosts, reporter) or [reporter]
    local = [clue for clue in clues if not clue.match.signature.remote]
    if not local:
        return _far_ends(clues, hosts) or _servers_of(signature.label, evidence)
    if is_anywhere(naming):
        return []
    first_hand = [clue for clue in local if not is_quoted(clue.record.text)]
    ours = {clue.match.signature.id for clue in first_hand if clue.record.host == reporter}
    if signature.error_class in _OF_A_SHARED_THING and signature.id in ours:
        # Another host that met the same lock or the same file is one more victim.
        return [reporter]
    origins = _origins(local)
    # A driver or a client repeats what it was told, so any other host with the same fault is nearer the origin.
    silent = hosts - {host for each in evidence.outcomes if each.lines for host in (each.host, *each.log_hosts)}
    work = {each.host for each in evidence.outcomes if each.target and each.target.reference}
    others = (_origins(first_hand) - {reporter} - work) or (origins - {reporter} - work)
    return sorted(others) or _far_ends(local, silent) or sorted(origins - work or origins)


def hop_between(peer: str, clues: Sequence[Clue]) -> str:
    """A server's peer is a proxy or a balancer if the clients that lost the connection are other hosts."""
    clients = [clue for clue in clues if is_quoted(clue.record.text)]
    # An address may be any of the clients' own.
    is_name = peer not in _THIS_HOST and not re.fullmatch(r"[\d.]+|.*:.*", peer)
    return peer if is_name and clients and not any(same_host(peer, host) for host in _origins(clues)) else ""


def is_anywhere(naming: Naming) -> bool:
    """A task that meets a bad or forbidden input would fail on whichever worker it ran."""
    error_class, is_input = naming.signature.error_class, _DATA_FILE.search(naming.values.get("path", ""))
    is_task = naming.process in ("executor", "Python worker")
    return is_task and (error_class == "data" or (error_class == "auth" and is_input is not None))


def _origins(clues: Sequence[Clue]) -> set[str]:
    return {host for clue in clues for host in clue.record.hosts or (clue.record.host,)}


def _odd_one_out(clues: Sequence[Clue], hosts: Collection[str], reporter: str) -> list[str]:
    """One worker that lacks something again and again, while those like it do not."""
    elsewhere = [clue for clue in clues if clue.record.host != reporter and not is_quoted(clue.record.text)]
    origins = _origins(elsewhere) - {reporter}
    if clues[0].match.signature.error_class != "config" or len(origins) != 1:
        return []
    stem = re.sub(r"\d+", "", min(origins))
    has_peers = sum(re.sub(r"\d+", "", host) == stem for host in hosts) > 1
    return sorted(origins) if has_peers and any(clue.record.count > 1 for clue in elsewhere) else []


def _named_by_signature(clue: Clue, hosts: Collection[str]) -> str | None:
    value = pulled_values(clue.match, clue.record.text).get("host", "")
    name = value.split("/")[0].split(":")[0]
    if name in _THIS_HOST or not is_confirmed_host(value, clue.record.text, hosts):
        return None
    return next((host for host in hosts if same_host(host, name)), name)


def _servers_of(label: str, evidence: Evidence) -> list[str]:
    """The one host that has a log of the product that the label opens with."""
    product = _PRODUCTS.get(label.split()[0].lower(), "(?!)")
    hosts = {each.host for each in evidence.patterns if re.search(product, f"{each.host} {each.path}")}
    return sorted(hosts) if len(hosts) == 1 else []


def _far_ends(clues: list[Clue], hosts: Collection[str]) -> list[str]:
    for clue in clues:
        if named := [host for host in hosts_named(clue.citation.quote, hosts) if host != clue.record.host]:
            return named[:1]
    return []
