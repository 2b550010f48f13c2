"""What every listener does with Slack's three seconds, and with a private answer."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncRespond
from slack_sdk.web.async_client import AsyncWebClient

from blocks.common.kit import Message, line
from blocks.slack.modals import refusal_modal
from bot.slack_client.connection import SLACK_FAILURES
from storage.drivers.database import StorageError

Body = dict[str, Any]
Handler = Callable[[Body, str], Awaitable[str | None]]
"""Takes a click and its button's value. Gives what to tell the person, if it did nothing."""

_PATIENCE_SECONDS = 1.5
_Said = TypeVar("_Said", bound=str | Message)


async def answer_privately(
    ack: AsyncAck, respond: AsyncRespond, work: Awaitable[str | Message | None], thread_ts: str | None = None
) -> None:
    await _answer(ack, partial(_say, respond, thread_ts=thread_ts), work)


def listen_to_buttons(app: AsyncApp, client: AsyncWebClient, handlers: Mapping[str, Handler]) -> None:
    async def on_click(ack: AsyncAck, respond: AsyncRespond, body: Body, action: Body) -> None:
        async def say(text: str) -> None:
            """In a window over the button. A private message would land at the channel's end, often out of sight."""
            if await open_view(client, body, refusal_modal(text)):
                await _say(respond, text, body.get("container", {}).get("thread_ts"))

        await _answer(ack, say, handlers[action["action_id"]](body, action.get("value") or ""))

    for action_id in handlers:
        app.action(action_id)(on_click)


async def _answer(ack: AsyncAck, say: Callable[[_Said | str], Awaitable[None]], work: Awaitable[_Said | None]) -> None:
    """Acknowledge once the work is stored, so that a crash loses nothing that was acknowledged, but never late."""
    task = asyncio.ensure_future(work)
    await asyncio.wait([task], timeout=_PATIENCE_SECONDS)
    await ack()
    try:
        text: _Said | str | None = await task
    except StorageError as error:
        text = f"That was not recorded. {line(str(error), 400)} Then try again."
    except Exception:
        await say("That failed inside ARIA, and its log has the reason. Please try again.")
        raise
    if text:
        await say(text)


async def open_view(client: AsyncWebClient, body: dict[str, Any], view: dict[str, Any]) -> str | None:
    """None, or what to tell the person."""
    show = client.views_push if body.get("view", {}).get("type") == "modal" else client.views_open
    try:
        await show(trigger_id=body["trigger_id"], view=view)
    except SLACK_FAILURES:
        return "Slack did not open the window in time. Please press the button again."
    return None


async def _say(respond: AsyncRespond, said: str | Message, thread_ts: str | None = None) -> None:
    # A button in a modal or on the Home tab has nowhere to answer to.
    if respond.response_url:
        message = {"text": said} if isinstance(said, str) else said
        await respond(
            **message, response_type="ephemeral", replace_original=False, unfurl_links=False, thread_ts=thread_ts
        )
