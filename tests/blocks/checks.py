"""What must hold for anything that is sent to Slack."""

import html
import json
import re

from bot.sandbox.slack.block_limits import check_message_blocks, check_modal
from bot.sandbox.slack.workspace import Message
from bot.sandbox.transcript import as_text
from tests.support.reports import APPROVER, an_incident

_OURS = re.compile(
    rf"<@{APPROVER}>|<!date\^-?\d+\^[\w {{}}]+\|[\w :]+>|<{re.escape(html.escape(an_incident().url))}\|[^<>]*>"
)
_BARE = re.compile(r"://|\bwww\.|@(?:channel|here|everyone)\b", re.IGNORECASE)


def shown(message):
    return as_text(Message("C1", "1.0", "U1", message["text"], message["blocks"]))


def check_message(message):
    check_message_blocks(message["blocks"])
    _check_blocks(message["blocks"])
    assert 0 < len(message["text"].encode()) < 4_000
    _check_inert(message["text"])
    assert not _BARE.search(message["text"])


def check_view(view):
    check_modal(view)
    _check_blocks(view["blocks"])


def note_in(reply):
    """The text in the reply's last code fence, as Slack displays it."""
    _, inside, after = reply["blocks"][-1]["text"]["text"].split("```")
    assert not after
    return inside[1:-1].replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _check_blocks(blocks):
    assert len(json.dumps(blocks, ensure_ascii=False, separators=(",", ":"))) < 10_000
    for block in blocks:
        for part in [block.get("text", {}), *block.get("elements", [])]:
            if part.get("type") == "mrkdwn":
                assert part["verbatim"]
                _check_inert(part["text"])


def _check_inert(markup):
    assert not re.search(r"[<>]|&(?!amp;|lt;|gt;)", _OURS.sub("", markup))
