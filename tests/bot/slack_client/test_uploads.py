"""Files to and from a Slack that only a proxy can reach. The sandbox is both."""

import aiohttp
import pytest
from aiohttp.test_utils import TestServer

from agents.ports import UpstreamError
from bot.sandbox.slack import ON_CALL, SlackSandbox
from bot.settings.environment import Environment
from bot.slack_client.connection import Workspace, slack_client
from bot.slack_client.uploads import download, upload
from connectors.common.network import Network, NetworkSettings


class NoNames(aiohttp.ThreadedResolver):
    async def resolve(self, host, port=0, family=0):
        raise OSError(f"{host} is known only to the proxy")


@pytest.fixture
async def proxied():
    slack = SlackSandbox()
    connector = aiohttp.TCPConnector(resolver=NoNames())
    async with TestServer(slack.app) as proxy, aiohttp.ClientSession(connector=connector) as session:
        environment = Environment(slack_api_url="http://slack.test/api")
        network = Network(NetworkSettings(proxy=str(proxy.make_url(""))))
        client = slack_client(environment, slack.bot_token, session, network)
        await client.auth_test()
        [file] = (await slack.say(ON_CALL, "", files={"app.log": b"ERROR disk full"})).files
        yield slack, Workspace(client, "", "", "", "", {}), file


async def test_files_go_through_the_apis_proxy_and_follow_a_grid_to_its_origin(proxied):
    slack, workspace, file = proxied
    assert await upload(workspace, "chart.png", b"png", "a chart")
    assert await download(workspace, "app.log", file.url) == ("app.log", b"ERROR disk full")
    slack.redirect_files("files-origin.slack.test")
    assert await download(workspace, "app.log", file.url) == ("app.log", b"ERROR disk full")


async def test_the_token_follows_no_redirect_out_of_slack(proxied):
    slack, workspace, file = proxied
    slack.redirect_files("notslack.test")
    with pytest.raises(UpstreamError, match="not stored in Slack"):
        await download(workspace, "app.log", file.url)
    assert len(slack.calls_to("url_private_download")) == 1


async def test_a_file_known_by_its_id_is_looked_up(proxied):
    _, workspace, file = proxied
    assert await download(workspace, "upload", file.id) == ("app.log", b"ERROR disk full")
    with pytest.raises(UpstreamError, match="file_not_found"):
        await download(workspace, "upload", "F0GONE")
