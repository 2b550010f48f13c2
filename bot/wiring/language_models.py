"""Builds the model for each role from the settings."""

from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from agents.ports import LanguageModel
from bot.common.errors import SetupError
from bot.settings.config import Config
from bot.settings.environment import Environment
from bot.settings.network import build_network
from connectors.common.network import Network
from connectors.llm.chat import ChatEndpoint, ChatModel
from connectors.llm.settings import ProviderSettings
from connectors.llm.standby import WithStandby


@dataclass(frozen=True)
class Models:
    reader: LanguageModel | None = None
    investigator: LanguageModel | None = None
    reviewer: LanguageModel | None = None
    checks: tuple[Callable[[], Awaitable[None]], ...] = ()
    """One for each distinct model, the standby's included. Each raises `UpstreamError`."""
    distinct: tuple[tuple[LanguageModel, bool], ...] = ()
    """The same models, each with whether it investigates."""


class _CheckedModel(LanguageModel, Protocol):
    async def check(self) -> None: ...


def build_models(environment: Environment, config: Config, cleanup: AsyncExitStack) -> Models:
    settings = _completed(config.model, environment)
    if _lacks_key(settings):
        return Models()
    standby = config.model.standby and _completed(config.model.standby, environment)
    if standby and _lacks_key(standby):
        raise SetupError("model.standby in conf.yaml needs api_key, or ANTHROPIC_API_KEY.")

    network = build_network(config.network)
    names = _names(settings, environment.aria_agent1_model, environment.aria_agent3_model)
    first = _connect(settings, names, network, cleanup)
    second = _connect(standby, _names(standby), network, cleanup) if standby else []
    reader, investigator, reviewer = map(WithStandby, first, second) if second else first
    each = dict.fromkeys([*first, *second])
    distinct = tuple((model, model in (*first[1:2], *second[1:2])) for model in each)
    return Models(reader, investigator, reviewer, tuple(model.check for model in each), distinct)


def _completed(settings: ProviderSettings, environment: Environment) -> ProviderSettings:
    """Anthropic's variables are for Anthropic alone: its key must not reach another provider."""
    if settings.provider != "anthropic":
        return settings
    key, url = settings.api_key or environment.anthropic_api_key, settings.url or environment.anthropic_base_url
    return settings.model_copy(update={"api_key": key, "url": url})


def _lacks_key(settings: ProviderSettings) -> bool:
    return settings.provider == "anthropic" and not settings.key


def _names(settings: ProviderSettings, reader: str | None = None, investigator: str | None = None) -> list[str]:
    roles = settings.roles
    investigator = investigator or roles.investigator or settings.name
    return [reader or roles.reader or settings.name, investigator, roles.reviewer or investigator]


def _connect(
    settings: ProviderSettings, names: list[str], network: Network, cleanup: AsyncExitStack
) -> list[_CheckedModel]:
    """A model for each name, all on one connection."""
    named: Callable[[str], _CheckedModel]
    if settings.provider == "openai":
        endpoint = ChatEndpoint(settings, network)
        cleanup.push_async_callback(endpoint.close)
        named = partial(ChatModel, endpoint)
    else:
        from connectors.llm.claude import Claude
        from connectors.llm.platforms import Platform

        try:
            platform = Platform(settings, network)
        except ValueError as error:
            raise SetupError(f"The model cannot be set up: {error}.") from None
        cleanup.push_async_callback(platform.close)
        named = partial(Claude, platform)
    models = {name: named(name) for name in set(names)}
    return [models[name] for name in names]
