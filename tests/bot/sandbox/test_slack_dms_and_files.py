"""Direct messages and uploads, as the real Bolt app meets them."""

import gzip
from contextlib import asynccontextmanager

import aiohttp
import pytest
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.sandbox.serving import serve
from bot.sandbox.slack import ALERTS, ON_CALL, TEAMMATE, SlackSandbox


@asynccontextmanager
async def workspace(scopes=None):
    slack, events = SlackSandbox(scopes, rate_limits=False), []
    async with serve(slack.app) as url:
        app = AsyncApp(client=AsyncWebClient(slack.bot_token, base_url=f"{url}/api/"))

        @app.event("message")
        @app.event("app_mention")
        async def record(event):
            events.append(event)

        handler = AsyncSocketModeHandler(app, slack.app_token)
        await handler.connect_async()
        try:
            yield slack, app.client, events
        finally:
            await handler.close_async()


async def download(url, token):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with aiohttp.ClientSession() as session, session.get(url, headers=headers) as response:
        return response.status, response.content_type, await response.read()


async def test_each_person_has_a_direct_channel_and_a_mention_there_is_one_event():
    async with workspace() as (slack, _, events):
        first = await slack.dm(ON_CALL, "@aria hello")
        second = await slack.dm(TEAMMATE, "hello")
        await slack.until(lambda: any(event["ts"] == second.ts for event in events))

    assert first.channel.startswith("D")
    assert first.channel != second.channel
    assert {(event["type"], event["channel_type"]) for event in events} == {("message", "im")}
    assert {event["channel"] for event in events} == {first.channel, second.channel}


async def test_the_bot_answers_a_direct_message_and_reads_its_history():
    async with workspace(["chat:write", "im:history"]) as (slack, client, _):
        question = await slack.dm(ON_CALL, "why?")
        await client.chat_postMessage(channel=question.channel, text="threaded", thread_ts=question.ts)
        await client.chat_postMessage(channel=ON_CALL, text="by user id")
        history = await client.conversations_history(channel=question.channel)
        thread = await client.conversations_replies(channel=question.channel, ts=question.ts)

    assert [message["text"] for message in history["messages"]] == ["by user id", "why?"]
    assert [message["text"] for message in thread["messages"]] == ["why?", "threaded"]


async def test_direct_messages_need_their_own_scope_and_are_not_listed_as_channels():
    async with workspace(["channels:history", "groups:history", "groups:read"]) as (slack, client, events):
        hidden = await slack.dm(ON_CALL, "unheard")
        await slack.say(ON_CALL, "heard")
        await slack.until(lambda: events)
        with pytest.raises(SlackApiError, match="im:history"):
            await client.conversations_history(channel=hidden.channel)
        listed = await client.conversations_list(types="private_channel")

    assert [event["text"] for event in events] == ["heard"]
    assert listed["channels"] == []


@pytest.mark.parametrize("how", ["say", "dm"])
async def test_uploads_are_described_in_the_event_and_served_to_the_bot(how):
    uploads = {"app #1.log": b"ERROR disk full\n", "old.log.gz": gzip.compress(b"fine\n")}
    async with workspace() as (slack, _, events):
        await getattr(slack, how)(ON_CALL, "", files=uploads)
        [event] = await slack.until(lambda: events)
        served = [await download(file["url_private_download"], slack.bot_token) for file in event["files"]]

    assert event["subtype"] == "file_share"
    assert [(file["name"], file["size"]) for file in event["files"]] == [(n, len(c)) for n, c in uploads.items()]
    assert [file["mimetype"] for file in event["files"]] == ["text/plain", "application/gzip"]
    assert [body for _, _, body in served] == list(uploads.values())


@pytest.mark.parametrize(
    ("scopes", "token"), [(None, None), (None, SlackSandbox.app_token), (["im:history"], SlackSandbox.bot_token)]
)
async def test_a_download_without_the_right_gets_a_sign_in_page(scopes, token):
    async with workspace(scopes) as (slack, _, _):
        message = await slack.dm(ON_CALL, "look", files={"app.log": b"ERROR disk full"})
        status, kind, body = await download(message.files[0].url, token)

    assert (status, kind) == (200, "text/html")
    assert b"Sign in" in body


async def test_a_bots_upload_is_shared_only_once_it_has_bytes_and_only_once():
    async with workspace() as (slack, client, _), aiohttp.ClientSession() as session:
        place = await client.files_getUploadURLExternal(filename="a.txt", length=2)
        complete = {"files": [{"id": place["file_id"]}], "channel_id": ALERTS}
        with pytest.raises(SlackApiError, match="file_not_found"):
            await client.files_completeUploadExternal(**complete)
        (await session.post(place["upload_url"], data=b"hi")).close()
        assert slack.messages == []
        with pytest.raises(SlackApiError, match="channel_not_found"):
            await client.files_completeUploadExternal(**complete | {"channel_id": "#aria-alerts"})
        await client.files_completeUploadExternal(**complete)
        with pytest.raises(SlackApiError, match="file_not_found"):
            await client.files_completeUploadExternal(**complete)
    assert [file.content for message in slack.messages for file in message.files] == [b"hi"]
