from typing import get_args

import pytest

from agents.models import Action, Parameter
from agents.models.acting import Acknowledgement, FixState
from blocks.slack.card import card
from blocks.slack.fix import can_be_shown, news
from blocks.slack.fix_form import change_modal, submitted_value
from tests.blocks.checks import check_message, check_view, shown
from tests.blocks.hostile import spoiled
from tests.blocks.states import STATES
from tests.support.reports import APPROVER, a_fix, a_proposal, a_report, a_truth, an_offer

DAYS = Parameter(type="integer", least=3, most=30, default=14)
VOLUME = Parameter(type="choice", choices=("/data1", "/data2"), default="/data2")


def test_a_proposal_shows_the_request_its_risk_the_rerun_and_the_policys_reason():
    text = shown(card(a_truth(a_report(), a_proposal(), fix=a_fix(offer=an_offer(risk="high", safe_to_rerun=False)))))
    for words in (
        "POST /clearTaskInstances",
        "high risk",
        "A rerun will likely fail again, and it is not declared safe",
        "No policy rule lets this fix run unattended.",
        "[Run this fix]  [Change]  [Reject fix]  [Escalate]",
    ):
        assert words in text


@pytest.mark.parametrize("state", get_args(FixState))
def test_only_a_waiting_fix_can_be_run_and_none_in_inform_mode(state):
    assert ("[Run this fix]" in shown(card(a_truth(a_report(), fix=a_fix(state))))) == (state == "waiting")
    assert all(block["type"] != "actions" for block in card(a_truth(fix=a_fix(state)), None, False)["blocks"])


@pytest.mark.parametrize("piece", ["x", "&", '"', "🔥", "<!channel> "])
@pytest.mark.parametrize("state", get_args(FixState))
def test_enormous_text_in_a_fix_and_all_around_it_is_accepted_and_inert(state, piece):
    text = piece * 3_100
    report, proposal = spoiled(STATES["medium"], lambda: text, 7)
    fix = a_fix(state, action=Action(subject=text, summary=text, request=text), reason=text, detail=text)
    check_message(card(a_truth(report, proposal, fix=fix), acknowledgement=Acknowledgement(state="left", summary=text)))
    check_message(news(fix, [APPROVER])[1])


@pytest.mark.parametrize("request_text", ["x" * 1_201, "echo ```", "rm \u202egol.*", "a\x00b"])
def test_a_request_that_slack_would_alter_counts_as_not_shown(request_text):
    assert not can_be_shown(Action(subject="host", summary="Run it", request=request_text))
    assert can_be_shown(Action(subject="host", summary="Run it", request="df -h | grep '<9'"))


def test_the_form_starts_from_the_present_values_and_takes_nothing_out_of_bounds():
    form = change_modal(a_fix(offer=an_offer(parameters={"days": DAYS, "volume": VOLUME})))
    check_view(form)
    days, volume = (block["element"] for block in form["blocks"][:2])
    assert submitted_value(DAYS, {"value": days["initial_value"]}) == 14
    assert submitted_value(VOLUME, {"selected_option": volume["initial_option"]}) == "/data2"
    assert {submitted_value(DAYS, {"value": typed}) for typed in ("2", "31", "7.5", "", "7; ls", "9" * 5_000)} == {None}
    assert {submitted_value(VOLUME, {"selected_option": {"value": typed}}) for typed in ("2", "-1", "/")} == {None}
