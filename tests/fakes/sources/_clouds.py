"""What the clouds' stand-ins and tests share."""

from contextlib import asynccontextmanager

from aiohttp import web

from agents.models import LogQuery, Reference, Target
from connectors.common.network import Network, NetworkSettings
from tests.fakes.sources import BASELINE, SECRET, WINDOW

TOKEN = "dummy-entra-token"


@asynccontextmanager
async def serving(app):
    runner = web.AppRunner(app, shutdown_timeout=0.01, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


@asynccontextmanager
async def closing(source):
    try:
        yield source
    finally:
        await source.close()


def one_attempt():
    return Network(NetworkSettings(attempts=1, timeout_seconds=30))


def query_for(name, **fields):
    return LogQuery(**{"target": Target(name=name), "window": WINDOW, "baseline": BASELINE} | fields)


def query_for_work(kind, value, within=""):
    return LogQuery(target=Target.of(Reference(kind=kind, value=value, within=within)), window=WINDOW)


async def read(source, query):
    """The listing, and each file's text by its path."""
    async with source.open(query) as listing:
        return listing, {file.path: (await file.read(0, file.size)).decode(errors="replace") for file in listing.files}


class Entra:
    """Microsoft Entra's client-credentials grant."""

    def __init__(self, lifetime=3599):
        self.scopes = []
        self._lifetime = lifetime

    @asynccontextmanager
    async def running(self):
        """Yields the settings that sign in to it."""
        app = web.Application()
        app.router.add_post("/tenant-1/oauth2/v2.0/token", self._token)
        async with serving(app) as url:
            yield {"authority": url, "tenant_id": "tenant-1", "client_id": "client-1", "client_secret": SECRET}

    async def _token(self, request):
        form = await request.post()
        if (form["grant_type"], form["client_id"], form["client_secret"]) != ("client_credentials", "client-1", SECRET):
            said = f"AADSTS7000215: Invalid client secret provided: {form['client_secret']}"
            return web.json_response({"error": "invalid_client", "error_description": said}, status=401)
        self.scopes.append(form["scope"])
        return web.json_response({"token_type": "Bearer", "expires_in": self._lifetime, "access_token": TOKEN})


@web.middleware
async def needing_entra_token(request, handler):
    if request.headers.get("Authorization") != f"Bearer {TOKEN}":
        return web.json_response({"error": {"code": "InvalidAuthenticationToken"}}, status=401)
    return await handler(request)
