"""Which of the operator's fixes suit a finding. Nothing else can be proposed, whoever suggests it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from agents.common.host_names import same_host
from agents.models import Finding, ParameterValue, Report, Target
from agents.models.acting import Chooser, Offer
from agents.models.causes import RERUN_RULED_OUT


class Candidate(NamedTuple):
    offer: Offer
    target: Target
    parameters: dict[str, ParameterValue]
    chosen_by: Chooser


def candidates(report: Report, offers: Mapping[str, Offer]) -> Iterator[Candidate]:
    """The model's pick first, and then the list in its order."""
    finding = report.finding
    if finding is None or finding.error_class == "none" or report.supplied:
        return
    targets = _targets(report, finding)
    if (pick := finding.fix) and (offer := offers.get(pick.name)) and _is_for(offer, finding):
        parameters = offer.defaults | dict(pick.parameters)
        if offer.allows(parameters):
            for target in sorted(targets, key=lambda target: target.name != pick.target):
                yield Candidate(offer, target, parameters, "model")
    for offer in offers.values():
        if _is_for(offer, finding) and (offer.causes or finding.rerun == "may_help"):
            yield from (Candidate(offer, target, offer.defaults, "signatures") for target in targets)


def _is_for(offer: Offer, finding: Finding) -> bool:
    if offer.is_rerun and finding.rerun in RERUN_RULED_OUT:
        return False
    return offer.causes is None or finding.error_class in offer.causes


def _targets(report: Report, finding: Finding) -> list[Target]:
    """The work that was read, and of the hosts only the one where the fault lies."""
    outcomes = report.evidence.outcomes if report.evidence else ()
    read = [outcome.target for outcome in outcomes if outcome.target and outcome.status != "failed"]
    # An id that a source has placed in its DAG must not be tried alone as well, when it could be another DAG's.
    placed = {target.reference.value for target in read if target.reference}
    named = [
        Target.of(each) for each in (report.targets.references if report.targets else ()) if each.value not in placed
    ]
    work = [target for target in (*read, *named) if target.reference]
    at_fault = finding.culprit or next((citation.record.host for citation in finding.citations), "")
    hosts = [target for target in read if not target.reference and same_host(target.name, at_fault)]
    return list(dict.fromkeys([*work, *hosts]))
