"""A stand-in for each source's server, in a module named after the source's type.

Each module has `stand_in(behaviour, network)`, an async context manager that yields the source and a query for it. With
`records` or `empty_page`, the listing holds `PLANTED`. A module may list behaviours that cannot occur in `IMPOSSIBLE`.
"""

import asyncio
from datetime import UTC, datetime, timedelta

from aiohttp import web

from agents.models import Window

OPENED = datetime(2026, 3, 4, 3, 12, tzinfo=UTC)
WINDOW = Window(start=OPENED - timedelta(minutes=30), end=OPENED + timedelta(minutes=30))
BASELINE = Window(start=WINDOW.start - timedelta(hours=3), end=WINDOW.start)
PLANTED = "java.io.IOException: No space left on device"
SECRET = "dummy-source-secret"
"""Use it as the stand-in's password or token. It must reach no error message."""


def misbehaving(behaviour):
    """Middleware that gives any HTTP stand-in the failures that all servers share."""

    @web.middleware
    async def middleware(request, handler):
        if behaviour == "refused":
            return web.json_response({"message": "Unauthorized"}, status=401)
        if behaviour == "rate_limited":
            return web.json_response({"message": "Slow down"}, status=429, headers={"Retry-After": "120"})
        if behaviour == "hang":
            await asyncio.Event().wait()
        if behaviour == "garbage":
            return web.Response(text="<html>Sign in to the proxy</html>", content_type="text/html")
        if behaviour == "wrong_shape":
            return web.json_response(["not", {"what": "was asked"}])
        return await handler(request)

    return middleware
