"""What Teams, Google Chat and the plain-text channels are shown."""

import json
import re

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from blocks.common import phrases
from blocks.notifications.adaptive_card import adaptive_card
from blocks.notifications.bulletin import inert
from blocks.notifications.chat_card import chat_message
from blocks.notifications.plain_text import plain_text
from tests.blocks.hostile import TRICKS, repeatable, spoiled
from tests.blocks.states import STATES
from tests.support.channels import CARD_URL, a_notification
from tests.support.reports import HEAP_LINE, a_citation, a_finding, a_report, an_incident

MORE_TRICKS = [
    *("<users/all>", "<at>Everyone</at>", "<a href='x'>y</a>", "[a](b)", "{{DATE(2017-02-14T06:08:39Z)}}", "@ops"),
    *("evil.example", "10.1.2.3", " /start", " #tag", " *b* ", " _i_ ", " ~s~ ", "`c`", "**b**"),
]
LIVE = re.compile(
    r"://|[a-z]\.[a-z]{2}|\d\.\d+\.\d|[@<]\w|<[/!@]|\]\(|\{\{| [/#]\w|[\x00-\x09\u202e]|(?<!\w)([*_~`]).+\1"
)
pieces = st.lists(st.sampled_from(TRICKS + MORE_TRICKS), max_size=4).map("".join)
texts = st.builds(lambda piece, times: piece * times, pieces, st.sampled_from([1, 9, 400]))


def values_of(node, key):
    if isinstance(node, dict):
        yield from ([node[key]] if key in node else [])
        node = list(node.values())
    for child in node if isinstance(node, list) else []:
        yield from values_of(child, key)


def every_format(notification):
    cards = [json.dumps(draw(notification), ensure_ascii=False) for draw in (adaptive_card, chat_message)]
    return [each.replace("\u200b", "") for each in (*cards, "\n".join(plain_text(notification, 1024)))]


def test_every_format_has_the_verdict_the_evidence_the_first_step_and_the_links():
    wanted = ("P2 INC0010001", "high confidence 0.91", HEAP_LINE, "Raise spark.executor.memory", an_incident().url)
    for shown in every_format(a_notification()):
        assert [part for part in (*wanted, CARD_URL) if part not in shown] == []
        assert not re.search("Rerun load_orders|API caller|Updated", shown)


@pytest.mark.parametrize(
    ("notification", "words"),
    [
        (a_notification(a_report(supplied=("finding",))), "Supplied by an API caller"),
        (a_notification(a_report(supplied=("evidence",))), "From an API caller's input"),
        (a_notification(a_report(finding=None)), "No diagnosis (confidence: none)"),
        (a_notification(a_report(finding=a_finding(confidence=0.3))), "Best guess"),
        (a_notification(a_report(finding=a_finding(citations=(a_citation("password=hunter2x"),)))), "[REDACTED]"),
        (a_notification(is_update=True), "Updated verdict"),
    ],
)
def test_every_format_says_how_far_to_believe_it(notification, words):
    assert all(words in shown for shown in every_format(notification))


def test_only_web_addresses_become_buttons():
    notification = a_notification(a_report(incident=an_incident(url="javascript:alert(1)")), card_url="")
    assert not re.search("javascript|Open ", "".join(every_format(notification)))


def test_ordinary_log_text_keeps_its_characters():
    text = "orders_daily_load: _SUCCESS is not in /data/out (3 * 0.25)"
    assert inert(text, 100).replace("\u200b", "") == text


@seed(8)
@repeatable
@given(st.data(), st.sampled_from([state for state in STATES.values() if state.report.final]))
def test_outside_text_stays_text_and_within_each_limit(data, state):
    report, _ = spoiled(state, lambda: data.draw(texts), 1)
    notification = a_notification(report, is_update=True)
    teams, chat, (title, body) = adaptive_card(notification), chat_message(notification), plain_text(notification, 1024)

    assert set(values_of(teams["body"], "type")) == {"Container", "RichTextBlock", "TextRun"}
    paragraphs = [re.sub("</?[bi]>", "", each) for each in values_of(chat["cardsV2"], "text")]
    assert not re.search("[<>]", "".join(paragraphs))
    lines = [line for line in body.splitlines() if not line.startswith("Open ")]
    for text in (*values_of(teams, "text"), *paragraphs, chat["fallbackText"], title, *lines):
        assert not LIVE.search(text), text

    assert max(len(json.dumps(teams)), len(json.dumps(chat))) < 28_000
    assert len(title) + len(body) + 2 <= 1024
    assert (phrases.confidence(report.finding) if report.finding else "confidence: none") in body
