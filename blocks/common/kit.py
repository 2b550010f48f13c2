"""Block Kit's pieces, and the one place where outside text is made safe for Slack."""

import json
import re
from datetime import UTC, datetime
from typing import Any, Literal

Block = dict[str, Any]
Message = dict[str, Any]
"""`text` and `blocks`."""

LONGEST_TEXT = 3_000
_LONGEST_MESSAGE = 9_800
"""Slack refuses blocks near 13,000 characters in all, by an undocumented rule."""
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_DOUBLED_IN_JSON = '"\\\n\t'
_UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_AUTO_LINK = re.compile(r"(?<=:)(?=//)|(?<=\bwww)(?=\.)|(?<=@)(?=(?:channel|here|everyone)\b)", re.IGNORECASE)
_ZERO_WIDTH_SPACE = "\u200b"


def displayable(text: str) -> str:
    """Without control characters, and with nothing that could close a code fence."""
    return re.sub(r"`{3,}", lambda fence: "'" * len(fence[0]), _UNSEEN.sub("", text))


def sent_length(text: str) -> int:
    """Its length once escaped for Slack and written as JSON, which is what counts towards a message's size."""
    return sum(len(_ENTITIES.get(each, each)) + (each in _DOUBLED_IN_JSON) for each in text)


def shortened(text: str, limit: int) -> str:
    """At most `limit` long as sent, and not yet escaped, so that no entity is ever cut."""
    if len(text) <= limit and sent_length(text) <= limit:
        return text
    room = limit - len("…")
    for position, character in enumerate(text):
        room -= sent_length(character)
        if room < 0:
            return text[:position] + "…"
    return text


def escaped(text: str, limit: int) -> str:
    """No mention or disguised link survives this. The limit counts what is sent."""
    return "".join(_ENTITIES.get(each, each) for each in shortened(displayable(text), limit))


def prose(text: str, limit: int) -> str:
    """Outside of code, Slack's clients would also make a link of a bare address."""
    # Control characters go first, or one could hide an address that its removal then joins up.
    return escaped(_AUTO_LINK.sub(_ZERO_WIDTH_SPACE, displayable(text)), limit)


def line(text: str, limit: int) -> str:
    return prose(" ".join(text.split()), limit)


def for_bold(text: str, limit: int) -> str:
    """Slack has no escape for an asterisk, and one would end the bold early."""
    return line(text.replace("*", "\u2217"), limit)


def code(text: str, limit: int = 80) -> str:
    inside = escaped(" ".join(text.split()).replace("`", "'"), limit)
    return f"`{inside}`" if inside else ""


def fenced(text: str, limit: int) -> str:
    return f"```\n{escaped(text, limit)}\n```"


def local_time(when: datetime, shape: Literal["time", "seconds", "day"] = "time") -> str:
    """Slack shows it in the reader's own zone. UTC is for a client that cannot."""
    utc = when.astimezone(UTC)
    template, fallback = {
        "time": ("{time}", f"{utc:%H:%M}"),
        "seconds": ("{time_secs}", f"{utc:%H:%M:%S}"),
        "day": ("{date_short_pretty} {time}", f"{utc.day} {utc:%b %H:%M}"),
    }[shape]
    return f"<!date^{int(utc.timestamp())}^{template}|{fallback} UTC>"


def section(text: str) -> Block:
    """Without `expand`, Slack may fold the end away behind "see more"."""
    return {"type": "section", "text": _markup(text), "expand": True}


def context(*texts: str) -> Block:
    return {"type": "context", "elements": [_markup(text) for text in texts]}


def plain(text: str) -> Block:
    return {"type": "plain_text", "text": text}


def button(label: str, action_id: str, value: str, style: str | None = None) -> Block:
    styled = {"style": style} if style else {}
    return {"type": "button", "text": plain(label), "action_id": action_id, "value": value, **styled}


def notice(text: str) -> Message:
    """`text` is ours, or already escaped."""
    return {"text": text[:900], "blocks": [section(text)]}


def fitted(first: list[Block], optional: list[Block], last: list[Block]) -> list[Block]:
    """With as many of the optional blocks, in their order, as a message has room for.

    If the rest is too long by itself, its longest small print goes, since Slack would refuse the whole message.
    """
    kept: list[Block] = []
    for block in optional:
        if _size([*first, *kept, block, *last]) <= _LONGEST_MESSAGE:
            kept.append(block)
    blocks = [*first, *kept, *last]
    small_print = sorted((block for block in blocks if block["type"] == "context"), key=_size)
    while small_print and _size(blocks) > _LONGEST_MESSAGE:
        blocks.remove(small_print.pop())
    return blocks


def _size(blocks: Block | list[Block]) -> int:
    return len(json.dumps(blocks, ensure_ascii=False, separators=(",", ":")))


def joined(*parts: str | None) -> str:
    return "  ·  ".join(filter(None, parts))


def _markup(text: str) -> Block:
    return {"type": "mrkdwn", "text": text, "verbatim": True}
