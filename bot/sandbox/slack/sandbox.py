"""The sandbox as tests and the demo page see it: what people do, and what can be observed."""

import asyncio
import time
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from aiohttp import web

from bot.sandbox.slack import payloads
from bot.sandbox.slack.block_limits import check_modal
from bot.sandbox.slack.buttons import find_button
from bot.sandbox.slack.channel_events import ChannelEvents
from bot.sandbox.slack.directory import ALERTS, APP, BOT_USER, TEAM, USERS, Channel
from bot.sandbox.slack.faults import Faults
from bot.sandbox.slack.methods import Methods
from bot.sandbox.slack.rate_limits import RateLimiter
from bot.sandbox.slack.socket_mode import SocketMode
from bot.sandbox.slack.web_api import APP_TOKEN, BOT_TOKEN, WebApi
from bot.sandbox.slack.workspace import ApiCall, Json, Message, View, Workspace

T = TypeVar("T")


class SlackSandbox:
    """Serve `app`, and give the bot `<base URL>/api/` and the two tokens.

    `ack_seconds` is both the time to acknowledge and the life of a trigger id. `retry_delays` are the waits before
    each new try of an event that was not acknowledged. The defaults are Slack's.
    """

    bot_token = BOT_TOKEN
    app_token = APP_TOKEN
    bot_user_id = BOT_USER

    def __init__(
        self,
        scopes: Iterable[str] | None = None,
        *,
        rate_limits: bool = True,
        ack_seconds: float = 3,
        retry_delays: tuple[float, ...] = (0, 60, 300),
    ) -> None:
        self._workspace = workspace = Workspace(scopes)
        self._ack_seconds = ack_seconds
        self._socket = SocketMode(ack_seconds, retry_delays)
        self._events = ChannelEvents(workspace, self._socket)
        self._methods = Methods(workspace, self._socket, self._events)

        self.faults = Faults()
        self.channels = workspace.channels
        self.user_groups = workspace.user_groups
        self.messages = workspace.messages
        self.ephemerals = workspace.ephemerals
        self.views = workspace.views
        self.homes = workspace.homes
        self.calls = workspace.calls

        api = WebApi(workspace, self._methods, self.faults, RateLimiter() if rate_limits else None)
        self.app = web.Application()
        self.app.add_routes(
            [
                web.get("/api/{method}", api.call),
                web.post("/api/{method}", api.call),
                web.post("/respond/{key}", api.respond),
                web.get("/files-pri/{file}/download/{name}", api.download),
                web.post("/upload/v1/{file}", api.upload),
                web.get("/link", self._socket.accept),
            ]
        )
        self.app.on_shutdown.append(self._shut_down)

    @property
    def page_url(self) -> str | None:
        """Where the demo page is served. Once it is set, permalinks lead there."""
        return self._workspace.page_url

    @page_url.setter
    def page_url(self, url: str | None) -> None:
        self._workspace.page_url = url

    def ticket_url(self, number: str) -> str:
        return f"{(self.page_url or '').rstrip('/')}/#ticket={number}"

    @property
    def connections(self) -> int:
        return len(self._socket.connections)

    @property
    def connected(self) -> bool:
        return self.connections > 0

    @property
    def refused(self) -> list[ApiCall]:
        """The calls that Slack turned down on their merits, rate limits included. Ordered faults do not count."""
        return [call for call in self.calls if call.error]

    def calls_to(self, method: str) -> list[ApiCall]:
        return [call for call in self.calls if call.method == method]

    def cards(self, channel: str = ALERTS) -> list[Message]:
        """The bot's messages in the channel itself, oldest first."""
        return [m for m in self.messages if m.channel == channel and m.user == BOT_USER and not m.thread_ts]

    def replies(self, parent: Message) -> list[Message]:
        return self._workspace.replies(parent)

    def ephemerals_for(self, user: str) -> list[Message]:
        return [message for message in self.ephemerals if message.visible_to == user]

    async def until(self, predicate: Callable[[], T | None], timeout: float = 10) -> T:  # noqa: ASYNC109
        """The predicate's first true value. It is polled, so it may look at things outside Slack too."""
        deadline = time.monotonic() + timeout
        while not (value := predicate()):
            if time.monotonic() > deadline:
                latest = [(call.method, call.error or call.fault or "ok") for call in self.calls[-8:]]
                raise TimeoutError(f"still not true after {timeout:g} s; the last calls to Slack were {latest}")
            await asyncio.sleep(0.01)
        return value

    async def command(self, user: str, text: str, channel: str = ALERTS, *, should_escape: bool = False) -> Json:
        """Type `/aria` and then `text`; returns the ack's payload. `should_escape` is the manifest's setting."""
        self._workspace.require("commands")
        ack = await self._socket.send(
            "slash_commands",
            {
                "command": "/aria",
                "text": payloads.escape_and_link(text) if should_escape else payloads.escape(text),
                "api_app_id": APP,
                "team_id": TEAM,
                "user_id": user,
                "user_name": USERS[user].handle,
                "channel_id": channel,
                "channel_name": self.channels[channel].name,
                "trigger_id": self._workspace.new_trigger(user, self._ack_seconds),
                "response_url": self._workspace.new_response_url(user, channel),
                "is_enterprise_install": "false",
            },
        )
        if ack.get("text") or ack.get("blocks"):
            self._methods.answer(user, channel, ack)
        return ack

    async def say(
        self,
        user: str,
        text: str,
        thread_ts: str | None = None,
        channel: str = ALERTS,
        *,
        files: Mapping[str, bytes] | None = None,
        in_connect: bool = False,
    ) -> Message:
        """`files` holds the content of each upload, by name."""
        typed, ts = payloads.escape_and_link(text), self._workspace.next_ts()
        uploads = tuple(
            self._workspace.upload(name, content, is_from_connect=in_connect) for name, content in (files or {}).items()
        )
        return self._events.post(Message(channel, ts, user, typed, thread_ts=thread_ts, files=uploads))

    async def edit(self, message: Message, text: str) -> None:
        self._events.edit(message, payloads.escape_and_link(text), [])

    def group_message(self, *users: str) -> str:
        """The id of a new conversation between these people and the bot."""
        channel = Channel(f"C0MPDM{len(self.channels)}", "mpdm", {*users, BOT_USER}, True, is_group_message=True)
        return self.channels.setdefault(channel.id, channel).id

    def redirect_files(self, host: str) -> None:
        """As Enterprise Grid does. The token is needed there too."""
        self._workspace.files_origin = host

    async def dm(
        self, user: str, text: str, thread_ts: str | None = None, *, files: Mapping[str, bytes] | None = None
    ) -> Message:
        return await self.say(user, text, thread_ts, self._workspace.direct_channel(user).id, files=files)

    async def click(self, user: str, message: Message, action_id: str, value: str | None = None) -> None:
        """Press a button; `value` chooses among several with the action id.

        Pass a `snapshot()` or one of `earlier` to press one that has since gone.
        """
        button = find_button(message.blocks, action_id, value)
        current = next((each for each in (*self.messages, *self.ephemerals) if each.ts == message.ts), message)
        container = {
            "type": "message",
            "message_ts": message.ts,
            "channel_id": message.channel,
            "is_ephemeral": message.visible_to is not None,
        }
        payload = self._interaction("block_actions", user) | {
            "container": container | ({"thread_ts": message.thread_ts} if message.thread_ts else {}),
            "channel": {"id": message.channel, "name": self.channels[message.channel].name},
            "response_url": self._workspace.new_response_url(user, message.channel, current),
            "state": {"values": {}},
            "actions": [button | {"action_ts": self._workspace.next_ts()}],
        }
        if not message.visible_to:
            payload["message"] = payloads.message_json(current)
        await self._socket.send("interactive", payload)

    async def shortcut(self, user: str, message: Message, callback_id: str) -> None:
        """Pick one from a message's menu. It works where the bot is not a member, too."""
        self._workspace.require("commands")
        payload = self._interaction("message_action", user) | {
            "callback_id": callback_id,
            "action_ts": self._workspace.next_ts(),
            "channel": {"id": message.channel, "name": self.channels[message.channel].name},
            "message_ts": message.ts,
            "message": payloads.message_json(message),
            "response_url": self._workspace.new_response_url(user, message.channel),
        }
        await self._socket.send("interactive", payload)

    async def click_in_view(self, user: str, view: View, action_id: str, value: str | None = None) -> None:
        """Press a button in a modal or the Home tab. Slack names no channel then, and gives no `response_url`."""
        button = find_button(view.body["blocks"], action_id, value)
        payload = self._interaction("block_actions", user) | {
            "container": {"type": "view", "view_id": view.id},
            "view": payloads.view_json(view),
            "actions": [button | {"action_ts": self._workspace.next_ts()}],
        }
        await self._socket.send("interactive", payload)

    async def open_home(self, user: str, tab: str = "home") -> None:
        """Slack sends the same event for the tab `messages`. What the bot publishes arrives in `homes` later."""
        channel = self._workspace.direct_channel(user).id
        event: Json = {"type": "app_home_opened", "user": user, "channel": channel, "tab": tab}
        if tab == "home" and user in self.homes:
            event["view"] = payloads.view_json(self.homes[user])
        self._socket.publish(payloads.event_callback(event | {"event_ts": self._workspace.next_ts()}))

    async def submit(self, user: str, view: View, values: dict[str, str] | None = None) -> Json:
        """Submit a modal; returns the ack's payload. `values` is by block id or action id, over the initial values."""
        state = payloads.form_state(view, values or {})
        payload = self._interaction("view_submission", user) | {"view": payloads.view_json(view, state)}
        ack = await self._socket.send("interactive", payload | {"response_urls": []})
        match ack.get("response_action"):
            case "errors":
                view.errors = ack["errors"]
            case "update" | "push":
                check_modal(ack.get("view"))
                view.body, view.errors = ack["view"], {}
            case _:
                await self.close_view(view)
        return ack

    async def close_view(self, view: View) -> None:
        self.views[:] = [each for each in self.views if each.id != view.id]

    async def delete_message(self, message: Message) -> None:
        self._events.delete(message)

    async def remove_bot(self, channel: str = ALERTS) -> None:
        self.channels[channel].members.discard(BOT_USER)

    async def invite_bot(self, channel: str = ALERTS) -> None:
        self.channels[channel].members.add(BOT_USER)

    async def refresh_connections(self) -> None:
        """Ask every bot to reconnect, as Slack does every few hours. `connected` is false until one has."""
        await self._socket.refresh()

    def _interaction(self, kind: str, user: str) -> Json:
        return payloads.interaction(kind, user, self._workspace.new_trigger(user, self._ack_seconds))

    async def _shut_down(self, app: web.Application) -> None:
        self.faults.clear()
        await self._socket.close()
