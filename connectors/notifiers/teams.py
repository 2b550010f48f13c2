"""A Teams Workflows webhook. This is the one module that imports pymsteams, which serves only to carry the card."""

from contextlib import suppress
from functools import partial
from typing import Any

from agents.ports.notifying import Notification
from connectors.common.clouds.sdk import ca_bundle
from connectors.common.http import Reply
from connectors.common.through_requests import proxies_for, unanswered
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
        # Its async twin takes Workflows' 202 for a failure, and its builders make only the retired kind of card.
        carrier = pymsteams.connectorcard(url, http_timeout=settings.timeout_seconds, verify=ca_bundle(self._network))
        carrier.payload = message
        carrier.proxies = proxies_for(url, self._network)
        try:
            with logs_withheld(), suppress(pymsteams.TeamsWebhookException):
                carrier.send()
        except (OSError, ValueError) as error:
            raise unanswered(self.service, error, self._network, "the channel's `url`") from None
        # pymsteams follows a redirect with a GET, and would take any page at its end for success.
        reply = next(iter(carrier.last_http_response.history), carrier.last_http_response)
        require_accepted(Reply(self.service, reply.status_code, reply.headers, reply.content), url)
