"""The known_hosts file. It is read again when it changes, so that adding a host needs no restart."""

import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from asyncssh import SSHKey, SSHKnownHosts

from connectors.common.host_globs import is_address

DEFAULT_PORT = 22
ENTRY = re.compile(r"^[ \t]*(@\S+[ \t]+)?([^\s#@]\S*)([ \t].+)", re.MULTILINE)


class Trust(NamedTuple):
    """In the order that asyncssh takes them."""

    keys: list[SSHKey]
    authorities: list[SSHKey]
    revoked: list[SSHKey]


class HostKeys:
    def __init__(self, path: Path, port: int) -> None:
        try:
            self._text = path.read_text(errors="replace")
        except OSError as error:
            raise ValueError(f"The SSH `known_hosts` file {path} cannot be read: {error.strerror}.") from None
        self._path = path
        self._port = port

    def names(self) -> list[str]:
        """The hosts as the file spells them, hashes and patterns included, less our port."""
        fields = (hosts for marker, hosts, _ in ENTRY.findall(self._read()) if not marker)
        return [re.sub(rf"^\[(.+)\]:{self._port}$", r"\1", name) for field in fields for name in field.split(",")]

    def trust(self, host: str, address: str) -> Trust:
        """What is listed under either."""
        entries = _parse(self._read())
        trust = Trust([], [], [])
        for name in {host.lower(), address.lower()}:
            listed = entries.match(
                name, address if is_address(address) else "", None if self._port == DEFAULT_PORT else self._port
            )
            trust.keys.extend(listed[0])
            trust.authorities.extend(listed[1])
            trust.revoked.extend(listed[2])
        return trust

    def _read(self) -> str:
        # The file may be absent for a moment while it is being replaced.
        with suppress(OSError):
            self._text = self._path.read_text(errors="replace")
        return self._text


@lru_cache(maxsize=4)
def _parse(text: str) -> SSHKnownHosts:
    """As OpenSSH does, and asyncssh does not: ignore the case of names, and pass over a broken line."""
    entries = SSHKnownHosts()
    for marker, hosts, key in ENTRY.findall(text):
        with suppress(ValueError):
            entries.load(marker + (hosts if hosts.startswith("|") else hosts.lower()) + key)
    return entries
