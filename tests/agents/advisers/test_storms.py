from itertools import product

import pytest

from agents.advisers.storms import Profile, Recent, belongs_with, waits_for_its_verdict

LEAD = Profile(cause="service_down", culprit="nn-01", proof="a", ci="edge-01", related=frozenset({"edge-02"}))


@pytest.mark.parametrize(
    ("ticket", "folds"),
    [
        (Profile(cause="service_down", culprit="nn-01", ci="far-away"), True),
        (Profile(cause="service_down", culprit="pg-01", ci="edge-02"), False),
        (Profile(cause="service_down", ci="edge-02"), True),
        (Profile(cause="service_down", ci="far-away"), False),
        (Profile(cause="disk", culprit="nn-01", ci="edge-01"), False),
        (Profile(ci="edge-02"), True),
        (Profile(ci="nn-01"), True),
        (Profile(ci="far-away", related=frozenset({"edge-01"})), True),
        (Profile(ci="far-away"), False),
        (Profile(), False),
    ],
)
def test_what_folds_under_a_failed_namenode(ticket, folds):
    assert belongs_with(ticket, LEAD) == folds


def test_tickets_that_belong_together_share_a_mark():
    choices = product((None, "oom"), (None, "a", "b"), ("", "p", "q"), ("", "a", "b", "c"), ((), ("a",), ("c",)))
    profiles = [Profile(**dict(zip(Profile.model_fields, each, strict=True))) for each in choices]
    together = [pair for pair in product(profiles, repeat=2) if belongs_with(*pair)]
    assert together
    assert [(ticket, lead) for ticket, lead in together if not ticket.marks & lead.marks] == []


def test_with_no_culprit_the_same_line_must_show_the_cause():
    lead = Profile(cause="oom", proof="a")
    assert belongs_with(Profile(cause="oom", proof="a"), lead)
    assert not belongs_with(Profile(cause="oom", proof="b"), lead)


def test_a_known_cause_is_not_hidden_under_an_unknown_one():
    assert not belongs_with(LEAD, Profile(ci="edge-01"))


def recent(ci, cause="oom", culprit=None, priority=3):
    return Recent(priority, ci, cause and Profile(cause=cause, culprit=culprit or ci, ci=ci))


@pytest.mark.parametrize(
    ("priority", "others", "waits"),
    [
        (3, [], False),
        (3, [recent("b", None)], False),
        (3, [recent("a")], True),
        (3, [recent("b"), recent("c"), recent("d")], False),
        (3, [recent("b"), recent("c", None)], True),
        (3, [recent("b", culprit="nn-01"), recent("d"), recent("c", culprit="nn-01")], True),
        (1, [recent("a"), recent("a", None)], False),
        (1, [recent("b", priority=1)], False),
        (1, [recent("b", None, priority=1)], True),
        (1, [recent("b", culprit="nn-01", priority=1), recent("c", culprit="nn-01")], True),
    ],
)
def test_a_card_waits_only_when_there_may_be_a_storm(priority, others, waits):
    assert waits_for_its_verdict(priority, "a", others) == waits
