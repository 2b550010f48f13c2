"""What differs from the last good run, in every output."""

from datetime import timedelta

from rich.console import Console

from agents.models import Citation, Comparison, Difference, Impact
from agents.models.evidence import Actor
from agents.models.records import Extreme
from agents.models.signals import StageTime
from blocks.documents.terminal import terminal_report
from blocks.documents.work_note import work_note
from blocks.envelope.envelope import log_result, pipeline_envelope
from blocks.envelope.parsing import cleaned, evidence_of
from blocks.slack.card import card
from blocks.slack.evidence import evidence_modal
from tests.blocks.checks import check_message, check_view, shown
from tests.support.reports import HEAP_LINE, OPENED, a_finding, a_record, a_report, a_truth, some_evidence

TONIGHT, BEFORE = "starting load_orders regions=uk,us", "starting load_orders regions=eu,uk,us"


def a_difference(name, summary, tonight="a line", before="the line before", **changes):
    records = {
        "tonight": a_record(id=name, text=tonight, hosts=("cdp-worker-03",), last_seen=OPENED),
        "before": a_record(
            id=name, text=before, hosts=("cdp-worker-03",), first_seen=OPENED - timedelta(days=1), last_seen=OPENED
        ),
    }
    return Difference(kind="setting", subject=name, label=f"{name} changed", summary=summary, **records, **changes)


REGIONS = a_difference("regions", "regions went from eu,uk,us to uk,us.", TONIGHT, BEFORE)
PANDAS = a_difference("pandas", "pandas went from 2.2.3 to 3.1.2.")
JITTER = a_difference("rows", "rows is 40,100 (normally about 41,000).", strength=0.3)
COMPARISON = Comparison(
    job="load_orders",
    reader="logs",
    good_runs=4,
    differences=(REGIONS, PANDAS, JITTER),
    path=("load_orders", "fact_orders", "revenue"),
)
EVIDENCE = some_evidence(comparisons=(COMPARISON,))
QUIET = a_report(
    evidence=EVIDENCE,
    finding=a_finding(
        label=REGIONS.label, explanation=REGIONS.summary, citations=(Citation(record=REGIONS.tonight, quote=TONIGHT),)
    ),
)


def texts_of(report):
    check_message(message := card(a_truth(report)))
    return shown(message), work_note(report), terminal_report(report, Console()).plain


def test_a_cited_difference_has_the_good_runs_line_beneath_it_and_the_other_strong_ones_follow():
    for text in texts_of(QUIET):
        assert text.index(TONIGHT) < text.index(BEFORE)
        assert "last good run, 3 Mar" in text
        assert "Since the last good run: pandas went from 2.2.3 to 3.1.2.\n" in text
        assert "Path: load_orders → fact_orders → revenue" in text


def test_a_loud_failure_keeps_its_line_and_gains_what_changed():
    for text in texts_of(a_report(evidence=EVIDENCE)):
        assert HEAP_LINE in text
        assert BEFORE not in text
        assert "Since the last good run: regions went from eu,uk,us to uk,us; pandas went" in text


def test_nothing_is_said_of_jitter_or_of_a_job_that_neither_ticket_nor_verdict_is_about():
    for changes in ({"differences": (JITTER,)}, {"is_named": False}):
        evidence = some_evidence(comparisons=(COMPARISON.model_copy(update=changes),))
        assert not any("good run" in text for text in texts_of(a_report(evidence=evidence)))


def test_a_count_or_a_change_that_the_verdict_tells_of_is_not_repeated():
    def count(summary, tonight):
        return a_difference(summary, summary, values=(("tonight", tonight),)).model_copy(update={"kind": "measure"})

    told, echo = count("It loaded 17,631 rows (normally 40,000).", "17,631"), count("It wrote 17631 (not 40,000).", "")
    comparison = COMPARISON.model_copy(update={"differences": (REGIONS, echo, count("It read 2 (not 3).", "2"), told)})
    said = {"explanation": f"{REGIONS.summary} {told.summary}", "values": (("regions", "eu,uk,us → uk,us"),)}
    report = a_report(evidence=some_evidence(comparisons=(comparison,)), finding=QUIET.finding.model_copy(update=said))
    text = texts_of(report)[0]
    assert "Since the last good run: It read 2 (not 3).\n" in text
    assert "eu,uk,us → uk,us" not in text


def test_the_evidence_window_lists_them_all():
    many = tuple(a_difference(f"s{number}", f"setting {number} changed.", "x" * 200) for number in range(40))
    for differences in (COMPARISON.differences, many):
        evidence = some_evidence(comparisons=(COMPARISON.model_copy(update={"differences": differences}),))
        check_view(view := evidence_modal(a_report(evidence=evidence)))
        assert all(each.summary in str(view) for each in differences)
        assert HEAP_LINE in str(view)


def test_the_envelope_holds_them_and_gives_them_back():
    (comparison,) = pipeline_envelope(QUIET)["data"]["log_result"]["comparisons"]
    assert comparison["differences"][0]["before"]["message"] == BEFORE
    assert evidence_of(log_result(QUIET)).comparisons == (COMPARISON,)


def test_a_remote_extractor_loses_nothing_that_a_verdict_is_made_from():
    extremes = (Extreme(low=-3, high=5e10, text="heap is 50000000000"),)
    record = a_record(hosts=("cdp-worker-03",), last_seen=OPENED, extremes=extremes)
    stages, impact = (StageTime(name="join", seconds=90),), Impact(is_partial=True)
    whole = COMPARISON.model_copy(update={"last_good": OPENED, "impact": impact, "logs": ("a.log",), "stages": stages})
    actor = Actor(about="r1", part="blocker", id="4711", facts=(("user", "etl"),), record=record, since=OPENED)
    evidence = some_evidence(patterns=(record,), comparisons=(whole,), actors=(actor,))
    sent = log_result(a_report(evidence=evidence))
    assert evidence_of(cleaned(sent.model_validate_json(sent.model_dump_json()))) == evidence
