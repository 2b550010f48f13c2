"""Signs in to one server, once its key is known."""

import asyncio
import os
import socket
from dataclasses import dataclass
from pathlib import Path

import asyncssh
from pydantic import SecretStr

from agents.ports import UpstreamError
from connectors.logs.ssh.host_keys import HostKeys, Trust
from connectors.logs.ssh.settings import SshAccess


@dataclass(frozen=True)
class Server:
    label: str
    """What messages call it."""
    address: str
    trust: Trust


class Account:
    def __init__(self, settings: SshAccess, user: str, key: asyncssh.SSHKey, port: int) -> None:
        self._known_hosts = settings.known_hosts
        self._timeout_seconds = settings.timeout_seconds
        self._user = user
        self._key = key
        self._port = port
        self.host_keys = HostKeys(settings.known_hosts, port)

    async def trusted(self, label: str, name: str, address: str) -> Server:
        trust = await asyncio.to_thread(self.host_keys.trust, name, address)
        if not trust.keys and not trust.authorities:
            raise UpstreamError(
                "refused",
                f"{label} has no entry in {self._known_hosts}; check its fingerprint, then add the output of "
                f"`ssh-keyscan -p {self._port} {address}`.",
            )
        return Server(label, address, trust)

    async def connect(
        self, server: Server, deadline: float, tunnel: asyncssh.SSHClientConnection | None = None
    ) -> asyncssh.SSHClientConnection:
        """`deadline` is on the event loop's clock."""
        host = server.label
        try:
            async with asyncio.timeout_at(deadline):
                return await asyncssh.connect(
                    server.address,
                    self._port,
                    tunnel=tunnel,
                    username=self._user,
                    client_keys=[self._key],
                    known_hosts=server.trust,
                    preferred_auth="publickey",
                    config=None,
                    agent_path=None,
                    gss_host=None,
                    x509_trusted_certs=None,
                )
        except TimeoutError:
            raise UpstreamError("timeout", f"{host} did not answer in {self._timeout_seconds:g} s.") from None
        except (OSError, asyncssh.Error) as error:
            raise self._failure(host, error) from None

    def _failure(self, host: str, error: OSError | asyncssh.Error) -> UpstreamError:
        match error:
            case asyncssh.HostKeyNotVerifiable():
                message = f"The host key of {host} is not one that {self._known_hosts} trusts; find out why it changed."
            case asyncssh.KeyExchangeFailed():
                message = (
                    f"{host} offers no host key of the type in {self._known_hosts}, or no algorithm that ARIA has."
                )
            case asyncssh.PermissionDenied():
                message = f"{host} refused the key of {self._user}; add its public half to that user's authorized_keys."
            case asyncssh.ChannelOpenError(code=asyncssh.OPEN_ADMINISTRATIVELY_PROHIBITED):
                return UpstreamError("forbidden", f"The jump host does not forward to {host}; check its `PermitOpen`.")
            case asyncssh.ProtocolError() | asyncssh.ProtocolNotSupported():
                return UpstreamError("garbled", f"{host} does not speak SSH on port {self._port}.")
            case _:
                return UpstreamError(
                    "unreachable", f"{host} could not be reached on port {self._port}: {_reason(error)}."
                )
        return UpstreamError("refused", message)


def _reason(error: OSError | asyncssh.Error) -> str:
    if isinstance(error, socket.gaierror):
        return "its name does not resolve"
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno).lower()
    if isinstance(error, asyncssh.ChannelOpenError):
        return "the jump host could not connect to it"
    return "no SSH connection came about"


def read_key(setting: str, path: Path, passphrase: SecretStr | None) -> asyncssh.SSHKey:
    try:
        return asyncssh.read_private_key(path, passphrase.get_secret_value() if passphrase else None)
    except OSError as error:
        raise ValueError(f"The SSH `{setting}` {path} cannot be read: {error.strerror}.") from None
    except ValueError as error:
        raise ValueError(
            f"The SSH `{setting}` {path} is not a private key that `key_passphrase` opens: {error}."
        ) from None
