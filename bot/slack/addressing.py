"""Tells a question for ARIA from people talking to each other. When unsure, keep quiet: a mention always works."""

import html
import re

from agents.conversation.pasted import log_in
from agents.conversation.topics import understand

_MENTION = re.compile(r"<(?:@|!(?!date))([^|<>]+)(?:\|[^<>]*)?>")
_LINK = re.compile(r"<([^@!#|<>][^|<>]*)(?:\|([^<>]*))?>")
_PASTED = re.compile(r"```.*?```|^>[^\n]*|https?://\S+", re.DOTALL | re.MULTILINE)
_EMOJI = re.compile(r"(?<!\w):[a-z][\w+-]*:")
_CALLED_BY_NAME = re.compile(r"(?:(?:hey|hi),? @?aria|@aria|aria(?=[,:]))(?![\w'’-])[,:]?\s*", re.IGNORECASE)
_NAME_FIRST = re.compile(r"^aria\s+", re.IGNORECASE)


def as_typed(text: str) -> str:
    """Without Slack's markup and mentions."""
    return html.unescape(_LINK.sub(_link_text, _MENTION.sub("", text))).strip()


def _link_text(link: re.Match[str]) -> str:
    url, label = link[1], link[2] or ""
    if url in (f"http://{label}", f"mailto:{label}"):
        return label  # Slack made the link out of a bare name.
    is_shortened = all(part in url for part in label.split("…"))
    return url if is_shortened else f"{label} {url}"


def question_for_aria(text: str, bot_user_id: str, has_log: bool = False) -> str | None:
    """The question as it was typed, or None if the message is not for ARIA. A log that is put to nobody is."""
    mentioned = {name.partition("^")[0] for name in _MENTION.findall(text)}
    typed = as_typed(text)
    if call := _CALLED_BY_NAME.match(typed):
        return typed[call.end() :] or "help"
    if bot_user_id in mentioned:
        return typed.lstrip(",: ") or "help"
    if mentioned:
        return None
    question = _NAME_FIRST.sub("", typed)
    own_words = _EMOJI.sub("", _PASTED.sub("", question)).strip()
    return question if has_log or log_in(question) or understand(own_words).is_for_aria else None
