"""A Slack message as plain text."""

import html
import re
from typing import Any

from bot.sandbox.slack.workspace import Message

_LABELLED_LINK = re.compile(r"<[^<>|]+\|([^<>]*)>")
_CODE_OR_STYLE = re.compile(
    r"```\n?(?P<fenced>.*?)\n?```|`(?P<inline>[^`\n]+)`|(?<! )\*|\*(?! )|(?<!\w)_|_(?!\w)", re.DOTALL
)


def as_text(message: Message) -> str:
    lines = map(_block_text, message.blocks) if message.blocks else [_plain(message.text)]
    return "\n".join([*lines, *(f"[file: {file.name}]" for file in message.files)])


def _block_text(block: dict[str, Any]) -> str:
    parts = [block["text"]] if "text" in block else block.get("elements", [])
    return "  ".join(
        f"[{part['text']['text']}]" if part["type"] == "button" else _plain(part["text"]) for part in parts
    )


def _plain(markup: str) -> str:
    """Marks of style go. Inside code they are content, and stay."""
    unlinked = _LABELLED_LINK.sub(r"\1", markup)
    unstyled = _CODE_OR_STYLE.sub(lambda found: found["fenced"] or found["inline"] or "", unlinked)
    return html.unescape(unstyled)
