"""Builds the fixers from the settings. They hold the only credentials that can change a platform."""

from contextlib import AsyncExitStack

from agents.ports import Fixer
from bot.common.errors import SetupError
from bot.settings.config import Config
from bot.settings.network import build_network
from connectors.fixes.registry import build_fixer


def build_fixers(config: Config, cleanup: AsyncExitStack) -> dict[str, Fixer]:
    network, fixers = build_network(config.network), {}
    for name, settings in config.fixes.items():
        try:
            fixers[name] = build_fixer(settings, network)
        except ValueError as error:
            raise SetupError(f"Fix {name} in conf.yaml: {str(error).rstrip('.')}.") from None
        cleanup.push_async_callback(fixers[name].close)
    return fixers
