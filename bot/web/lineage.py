"""Takes OpenLineage events, at the path that its clients use unless told otherwise."""

import asyncio
from functools import partial

from aiohttp import web
from pydantic import SecretStr

from agents.comparer.lineage.events import LARGEST_EVENT, BadEventError, read_event
from blocks.envelope.envelope import envelope
from bot.web.auth import bearer, has_token
from storage.repositories.lineage import LineageHistory


def add_routes(app: web.Application, history: LineageHistory, token: SecretStr) -> None:
    app.router.add_post("/api/v1/lineage", partial(_receive, history, token))


async def _receive(history: LineageHistory, token: SecretStr, request: web.Request) -> web.Response:
    if not has_token(bearer(request), token):
        raise web.HTTPUnauthorized(text="Send the lineage token as `Authorization: Bearer TOKEN`.")
    try:
        # Redacting is CPU work, which must not hold up Slack's acknowledgements.
        part = await asyncio.to_thread(read_event, await request.clone(client_max_size=LARGEST_EVENT).read())
    except web.HTTPRequestEntityTooLarge:
        text = f"The event is over {LARGEST_EVENT >> 20} MB; switch off large facets, such as spark.logicalPlan."
        raise web.HTTPRequestEntityTooLarge(LARGEST_EVENT, request.content_length or 0, text=text) from None
    except BadEventError as error:
        raise web.HTTPBadRequest(text=str(error)) from None
    if part:
        await history.add(part)
    return web.json_response(envelope(None, {"kept": part is not None}))
