"""Everything that the workspace remembers."""

import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote

from bot.sandbox.slack.buttons import first_buttons
from bot.sandbox.slack.directory import APPROVER, APPROVERS_GROUP, BOT_USER, ON_CALL, Channel, starting_channels

Json = dict[str, Any]


class RefusedError(Exception):
    """Slack's `ok: false`."""

    def __init__(self, error: str, **details: Any) -> None:
        super().__init__(error)
        self.reply: Json = {"ok": False, "error": error, **details}


@dataclass(frozen=True)
class File:
    id: str
    name: str
    url: str
    content: bytes = field(repr=False)
    title: str = ""
    alt_text: str = ""
    is_from_connect: bool = False
    """Shared in Slack Connect, where a message gives its id alone."""

    @property
    def mimetype(self) -> str:
        if self.content.startswith(b"\x89PNG\r\n\x1a\n"):
            return "image/png"
        if self.content.startswith(b"\x1f\x8b"):
            return "application/gzip"
        return "application/octet-stream" if b"\0" in self.content else "text/plain"


@dataclass
class Message:
    """Changes in place when it is edited. `earlier` holds what it was, oldest first."""

    channel: str
    ts: str
    user: str
    text: str
    blocks: list[Json] = field(default_factory=list)
    thread_ts: str | None = None
    metadata: Json | None = None
    visible_to: str | None = None
    files: tuple[File, ...] = ()
    earlier: list["Message"] = field(default_factory=list, repr=False)

    def snapshot(self) -> "Message":
        return replace(self, earlier=[])

    def edit(self, text: str, blocks: list[Json]) -> None:
        self.earlier.append(self.snapshot())
        self.text, self.blocks = text, blocks

    @property
    def buttons(self) -> dict[str, Json]:
        """The first with each action id."""
        return first_buttons(self.blocks)


@dataclass
class View:
    """An open modal, or someone's Home tab. `body` is the view as the app sent it; `errors` is by block id."""

    id: str
    user: str
    body: Json
    errors: dict[str, str] = field(default_factory=dict)
    hash: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def buttons(self) -> dict[str, Json]:
        """The first with each action id."""
        return first_buttons(self.body["blocks"])


@dataclass
class ApiCall:
    method: str
    arguments: Json
    result: Json | None = None
    fault: str | None = None
    at: float = field(default_factory=time.monotonic)

    @property
    def error(self) -> str | None:
        return self.result.get("error") if self.result else None


@dataclass
class Trigger:
    user: str
    expires: float
    used: bool = False


@dataclass
class ResponseUrl:
    user: str
    channel: str
    source: Message | None
    expires: float
    uses_left: int = 5


class Workspace:
    def __init__(self, scopes: Iterable[str] | None) -> None:
        self.scopes = None if scopes is None else frozenset(scopes)
        self.channels = starting_channels()
        self.user_groups = {APPROVERS_GROUP: [ON_CALL, APPROVER]}
        self.messages: list[Message] = []
        self.ephemerals: list[Message] = []
        self.files: dict[str, File] = {}
        self.views: list[View] = []
        self.homes: dict[str, View] = {}
        self.calls: list[ApiCall] = []
        self.triggers: dict[str, Trigger] = {}
        self.response_urls: dict[str, ResponseUrl] = {}
        self.url = ""
        self.files_origin = ""
        self.page_url: str | None = None
        self._last_microsecond = 0

    def grants(self, scope: str) -> bool:
        return self.scopes is None or scope in self.scopes

    def require(self, scope: str) -> None:
        if not self.grants(scope):
            raise RefusedError("missing_scope", needed=scope, provided=",".join(sorted(self.scopes or ())))

    def next_ts(self) -> str:
        self._last_microsecond = max(self._last_microsecond + 1, time.time_ns() // 1000)
        seconds, microseconds = divmod(self._last_microsecond, 1_000_000)
        return f"{seconds}.{microseconds:06d}"

    def find(self, channel: str, ts: object) -> Message | None:
        return next((message for message in self.messages if (message.channel, message.ts) == (channel, ts)), None)

    def replies(self, parent: Message) -> list[Message]:
        return [message for message in self.messages if message.thread_ts == parent.ts]

    def direct_channel(self, user: str) -> Channel:
        channel = Channel(f"D{user[1:]}", "directmessage", {user, BOT_USER}, is_private=True, partner=user)
        return self.channels.setdefault(channel.id, channel)

    def upload(self, name: str, content: bytes, *, is_from_connect: bool = False) -> File:
        file = replace(self.new_file(name, content), is_from_connect=is_from_connect)
        self.files[file.id] = file
        return file

    def new_file(self, name: str, content: bytes) -> File:
        """The file's address is the one at which the bot last called the API."""
        file_id = f"F{secrets.token_hex(5).upper()}"
        url = f"{self.url}/files-pri/{file_id}/download/{quote(name, safe='')}"
        return File(file_id, name, url, content)

    def whisper(self, user: str, channel: str, text: str, blocks: list[Json], thread_ts: str | None = None) -> Message:
        message = Message(channel, self.next_ts(), BOT_USER, text, blocks, thread_ts, visible_to=user)
        self.ephemerals.append(message)
        return message

    def new_trigger(self, user: str, seconds: float) -> str:
        trigger_id = secrets.token_hex(12)
        self.triggers[trigger_id] = Trigger(user, time.monotonic() + seconds)
        return trigger_id

    def new_response_url(self, user: str, channel: str, source: Message | None = None) -> str:
        key = secrets.token_hex(12)
        self.response_urls[key] = ResponseUrl(user, channel, source, time.monotonic() + 30 * 60)
        return f"{self.url}/respond/{key}"
