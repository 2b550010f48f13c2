"""Which host names may be used. They come from tickets and logs, so none is trusted."""

import ipaddress
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

HOST_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,62}(?:\.[A-Za-z0-9][A-Za-z0-9_-]{0,62})*")


def admits(patterns: Iterable[str], host: str) -> bool:
    """Whether a `hosts` setting allows this name. The pattern `*` alone allows any that is well formed."""
    return is_well_formed(host) and any(matches(host, pattern) for pattern in patterns)


def is_well_formed(host: str) -> bool:
    return len(host) <= 253 and (bool(HOST_NAME.fullmatch(host)) or is_address(host))


def matches(host: str, pattern: str) -> bool:
    """Label by label, so that `cdp-*` does not admit a name in somebody else's domain."""
    host, pattern = host.lower(), pattern.lower()
    if re.fullmatch(r"\d+\.[\d.*?\[\]-]+", pattern):
        return is_address(host) and fnmatchcase(host, pattern)
    labels, wanted = host.split("."), pattern.split(".")
    if wanted[0] == "*":
        labels = labels[-len(wanted) :]
    return len(labels) == len(wanted) and all(map(fnmatchcase, labels, wanted))


def is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    # An IPv6 zone may hold any text.
    return "%" not in host
