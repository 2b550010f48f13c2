"""A Google Chat space, through its incoming webhook."""

from urllib.parse import urlsplit

from agents.ports.notifying import Notification
from connectors.notifiers.failures import require_accepted
from connectors.notifiers.webhook import ANY_STATUS, Webhook


class GoogleChat(Webhook):
    service = "Google Chat"

    async def send(self, notification: Notification) -> None:
        parts = urlsplit(self._url.get_secret_value())
        params = {"requestId": notification.id}
        if "messageReplyOption=" not in parts.query:
            params["messageReplyOption"] = "REPLY_MESSAGE_FALLBACK_TO_NEW_THREAD"
        message = self._draw(notification) | {"thread": {"threadKey": f"aria-{notification.ticket.number}"}}
        reply = await self._http.request(
            "POST", f"{parts.path}?{parts.query}", params=params, json=message, accept=ANY_STATUS
        )
        require_accepted(reply, self._url.get_secret_value())
