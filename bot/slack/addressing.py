"""Tells a question for ARIA from people talking to each other. When unsure, keep quiet: a mention always works."""

import html
import re

_MENTION = re.compile(r"<(?:@|!(?!date))([^|>]+)(?:\|[^>]*)?>")
_LINK = re.compile(r"<([^@!#|>][^|>]*)(?:\|([^>]*))?>")
_PASTED = re.compile(r"```.*?```|^>[^\n]*|https?://\S+", re.DOTALL | re.MULTILINE)
_EMOJI = re.compile(r"(?<!\w):[a-z][\w+-]*:")
_CALLED_BY_NAME = re.compile(r"(?:(?:hey|hi),? @?aria|@aria|aria(?=[,:]))(?![\w'’-])[,:]?\s*", re.IGNORECASE)
_NAME_FIRST = re.compile(r"^aria\s+", re.IGNORECASE)
_FILLER = re.compile(r"^(?:(?:ok|okay|so|hm+|wait|and|but|also|then|sorry|question)\b[,: ]+)+")
_REQUEST = re.compile(
    r"(?:(?:can|could|would) you |please )*"
    r"(?:(?:evidence|timeline|next steps|sources|help|logs (?:for|from|of|on) \S+)(?:,? please)?\W*$"
    r"|(?:search|grep|explain|summari[sz]e)\b(?! (?:is|was|has|shows|says|found|finds|returns|plan|for me)\b)"
    r"|show (?:me|us|the|all|more|evidence|timeline|logs?|errors?)\b"
    r"|check [\w.-]*\d[\w.-]* (?:too|as well)\W*$)"
)
_OPEN_QUESTION = re.compile(
    r"(?:why|what|which|where|when|how)\b.*\?$"
    r"|(?:why|what|where|when|how)(?: not \w+| is| was| are| were| did| does| do| happened|'s)\b(?!.* is that\b)"
    r"|why$",
    re.DOTALL,
)
_ABOUT_THE_DIAGNOSIS = re.compile(
    r"\b(?:cause[ds]?|evidence|logs?|errors?|exceptions?|warnings?|fail\w*|crash\w*|hosts?|nodes?|workers?|executors?"
    r"|driver|oom|memory|heap|cpu|disk|space|network|dns|firewall|kerberos|auth\w*|permissions?|quota|(?:dead)?locks?"
    r"|schema|config\w*|bug|time(?:d )?outs?|affected|related|happen\w*|confiden\w+|[a-z]+-?\d+"
    r"|(?:safe to|should (?:i|we)|(?:will|would) a) (?:re-?run|retry|restart))\b"
)
_ABOUT_ARIA = re.compile(
    r"\b(?:how (?:sure|confident|certain) are you|are you (?:sure|certain|confident)|how do you know"
    r"|why (?:do|did) you (?:think|say|conclude)|did you rule out"
    r"|(?:what|which)\b.{0,20}\bdid you (?:read|find|check|see))\b"
)
_TO_A_PERSON = re.compile(
    r"\b(?:you|your|u|anyone|anybody|someone|somebody|everyone|folks|guys|team|lunch|coffee|huddle|bridge|zoom|eta"
    r"|meeting|stand-?up|on[ -]call|thanks|shall|want me to|mind if|(?:can|may) i|who|(?:did|have|are) we)\b"
    # A name before or after the question, or a tag such as ", right?".
    r"|^[\w-]+[,:] |, [\w-]+\?$"
)


def as_typed(text: str) -> str:
    """Without Slack's markup and mentions."""
    return html.unescape(_LINK.sub(_link_text, _MENTION.sub("", text))).strip()


def _link_text(link: re.Match[str]) -> str:
    url, label = link[1], link[2] or ""
    if url in (f"http://{label}", f"mailto:{label}"):
        return label  # Slack made the link out of a bare name.
    is_shortened = all(part in url for part in label.split("…"))
    return url if is_shortened else f"{label} {url}"


def question_for_aria(text: str, bot_user_id: str) -> str | None:
    """The question as it was typed, or None if the message is not for ARIA."""
    mentioned = {name.partition("^")[0] for name in _MENTION.findall(text)}
    typed = as_typed(text)
    if call := _CALLED_BY_NAME.match(typed):
        return typed[call.end() :] or "help"
    if bot_user_id in mentioned:
        return typed.lstrip(",: ") or "help"
    question = _NAME_FIRST.sub("", typed)
    return question if not mentioned and _asks_aria(_own_words(question)) else None


def _own_words(text: str) -> str:
    words = _EMOJI.sub("", _PASTED.sub("", text)).lower().replace("’", "'")
    return _FILLER.sub("", words.strip())


def _asks_aria(words: str) -> bool:
    if _REQUEST.match(words) or _ABOUT_ARIA.search(words):
        return True
    if _TO_A_PERSON.search(words):
        return False
    return bool(_OPEN_QUESTION.match(words) or (words.endswith("?") and _ABOUT_THE_DIAGNOSIS.search(words)))
