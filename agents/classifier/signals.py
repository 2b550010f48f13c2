"""Settles between the specialists, and between them and the logs, by the strength of the evidence."""

from dataclasses import dataclass, replace

from agents.classifier.anomalies import MEANINGS, anomalies_in, citation_of
from agents.classifier.confidence import CEILING, MEDIUM_CAP, allow_for_gaps
from agents.classifier.hypotheses import LEADS_TO
from agents.common.host_names import same_host
from agents.models import Anomaly, Evidence, Finding, NextStep, Rival, Suspect
from agents.specialists.origins import Dependencies

_WEAKEST_CAUSE = 0.25
_DOWNSTREAM = 0.5
_BESIDE_PROOF = 0.7
"""A busy platform always has some anomaly, so one that cannot account for a clear line is likely a coincidence."""
_CORROBORATION = 0.3
"""The share of the remaining doubt that a second kind of evidence, at full strength, removes."""
_CLOSE_RIVAL = 0.75
_CREDIBLE = 0.7
_UNKNOWN_CAP = 0.45
_MOST_SUSPECTS = 5


@dataclass(frozen=True)
class _Case:
    """Against one host or service."""

    anomalies: list[Anomaly]
    """The one that speaks for the cause first."""
    score: float

    @property
    def lead(self) -> Anomaly:
        return self.anomalies[0]

    @property
    def suspect(self) -> Suspect:
        lead, meaning = self.lead, MEANINGS[self.lead.kind]
        return Suspect(
            name=lead.entity,
            error_class=meaning.error_class,
            score=round(self.score, 2),
            reason=meaning.label,
            follows=lead.follows if _is_downstream(lead) else "",
        )

    @property
    def rival(self) -> Rival:
        meaning = MEANINGS[self.lead.kind]
        label = f"{meaning.label} on {self.lead.entity}"
        return Rival(error_class=meaning.error_class, label=label, citation=citation_of(self.lead))


def settle(logs: Finding, evidence: Evidence) -> Finding:
    """`logs` is the verdict of the signatures, which stands untouched when the specialists found nothing."""
    if not (cases := _cases(anomalies_in(evidence))):
        return logs
    has_cause = logs.error_class not in ("none", "unknown")
    agreeing = next((case for case in cases if has_cause and _agrees(logs, case)), None)
    if agreeing:
        logs, cases = _corroborated(logs, agreeing), [case for case in cases if case is not agreeing]
    logs_score = logs.confidence if has_cause or evidence.job_ending == "succeeded" else 0
    if cases and _explains(cases[0], logs, evidence):
        logs_score *= _DOWNSTREAM
    elif logs.band == "high":
        cases = [replace(case, score=case.score * _BESIDE_PROOF) for case in cases]
    suspects = [case.suspect for case in (*cases, *filter(None, [agreeing]))]
    if has_cause and logs.culprit:
        suspects.append(
            Suspect(name=logs.culprit, error_class=logs.error_class, score=round(logs_score, 2), reason=logs.label)
        )
    if not cases or cases[0].score <= logs_score or cases[0].score < _WEAKEST_CAUSE:
        finding = _contested(logs, logs_score, cases[0]) if cases and has_cause else logs
    else:
        finding = _from_signals(cases, logs, logs_score if has_cause else 0, evidence)
    return finding.model_copy(update={"suspects": _ranked(suspects, finding)})


def _is_downstream(anomaly: Anomaly) -> bool:
    return bool(anomaly.follows) and not same_host(anomaly.follows, anomaly.entity)


def _weight(anomaly: Anomaly, anomalies: list[Anomaly]) -> float:
    """An effect never outweighs its cause."""
    if not anomaly.follows:
        return anomaly.strength
    cause = max((each.strength for each in anomalies if same_host(each.entity, anomaly.follows)), default=1)
    return _DOWNSTREAM * min(anomaly.strength, cause)


def _cases(anomalies: list[Anomaly]) -> list[_Case]:
    groups: list[list[Anomaly]] = []
    for anomaly in sorted(anomalies, key=lambda each: -_weight(each, anomalies)):
        if group := next((group for group in groups if same_host(group[0].entity, anomaly.entity)), None):
            group.append(anomaly)
        else:
            groups.append([anomaly])
    cases = []
    for lead, *others in groups:
        # What follows downstream is the same requests seen again, and so no second witness.
        support = max((each.strength for each in others if not _is_downstream(each)), default=0)
        cases.append(_Case([lead, *others], _with_support(_weight(lead, anomalies), support)))
    return sorted(cases, key=lambda case: -case.score)


def _with_support(score: float, support: float) -> float:
    return min(CEILING, score + (1 - score) * _CORROBORATION * support)


def _agrees(logs: Finding, case: _Case) -> bool:
    """A trace shows where requests went wrong, and a signature in that service's own log says why."""
    is_same_class = MEANINGS[case.lead.kind].error_class == logs.error_class
    if logs.culprit is None:
        return is_same_class and case.score >= _WEAKEST_CAUSE
    says_only_where = case.lead.kind in ("left_path", "slow_inside", "unanswered") and logs.band == "high"
    return same_host(logs.culprit, case.lead.entity) and (is_same_class or says_only_where)


def _corroborated(logs: Finding, case: _Case) -> Finding:
    update = {
        "confidence": round(_with_support(max(logs.confidence, case.score), min(logs.confidence, case.score)), 2),
        "culprit": logs.culprit or case.lead.entity,
        "citations": (*logs.citations[:2], citation_of(case.lead)),
        "chart": case.lead.chart,
    }
    return logs.model_copy(update=update)


def _explains(case: _Case, logs: Finding, evidence: Evidence) -> bool:
    """Whether the logs show only what this anomaly would do to its own service, or to those that depend on it."""
    dependencies = Dependencies(pair for finding in evidence.specialists for pair in finding.dependencies)
    entity, places = case.lead.entity, [logs.culprit] if logs.culprit else [each.record.host for each in logs.citations]
    is_reached = any(same_host(place, entity) or dependencies.leads_to(place, entity) for place in places)
    is_effect = logs.error_class in LEADS_TO.get(MEANINGS[case.lead.kind].error_class, ())
    return is_reached and is_effect and case.score >= _CREDIBLE * logs.confidence


def _contested(logs: Finding, score: float, case: _Case) -> Finding:
    if case.score < _WEAKEST_CAUSE or _is_downstream(case.lead):
        return logs
    if case.score <= _CLOSE_RIVAL * score:
        return logs.model_copy(update={"rivals": (*logs.rivals, case.rival)})
    update = {
        "confidence": min(logs.confidence, MEDIUM_CAP),
        "rivals": (case.rival, *logs.rivals),
        "doubts": (*logs.doubts, f"The metrics or traces also point to: {case.rival.label}."),
    }
    return logs.model_copy(update=update)


def _from_signals(cases: list[_Case], logs: Finding, logs_score: float, evidence: Evidence) -> Finding:
    best, *others = cases
    lead, meaning = best.lead, MEANINGS[best.lead.kind]
    rivals = [(case.score, case.rival) for case in others if case.score >= _WEAKEST_CAUSE and not case.lead.follows]
    if logs_score:
        citation = next(iter(logs.citations), None)
        rivals.append((logs_score, Rival(error_class=logs.error_class, label=logs.label, citation=citation)))
    rivals.sort(key=lambda rival: -rival[0])
    confidence, doubts = min(best.score, _UNKNOWN_CAP if meaning.error_class == "unknown" else CEILING), []
    if rivals and rivals[0][0] > _CLOSE_RIVAL * best.score:
        confidence = min(confidence - 0.1, MEDIUM_CAP)
        doubts.append(f"The evidence also points to: {rivals[0][1].label}.")
    if len(best.anomalies) == 1:
        doubts.append("It rests on one kind of measurement, and no log line names the cause.")
    confidence, gaps = allow_for_gaps(confidence, evidence)
    return Finding(
        error_class=meaning.error_class,
        label=meaning.label,
        explanation=meaning.explanation.format(lead.entity),
        confidence=confidence,
        culprit=lead.entity,
        citations=tuple(map(citation_of, best.anomalies[:3])),
        symptom=next(iter(logs.citations), None) if 0 < logs_score < logs.confidence else None,
        next_steps=tuple(NextStep(text=step.format(lead.entity)) for step in meaning.next_steps),
        rivals=tuple(rival for _, rival in rivals[:2]),
        doubts=(*doubts, *gaps),
        chart=lead.chart,
    )


def _ranked(suspects: list[Suspect], finding: Finding) -> tuple[Suspect, ...]:
    """Each name once, by the strongest evidence against it, and the verdict's own first."""

    def order(suspect: Suspect) -> tuple[bool, float]:
        return (suspect.name, suspect.error_class) != (finding.culprit, finding.error_class), -suspect.score

    ranked: list[Suspect] = []
    for suspect in sorted(suspects, key=order):
        if not any(same_host(suspect.name, each.name) for each in ranked):
            ranked.append(suspect)
    return tuple(ranked[:_MOST_SUSPECTS])
