"""The demo page in Chromium, with a small Bolt app behind it."""

from types import SimpleNamespace

import aiohttp
import pytest
from playwright.async_api import expect
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient

from blocks.charts.chart_image import chart_png
from blocks.slack.answers import TRIAGE_THIS
from blocks.slack.chart import chart_reply
from bot.sandbox.page_server import page_app
from bot.sandbox.serving import serve
from bot.sandbox.slack import ALERTS, APPROVERS_GROUP, GUEST, ON_CALL, SlackSandbox
from tests.support.browser import browser_page
from tests.support.charts import a_chart, a_charted_report


def plain(text):
    return {"type": "plain_text", "text": text}


def section(text):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text, "verbatim": True}}


def buttons(**fields):
    return {"type": "actions", "elements": [{"type": "button", "action_id": "edit", "text": plain("Edit")} | fields]}


NOTE = {"type": "plain_text_input", "action_id": "text", "multiline": True, "initial_value": "draft"}
CAUSE = {"type": "static_select", "action_id": "pick", "options": [{"text": plain("Disk"), "value": "disk"}]}
TRIES = {"type": "number_input", "action_id": "n", "is_decimal_allowed": False, "max_value": "5", "initial_value": "2"}
MODAL = {
    "type": "modal",
    "callback_id": "note",
    "title": plain("Edit the work note"),
    "submit": plain("Approve"),
    "blocks": [
        {"type": "input", "block_id": "note", "label": plain("Note"), "element": NOTE},
        {"type": "input", "block_id": "cause", "label": plain("Cause"), "element": CAUSE},
        {"type": "input", "block_id": "tries", "label": plain("Tries"), "element": TRIES},
        buttons(action_id="split", value="first"),
        buttons(action_id="split", value="second"),
    ],
}
TICKET = {
    "number": "INC0010001",
    "short_description": "orders_daily failed",
    "description": "<b>It stopped</b>",
    "priority": "2 - High",
    "state": "New",
    "ci": "cdp-prod-01",
}


def small_bot(client, tickets, pressed):
    app = AsyncApp(client=client)

    @app.command("/aria")
    async def echo(ack, command):
        await ack(f"You said {command['text']}")

    @app.event("message")
    async def answer(event, say):
        if "thread_ts" in event:
            await say("Because of the heap.", thread_ts=event["thread_ts"])

    @app.action("edit")
    async def edit(ack, body, action):
        pressed.append(action.get("value"))
        await ack()
        await client.views_open(trigger_id=body["trigger_id"], view=MODAL)

    @app.shortcut(TRIAGE_THIS)
    async def triage(ack, shortcut):
        pressed.append(shortcut["message"]["text"])
        await ack()

    @app.action("split")
    async def split(ack, action):
        pressed.append(action["value"])
        await ack()

    @app.view("note")
    async def save(ack, view):
        values = view["state"]["values"]
        if (text := values["note"]["text"]["value"]) == "draft":
            return await ack(response_action="errors", errors={"note": "Change it first"})
        cause = values["cause"]["pick"]["selected_option"]["value"]
        tickets[0]["work_notes"].append({"time": "03:15", "text": f"{cause}: {text}"})
        return await ack()

    return app


@pytest.fixture
async def demo():
    slack, tickets, pressed = SlackSandbox(rate_limits=False), [], []

    async def raise_incident():
        if tickets:
            return None
        tickets.append(TICKET | {"work_notes": []})
        return TICKET["number"]

    async with serve(slack.app) as api, serve(page_app(slack, lambda: tickets, raise_incident)) as url:
        slack.page_url = url
        client = AsyncWebClient(slack.bot_token, base_url=f"{api}/api/")
        handler = AsyncSocketModeHandler(small_bot(client, tickets, pressed), slack.app_token)
        await handler.connect_async()

        async def post(*blocks):
            return (await client.chat_postMessage(channel=ALERTS, text="card", blocks=list(blocks)))["ts"]

        yield SimpleNamespace(slack=slack, url=url, client=client, post=post, pressed=pressed)
        await handler.close_async()


async def test_an_incident_goes_from_a_button_through_a_modal_to_a_work_note(demo):
    async with browser_page(demo.url) as page:
        await expect(page.get_by_test_id("notice")).to_contain_text("not Slack or ServiceNow")
        await page.get_by_test_id("raise-incident").click()
        await expect(page.get_by_test_id("ticket-link")).to_contain_text("INC0010001")
        await page.get_by_test_id("raise-incident").click()
        await expect(page.get_by_test_id("toast")).to_contain_text("Every sample incident")

        await demo.post(section(f"<{demo.slack.ticket_url('INC0010001')}|Open ticket>"), buttons())
        await page.locator("[data-action-id=edit]").click()
        await page.locator("[data-action-id=split]").last.click()
        await demo.slack.until(lambda: "second" in demo.pressed)
        await page.locator("[data-action-id=pick]").select_option("disk")
        await page.get_by_test_id("modal-submit").click()
        await expect(page.get_by_test_id("input-error").first).to_have_text("Change it first")
        await page.locator("[data-action-id=text]").fill("the volume is full")
        await page.get_by_test_id("modal-submit").click()

        await page.get_by_role("link", name="Open ticket").click()
        await expect(page.get_by_test_id("work-note")).to_contain_text("disk: the volume is full")
        await expect(page.get_by_test_id("ticket")).to_contain_text("<b>It stopped</b>")


async def test_commands_and_threads_work_on_a_phone_and_edits_leave_typing_alone(demo):
    ts = await demo.post(section("Looking " + "x" * 200))
    async with browser_page(f"{demo.url}/#thread={ts}", width=375, height=700) as page:
        reply = page.get_by_test_id("thread-composer")
        await reply.press_sequentially("why d")
        await demo.client.chat_update(channel=ALERTS, ts=ts, text="card", blocks=[section("Found " + "x" * 200)])
        await expect(page.get_by_test_id("thread")).to_contain_text("Found")
        await page.keyboard.type("id it fail?\n")
        await expect(page.get_by_test_id("thread")).to_contain_text("Because of the heap.")
        assert demo.slack.replies(demo.slack.cards()[0])[0].text == "why did it fail?"

        await reply.fill("/aria status")
        await reply.press("Enter")
        await expect(page.get_by_test_id("toast")).to_contain_text("not supported in threads")
        await page.get_by_test_id("close-thread").click()
        await expect(page.get_by_test_id("open-thread")).to_contain_text("2 replies")

        await page.get_by_test_id("composer").fill("/aria status")
        await page.keyboard.press("Enter")
        await expect(page.get_by_test_id("ephemeral")).to_contain_text("Only visible to you")
        await expect(page.get_by_test_id("ephemeral")).to_contain_text("You said status")
        await page.get_by_test_id("user").select_option(GUEST)
        await expect(page.get_by_test_id("ephemeral")).to_have_count(0)
        assert await page.get_by_test_id("channel").evaluate("list => list.scrollWidth") <= 375


async def test_each_thread_has_its_own_draft_and_status_and_a_reload_keeps_who_you_are(demo):
    first, second = await demo.post(section("First")), (await demo.slack.say(ON_CALL, "Disk full")).ts
    await demo.client.assistant_threads_setStatus(channel_id=ALERTS, thread_ts=first, status="is thinking")
    async with browser_page(f"{demo.url}/#thread={first}") as page:
        reply, thinking = page.get_by_test_id("thread-composer"), page.get_by_test_id("thinking")
        await reply.fill("half a question")
        await page.get_by_test_id("user").select_option(GUEST)
        await page.goto(f"{demo.url}/#thread={second}")
        await expect(reply).to_have_value("")
        await expect(thinking).to_be_empty()
        await page.get_by_test_id("thread").get_by_role("button", name="Triage this").click()
        await demo.slack.until(lambda: demo.pressed == ["Disk full"])

        await page.reload()
        await page.goto(f"{demo.url}/#thread={first}")
        await expect(page.get_by_test_id("user")).to_have_value(GUEST)
        await expect(reply).to_have_value("half a question")
        await expect(thinking).to_have_text("ARIA is thinking")
        await demo.client.chat_postMessage(channel=ALERTS, thread_ts=first, text="The heap.")
        await expect(thinking).to_be_empty()


async def test_a_button_stays_under_the_pointer_while_cards_come_and_grow(demo):
    tall = section("line\n" * 20)
    above = await demo.post(tall)
    await demo.post(tall, buttons(action_id="split", value="aimed at"))
    async with browser_page(demo.url) as page:
        cards = page.get_by_test_id("message")
        await page.locator("[data-action-id=split]").hover()
        await demo.client.chat_update(channel=ALERTS, ts=above, text="card", blocks=[tall, tall])
        await demo.post(tall, buttons(action_id="split", value="newcomer"))
        await expect(cards).to_have_count(3)
        await page.mouse.down()
        await page.mouse.up()
        assert await demo.slack.until(lambda: demo.pressed) == ["aimed at"]

        await page.get_by_role("button", name="New messages").click()
        await page.get_by_test_id("notice").hover()
        await demo.post(tall, section("The newest"))
        await expect(page.get_by_text("The newest")).to_be_in_viewport()


async def test_a_button_with_a_confirmation_is_pressed_only_once_confirmed(demo):
    words = {"title": plain("Restart it?"), "text": section("On *cdp-01*")["text"], "deny": plain("Leave it")}
    await demo.post(buttons(value="sure", confirm=words | {"confirm": plain("Restart"), "style": "danger"}))
    async with browser_page(demo.url) as page:
        for answer in ("Leave it", "Restart"):
            await page.locator("[data-action-id=edit]").click()
            await expect(page.get_by_test_id("confirm")).to_contain_text("Restart it?On cdp-01")
            await page.get_by_role("button", name=answer).click()
        await expect(page.get_by_role("spinbutton", name="Tries")).to_have_value("2")
        await expect(page.get_by_role("spinbutton", name="Tries")).to_have_attribute("max", "5")
    assert demo.pressed == ["sure"]


async def test_an_uploaded_chart_shows_in_its_thread_with_its_alt_text(demo):
    ts, message = await demo.post(section("A card")), chart_reply(a_charted_report())
    upload = {"content": chart_png(a_chart()), "filename": "cpu.png", "alt_txt": "CPU rises"}
    await demo.client.files_upload_v2(channel=ALERTS, thread_ts=ts, initial_comment=message["text"], **upload)
    async with browser_page(f"{demo.url}/#thread={ts}") as page:
        await expect(page.get_by_test_id("thread").get_by_alt_text("CPU rises")).to_have_js_property(
            "naturalWidth", 800
        )


async def test_mrkdwn_is_drawn_and_markup_stays_text(demo):
    await demo.post(
        section(
            "*bold `a*b`* _slanted_ ~gone~ load_orders_daily run__1 run__2 2*3*4\n&gt; quoted\n```*raw* &lt;init&gt;```"
        ),
        section(f"<@{ON_CALL}> <#{ALERTS}> <!date^1700000000^{{date_num}} {{time}}|then> <!date^1^{{odd}}|fallback>"),
        section("&lt;img src=x&gt; &lt;!here&gt; &amp;lt; <ftp://wiki.example|no> <https://wiki.example/?a&amp;b|yes>"),
        buttons(url="file:///notes.txt"),
        section(f"<!subteam^{APPROVERS_GROUP}>"),
    )
    async with browser_page(demo.url) as page:
        blocks = page.get_by_test_id("message").locator(".block")
        drawn = {"b": "bold a*b", "i": "slanted", "s": "gone", "blockquote": "quoted", "pre": "*raw* <init>"}
        for tag, text in drawn.items():
            await expect(blocks.locator(tag)).to_have_text(text)
        await expect(blocks.nth(1)).to_have_text("@On-call engineer #aria-alerts 2023-11-14 22:13 fallback")
        await expect(blocks.nth(2)).to_have_text("<img src=x> <!here> &lt; no yes")
        await expect(blocks.last).to_have_text("@data-approvers")
        await expect(blocks.locator("a")).to_have_attribute("href", "https://wiki.example/?a&b")


async def test_a_click_presses_the_version_that_was_on_the_screen(demo):
    ts = await demo.post(buttons(value="old"))
    await demo.client.chat_update(channel=ALERTS, ts=ts, text="card", blocks=[buttons(value="new")])

    async with aiohttp.ClientSession(demo.url) as http:
        await http.post("/click", json={"user": ON_CALL, "ts": ts, "version": 0, "action_id": "edit"})
    assert demo.pressed == ["old"]


@pytest.mark.parametrize(
    ("headers", "body", "status"),
    [
        ({"Origin": "https://elsewhere.example"}, {"user": ON_CALL, "text": "hello"}, 403),
        ({"Host": "elsewhere.example"}, {"user": ON_CALL, "text": "hello"}, 403),
        ({}, {"user": SlackSandbox.bot_user_id, "text": "hello"}, 400),
        ({}, {"user": ON_CALL, "text": "hello", "thread_ts": "1.0"}, 400),
        ({}, ["hello"], 400),
    ],
)
async def test_other_origins_and_bad_requests_post_nothing(demo, headers, body, status):
    async with aiohttp.ClientSession(demo.url) as http:
        response = await http.post("/send", json=body, headers=headers)
    assert (response.status, demo.slack.messages) == (status, [])
