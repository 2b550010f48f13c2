"""Checks the channels other than Slack, and posts to none."""

import asyncio
from contextlib import AsyncExitStack

from bot.doctor.outcome import Outcome, outcome_of
from bot.settings.config import Config
from bot.settings.network import build_network
from bot.wiring.notifiers import build_notifier
from connectors.notifiers.settings import ChannelEntry

_REACHING = "Check its `url`, the network and any proxy."


async def check_channels(config: Config) -> list[Outcome]:
    network = build_network(config.network)

    async def check(entry: ChannelEntry) -> str:
        async with AsyncExitStack() as cleanup:
            # Importing Apprise on the event loop would use up the other checks' timeouts.
            notifier = await asyncio.to_thread(build_notifier, entry, config.channels, network, cleanup)
            return await notifier.check()

    checks = (
        outcome_of(f"channel {entry.label}", check(entry), {"unreachable": _REACHING, "timeout": _REACHING})
        for entry in config.channels
    )
    return list(await asyncio.gather(*checks))
