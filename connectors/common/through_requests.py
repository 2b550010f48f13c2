"""Holds the libraries that are built on `requests` to ARIA's network settings."""

from urllib.parse import urlsplit

from agents.ports import UpstreamError
from connectors.common.http import proxy_for
from connectors.common.network import Network


def proxies_for(url: str, network: Network) -> dict[str, str]:
    """An empty value keeps requests from choosing a proxy by rules of its own."""
    parts = urlsplit(url)
    return {parts.scheme: proxy_for(parts.scheme, parts.hostname or "", parts.port, network.settings.proxy) or ""}


def unanswered(service: str, error: Exception, network: Network, address: str) -> UpstreamError:
    """`address` names the setting to check. The error's own text quotes the URL, so it is not passed on."""
    from requests import exceptions

    if isinstance(error, exceptions.ProxyError):
        return UpstreamError("unreachable", f"The proxy for {service} could not be reached, or refused.")
    if isinstance(error, exceptions.SSLError) and "CERTIFICATE_VERIFY_FAILED" in str(error):
        said = f"{service}'s certificate is not trusted; check {address} and network.ca_file."
        return UpstreamError("rejected", said)
    if isinstance(error, exceptions.Timeout):
        return UpstreamError("timeout", f"{service} did not answer in {network.settings.timeout_seconds:g} s.")
    if isinstance(error, ValueError | exceptions.TooManyRedirects):
        return UpstreamError("rejected", f"The address for {service} leads nowhere; check {address}.")
    return UpstreamError("unreachable", f"{service} could not be reached.")
