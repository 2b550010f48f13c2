import pytest

from agents.models import NextStep
from blocks.documents.work_note import LONGEST_NOTE, as_written, fits, marker, signed, work_note
from tests.blocks.states import GAPS
from tests.support.reports import HEAP_LINE, a_finding, a_proposal, a_report, some_evidence, steps


def test_a_long_winded_finding_keeps_its_proof_and_its_gaps():
    finding = a_finding(explanation="Because. " * 5_000, next_steps=(NextStep(text="Do this. " * 500),) * 9)
    note = work_note(a_report(finding=finding, evidence=some_evidence(outcomes=GAPS)))
    assert fits(note)
    for part in ("high confidence 0.91", "will do the same", HEAP_LINE, "1. Do this.", "Not reached: cdp-worker-07"):
        assert part in note


def test_it_says_which_steps_failed():
    note = work_note(a_report(steps=steps("It timed out.", comparer="failed", specialists="failed", classifier="done")))
    assert "Comparer failed. It timed out. Specialists failed. It timed out. Answered by" in note


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("[CODE]<b>x</b>[/code]", "[ CODE]<b>x</b>[ /code]"),
        ("[co\x00de]", "[ code]"),
        (" JavaScript:gs.info(1)", "JavaScript :gs.info(1)"),
        ("one\r\n```two", "one\n'''two"),
    ],
)
def test_nothing_is_left_that_servicenow_would_render_or_run(typed, written):
    assert as_written(typed) == written


def test_length_is_counted_as_slack_will_count_it():
    assert fits("x" * LONGEST_NOTE)
    assert not fits("x" * (LONGEST_NOTE - 1) + "&")


def test_the_signature_follows_the_unchanged_note():
    proposal = a_proposal("approved", note="a & b", edited=True, decided_by_name="[code]On-call")
    signature = f"Edited and approved in Slack by [ code]On-call (U0ONCALL0). {marker(proposal)}"
    assert signed(proposal) == f"a & b\n\n{signature}"
