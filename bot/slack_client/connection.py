"""Signs in to Slack, and proves at start-up what would otherwise fail at the first incident."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.web.async_client import AsyncWebClient

from bot.common.errors import SetupError
from bot.settings.environment import Environment
from connectors.common.http import proxy_for
from connectors.common.network import Network
from storage.store import Bookmarks

SLACK_FAILURES = (SlackClientError, aiohttp.ClientError, TimeoutError, OSError)
MAY_HAVE_ARRIVED = ("", "internal_error", "fatal_error", "request_timeout", "service_unavailable")
"""After these error codes, the call may still have taken effect."""
_TIMEOUT_SECONDS = 10
_MOST_CHANNEL_PAGES = 15


@dataclass(frozen=True)
class Workspace:
    client: AsyncWebClient
    app_token: str
    team_id: str
    enterprise_id: str
    bot_user_id: str
    channel_ids: Mapping[str, str]
    """By the name that conf.yaml gives."""


def error_code(error: BaseException) -> str:
    """Slack's own word for a refusal, or "" when no answer came from Slack's API."""
    if not isinstance(error, SlackApiError):
        return ""
    if getattr(error.response, "status_code", None) == 429:
        return "ratelimited"
    data = getattr(error.response, "data", None)
    return str(data.get("error", "")) if isinstance(data, dict) else ""


def retry_after(error: BaseException) -> float | None:
    wait = str(error.response.headers.get("Retry-After", "")) if isinstance(error, SlackApiError) else ""
    return float(wait) if wait.isdecimal() else None


def slack_tokens(environment: Environment) -> tuple[str, str]:
    wanted = (
        ("SLACK_BOT_TOKEN", environment.slack_bot_token, "xoxb-", "Bot User OAuth Token, under OAuth & Permissions"),
        ("SLACK_APP_TOKEN", environment.slack_app_token, "xapp-", "app-level token, under Basic Information"),
    )
    tokens = []
    for name, secret, prefix, where in wanted:
        token = secret.get_secret_value().strip() if secret else ""
        if not re.fullmatch(rf"(?:xoxe\.)?{prefix}[!-~]+", token):
            raise SetupError(f"Set {name} to the Slack app's {where}; it starts with {prefix}.")
        tokens.append(token)
    return tokens[0], tokens[1]


def slack_client(
    environment: Environment, token: str, session: aiohttp.ClientSession, network: Network
) -> AsyncWebClient:
    url = environment.slack_api_url.rstrip("/") + "/"
    parts = urlsplit(url)
    return AsyncWebClient(
        token,
        base_url=url,
        session=session,
        timeout=_TIMEOUT_SECONDS,
        ssl=network.tls if network.settings.ca_file else None,
        proxy=proxy_for(parts.scheme, parts.hostname or "", parts.port, network.settings.proxy),
        retry_handlers=[],  # The SDK's own retry can deliver a post twice, so the outbox does the retrying.
    )


async def sign_in(
    environment: Environment,
    channels: Sequence[str],
    session: aiohttp.ClientSession,
    bookmarks: Bookmarks,
    network: Network,
) -> Workspace:
    bot_token, app_token = slack_tokens(environment)
    client = slack_client(environment, bot_token, session, network)
    checking = "SLACK_BOT_TOKEN"
    try:
        me = await client.auth_test()
        checking = "SLACK_APP_TOKEN"  # With a bad one, Socket Mode would retry for ever and say nothing.
        await client.apps_connections_open(app_token=app_token)
        checking = "the channel look-up"
        channel_ids = {channel: await _channel_id(client, channel, bookmarks) for channel in channels}
    except SLACK_FAILURES as error:
        code = error_code(error)
        if code == "missing_scope":
            raise SetupError(
                f"Slack refused {checking} for a missing scope; reinstall the app from manifest.yml."
            ) from None
        if code:
            raise SetupError(f"Slack refused {checking} ({code}); check it on the app's settings page.") from None
        raise SetupError(
            f"Slack did not answer at {client.base_url}; check the network, any proxy and SLACK_API_URL."
        ) from None
    return Workspace(client, app_token, me["team_id"], me.get("enterprise_id") or "", me["user_id"], channel_ids)


async def _channel_id(client: AsyncWebClient, channel: str, bookmarks: Bookmarks) -> str:
    """Only the first start insists on membership. Later, tickets should queue up while someone invites the bot back."""
    bookmark = f"slack.channel:{channel}"
    if known := await bookmarks.get(bookmark):
        return known
    found = await _find_channel(client, channel)
    if found is None:
        raise SetupError(
            f"ARIA cannot see the channel {channel}; create it and type /invite @ARIA there, or mend slack.channel."
        )
    if found.get("is_member") is False:
        raise SetupError(f"ARIA is not in the channel {channel}; type /invite @ARIA there.")
    await bookmarks.set(bookmark, found["id"])
    return str(found["id"])


async def _find_channel(client: AsyncWebClient, channel: str) -> dict[str, Any] | None:
    if re.fullmatch(r"[CG][A-Z0-9]{2,}", channel):
        try:
            return dict((await client.conversations_info(channel=channel))["channel"])
        except SlackApiError as error:
            if error_code(error) == "channel_not_found":
                return None
            raise
    name, cursor = channel.removeprefix("#").lower(), None
    for _ in range(_MOST_CHANNEL_PAGES):
        page = await client.conversations_list(
            types="public_channel,private_channel", exclude_archived=True, limit=1000, cursor=cursor
        )
        if found := next((each for each in page["channels"] if each["name"] == name), None):
            return dict(found)
        if not (cursor := (page.get("response_metadata") or {}).get("next_cursor")):
            return None
    raise SetupError(f"This workspace has too many channels to search for {channel}; give its id as slack.channel.")
