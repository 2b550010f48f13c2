import json
from datetime import timedelta

import pytest

from agents.models import NextStep
from agents.models.advice import Advice, Affected, Change, Impact
from agents.models.board import Entry
from agents.models.filing import Filing
from blocks.documents.postmortem import TO_FILL_IN, Facts, Happening, postmortem
from blocks.slack.filing import draft_reply, incident_document
from bot.sandbox.slack.block_limits import check_message_blocks
from tests.support.reports import (
    APPROVER,
    HEAP_LINE,
    OPENED,
    a_citation,
    a_finding,
    a_judgement,
    a_report,
    a_truth,
    an_incident,
)


def drafted(report=None, judgements=(), **facts):
    report = report or a_report()
    document = postmortem(Facts(a_truth(report, judgements=judgements), Entry(ticket=report.incident), **facts))
    return {part.heading: "\n".join(part.lines) for part in document.parts}


def test_what_is_known_is_stated_and_the_rest_is_marked():
    parts = drafted(decisions=[Happening(OPENED + timedelta(minutes=3), "Approved the work note.", "Sam")])
    assert HEAP_LINE in parts["Evidence"]
    assert "No person has approved this verdict." in parts["Cause"]
    assert parts["Timeline (UTC)"].splitlines()[-2:] == [
        "2026-03-04 03:12:00 The ticket was opened.",
        "2026-03-04 03:15:00 Sam: Approved the work note.",
    ]
    assert all(line.startswith(TO_FILL_IN) for name in ("Impact", "Resolution") for line in parts[name].splitlines())


def test_a_rejected_verdict_is_not_given_as_the_cause():
    parts = drafted(judgements=(a_judgement(),))
    assert parts["Cause"].startswith("On-call rejected")
    assert parts["Cause"].endswith(f"{TO_FILL_IN} the cause.")
    assert "Suggested" not in parts["Lessons and actions"]


def test_no_diagnosis_and_an_unread_thread_are_gaps():
    parts = drafted(a_report(finding=None, evidence=None), thread=None)
    assert all(TO_FILL_IN in parts[name] for name in ("Cause", "Evidence", "From the thread"))


@pytest.mark.parametrize("text", ["<!channel> <@U1> [code]<b>[/code] " * 400, "&" * 9_000, 'a"' * 5_000, "://" * 3_000])
def test_the_longest_draft_fits_one_message_and_calls_nobody(text):
    finding = a_finding(
        label=text,
        explanation=text,
        culprit=text,
        doubts=(text,),
        citations=(a_citation(text, host=text, path=text),) * 5,
        next_steps=(NextStep(text=text),) * 5,
    )
    changes = (Change(number="CHG1", title=text, ci="", state=""),) * 5
    advice = Advice(impact=Impact(services=(Affected(name=text),) * 9), changes=changes)
    ticket = an_incident(short_description=text, ci=text, assignment_group=text, close_notes=text)
    many = [Happening(OPENED + timedelta(minutes=minute), text, text) for minute in range(1, 60)]
    report = a_report(incident=ticket, finding=finding, advice=advice)
    draft = postmortem(Facts(a_truth(report), Entry(ticket=ticket), decisions=many, recovery=many[0], thread=many))
    failed = {"id": "f", "incident_number": "", "state": "failed", "requested_by": APPROVER, "requested_at": OPENED}
    filings = [Filing(kind=kind, problem=text, **failed) for kind in ("jira", "problem")]

    reply = draft_reply(["jira", "problem"], "d1", draft, filings)
    check_message_blocks(reply["blocks"])
    assert not any(bad in json.dumps(reply) for bad in ("<!channel", "<@U1"))
    assert "[code]" not in draft.model_dump_json(exclude={"about"})
    timeline = next(part.lines for part in draft.parts if part.heading.startswith("Timeline"))
    assert timeline[-1].startswith("2026-03-04 04:11:00")
    assert any("left out for room" in line for line in timeline)


def test_an_alerts_words_cannot_run_in_servicenow():
    alert = an_incident(short_description="javascript:gs.now()", description="[code]<b>x</b>[/code]")
    document = incident_document(alert, a_report(incident=alert), "Sam")
    assert document.title == "javascript :gs.now()"
    assert "[code]" not in document.model_dump_json(exclude={"about"})
