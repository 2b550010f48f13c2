"""Telegram, WhatsApp, PagerDuty, e-mail and whatever else Apprise knows. This is the one module that imports it."""

import logging
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pydantic import SecretStr

from agents.ports import UpstreamError
from agents.ports.notifying import Notification
from connectors.common.clouds.sdk import ca_bundle, require_extra
from connectors.common.network import Network
from connectors.notifiers.blocking import in_own_thread, logs_withheld
from connectors.notifiers.failures import from_status

Write = Callable[[Notification, int], tuple[str, str]]
"""Gives a title and a body in plain text, which together keep within that many characters if they can."""

_SEVERITIES = {"P1": "failure", "P2": "failure", "P3": "warning"}
_WHATSAPP_BAD_TOKEN = 190


class ThroughApprise:
    def __init__(self, url: SecretStr, network: Network, write: Write) -> None:
        """Raises ValueError with one sentence."""
        require_extra("apprise", "apprise")
        self._url = url
        self._network = network
        self._write = write
        self._service = str(self._plugin().service_name)

    async def send(self, notification: Notification) -> None:
        await in_own_thread(partial(self._send, notification))

    async def check(self) -> str:
        return f"Apprise reads the URL as {self._service}. Only a post can prove its credentials."

    async def close(self) -> None:
        """Apprise keeps no connection."""

    def _plugin(self) -> Any:
        """Each message gets its own, since one that hangs may still be using the last."""
        import apprise

        asset = apprise.AppriseAsset()
        asset.app_id = asset.app_desc = "ARIA"
        asset.image_url_mask, asset.http_redirects = "", False
        # Apprise tells why a send failed only in its log, and for e-mail only at this level.
        logging.getLogger("apprise").setLevel(logging.DEBUG)
        with logs_withheld():
            try:
                plugin: Any = apprise.Apprise.instantiate(self._url.get_secret_value(), asset)
            except Exception:  # noqa: BLE001  Whatever it is may quote the address.
                plugin = None
        if plugin is None:
            raise ValueError("Apprise cannot use its `url`; compare it with Apprise's page for that service")
        plugin.socket_connect_timeout = plugin.socket_read_timeout = self._network.settings.timeout_seconds
        if plugin.verify_certificate:
            plugin.verify_certificate = ca_bundle(self._network) or True  # It goes to requests as `verify`.
        return plugin

    def _send(self, notification: Notification) -> None:
        from apprise import NotifyFormat

        plugin, ticket = self._plugin(), notification.ticket
        title, body = self._write(notification, plugin.body_maxlen)
        kind = type(plugin).__name__
        if kind == "NotifyPagerDuty":
            # A repeat or a later verdict then joins the open alert, and wakes nobody again.
            plugin.dedup = plugin.dedup or f"aria-{ticket.number}"
        if kind == "NotifyWhatsApp" and plugin.template:
            title, body = "", " | ".join([title, *body.splitlines()])  # A template's values may hold no line break.
        severity = _SEVERITIES.get(ticket.priority, "info")
        with logs_withheld() as records:
            is_sent = plugin.notify(title=title, body=body, notify_type=severity, body_format=NotifyFormat.TEXT)
        if not is_sent:
            raise _failure(self._service, records)


def _failure(service: str, records: Sequence[logging.LogRecord]) -> UpstreamError:
    """Only numbers are taken from Apprise's log. A failure that they do not explain counts as passing."""
    if any(each.levelno == logging.INFO and each.getMessage().startswith("Sent ") for each in records):
        return UpstreamError("rejected", f"{service} took it for only some recipients, and a retry would repeat it.")
    # The other debug lines hold the message itself, which must not be read as an answer.
    said = "\n".join(
        each.getMessage()
        for each in records
        if each.levelno >= logging.WARNING or each.getMessage().startswith("Socket Exception")
    )
    if found := re.search(r"error=(\d{1,9})\.?$", said, re.MULTILINE):
        code, wait = int(found[1]), re.search(r"retry after (\d{1,9})", said)
        if service == "WhatsApp" and code == _WHATSAPP_BAD_TOKEN:
            return UpstreamError("refused", "WhatsApp refused the token; put a new one in the channel's `url`.")
        if 300 <= code < 600:
            return from_status(service, code, float(wait[1]) if wait else None)
        return UpstreamError("unreachable", f"{service} answered with its error {code}.")
    if found := re.search(r"\((5\d\d), b?['\"]", said):
        return UpstreamError("rejected", f"The mail server answered {found[1]}; check the login and the addresses.")
    if "CERTIFICATE_VERIFY_FAILED" in said:
        return UpstreamError("rejected", f"{service}'s certificate is not trusted; check `url` and the authorities.")
    return UpstreamError("unreachable", f"{service} could not be reached, or did not take the message.")
