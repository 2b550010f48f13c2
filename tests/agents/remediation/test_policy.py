from itertools import product
from typing import get_args

import pytest

from agents.models import Band, OperatingMode, Priority
from agents.remediation.policy import Case, Review, Rule, decide
from tests.support.reports import an_offer

FIXES = {
    "rerun": an_offer(),
    "append": an_offer(name="append", safe_to_rerun=False),
    "restart": an_offer(name="restart", is_rerun=False, safe_to_rerun=False),
}
ALL_AUTO = [Rule(action="*", then="auto")]
CLEAR_CUT = {
    "mode": "autonomous",
    "action": "rerun",
    "target": "orders_daily",
    "priority": "P3",
    "confidence": "high",
    "rerun": "may_help",
    "parameters": {"downstream": True},
}


def ruling(rules, **changes):
    return decide(Case(**CLEAR_CUT | changes), rules, FIXES)


@pytest.mark.parametrize(
    ("mode", "action", "outcome"),
    [
        ("inform", "acknowledge", "forbid"),
        ("inform", "work_note", "forbid"),
        ("inform", "rerun", "forbid"),
        ("hitm", "acknowledge", "approve"),
        ("hitm", "work_note", "approve"),
        ("hitm", "rerun", "approve"),
        ("autonomous", "acknowledge", "auto"),
        ("autonomous", "work_note", "auto"),
        ("autonomous", "rerun", "approve"),
        ("autonomous", "resolve", "forbid"),
    ],
)
def test_with_no_rules_the_mode_decides(mode, action, outcome):
    assert ruling([], mode=mode, action=action).outcome == outcome


@pytest.mark.parametrize(
    ("changes", "outcome", "reason"),
    [
        ({}, "auto", "rule 1"),
        ({"review": "upheld"}, "auto", "rule 1"),
        ({"action": "restart", "rerun": "will_fail"}, "auto", "rule 1"),
        ({"action": "work_note", "priority": "P1", "confidence": "low"}, "auto", "rule 1"),
        ({"mode": "hitm"}, "approve", "ask first"),
        ({"priority": "P1"}, "approve", "P1"),
        ({"confidence": "medium"}, "approve", "below high"),
        ({"review": "disputed"}, "approve", "review"),
        ({"review": "failed"}, "approve", "review"),
        ({"rerun": "will_fail"}, "approve", "fail again"),
        ({"rerun": "harmful"}, "forbid", "a rerun is harmful"),
        ({"rerun": "not_needed"}, "forbid", "a rerun is not needed"),
        ({"action": "restart", "rerun": "harmful"}, "auto", "rule 1"),
        ({"action": "append"}, "approve", "not declared safe"),
        ({"is_paused": True}, "approve", "paused"),
        ({"action": "work_note", "is_paused": True}, "approve", "paused"),
        ({"mode": "inform"}, "forbid", "inform"),
        ({"action": "drop_table"}, "forbid", "no such action"),
        ({"target": "payroll"}, "forbid", "target"),
        ({"parameters": {}}, "forbid", "bounds"),
        ({"parameters": {"downstream": 1}}, "forbid", "bounds"),
        ({"parameters": {"downstream": True, "force": True}}, "forbid", "bounds"),
        ({"is_cooling_down": True}, "forbid", "last 60 minutes"),
    ],
)
def test_no_rule_lifts_the_limits(changes, outcome, reason):
    ruled = ruling(ALL_AUTO, **changes)
    assert ruled.outcome == outcome
    assert reason in ruled.reason


def test_every_unattended_fix_is_autonomous_below_p1_and_high():
    names = ("mode", "priority", "confidence", "review")
    cases = product(*map(get_args, (OperatingMode, Priority, Band, Review)))
    unattended = [case for case in cases if ruling(ALL_AUTO, **dict(zip(names, case, strict=True))).outcome == "auto"]
    modes, priorities, bands, _ = map(set, zip(*unattended, strict=True))
    assert (modes, bands) == ({"autonomous"}, {"high"})
    assert priorities == set(get_args(Priority)) - {"P1"}


@pytest.mark.parametrize(
    ("condition", "fits"),
    [
        ({"target": "ORDERS_*"}, True),
        ({"target": ["ledger_*", "orders"]}, False),
        ({"priority": ["P3", "P4"], "confidence": "high"}, True),
        ({"priority": "P3", "confidence": "low"}, False),
        ({"mode": "hitm"}, False),
        ({"review": "upheld"}, False),
        ({"parameters": {"downstream": True}}, True),
        ({"parameters": {"downstream": False}}, False),
    ],
)
def test_the_first_rule_whose_every_condition_fits_speaks(condition, fits):
    rules = [Rule(action="re*", then="forbid", because="Month end", **condition), *ALL_AUTO]
    assert ruling(rules) == (("forbid", "Policy rule 1: Month end.") if fits else ("auto", "Policy rule 2 says so."))
