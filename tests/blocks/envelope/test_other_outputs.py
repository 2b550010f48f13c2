"""The terminal, the JSON envelope and `/aria status`."""

import json

import pytest
from rich.console import Console

from blocks.documents.terminal import terminal_report
from blocks.envelope.envelope import pipeline_envelope
from blocks.slack.notices import Status, status_text
from tests.blocks.states import STATES
from tests.support.reports import HEAP_LINE, a_citation, a_finding, a_report

VERDICTS = {name: state.report for name, state in STATES.items() if state.report.finding}


@pytest.mark.parametrize("report", VERDICTS.values(), ids=VERDICTS)
def test_the_terminal_and_the_envelope_give_the_confidence(report):
    finding = report.finding
    assert f"{finding.band} confidence {finding.confidence:.2f}" in terminal_report(report, Console()).plain
    classification = json.loads(json.dumps(pipeline_envelope(report)))["data"]["classification"]
    assert (classification["confidence"], classification["confidence_band"]) == (finding.confidence, finding.band)


def test_a_log_line_cannot_drive_the_terminal():
    finding = a_finding(citations=(a_citation(f"\x1b[2J\x9b2J[bold]{HEAP_LINE}"),))
    assert f" [2J2J[bold]{HEAP_LINE}" in terminal_report(a_report(finding=finding), Console()).plain


def test_a_run_with_no_diagnosis_is_an_error_that_says_why():
    answer = pipeline_envelope(STATES["agent failed"].report)
    assert (answer["status"], answer["data"]) == ("error", None)
    assert "Cannot list /srv/logs" in answer["error"]


def test_status_keeps_the_confidence_of_a_long_verdict():
    latest = [a_report(finding=a_finding(label="<!here> " * 100))]
    text = status_text(Status("hitm", None, ["files"], "off", 0, 1, 0, [], latest))
    assert text.endswith("(oom, high confidence 0.91)")
    assert "<" not in text
