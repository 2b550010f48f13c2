import re
from pathlib import Path

import pytest

import blocks
from blocks.slack.card import APPROVE, CORRECT, EDIT, EVIDENCE, REJECT, card
from tests.blocks.checks import check_message, shown
from tests.blocks.states import STATES
from tests.support.reports import (
    HEAP_LINE,
    a_citation,
    a_finding,
    a_report,
    a_truth,
    an_incident,
    an_outcome,
    some_evidence,
)

every_state = pytest.mark.parametrize("state", STATES.values(), ids=STATES)


@every_state
def test_slack_accepts_the_card_and_it_says_where_things_stand(state):
    message = card(a_truth(state.report, state.proposal))
    check_message(message)
    assert state.shows in shown(message)
    assert "P2 INC0010001 orders_daily failed" in message["text"]


@every_state
def test_every_verdict_shows_its_confidence_on_the_card_and_on_a_phone(state):
    message, finding = card(a_truth(state.report, state.proposal)), state.report.finding
    for text in (shown(message), message["text"]):
        if finding:
            assert f"{finding.band} confidence {finding.confidence:.2f}" in text
        else:
            assert ("confidence: none" in text) == state.report.final


@every_state
def test_a_final_verdict_can_be_decided_on_or_corrected_and_buttons_carry_ids(state):
    rows = [block for block in card(a_truth(state.report, state.proposal))["blocks"] if block["type"] == "actions"]
    buttons = {button["action_id"]: button["value"] for row in rows for button in row["elements"]}
    is_waiting = state.proposal is not None and state.proposal.state == "waiting"
    deciding = {APPROVE: "p1", EDIT: "p1", REJECT: "p1"} if is_waiting else {CORRECT: "run1"}
    assert buttons == (deciding | {EVIDENCE: "run1"} if state.report.final and state.report.finding else {})


def test_the_verdict_stands_above_the_process():
    text = shown(card(a_truth(STATES["model failed"].report)))
    places = [text.index(part) for part in ("orders_daily", "Cause:", HEAP_LINE, "Next", "verdict stands", "Read:")]
    assert places == sorted(places)


def test_a_guess_does_not_promise_what_a_rerun_will_do():
    assert "If so, a plain rerun will do the same." in shown(card(a_truth(STATES["low"].report)))


def test_a_warning_is_shown_even_with_no_steps():
    assert "Do not rerun." in shown(card(a_truth(a_report(finding=a_finding(next_steps=(), warning="Do not rerun.")))))


def test_one_long_reason_does_not_hide_the_next_host_that_was_not_reached():
    outcomes = (an_outcome("cdp-07", "failed", "refused " * 200), an_outcome("cdp-08", "failed"))
    assert "…), cdp-08\n" in shown(card(a_truth(a_report(evidence=some_evidence(outcomes=outcomes)))))


def test_found_nothing_is_kept_apart_from_could_not_look():
    assert "Read: cdp-worker-03  ·  Nothing in the window: cdp-edge-01  ·" in shown(
        card(a_truth(STATES["not reached"].report))
    )


def test_a_card_before_any_step_is_known_is_still_accepted():
    message = card(a_truth(a_report(steps=(), finding=None, final=False)))
    check_message(message)
    assert "Starting" in shown(message)


@pytest.mark.parametrize("url", ["!channel", "@U123", "javascript:alert(1)", "https://a.example.com/x|label"])
def test_only_a_web_address_becomes_the_ticket_s_link(url):
    assert "<" not in card(a_truth(a_report(incident=an_incident(url=url))))["blocks"][0]["text"]["text"]


def test_an_asterisk_in_a_label_does_not_end_the_bold():
    message = card(a_truth(a_report(finding=a_finding(label="SELECT * ran out of heap"))))
    assert message["blocks"][2]["text"]["text"].count("*") == 2


def test_the_transcript_keeps_marks_that_stand_inside_code():
    finding = a_finding(citations=(a_citation("SELECT * FROM _tmp_", path="dags/__init__.log"),))
    assert "SELECT * FROM _tmp_\ncdp-worker-03  dags/__init__.log" in shown(card(a_truth(a_report(finding=finding))))


def test_dates_are_written_without_flags_that_windows_lacks():
    assert "opened <!date^1772593920^{date_short_pretty} {time}|" in str(card(a_truth()))
    assert "opened 4 Mar 03:12 UTC" in shown(card(a_truth(a_report())))
    for source in Path(blocks.__file__).parent.rglob("*.py"):
        assert not re.search(r"%-[a-zA-Z]", source.read_text(encoding="utf-8")), source
