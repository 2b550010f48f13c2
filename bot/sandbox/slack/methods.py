"""What each Web API method does, once the call has passed the token, scope and rate checks."""

import json
import secrets
import time
from decimal import Decimal, InvalidOperation
from typing import Any

from bot.sandbox.slack.block_limits import check_home, check_message_blocks, check_modal
from bot.sandbox.slack.channel_events import ChannelEvents
from bot.sandbox.slack.directory import BOT_USER, TEAM, USERS, Channel
from bot.sandbox.slack.external_uploads import ExternalUploads
from bot.sandbox.slack.payloads import channel_json, escape, file_json, message_json, user_json, view_json
from bot.sandbox.slack.socket_mode import SocketMode
from bot.sandbox.slack.workspace import Json, Message, RefusedError, View, Workspace

MAX_TEXT = 40_000
MAX_UPDATE_BYTES = 4000


class Methods:
    def __init__(self, workspace: Workspace, socket: SocketMode, events: ChannelEvents) -> None:
        self._workspace = workspace
        self._socket = socket
        self._events = events
        self.uploads = ExternalUploads(workspace)

    def auth_test(self, arguments: Json) -> Json:
        bot = USERS[BOT_USER]
        team = {"url": f"{self._workspace.url}/", "team": "Sandbox", "team_id": TEAM, "is_enterprise_install": False}
        return team | {"user": bot.handle, "user_id": bot.id, "bot_id": bot.bot_id}

    def open_connection(self, arguments: Json) -> Json:
        return {"url": f"{self._workspace.url.replace('http', 'ws', 1)}/link?ticket={self._socket.new_ticket()}"}

    def post_message(self, arguments: Json) -> Json:
        channel = self._channel(arguments, by_name=True)
        if not channel.has_bot and "chat:write.public" not in (self._workspace.scopes or ()):
            raise RefusedError("not_in_channel")
        text, blocks = content(arguments)
        ts, thread_ts = self._workspace.next_ts(), arguments.get("thread_ts")
        message = self._events.post(Message(channel.id, ts, BOT_USER, text, blocks, thread_ts, _metadata(arguments)))
        return {"channel": channel.id, "ts": ts, "message": message_json(message)}

    def update(self, arguments: Json) -> Json:
        message = self._message(self._joined(arguments), arguments.get("ts"))
        if message.user != BOT_USER:
            raise RefusedError("cant_update_message")
        text, blocks = content(arguments)
        # Slack counts after escaping. Text that came escaped already is not escaped twice.
        stored = escape(text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"))
        if len(stored.encode()) > MAX_UPDATE_BYTES:
            raise RefusedError("msg_too_long")
        self._events.edit(message, text, blocks, _metadata(arguments))
        return {"channel": message.channel, "ts": message.ts, "text": text, "message": message_json(message)}

    def post_ephemeral(self, arguments: Json) -> Json:
        channel = self._joined(arguments, by_name=True)
        if arguments.get("user") not in channel.members:
            raise RefusedError("user_not_in_channel")
        text, blocks = content(arguments)
        message = self._workspace.whisper(arguments["user"], channel.id, text, blocks, arguments.get("thread_ts"))
        return {"message_ts": message.ts}

    def set_status(self, arguments: Json) -> Json:
        channel = self._joined({"channel": arguments.get("channel_id")})
        self._message(channel, arguments.get("thread_ts"), missing="invalid_thread_ts")
        return {}

    def upload_url(self, arguments: Json) -> Json:
        return self.uploads.begin(arguments)

    def complete_upload(self, arguments: Json) -> Json:
        """With no channel the file stays private. The answer never names the message."""
        channel = self._joined({"channel": arguments["channel_id"]}) if arguments.get("channel_id") else None
        files = self.uploads.complete(_structured(arguments, "files", "invalid_arguments"))
        if channel:
            text, ts = arguments.get("initial_comment", ""), self._workspace.next_ts()
            self._events.post(
                Message(channel.id, ts, BOT_USER, text, thread_ts=arguments.get("thread_ts"), files=files)
            )
        return {"files": [file_json(file) for file in files]}

    def file_info(self, arguments: Json) -> Json:
        if not (file := self._workspace.files.get(str(arguments.get("file")))):
            raise RefusedError("file_not_found")
        return {"file": file_json(file)}

    def permalink(self, arguments: Json) -> Json:
        message = self._message(self._channel(arguments), arguments.get("message_ts"))
        if page_url := self._workspace.page_url:
            link = f"{page_url.rstrip('/')}/#thread={message.thread_ts or message.ts}"
        else:
            link = f"{self._workspace.url}/archives/{message.channel}/p{message.ts.replace('.', '')}"
        return {"channel": message.channel, "permalink": link}

    def list_channels(self, arguments: Json) -> Json:
        wanted = set()
        for kind in arguments.get("types", "public_channel").split(","):
            if kind not in ("public_channel", "private_channel"):
                raise RefusedError("invalid_types")
            wanted.add(scope := "groups:read" if kind == "private_channel" else "channels:read")
            self._workspace.require(scope)
        channels = [channel_json(channel) for channel in self._visible_channels() if channel.read_scope in wanted]
        return _page("channels", channels, arguments)

    def channel_info(self, arguments: Json) -> Json:
        channel = self._channel(arguments)
        self._workspace.require(channel.read_scope)
        return {"channel": channel_json(channel)}

    def channel_members(self, arguments: Json) -> Json:
        channel = self._channel(arguments)
        self._workspace.require(channel.read_scope)
        page = _page("members", [{"id": member} for member in sorted(channel.members)], arguments)
        return page | {"members": [member["id"] for member in page["members"]]}

    def history(self, arguments: Json) -> Json:
        channel = self._joined(arguments)
        self._workspace.require(channel.history_scope)
        newest_first = reversed(self._workspace.messages)
        messages = [each for each in newest_first if each.channel == channel.id and not each.thread_ts]
        return self._listing(_between(messages, arguments), arguments)

    def replies(self, arguments: Json) -> Json:
        channel = self._joined(arguments)
        self._workspace.require(channel.history_scope)
        parent = self._message(channel, arguments.get("ts"), missing="thread_not_found")
        return self._listing([parent, *_between(self._workspace.replies(parent), arguments)], arguments)

    def user_info(self, arguments: Json) -> Json:
        if arguments.get("user") not in USERS:
            raise RefusedError("user_not_found")
        return {"user": user_json(USERS[arguments["user"]])}

    def group_members(self, arguments: Json) -> Json:
        if arguments.get("usergroup") not in self._workspace.user_groups:
            raise RefusedError("no_such_subteam")
        return {"users": list(self._workspace.user_groups[arguments["usergroup"]])}

    def open_view(self, arguments: Json) -> Json:
        trigger = self._workspace.triggers.get(arguments.get("trigger_id", ""))
        if not trigger:
            raise RefusedError("invalid_trigger_id")
        if trigger.used:
            raise RefusedError("exchanged_trigger_id")
        if time.monotonic() > trigger.expires:
            raise RefusedError("expired_trigger_id")
        check_modal(body := _structured(arguments, "view", "invalid_arguments"))
        trigger.used = True
        self._workspace.views.append(view := View(_new_view_id(), trigger.user, body))
        return {"view": view_json(view)}

    def publish_view(self, arguments: Json) -> Json:
        if (user := arguments.get("user_id", "")) not in USERS:
            raise RefusedError("invalid_arguments")
        check_home(body := _structured(arguments, "view", "invalid_arguments"))
        current = self._workspace.homes.get(user)
        if current and arguments.get("hash", current.hash) != current.hash:
            raise RefusedError("hash_conflict")
        self._workspace.homes[user] = view = View(current.id if current else _new_view_id(), user, body)
        return {"view": view_json(view)}

    def respond(self, key: str, arguments: Json) -> Json:
        """A POST to a `response_url`."""
        target = self._workspace.response_urls.get(key)
        if not target or time.monotonic() > target.expires:
            raise RefusedError("expired_url")
        if not target.uses_left:
            raise RefusedError("used_url")
        target.uses_left -= 1
        if target.source and _flag(arguments, "delete_original"):
            self._events.delete(target.source)
        # The answer to a button takes the place of its message unless it says otherwise.
        elif target.source and _flag(arguments, "replace_original", default=True):
            self._events.edit(target.source, *content(arguments))
        else:
            self.answer(target.user, target.channel, arguments)
        return {}

    def answer(self, user: str, channel: str, arguments: Json) -> Message:
        text, blocks = content(arguments)
        thread_ts = arguments.get("thread_ts")
        if arguments.get("response_type") == "in_channel":
            return self._events.post(Message(channel, self._workspace.next_ts(), BOT_USER, text, blocks, thread_ts))
        return self._workspace.whisper(user, channel, text, blocks, thread_ts)

    def _visible_channels(self) -> list[Channel]:
        return [channel for channel in self._workspace.channels.values() if channel.has_bot or not channel.is_private]

    def _channel(self, arguments: Json, *, by_name: bool = False) -> Channel:
        wanted = str(arguments.get("channel"))
        if by_name and wanted in USERS:
            return self._workspace.direct_channel(wanted)
        for channel in self._visible_channels():
            if wanted == channel.id or (by_name and not channel.partner and wanted.removeprefix("#") == channel.name):
                return channel
        raise RefusedError("channel_not_found")

    def _joined(self, arguments: Json, *, by_name: bool = False) -> Channel:
        if not (channel := self._channel(arguments, by_name=by_name)).has_bot:
            raise RefusedError("not_in_channel")
        return channel

    def _message(self, channel: Channel, ts: object, missing: str = "message_not_found") -> Message:
        if not (message := self._workspace.find(channel.id, ts)):
            raise RefusedError(missing)
        return message

    def _listing(self, messages: list[Message], arguments: Json) -> Json:
        listed = []
        for message in messages:
            item = message_json(message, with_metadata=_flag(arguments, "include_all_metadata"))
            if replies := self._workspace.replies(message):
                item |= {"thread_ts": message.ts, "reply_count": len(replies), "latest_reply": replies[-1].ts}
            listed.append(item)
        return _page("messages", listed, arguments)


def content(arguments: Json) -> tuple[str, list[Json]]:
    text, blocks = arguments.get("text") or "", _structured(arguments, "blocks", "invalid_blocks_format") or []
    check_message_blocks(blocks)
    if not text and not blocks:
        raise RefusedError("no_text")
    return str(text)[:MAX_TEXT], blocks


def _new_view_id() -> str:
    return f"V{secrets.token_hex(5).upper()}"


def _structured(arguments: Json, key: str, error: str) -> Any:
    """Forms and queries carry structures as JSON text."""
    value = arguments.get(key)
    try:
        return json.loads(value) if isinstance(value, str) else value
    except ValueError:
        raise RefusedError(error) from None


def _metadata(arguments: Json) -> Json | None:
    metadata: Json | None = _structured(arguments, "metadata", "invalid_metadata_format")
    if metadata and not (isinstance(metadata, dict) and {"event_type", "event_payload"} <= set(metadata)):
        raise RefusedError("invalid_metadata_schema")
    return metadata


def _flag(arguments: Json, key: str, *, default: bool = False) -> bool:
    return str(arguments.get(key, default)).lower() in ("1", "true")


def _between(messages: list[Message], arguments: Json) -> list[Message]:
    def bound(key: str, default: str) -> Decimal:
        try:
            return Decimal(str(arguments.get(key) or default))
        except InvalidOperation:
            raise RefusedError(f"invalid_ts_{key}") from None

    oldest, latest = bound("oldest", "0"), bound("latest", "Infinity")
    edges = (oldest, latest) if _flag(arguments, "inclusive") else ()
    return [each for each in messages if oldest < Decimal(each.ts) < latest or Decimal(each.ts) in edges]


def _page(key: str, items: list[Json], arguments: Json) -> Json:
    """The cursor names the next item, so that a message which arrives between pages shifts nothing."""
    names = [f"next:{item.get('ts') or item['id']}" for item in items]
    cursor, limit = arguments.get("cursor"), str(arguments.get("limit", 100))
    if cursor and cursor not in names:
        raise RefusedError("invalid_cursor")
    if not limit.isdecimal():
        raise RefusedError("invalid_limit")
    start = names.index(cursor) if cursor else 0
    end = start + min(int(limit) or 100, 999)
    has_more = end < len(items)
    next_cursor = names[end] if has_more else ""
    return {key: items[start:end], "has_more": has_more, "response_metadata": {"next_cursor": next_cursor}}
