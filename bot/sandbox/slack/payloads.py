"""The workspace's things in the shapes that Slack sends them."""

import html
import re
import secrets
import time

from bot.sandbox.slack.directory import APP, BOT_USER, TEAM, USERS, Channel, User
from bot.sandbox.slack.numbers import number_problem
from bot.sandbox.slack.workspace import File, Json, Message, View

HANDLES = {user.handle: user.id for user in USERS.values()}
LINKABLE = re.compile(
    rf"(?P<url>https?://[^\s<>|]*[^\s<>|.,!?)])|(?P<mention><@(?:{'|'.join(USERS)})>)"
    rf"|(?<!\w)@(?P<handle>{'|'.join(HANDLES)})\b|[&<>]",
    re.IGNORECASE,
)


def escape(text: str) -> str:
    return html.escape(text, quote=False)


def escape_and_link(text: str) -> str:
    """What Slack makes of typed text. `@aria` and `<@U…>` both stand for a mention picked from the list."""

    def convert(match: re.Match[str]) -> str:
        if match["url"]:
            return f"<{escape(match['url'])}>"
        if match["handle"]:
            return f"<@{HANDLES[match['handle'].lower()]}>"
        return match["mention"] or escape(match[0])

    return LINKABLE.sub(convert, text)


def user_json(user: User) -> Json:
    return {
        "id": user.id,
        "team_id": user.team,
        "name": user.handle,
        "real_name": user.name,
        "profile": {"real_name": user.name, "display_name": user.name, "team": user.team},
        "deleted": False,
        "is_bot": user.bot_id is not None,
        "is_restricted": user.is_restricted,
        "is_ultra_restricted": False,
        "tz": user.zone,
    }


def file_json(file: File) -> Json:
    return {
        "id": file.id,
        "name": file.name,
        "title": file.title or file.name,
        "size": len(file.content),
        "mimetype": file.mimetype,
        "url_private_download": file.url,
    } | ({"alt_txt": file.alt_text} if file.alt_text else {})


def channel_json(channel: Channel) -> Json:
    if channel.partner:
        return {"id": channel.id, "is_im": True, "user": channel.partner, "is_archived": False}
    return {
        "id": channel.id,
        "name": channel.name,
        "is_channel": True,
        "is_private": channel.is_private,
        "is_archived": False,
        "is_member": channel.has_bot,
    }


def message_json(message: Message, *, with_metadata: bool = True) -> Json:
    author = USERS[message.user]
    optional = {
        "subtype": "file_share" if message.files else None,
        "files": [
            {"id": file.id, "file_access": "check_file_info"} if file.is_from_connect else file_json(file)
            for file in message.files
        ],
        "blocks": message.blocks,
        "thread_ts": message.thread_ts,
        "metadata": message.metadata if with_metadata else None,
        "bot_id": author.bot_id,
        "app_id": APP if author.id == BOT_USER else None,
    }
    always = {"type": "message", "ts": message.ts, "user": author.id, "team": author.team, "text": message.text}
    return always | {key: value for key, value in optional.items() if value}


def view_json(view: View, values: Json | None = None) -> Json:
    ours = {"id": view.id, "hash": view.hash, "team_id": TEAM, "app_id": APP, "state": {"values": values or {}}}
    return {"private_metadata": "", "callback_id": ""} | view.body | ours


def event_callback(event: Json) -> Json:
    return {
        "type": "event_callback",
        "team_id": TEAM,
        "api_app_id": APP,
        "event_id": f"Ev{secrets.token_hex(6).upper()}",
        "event_time": int(time.time()),
        "event": event,
        "authorizations": [{"team_id": TEAM, "user_id": BOT_USER, "is_bot": True}],
    }


def interaction(kind: str, user: str, trigger_id: str) -> Json:
    person = USERS[user]
    return {
        "type": kind,
        "api_app_id": APP,
        "team": {"id": TEAM, "domain": "sandbox"},
        "user": {"id": user, "username": person.handle, "name": person.handle, "team_id": person.team},
        "trigger_id": trigger_id,
        "is_enterprise_install": False,
    }


def form_state(view: View, values: dict[str, str]) -> Json:
    """A modal's `state.values`. Raises `ValueError` for what Slack's client would not let a person submit."""
    state, unused = {}, dict(values)
    for row, block in enumerate(view.body["blocks"]):
        if block["type"] != "input":
            continue
        element, label = block["element"], block["label"]["text"]
        block_id, action_id = block.get("block_id", f"auto-{row}"), element.get("action_id", f"auto-{row}-0")
        initial = element.get("initial_value") or element.get("initial_option", {}).get("value", "")
        value = unused.pop(block_id if block_id in unused else action_id, initial)
        if not value and not block.get("optional"):
            raise ValueError(f"{label} is required")
        state[block_id] = {action_id: _answer(element, label, value)}
    if unused:
        raise ValueError(f"the modal has no input called {', '.join(unused)}")
    return state


def _answer(element: Json, label: str, value: str) -> Json:
    if element["type"] == "static_select":
        option = next((option for option in element["options"] if option["value"] == value), None)
        if value and not option:
            raise ValueError(f"{label} has no option {value}")
        return {"type": "static_select", "selected_option": option}
    if element["type"] == "number_input":
        if value and (problem := number_problem(element, value)):
            raise ValueError(f"{label} {problem}")
        # An empty one has no `value` at all, where an empty text input has null.
        return {"type": "number_input"} | ({"value": value} if value else {})
    if len(value) > element.get("max_length", 3000):
        raise ValueError(f"{label} is too long")
    if 0 < len(value) < element.get("min_length", 0):
        raise ValueError(f"{label} is too short")
    return {"type": "plain_text_input", "value": value or None}
