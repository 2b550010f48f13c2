"""Holds the clouds' SDKs to ARIA's network settings."""

import asyncio
import ssl
import tempfile
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import IO, TypeVar

from agents.ports import UpstreamError
from connectors.common.network import Network

Result = TypeVar("Result")


def require_extra(module: str, extra: str) -> None:
    try:
        is_installed = find_spec(module) is not None
    except ModuleNotFoundError:
        is_installed = False
    if not is_installed:
        raise ValueError(f'{module} is not installed; run pip install ".[{extra}]"')


async def on_thread(service: str, network: Network, call: Callable[[], Result]) -> Result:
    """An SDK's timeout is for each read, so a server that trickles would never meet it."""
    seconds = network.settings.timeout_seconds
    try:
        async with asyncio.timeout(seconds):
            return await asyncio.to_thread(call)
    except TimeoutError:
        raise UpstreamError("timeout", f"{service} did not answer in {seconds:g} s.") from None


def proxies(network: Network) -> dict[str, str] | None:
    """For https only: a machine's own identity comes over plain http, from an address that no proxy can reach."""
    return {"https": network.settings.proxy} if network.settings.proxy else None


def ca_bundle(network: Network) -> str | None:
    """A file of the system's authorities and the private one, since an SDK trusts nothing but the file it is given."""
    return _bundle_with(network.settings.ca_file).name if network.settings.ca_file else None


@cache
def _bundle_with(ca_file: Path) -> IO[bytes]:
    import certifi

    system = Path(ssl.get_default_verify_paths().cafile or certifi.where())
    try:
        authorities = system.read_bytes() + b"\n" + ca_file.read_bytes()
    except OSError as error:
        raise UpstreamError("rejected", f"Cannot read network.ca_file: {error.strerror}.") from None
    bundle = tempfile.NamedTemporaryFile(suffix=".pem")  # noqa: SIM115  It is needed until the process ends.
    bundle.write(authorities)
    bundle.flush()
    return bundle
