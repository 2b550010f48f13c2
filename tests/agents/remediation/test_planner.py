import pytest

from agents.investigator.fix_choice import Pick, choice_of, describe_offers
from agents.models import FixChoice, Parameter, Reference, SourceOutcome, Target, Targets
from agents.remediation.planner import candidates
from tests.support.reports import RUN_OF_ORDERS, a_finding, a_report, an_offer, some_evidence

DAYS = Parameter(type="integer", least=3, most=30, default=14)
OFFERS = {
    "rerun": an_offer(),
    "prune": an_offer(name="prune", targets=("cdp-*",), causes=("disk",), is_rerun=False, parameters={"days": DAYS}),
}
READ = [RUN_OF_ORDERS, Target(name="cdp-edge-01"), Target(name="cdp-worker-03")]


def proposed(supplied=(), **finding):
    outcomes = [SourceOutcome(source="any", host=target.name, status="read", target=target) for target in READ]
    report = a_report(evidence=some_evidence(outcomes=outcomes), finding=a_finding(**finding), supplied=supplied)
    return [(each.offer.name, each.target.name, each.parameters, each.chosen_by) for each in candidates(report, OFFERS)]


def pick(name="prune", **parameters):
    settings = [{"name": key, "value": value} for key, value in parameters.items()]
    return Pick(name=name, target="cdp-worker-03", parameters=settings)


def test_a_rerun_is_offered_only_when_it_may_help():
    assert proposed(rerun="may_help")[0] == ("rerun", RUN_OF_ORDERS.name, {"downstream": True}, "signatures")
    assert proposed(rerun="will_fail") == proposed(rerun="unknown") == []


@pytest.mark.parametrize("rerun", ["harmful", "not_needed"])
def test_a_harmful_or_needless_rerun_is_not_offered_even_as_the_models_pick(rerun):
    fix = choice_of(pick("rerun"), OFFERS)
    assert proposed(rerun="unknown", fix=fix)
    assert proposed(rerun=rerun, fix=fix) == []


def test_a_run_id_is_offered_only_in_the_dag_where_a_source_placed_it():
    bare = Reference(kind="dag_run", value="manual__1")
    placed = Target.of(bare.model_copy(update={"within": "orders_daily"}))
    evidence = some_evidence(outcomes=[SourceOutcome(source="any", host=placed.name, status="read", target=placed)])
    report = a_report(evidence=evidence, finding=a_finding(rerun="may_help"), targets=Targets(references=[bare]))
    assert [each.target for each in candidates(report, OFFERS) if each.target.reference] == [placed]


def test_a_command_is_offered_for_its_causes_and_never_on_a_healthy_host():
    assert {(name, target) for name, target, *_ in proposed(error_class="disk")} == {
        ("prune", RUN_OF_ORDERS.name),
        ("prune", "cdp-worker-03"),
    }


def test_nothing_is_offered_with_no_fault_or_on_a_callers_word():
    assert proposed(error_class="none", rerun="may_help") == []
    assert proposed(("finding",), rerun="may_help") == []


def test_the_models_pick_comes_first_but_cannot_leave_the_causes_or_what_was_read():
    choice = choice_of(pick(days="7"), OFFERS)
    assert proposed(error_class="disk", fix=choice)[0] == ("prune", "cdp-worker-03", {"days": 7}, "model")
    assert proposed(error_class="oom", fix=choice) == []
    elsewhere = FixChoice(name="prune", target="cdp-master-01", parameters=())
    assert "cdp-master-01" not in {target for _, target, *_ in proposed(error_class="disk", fix=elsewhere)}


@pytest.mark.parametrize(
    "hostile",
    [
        pick("drop_table"),
        pick(days="2"),
        pick(days="7; rm -rf /"),
        pick(days="9" * 5_000),
        pick(days="true"),
        pick(force="true"),
        pick("rerun", downstream="1"),
    ],
)
def test_a_pick_outside_the_list_or_its_bounds_is_dropped_whole(hostile):
    assert choice_of(hostile, OFFERS) is None


def test_the_model_is_told_each_fixs_bounds():
    assert "days: 3 to 30 (default 14)" in describe_offers(OFFERS)
