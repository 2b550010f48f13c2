"""A candidate for each host or service whose metrics or traces left their normal range."""

from collections.abc import Iterator, Sequence

from agents.classifier.anomalies import MEANINGS, anomalies_in, citation_of
from agents.classifier.candidates import Candidate
from agents.classifier.scorer import supported
from agents.classifier.weights import Feature
from agents.common.host_names import same_host
from agents.models import Anomaly, Evidence, Finding, NextStep
from agents.specialists.origins import Dependencies


def anomaly_candidates(evidence: Evidence) -> Iterator[Candidate]:
    anomalies = anomalies_in(evidence)
    pairs = [pair for finding in evidence.specialists for pair in finding.dependencies]
    dependencies, groups = Dependencies(pairs), list[list[Anomaly]]()
    for anomaly in sorted(anomalies, key=lambda each: -_strength(each, anomalies)):
        if group := next((group for group in groups if same_host(group[0].entity, anomaly.entity)), None):
            group.append(anomaly)
        else:
            groups.append([anomaly])
    for lead, *others in groups:
        meaning, entity = MEANINGS[lead.kind], lead.entity
        # What follows downstream is the same requests seen again, and so no second witness.
        support = max((each.strength for each in others if not _is_downstream(each)), default=0)
        finding = Finding(
            error_class=meaning.error_class,
            label=meaning.label,
            explanation=meaning.explanation.format(entity),
            confidence=0,
            culprit=entity,
            citations=tuple(map(citation_of, [lead, *others][:3])),
            next_steps=tuple(NextStep(text=step.format(entity)) for step in meaning.next_steps),
            chart=lead.chart,
        )
        yield Candidate(
            "anomaly",
            finding,
            supported(_strength(lead, anomalies), support),
            {} if others else {Feature.ONE_MEASUREMENT: ""},
            says_only_where=lead.kind in ("left_path", "slow_inside", "unanswered"),
            reaches=frozenset({entity, *(name for name, _ in pairs if dependencies.leads_to(name, entity))}),
            follows=lead.follows,
        )


def _is_downstream(anomaly: Anomaly) -> bool:
    return bool(anomaly.follows) and not same_host(anomaly.follows, anomaly.entity)


def _strength(anomaly: Anomaly, anomalies: Sequence[Anomaly]) -> float:
    """An effect never outweighs its cause."""
    if not anomaly.follows:
        return anomaly.strength
    cause = max((each.strength for each in anomalies if same_host(each.entity, anomaly.follows)), default=1)
    return Feature.DOWNSTREAM.value.factor * min(anomaly.strength, cause)
