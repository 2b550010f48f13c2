"""For the tests of fixers."""

from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from pydantic import TypeAdapter

from agents.models import Action, Reference, Target
from agents.ports import UpstreamError
from connectors.common.network import Network, NetworkSettings
from connectors.fixes.registry import FixEntry, build_fixer


def fix_settings(**entry):
    return TypeAdapter(FixEntry).validate_python({"targets": "*", **entry})


@asynccontextmanager
async def fixer_of(**entry):
    """Its network retries reads, as in production, so that a repeated change would show."""
    fixer = build_fixer(fix_settings(**entry), Network(NetworkSettings(timeout_seconds=60)))
    try:
        yield fixer
    finally:
        await fixer.close()


def work(kind, value, within=""):
    return Target.of(Reference(kind=kind, value=value, within=within))


async def prepared(fixer, target, **parameters):
    """As it comes back from the database."""
    action = await fixer.prepare(target, parameters)
    return Action.model_validate_json(action.model_dump_json())


async def state_of(fixer, action, receipt=""):
    return (await fixer.watch(action, receipt)).state


async def failure_of(call):
    with pytest.raises(UpstreamError) as raised:
        await call
    return raised.value


def losing_the_reply(ending):
    """Middleware for a gateway that fails after the platform has acted."""

    @web.middleware
    async def middleware(request, handler):
        response = await handler(request)
        return web.Response(status=502) if request.path.endswith(ending) else response

    return middleware
