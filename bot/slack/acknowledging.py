"""What every listener does with Slack's three seconds, and with a private answer."""

import asyncio
from collections.abc import Awaitable
from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncRespond
from slack_sdk.web.async_client import AsyncWebClient

from blocks.common.kit import line
from bot.slack_client.connection import SLACK_FAILURES
from storage.drivers.database import StorageError

_PATIENCE_SECONDS = 1.5


async def answer_privately(ack: AsyncAck, respond: AsyncRespond, work: Awaitable[str | None]) -> None:
    """Acknowledge once the work is stored, so that a crash loses nothing that was acknowledged, but never late."""
    task = asyncio.ensure_future(work)
    await asyncio.wait([task], timeout=_PATIENCE_SECONDS)
    await ack()
    try:
        text = await task
    except StorageError as error:
        text = f"That was not recorded. {line(str(error), 400)} Then try again."
    except Exception:
        await _say(respond, "That failed inside ARIA, and its log has the reason. Please try again.")
        raise
    if text:
        await _say(respond, text)


async def open_view(client: AsyncWebClient, body: dict[str, Any], view: dict[str, Any]) -> str | None:
    """None, or what to tell the person."""
    try:
        await client.views_open(trigger_id=body["trigger_id"], view=view)
    except SLACK_FAILURES:
        return "Slack did not open the window in time. Please press the button again."
    return None


async def _say(respond: AsyncRespond, text: str) -> None:
    # A button in a modal or on the Home tab has nowhere to answer to.
    if respond.response_url:
        await respond(text=text, response_type="ephemeral", replace_original=False, unfurl_links=False)
