"""Builds the notifiers from the settings."""

from collections.abc import Sequence
from contextlib import AsyncExitStack

from agents.ports.notifying import Notifier
from blocks.notifications.adaptive_card import adaptive_card
from blocks.notifications.chat_card import chat_message
from blocks.notifications.plain_text import plain_text
from bot.common.errors import SetupError
from connectors.common.network import Network
from connectors.notifiers.google_chat import GoogleChat
from connectors.notifiers.settings import ChannelEntry
from connectors.notifiers.teams import Teams
from connectors.notifiers.through_apprise import ThroughApprise


def build_notifier(
    entry: ChannelEntry, entries: Sequence[ChannelEntry], network: Network, cleanup: AsyncExitStack
) -> Notifier:
    """`entries` is the whole list, in which the entry's name must be its own."""
    notifier: Notifier
    if sum(each.label == entry.label for each in entries) > 1:
        raise SetupError(f"Several channels in conf.yaml are called {entry.label}; give each a `name` of its own.")
    if entry.type == "teams":
        notifier = Teams(entry.url, network, adaptive_card)
    elif entry.type == "google_chat":
        notifier = GoogleChat(entry.url, network, chat_message)
    else:
        try:
            notifier = ThroughApprise(entry.url, network, plain_text)
        except ValueError as error:
            raise SetupError(f"The channel {entry.label} in conf.yaml: {error}.") from None
    cleanup.push_async_callback(notifier.close)
    return notifier
