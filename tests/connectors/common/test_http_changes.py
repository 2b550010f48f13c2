"""A change is sent once, and its failure says whether it may have been made."""

import asyncio

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from agents.ports import UpstreamError
from connectors.common.http import HttpClient
from connectors.common.network import Network, NetworkSettings
from tests.support.fixing import failure_of
from tests.support.loopback import free_port


@pytest.mark.parametrize(
    ("answer", "may_have_run"),
    [
        *((status, False) for status in (307, 400, 401, 403, 404, 409, 429)),
        *((answer, True) for answer in (408, 500, 502, 503, 504, "drop", "hang")),
    ],
)
async def test_no_answer_brings_a_second_request(answer, may_have_run):
    posts = []

    async def handle(request):
        if request.method == "GET":
            return web.Response()
        posts.append(await request.json())
        if answer == "drop":
            request.transport.close()
        if answer in ("drop", "hang"):
            await asyncio.Event().wait()
        return web.Response(status=answer, headers={"Retry-After": "0", "Location": "/again"})

    async with RawTestServer(handle, shutdown_timeout=0.01) as server:
        network = Network(NetworkSettings(timeout_seconds=2 if answer == "hang" else 60))
        client = HttpClient("Jobs", str(server.make_url("")), network)
        await client.request("GET", "/")  # It is on a connection used before that aiohttp repeats some requests.
        error = await failure_of(client.post_once("/change", json={"run": 1}))
        await client.close()
    assert (error.is_passing, posts) == (may_have_run, [{"run": 1}])


async def cannot_sign_in():
    raise UpstreamError("timeout", "The sign-in timed out.")


@pytest.mark.parametrize("sign_in", [None, cannot_sign_in])
async def test_a_failure_before_anything_left_is_definite(sign_in):
    client = HttpClient("Jobs", f"http://127.0.0.1:{free_port()}", Network(), sign_in)
    error = await failure_of(client.post_once("/change"))
    await client.close()
    assert not error.is_passing
    assert str(error).endswith(". Nothing was sent.")
