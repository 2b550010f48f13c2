"""A Teams Workflows webhook. This is the one module that imports pymsteams, which serves only to carry the card."""

from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from agents.ports import UpstreamError
from agents.ports.notifying import Notification
from connectors.common.clouds.sdk import ca_bundle
from connectors.common.http import proxy_for
from connectors.notifiers.blocking import in_own_thread, logs_withheld
from connectors.notifiers.failures import require_accepted
from connectors.notifiers.webhook import Webhook


class Teams(Webhook):
    service = "Teams"

    async def send(self, notification: Notification) -> None:
        attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": self._draw(notification)}
        await in_own_thread(partial(self._post, {"type": "message", "attachments": [attachment]}))

    def _post(self, message: dict[str, Any]) -> None:
        import pymsteams

        url, settings = self._url.get_secret_value(), self._network.settings
        parts = urlsplit(url)
        # Its async twin takes Workflows' 202 for a failure, and its builders make only the retired kind of card.
        carrier = pymsteams.connectorcard(url, http_timeout=settings.timeout_seconds, verify=ca_bundle(self._network))
        carrier.payload = message
        # An empty value keeps requests from choosing a proxy by rules of its own.
        carrier.proxies = {
            parts.scheme: proxy_for(parts.scheme, parts.hostname or "", parts.port, settings.proxy) or ""
        }
        try:
            with logs_withheld(), suppress(pymsteams.TeamsWebhookException):
                carrier.send()
        except (OSError, ValueError) as error:
            raise self._failure(error) from None
        # pymsteams follows a redirect with a GET, and would take any page at its end for success.
        reply = next(iter(carrier.last_http_response.history), carrier.last_http_response)
        require_accepted(self.service, reply.status_code, reply.headers)

    def _failure(self, error: Exception) -> UpstreamError:
        """The error's own text quotes the address."""
        from requests import exceptions

        if isinstance(error, exceptions.ProxyError):
            return UpstreamError("unreachable", "The proxy for Teams could not be reached, or refused.")
        if isinstance(error, exceptions.SSLError) and "CERTIFICATE_VERIFY_FAILED" in str(error):
            return UpstreamError("rejected", "Teams's certificate is not trusted; check `url` and network.ca_file.")
        if isinstance(error, exceptions.Timeout):
            return UpstreamError("timeout", f"Teams did not answer in {self._network.settings.timeout_seconds:g} s.")
        if isinstance(error, ValueError | exceptions.TooManyRedirects):
            return UpstreamError("rejected", "The address for Teams leads nowhere; check the channel's `url`.")
        return UpstreamError("unreachable", "Teams could not be reached.")
