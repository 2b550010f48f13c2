import pytest

from agents.models import Anomaly, Answer, SourceOutcome, SpecialistFinding
from blocks.documents.work_note import work_note
from blocks.slack.answers import answer_reply
from blocks.slack.evidence import evidence_modal
from blocks.slack.modals import edit_modal
from blocks.slack.thread import verdict_reply
from tests.blocks.checks import check_message, check_view, note_in, shown
from tests.blocks.states import STATES
from tests.support.reports import a_proposal, a_record, a_report, some_evidence

FINAL = {name: state.report for name, state in STATES.items() if state.report.final}


@pytest.mark.parametrize("report", FINAL.values(), ids=FINAL)
def test_the_reply_gives_the_confidence_and_exactly_the_note(report):
    note = work_note(report)
    reply = verdict_reply(report, note)
    check_message(reply)
    check_view(evidence_modal(report))
    assert "confidence" in reply["text"]
    assert (note_in(reply) if report.finding else None) == note


def test_the_reply_holds_what_the_card_leaves_out():
    text = shown(verdict_reply(STATES["medium"].report, None))
    for part in ("only a symptom", "FetchFailedException", "Runner-up: Disk full (disk)", "the job's author"):
        assert part in text
    assert "Approve" not in text


def test_a_blank_answer_is_not_sent_as_an_empty_block():
    reply = answer_reply(Answer(text=" \x00", footnote=" "))
    check_message(reply)
    assert shown(reply) == "I have no answer to that."


def test_the_edit_form_starts_from_the_note_and_carries_the_proposal_s_id():
    view = edit_modal(a_proposal(note="a < b & c"))
    check_view(view)
    assert (view["blocks"][0]["element"]["initial_value"], view["private_metadata"]) == ("a < b & c", "p1")


def test_the_evidence_window_keeps_the_order_and_counts_what_it_leaves_out():
    records = tuple(a_record(text=f"record {number}.") for number in range(20))
    _, *listed, rest = evidence_modal(a_report(evidence=some_evidence(patterns=records)))["blocks"]
    assert [note_in({"blocks": [block]}) for block in listed] == [record.text for record in records[:12]]
    assert rest["elements"][0]["text"].endswith("not shown: 8")


def test_the_evidence_window_gives_each_specialist_s_finding_and_where_its_data_came_from():
    busy = Anomaly(kind="cpu", entity="web", strength=0.8, summary="CPU rose to 98%.", follows="prices")
    origin = Anomaly(kind="disk", entity="prices", strength=0.7, summary="The disk filled.")
    specialists = (
        SpecialistFinding(specialist="resource", examined="6 metrics", anomalies=(busy, busy, busy, origin)),
        SpecialistFinding(specialist="network", examined="40 calls between services"),
        SpecialistFinding(specialist="architecture", examined=""),
    )
    outcomes = (SourceOutcome(source="prometheus", host="metrics", status="read", lines=6),)
    view = evidence_modal(a_report(evidence=some_evidence(specialists=specialists, signal_outcomes=outcomes)))
    text = shown({"text": "", "blocks": view["blocks"]})
    for part in (
        "CPU rose to 98%. (strength 0.80, downstream of prices)",
        "prices: The disk filled. (strength 0.70)",
        "Other anomalies not shown: 1",
        "Examined 40 calls between services. Nothing was abnormal.",
        "Had no data.",
        "6 series from prometheus",
        "OutOfMemoryError",
    ):
        assert part in text
