"""People's actions, as the real Bolt app hears them over a real WebSocket."""

import asyncio
from contextlib import AsyncExitStack

import pytest
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.webhook.async_client import AsyncWebhookClient

from bot.sandbox.serving import serve
from bot.sandbox.slack import ALERTS, DBA_ALERTS, GENERAL, ON_CALL, OTHER_BOT, TEAMMATE, NoAckError, SlackSandbox


def plain(text):
    return {"type": "plain_text", "text": text}


BUTTON = {"type": "button", "action_id": "press", "text": plain("Press"), "value": "run-1"}
CARD = [{"type": "actions", "block_id": "decide", "elements": [BUTTON]}]
NOTE = {"type": "plain_text_input", "action_id": "text", "initial_value": "draft", "max_length": 10}
ROWS = [{"type": "section", "text": plain(run), "accessory": BUTTON | {"value": run}} for run in ("run-1", "run-2")]
HOME = {"type": "home", "blocks": ROWS}
MODAL = {
    "type": "modal",
    "callback_id": "edit",
    "title": plain("Edit"),
    "submit": plain("Save"),
    "blocks": [{"type": "input", "block_id": "note", "label": plain("Note"), "element": NOTE}],
}


@pytest.fixture
def slack():
    return SlackSandbox(rate_limits=False, ack_seconds=0.7)


@pytest.fixture
async def connect(slack):
    async with serve(slack.app) as url, AsyncExitStack() as stack:

        async def connect(**options):
            app = AsyncApp(client=AsyncWebClient(slack.bot_token, base_url=f"{url}/api/"), **options)
            handler = AsyncSocketModeHandler(app, slack.app_token)
            stack.push_async_callback(handler.close_async)
            await handler.connect_async()
            return app

        yield connect


@pytest.fixture
async def bot(connect):
    return await connect()


def listen(register):
    heard = []

    @register
    async def record(ack, body):
        heard.append(body)
        await ack()

    return heard


async def post_card(slack, bot):
    await bot.client.chat_postMessage(channel=ALERTS, text="card", blocks=CARD)
    return slack.cards()[-1]


async def test_a_command_arrives_escaped_and_its_ack_is_private(slack, bot):
    @bot.command("/aria")
    async def echo(ack, command):
        await ack(command["text"])

    await slack.command(ON_CALL, "<!channel> & co", channel=GENERAL)

    assert [(m.channel, m.text) for m in slack.ephemerals_for(ON_CALL)] == [(GENERAL, "&lt;!channel&gt; &amp; co")]
    assert slack.messages == []


async def test_a_command_that_nobody_acknowledges_raises(slack, connect):
    with pytest.raises(NoAckError, match="no bot"):
        await slack.command(ON_CALL, "help")
    await connect()
    with pytest.raises(NoAckError, match="did not acknowledge"):
        await slack.command(ON_CALL, "help")


async def test_a_response_url_works_five_times(slack, bot):
    commands = listen(bot.command("/aria"))
    await slack.command(ON_CALL, "status")
    webhook = AsyncWebhookClient(commands[0]["response_url"])

    assert [(await webhook.send(text="hello")).status_code for _ in range(6)] == [200] * 5 + [404]
    assert len(slack.ephemerals) == 5


async def test_a_response_to_a_button_replaces_the_message_unless_told_not_to(slack, bot):
    clicks = listen(bot.action("press"))
    await slack.click(ON_CALL, card := await post_card(slack, bot), "press")
    webhook = AsyncWebhookClient(clicks[0]["response_url"])

    await webhook.send(text="private", replace_original=False)
    assert (card.text, slack.ephemerals[0].text) == ("card", "private")
    await webhook.send(text="replaced")
    assert (card.text, card.blocks) == ("replaced", [])


async def test_a_mention_arrives_as_both_events_with_links_marked(slack, bot):
    messages, mentions = listen(bot.event("message")), listen(bot.event("app_mention"))
    card = await post_card(slack, bot)

    await slack.say(TEAMMATE, "@ARIA is a<b? See https://wiki.example/x?a=1&b=2.", card.ts)
    await slack.until(lambda: messages and mentions)

    event = messages[0]["event"]
    assert event["text"] == f"<@{slack.bot_user_id}> is a&lt;b? See <https://wiki.example/x?a=1&amp;b=2>."
    assert (event["thread_ts"], event["ts"]) == (card.ts, mentions[0]["event"]["ts"])


async def test_events_come_only_from_the_bots_channels_and_include_its_own_posts(slack, connect):
    bot = await connect(ignoring_self_events_enabled=False)
    heard = listen(bot.event("message"))

    await slack.say(ON_CALL, "unheard", channel=GENERAL)
    await slack.say(OTHER_BOT, "disk full")
    await slack.delete_message(await post_card(slack, bot))
    await slack.until(lambda: len(heard) >= 3)

    assert {body["event"].get("text") or body["event"]["subtype"] for body in heard} == {
        "disk full",
        "card",
        "message_deleted",
    }


async def test_an_event_that_is_not_acknowledged_comes_again(slack, bot):
    tries = []

    @bot.middleware
    async def too_slow_at_first(request, body, next_):
        tries.append((body["event_id"], request.headers.get("x-slack-retry-num")))
        if len(tries) == 1:
            await asyncio.sleep(1)
        await next_()

    listen(bot.event("message"))
    await slack.say(ON_CALL, "hello")
    await slack.until(lambda: len(tries) == 2)

    assert tries[1] == (tries[0][0], ["1"])


async def test_each_envelope_goes_to_one_connection(slack, connect):
    first, second = [listen((await connect()).command("/aria")) for _ in range(2)]
    for number in range(4):
        await slack.command(ON_CALL, str(number))

    assert sorted(body["text"] for body in first + second) == ["0", "1", "2", "3"]
    assert len(first) == len(second)


async def test_the_bot_reconnects_when_asked(slack, bot):
    commands = listen(bot.command("/aria"))
    await slack.refresh_connections()
    await slack.until(lambda: slack.connected)
    await slack.command(ON_CALL, "status")

    assert (len(slack.calls_to("apps.connections.open")), len(commands)) == (2, 1)


async def test_a_button_that_has_gone_can_be_pressed_on_an_old_copy(slack, bot):
    clicks = listen(bot.action("press"))
    card = await post_card(slack, bot)
    await bot.client.chat_update(channel=ALERTS, ts=card.ts, text="decided")

    with pytest.raises(ValueError, match="no button"):
        await slack.click(TEAMMATE, card, "press")
    await slack.click(TEAMMATE, card.earlier[0], "press")

    [click] = clicks
    assert (click["user"]["id"], click["container"]["message_ts"]) == (TEAMMATE, card.ts)
    assert (click["actions"][0]["value"], click["actions"][0]["block_id"]) == ("run-1", "decide")


async def test_a_trigger_opens_one_modal_and_soon_expires(slack, bot):
    clicks = listen(bot.action("press"))
    card = await post_card(slack, bot)
    await slack.click(ON_CALL, card, "press")
    await slack.click(ON_CALL, card, "press")
    used, late = (click["trigger_id"] for click in clicks)

    with pytest.raises(SlackApiError, match="json-pointer:/view/title/text"):
        await bot.client.views_open(trigger_id=used, view=MODAL | {"title": plain("x" * 25)})
    await bot.client.views_open(trigger_id=used, view=MODAL)
    with pytest.raises(SlackApiError, match="exchanged_trigger_id"):
        await bot.client.views_open(trigger_id=used, view=MODAL)
    await asyncio.sleep(0.7)
    with pytest.raises(SlackApiError, match="expired_trigger_id"):
        await bot.client.views_open(trigger_id=late, view=MODAL)


async def test_errors_keep_a_modal_open(slack, bot):
    @bot.action("press")
    async def open_modal(ack, body, client):
        await ack()
        await client.views_open(trigger_id=body["trigger_id"], view=MODAL)

    @bot.view("edit")
    async def save(ack, view):
        unchanged = view["state"]["values"]["note"]["text"]["value"] == "draft"
        await (ack(response_action="errors", errors={"note": "Change it"}) if unchanged else ack())

    await slack.click(ON_CALL, await post_card(slack, bot), "press")
    [view] = await slack.until(lambda: slack.views)

    await slack.submit(ON_CALL, view)
    assert (slack.views, view.errors) == ([view], {"note": "Change it"})
    with pytest.raises(ValueError, match="too long"):
        await slack.submit(ON_CALL, view, {"note": "x" * 11})
    assert await slack.submit(ON_CALL, view, {"text": "final"}) == {}
    assert slack.views == []


async def test_a_value_chooses_among_buttons_with_one_action_id(slack, bot):
    clicks = listen(bot.action("press"))
    await bot.client.chat_postMessage(channel="#dba-alerts", text="digest", blocks=ROWS)
    [digest] = slack.cards(DBA_ALERTS)

    await slack.click(ON_CALL, digest, "press", "run-2")
    await slack.click(ON_CALL, digest, "press")
    with pytest.raises(ValueError, match="run-3"):
        await slack.click(ON_CALL, digest, "press", "run-3")

    assert [click["actions"][0]["value"] for click in clicks] == ["run-2", "run-1"]


async def test_the_home_tab_is_published_when_opened_and_its_buttons_name_no_channel(slack, bot):
    clicks = listen(bot.action("press"))

    @bot.event("app_home_opened")
    async def publish(event, client):
        await client.views_publish(user_id=event["user"], view=HOME | {"callback_id": event["tab"]})

    await slack.open_home(ON_CALL)
    home = await slack.until(lambda: slack.homes.get(ON_CALL))
    await slack.click_in_view(ON_CALL, home, "press", "run-2")

    [click] = clicks
    assert (click["actions"][0]["value"], click["view"]["callback_id"]) == ("run-2", "home")
    assert click["container"] == {"type": "view", "view_id": home.id}
    assert not {"response_url", "channel", "message"} & set(click)
    assert (await bot.client.views_open(trigger_id=click["trigger_id"], view=MODAL))["ok"]


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"view": MODAL}, "invalid_arguments"),
        ({"view": HOME | {"blocks": [{"type": "divider"}] * 101}}, "invalid_arguments"),
        ({"view": HOME | {"blocks": [{"type": "section", "text": plain("x" * 3000)}] * 90}}, "view_too_large"),
        ({"view": HOME, "hash": "stale"}, "hash_conflict"),
    ],
)
async def test_a_home_tab_that_slack_would_refuse_leaves_the_last_one(slack, bot, arguments, error):
    await bot.client.views_publish(user_id=ON_CALL, view=HOME)
    with pytest.raises(SlackApiError, match=error):
        await bot.client.views_publish(user_id=ON_CALL, **arguments)
    assert slack.homes[ON_CALL].body == HOME
