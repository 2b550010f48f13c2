"""What the tests of the model providers share."""

from contextlib import AsyncExitStack, asynccontextmanager

import pytest
from pydantic import BaseModel

from agents.models import ToolSpec
from agents.ports import UpstreamError
from bot.settings.config import Config
from bot.settings.environment import Environment
from bot.wiring.language_models import build_models

PROVIDERS = ("anthropic", "vertex", "bedrock", "openai")
BEDROCK_MODEL = "us.anthropic.claude-sonnet-5-6-v1:0"


class Verdict(BaseModel):
    cause: str


class Search(BaseModel):
    words: str


SEARCH = ToolSpec("search", "Search the logs.", Search)


def settings_for(provider, url, api_key):
    """Always with a key and an address, so that no client looks for credentials of its own."""
    particular = {
        "anthropic": {"url": url},
        "vertex": {"url": f"{url}/v1", "project": "platform", "region": "europe-west1"},
        "bedrock": {"url": url, "name": BEDROCK_MODEL, "region": "us-east-1"},
        "openai": {"url": f"{url}/v1", "name": "local-large"},
    }
    return {"provider": provider, "api_key": api_key, **particular[provider]}


@asynccontextmanager
async def models_from(settings, network=None, **variables):
    config = Config.model_validate({"model": settings, "network": {"attempts": 1, **(network or {})}})
    async with AsyncExitStack() as cleanup:
        yield build_models(Environment(**variables), config, cleanup)


def start(model, tools=(SEARCH,)):
    return model.converse("Find the cause.", Verdict, tools)


async def failure_of(call):
    with pytest.raises(UpstreamError) as caught:
        await call
    return caught.value
