"""The reply to a question, or to a log that someone brought."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from agents.models import Answer, Report
from blocks.common import phrases
from blocks.common.kit import (
    LONGEST_TEXT,
    Block,
    Message,
    button,
    context,
    displayable,
    fenced,
    fitted,
    line,
    local_time,
    notice,
    prose,
    section,
    sent_length,
)
from blocks.slack.card import diagnosis, source_of
from blocks.slack.ticket import linked

ASK = "aria_ask_"
"""Begins the id of each button that asks its own label."""
TRIAGE_THIS = "aria_triage_this"

_STAMP = re.compile(r"\b\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)? UTC\b")
_BARE_TIME = re.compile(r"\b(?:at|to|from|since) \d\d:\d\d\b(?!(?::\d\d)? ?(?:UTC|[ap]m))")
_MARKUP = re.compile(r"<[^>]*>|[^<]+")
_ROW = re.compile(r".{1,500}\n?|\n")
_LONGEST_ANSWER = 2_400
_FENCE_ROOM = LONGEST_TEXT - 100


def answer_reply(answer: Answer, about: str = "") -> Message:
    """`about` is the incident that its buttons ask about."""
    text = displayable(answer.text).strip() or "I have no answer to that."
    first = [section(each) for each in _packed(_MARKUP.findall(_marked_up(prose(text, _LONGEST_ANSWER), answer)), len)]
    quotes = [section(fenced(each, _FENCE_ROOM)) for each in _packed(_ROW.findall(answer.excerpt), sent_length)]
    quotes += [section(f"{source_of(each)}\n{fenced(each.quote, 450)}") for each in answer.citations[:6]]
    footnote = line(
        f"{answer.footnote} {'Times with no date are UTC.' * bool(_BARE_TIME.search(_STAMP.sub('', text)))}", 500
    )
    last = [context(_in_own_zone(footnote))] if footnote else []
    if answer.offers:
        buttons = [button(label, f"{ASK}{place}", about or "-") for place, label in enumerate(answer.offers)]
        last.append({"type": "actions", "elements": buttons})
    return {"text": line(text, 300), "blocks": fitted(first, quotes, last)}


def pasted_log_reply(report: Report, kinship: str = "") -> Message:
    """`kinship` says how it bears on the thread's incident."""
    if report.finding is None:
        return notice(line(f"No diagnosis (confidence: none). {' '.join(phrases.failures(report))}", 600))
    lead: list[Block] = [section(line(kinship, 600))] if kinship else []
    verdict, optional, last = diagnosis(report, report.finding)
    text = line(f"{kinship} {phrases.verdict(report.finding)}", 600 + phrases.VERDICT_ROOM)
    return {"text": text, "blocks": fitted([*lead, *verdict], optional, last)}


def _marked_up(escaped: str, answer: Answer) -> str:
    """With its links and times."""
    links = {label: url for words, url in answer.links if (label := line(words, 200)) and url}
    pieces = re.compile("|".join([*map(re.escape, sorted(links, key=len, reverse=True)), _STAMP.pattern]))
    return pieces.sub(lambda hit: linked(hit[0], links[hit[0]]) if hit[0] in links else _in_own_zone(hit[0]), escaped)


def _in_own_zone(text: str) -> str:
    def token(stamp: re.Match[str]) -> str:
        try:
            return local_time(datetime.fromisoformat(stamp[0].removesuffix(" UTC")).replace(tzinfo=UTC), "day")
        except ValueError:
            return stamp[0]

    return _STAMP.sub(token, text)


def _packed(pieces: Iterable[str], length: Callable[[str], int]) -> list[str]:
    """As few texts as fit a section each, parted only between pieces."""
    texts, room = [""], _FENCE_ROOM
    for piece in pieces:
        if length(piece) > room:
            texts, room = [*texts, ""], _FENCE_ROOM
        texts[-1] += piece
        room -= length(piece)
    return [text.strip("\n") for text in texts if text.strip()]
