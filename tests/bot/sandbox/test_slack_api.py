"""The Web API, through the real SDK client."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp
import pytest
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.sandbox.serving import serve
from bot.sandbox.slack import (
    ALERTS,
    APPROVER,
    APPROVERS_GROUP,
    GENERAL,
    GUEST,
    ON_CALL,
    OUTSIDER,
    PRIVATE,
    TEAM,
    SlackSandbox,
)

METADATA = {"event_type": "aria_card", "event_payload": {"run": "1"}}


@asynccontextmanager
async def client_of(slack):
    async with serve(slack.app) as url:
        yield AsyncWebClient(slack.bot_token, base_url=f"{url}/api/", retry_handlers=[])


@pytest.fixture
def slack():
    return SlackSandbox(rate_limits=False)


@pytest.fixture
async def client(slack):
    async with client_of(slack) as client:
        yield client


async def refusal(call):
    with pytest.raises(SlackApiError) as caught:
        await call
    return caught.value.response


async def error_of(call):
    return (await refusal(call))["error"]


async def test_tokens_must_be_known_and_of_the_right_type(slack, client):
    assert (await client.auth_test())["user_id"] == slack.bot_user_id
    assert await error_of(client.auth_test(token="xoxb-wrong")) == "invalid_auth"
    assert await error_of(client.apps_connections_open(app_token=slack.bot_token)) == "not_allowed_token_type"
    assert [call.method for call in slack.refused] == ["auth.test", "apps.connections.open"]


async def test_a_missing_scope_is_named():
    async with client_of(SlackSandbox(["chat:write", "channels:read"])) as client:
        await client.conversations_list()
        assert (await refusal(client.users_info(user=ON_CALL)))["needed"] == "users:read"
        assert (await refusal(client.conversations_history(channel=ALERTS)))["needed"] == "channels:history"
        assert (await refusal(client.conversations_list(types="private_channel")))["needed"] == "groups:read"


async def test_the_bot_posts_only_where_it_was_invited(slack, client):
    assert await error_of(client.chat_postMessage(channel=GENERAL, text="x")) == "not_in_channel"
    assert await error_of(client.chat_postMessage(channel=PRIVATE, text="x")) == "channel_not_found"
    await slack.invite_bot(PRIVATE)
    assert (await client.chat_postMessage(channel="#incident-leads", text="x"))["channel"] == PRIVATE
    assert await error_of(client.chat_postEphemeral(channel=PRIVATE, user=GUEST, text="x")) == "user_not_in_channel"
    await slack.remove_bot()
    assert await error_of(client.chat_postMessage(channel=ALERTS, text="x")) == "not_in_channel"


async def test_an_update_without_blocks_removes_them_and_keeps_the_metadata(slack, client):
    posted = await client.chat_postMessage(channel=ALERTS, text="one", blocks=[{"type": "divider"}], metadata=METADATA)
    await client.chat_update(channel=ALERTS, ts=posted["ts"], text="two")

    [card] = slack.cards()
    assert (card.text, card.blocks, card.metadata) == ("two", [], METADATA)
    assert [(old.text, old.blocks) for old in card.earlier] == [("one", [{"type": "divider"}])]


async def test_updates_that_slack_refuses(slack, client):
    ts = (await client.chat_postMessage(channel=ALERTS, text="x"))["ts"]
    theirs = await slack.say(ON_CALL, "mine")

    assert await error_of(client.chat_update(channel="#aria-alerts", ts=ts, text="x")) == "channel_not_found"
    assert await error_of(client.chat_update(channel=ALERTS, ts=theirs.ts, text="x")) == "cant_update_message"
    assert await error_of(client.chat_update(channel=ALERTS, ts=ts, text="é" * 2001)) == "msg_too_long"
    await client.chat_update(channel=ALERTS, ts=ts, text="&amp;" * 800)
    await slack.delete_message(slack.cards()[0])
    assert await error_of(client.chat_update(channel=ALERTS, ts=ts, text="x")) == "message_not_found"


async def test_history_pages_newest_first_and_leaves_out_replies(slack, client):
    stamps = [(await client.chat_postMessage(channel=ALERTS, text=text, metadata=METADATA))["ts"] for text in "abcd"]
    await slack.say(ON_CALL, "why?", stamps[3])

    pages = [
        page["messages"] async for page in await client.conversations_history(channel=ALERTS, oldest=stamps[0], limit=2)
    ]
    assert [[message["text"] for message in page] for page in pages] == [["d", "c"], ["b"]]
    assert "metadata" not in pages[0][0]

    thread = (await client.conversations_replies(channel=ALERTS, ts=stamps[3], include_all_metadata=True))["messages"]
    assert [(message["text"], message.get("metadata")) for message in thread] == [("d", METADATA), ("why?", None)]


async def test_guests_outsiders_and_groups_can_be_told_apart(client):
    assert (await client.users_info(user=GUEST))["user"]["is_restricted"]
    assert (await client.users_info(user=OUTSIDER))["user"]["team_id"] != TEAM
    assert (await client.usergroups_users_list(usergroup=APPROVERS_GROUP))["users"] == [ON_CALL, APPROVER]


async def test_a_permalink_leads_to_the_page(slack, client):
    slack.page_url = "http://127.0.0.1:8080"
    ts = (await slack.say(ON_CALL, "hello")).ts

    link = await client.chat_getPermalink(channel=ALERTS, message_ts=ts)
    assert link["permalink"] == f"http://127.0.0.1:8080/#thread={ts}"


async def test_a_burst_of_posts_is_limited_for_that_channel_until_retry_after():
    slack = SlackSandbox()
    await slack.invite_bot(GENERAL)
    async with client_of(slack) as client:
        for _ in range(5):
            await client.chat_postMessage(channel=ALERTS, text="x")
        limited = await refusal(client.chat_postMessage(channel="#aria-alerts", text="x"))
        await client.chat_postMessage(channel=GENERAL, text="x")
        await asyncio.sleep(int(limited.headers["Retry-After"]))
        await client.chat_postMessage(channel=ALERTS, text="x")

    assert (limited.status_code, len(slack.cards())) == (429, 6)


async def test_faults_come_in_order_and_apply_nothing(slack, client):
    slack.faults.error("chat.postMessage", "is_archived", times=2)
    slack.faults.rate_limit("chat.postMessage", retry_after=7)
    slack.faults.server_error("chat.postMessage")
    slack.faults.html("chat.postMessage")

    def post():
        return client.chat_postMessage(channel=ALERTS, text="x")

    assert [await error_of(post()) for _ in range(2)] == ["is_archived"] * 2
    assert (await refusal(post())).headers["Retry-After"] == "7"
    await refusal(post())
    await refusal(post())
    assert (slack.messages, slack.refused) == ([], [])
    assert (await post())["ok"]


@pytest.mark.parametrize(("fault", "posted"), [("drop_reply", 1), ("hang", 0)])
async def test_a_call_with_no_reply_may_or_may_not_have_been_applied(slack, client, fault, posted):
    getattr(slack.faults, fault)("chat.postMessage")
    call = asyncio.create_task(client.chat_postMessage(channel=ALERTS, text="x"))
    await slack.until(lambda: slack.calls)
    slack.faults.clear()

    with pytest.raises(aiohttp.ClientConnectionError):
        await call
    assert len(slack.messages) == posted


async def test_a_held_reply_comes_after_the_post_is_visible(slack, client):
    slack.faults.hold_reply("chat.postMessage")
    call = asyncio.create_task(client.chat_postMessage(channel=ALERTS, text="x"))
    [card] = await slack.until(slack.cards)

    assert not call.done()
    slack.faults.clear()
    assert (await call)["ts"] == card.ts


def plain(length):
    return {"type": "plain_text", "text": "x" * length}


def section(length):
    return {"type": "section", "text": plain(length)}


def buttons(count=1, **fields):
    return [{"type": "actions", "elements": [{"type": "button", "text": plain(1)} | fields] * count}]


def confirmation(title=1, text=1):
    return buttons(confirm={"title": plain(title), "text": plain(text), "confirm": plain(1), "deny": plain(1)})


def text_input(**fields):
    return [{"type": "input", "label": plain(1), "element": {"type": "plain_text_input"} | fields}]


@pytest.mark.parametrize(
    ("build", "limit", "pointer"),
    [
        (lambda n: [{"type": "divider"}] * n, 50, ""),
        (lambda n: [section(n)], 3000, "/0/text/text"),
        (lambda n: [section(2 - n)], 1, "/0/text/text"),
        (lambda n: [{"type": "section", "fields": [plain(1)] * n}], 10, "/0/fields"),
        (lambda n: [{"type": "section", "fields": [plain(n)]}], 2000, "/0/fields/0/text"),
        (lambda n: [{"type": "header", "text": plain(n)}], 150, "/0/text/text"),
        (lambda n: [{"type": "context", "elements": [plain(1)] * n}], 10, "/0/elements"),
        (lambda n: [{"type": "divider", "block_id": "x" * n}], 255, "/0/block_id"),
        (lambda n: [{"type": "divider", "block_id": "same"}] * n, 1, "/1/block_id"),
        (lambda n: [{"type": "markdown", "text": "x" * size} for size in (6000, n - 6000)], 12_000, ""),
        (buttons, 25, "/0/elements"),
        (lambda n: buttons(n, action_id="same"), 1, "/0/elements/1/action_id"),
        (lambda n: buttons(text=plain(n)), 75, "/0/elements/0/text/text"),
        (lambda n: buttons(value="x" * n), 2000, "/0/elements/0/value"),
        (lambda n: buttons(url="x" * n), 3000, "/0/elements/0/url"),
        (lambda n: buttons(action_id="x" * n), 255, "/0/elements/0/action_id"),
        (lambda n: confirmation(title=n), 100, "/0/elements/0/confirm/title/text"),
        (lambda n: confirmation(text=n), 300, "/0/elements/0/confirm/text/text"),
        (lambda n: text_input(initial_value="x" * n), 3000, "/0/element/initial_value"),
        (lambda n: text_input(max_length=n), 3000, "/0/element/max_length"),
    ],
)
async def test_blocks_pass_at_the_limit_and_fail_just_past_it(client, build, limit, pointer):
    await client.chat_postMessage(channel=ALERTS, text="x", blocks=build(limit))
    reply = await refusal(client.chat_postMessage(channel=ALERTS, text="x", blocks=build(limit + 1)))

    assert reply["error"] == "invalid_blocks"
    assert reply["response_metadata"]["messages"][0].endswith(f"[json-pointer:/blocks{pointer}]")


async def test_valid_blocks_can_be_too_long_together(client):
    call = client.chat_postMessage(channel=ALERTS, text="x", blocks=[section(3000)] * 5)
    assert await error_of(call) == "msg_blocks_too_long"
