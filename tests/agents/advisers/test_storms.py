from datetime import timedelta
from itertools import permutations, product

import pytest

from agents.advisers.folding import Profile, belongs_with
from agents.advisers.storms import placements, waits_for_its_verdict
from agents.models import Citation, Finding, Incident, LogPattern, Report
from agents.models.board import Arrival


def profile(title, ci, cause=None, culprit=None, path="app.log", label="L"):
    record = LogPattern(id="p", text="it broke", host=ci, path=path)
    proof = [Citation(record=record, quote="")]
    finding = cause and Finding(
        error_class=cause, label=label, explanation="", confidence=1, culprit=culprit, citations=proof
    )
    return Profile.of(Report(incident=Incident(number="INC1", short_description=title, ci=ci), finding=finding))


NAMENODE = profile("orders failed", "edge-01", "service_down", "nn-01")
LOGIN = profile("load_orders failed", "etl-01", "auth", "db-01", "load_orders.log")
PROD = profile("Disk alert", "db-1.prod.example.com", "disk", "db-1")
PAIRS = [
    (NAMENODE, profile("Sales report is late", "edge-02", "service_down", "nn-01", label="Another wording"), True),
    (NAMENODE, profile("HdfsWriteErrors", "edge-01", "service_down", "nn-01"), True),
    (NAMENODE, profile("NameNode is not responding", "nn-01"), True),
    (NAMENODE, profile("Patch the kernel", "nn-01"), False),
    (NAMENODE, profile("Backup failed", "edge-01"), False),
    (NAMENODE, profile("Failed root logins", "edge-02", "service_down", "nn-01"), False),
    (NAMENODE, profile("orders failed", "edge-02", "service_down", "pg-01"), False),
    (NAMENODE, profile("orders failed", "edge-01", "disk", "nn-01"), False),
    (NAMENODE, profile("orders failed", "uat-edge-01", "service_down", "nn-01"), False),
    (LOGIN, profile("load_orders SLA", "etl-01", "auth", "db-01", "load_orders.log"), True),
    (LOGIN, profile("Export failed", "etl-02", "auth", "db-01"), True),
    (LOGIN, profile("Export failed", "etl-02", "auth", "db-01", label="Certificate rejected"), False),
    (LOGIN, profile("Backup failed", "etl-01", "auth", "db-01", "load_orders.log"), False),
    (LOGIN, profile("TLS certificate expires", "etl-01", "auth", "db-01", "load_orders.log"), False),
    (PROD, profile("Disk alert", "db-1.prod.example.com", "disk", "db-1"), True),
    (PROD, profile("Disk alert", "db-1.test.example.com", "disk", "db-1"), False),
    (PROD, profile("Disk alert", "db-1.eu.example.com", "disk", "db-1"), False),
]


@pytest.mark.parametrize(("lead", "ticket", "folds"), PAIRS, ids=range(len(PAIRS)))
def test_a_ticket_folds_only_if_something_ties_it_to_the_cause(lead, ticket, folds):
    assert belongs_with(ticket, lead) == folds
    assert belongs_with(lead, ticket) == (folds and ticket.cause is not None)


def test_tickets_that_belong_together_share_a_mark():
    choices = product(("x failed", "y"), ("a", "b", "a.x.com"), (None, "disk"), (None, "a", "c"))
    together = [pair for pair in product([profile(*each) for each in choices], repeat=2) if belongs_with(*pair)]
    assert together
    assert [(ticket, lead) for ticket, lead in together if not ticket.marks & lead.marks] == []


def arrival(ci, cause="oom", culprit=None, priority=3, seconds=0):
    stored = profile("job failed", ci, cause, culprit or ci).model_dump_json() if cause else ""
    return Arrival(ci, "C1", priority, ci, stored, timedelta(seconds=seconds))


@pytest.mark.parametrize(
    ("priority", "others", "waits"),
    [
        (3, [], False),
        (3, [arrival("b", None)], False),
        (3, [arrival("a")], True),
        (3, [arrival("b"), arrival("c"), arrival("d")], False),
        (3, [arrival("b"), arrival("c", None)], True),
        (3, [arrival("b", culprit="nn-01"), arrival("d"), arrival("c", culprit="nn-01")], True),
        (1, [arrival("a"), arrival("a", None)], False),
        (1, [arrival("b", priority=1)], False),
        (1, [arrival("b", None, priority=1)], True),
        (1, [arrival("b", culprit="nn-01", priority=1), arrival("c", culprit="nn-01")], True),
    ],
)
def test_a_card_waits_only_when_there_may_be_a_storm(priority, others, waits):
    assert waits_for_its_verdict(priority, "a", others) == waits


def test_a_storms_most_urgent_ticket_leads_it_in_whatever_order_they_come():
    def storm(priority, seconds):
        return arrival(f"p{priority}", "service_down", "nn-01", priority, seconds)

    card = storm(4, 60)
    assert list(placements([storm(3, 1)], [card])) == []
    assert list(placements([storm(3, 20)], [card])) == [("p3", "")]
    for ages in permutations((20, 21, 22)):
        held = [storm(priority, age) for priority, age in zip((3, 2, 5), ages, strict=True)]
        assert dict(placements(held, [card])) == {"p2": "", "p3": "p2", "p5": "p4"}
