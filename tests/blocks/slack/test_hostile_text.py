"""Tickets, logs and the model can put anything in any field."""

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from agents.models import Answer
from agents.models.truth import Correction
from blocks.common.kit import line
from blocks.documents.work_note import as_written, fits, work_note
from blocks.slack.answers import answer_reply
from blocks.slack.card import card
from blocks.slack.evidence import evidence_modal
from blocks.slack.modals import correction_modal, edit_modal
from blocks.slack.news import judgement_reply, unchanged_reply
from blocks.slack.thread import edited_note_reply, verdict_reply
from tests.blocks.checks import check_message, check_view, note_in, shown
from tests.blocks.hostile import TRICKS, repeatable, spoiled
from tests.blocks.states import STATES
from tests.support.reports import APPROVER, a_judgement, a_truth

pieces = st.lists(st.sampled_from(TRICKS) | st.text(max_size=5), max_size=4).map("".join)
texts = st.builds(lambda piece, times: piece * times, pieces, st.sampled_from([1, 9, 400]))


def check_everything_about(report, proposal):
    message, note = card(a_truth(report, proposal)), work_note(report)
    reply = verdict_reply(report, note)
    for each in (message, reply, verdict_reply(report, None)):
        check_message(each)
    check_view(evidence_modal(report))
    if finding := report.finding:
        for text in (shown(message), message["text"], shown(reply), reply["text"], note):
            assert f"{finding.band} confidence {finding.confidence:.2f}" in text
        assert note_in(reply) == note
        assert fits(note)
        assert "[code]" not in note.lower()
        check_message(
            answer_reply(
                Answer(
                    text=finding.label,
                    citations=finding.citations,
                    footnote=finding.warning,
                    excerpt=finding.explanation,
                )
            )
        )
    if note and proposal:
        check_view(edit_modal(proposal.model_copy(update={"note": note})))


@seed(1)
@repeatable
@given(st.sampled_from(list(STATES)), st.integers(0, 12), st.data())
@pytest.mark.long
def test_any_mixture_of_text_is_accepted_inert_and_keeps_the_confidence(name, many, data):
    check_everything_about(*spoiled(STATES[name], lambda: data.draw(texts), many))


@pytest.mark.parametrize("piece", ["x", "&", '"', "🔥", "://", "<!channel> "])
@pytest.mark.parametrize("name", STATES)
def test_so_is_enormous_text_in_every_field_at_once(name, piece):
    check_everything_about(*spoiled(STATES[name], lambda: piece * 3_100, 7))


@pytest.mark.parametrize("piece", ["&", "~", "*", "://", "<!channel> "])
def test_so_is_a_correction_and_the_verdict_that_it_strikes(piece):
    text = piece * 3_100
    report, proposal = spoiled(STATES["written"], lambda: text, 1)
    correction = Correction(error_class="data", label=text)
    word = a_judgement(report.finding, correction=correction).model_copy(update={"judged_by_name": text})
    truth = a_truth(report, proposal, judgements=(word,))
    for message in (
        card(truth),
        judgement_reply(truth, text, False, correction),
        unchanged_reply(truth, report, "less"),
    ):
        check_message(message)
    check_view(correction_modal(truth))
    assert next(line for line in shown(card(truth)).splitlines() if "ARIA had said" in line).count("~") == 2


@seed(2)
@repeatable
@given(texts.map(as_written).filter(fits))
def test_an_edited_note_is_shown_exactly_as_it_will_be_written(note):
    reply = edited_note_reply(APPROVER, note)
    check_message(reply)
    assert note_in(reply) == note == as_written(note)


@pytest.mark.parametrize("hidden", ["https:/\x00/evil.example", "@\x07channel", "www\x00.evil.example"])
def test_a_control_character_cannot_smuggle_a_link_or_mention_through(hidden):
    assert "\u200b" in line(hidden, 100)
