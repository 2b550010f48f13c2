"""Builds the sources from the settings."""

from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import cast

from agents.ports import LogSource, SignalSource
from bot.common.errors import SetupError
from bot.settings.config import Config
from bot.settings.network import build_network
from bot.settings.source_entry import SourceEntry
from connectors.common.network import Network
from connectors.registry import Source


def build_sources(config: Config, cleanup: AsyncExitStack) -> list[LogSource]:
    """The sources of logs."""
    return cast(list[LogSource], _build(config, cleanup, lambda entry: entry.gives_logs))


def build_signal_sources(config: Config, cleanup: AsyncExitStack) -> list[SignalSource]:
    """The sources of metrics and traces."""
    return cast(list[SignalSource], _build(config, cleanup, lambda entry: entry.gives_signals))


def _build(config: Config, cleanup: AsyncExitStack, is_wanted: Callable[[SourceEntry], bool]) -> list[Source]:
    network, sources = build_network(config.network), []
    for number, entry in enumerate(config.sources, 1):
        try:
            if is_wanted(entry):
                sources.append(build_source(entry, network, cleanup))
        except ValueError as error:
            raise SetupError(f"Source {number} ({entry.type}) in conf.yaml: {str(error).rstrip('.')}.") from None
    return sources


def build_source(entry: SourceEntry, network: Network, cleanup: AsyncExitStack) -> Source:
    """Raises ValueError with one sentence."""
    source = entry.source_class(entry.settings, network)
    cleanup.push_async_callback(source.close)
    return source
