"""The one place where candidates are ranked, and the one where confidence is set."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from agents.classifier import weights
from agents.classifier.candidates import Candidate, Features
from agents.classifier.weights import CREDIBLE, LEADS_TO, STRONG, Feature
from agents.common.host_names import same_host
from agents.models import Evidence, Link

_CLOCKS_DIFFER = timedelta(seconds=3)
_SAME_EPISODE = timedelta(minutes=15)


def rank(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The best first. Those that agree are merged, and each gains the features that only the others can show."""
    merged: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda each: (each.kind != "signature", -each.score)):
        if (at := next((at for at, each in enumerate(merged) if _agree(each, candidate)), None)) is None:
            merged.append(candidate)
        else:
            merged[at] = _merged(merged[at], candidate)
    return sorted((_among(each, merged) for each in merged), key=lambda each: -each.score)


def confidence_in(best: Candidate, rival: Candidate | None, evidence: Evidence) -> tuple[float, tuple[str, ...]]:
    confidence = weights.FLOOR + weights.SLOPE * best.score
    if best.error_class == "unknown":
        best = best.having(Feature.NO_CLASS)
    if rival and (closeness := rival.score / best.score) > weights.CLOSE:
        flat, slope = weights.CLOSE_RIVAL_COST
        confidence = min(confidence, weights.CEILING) - flat - slope * (closeness - weights.CLOSE)
        best = best.having(Feature.CLOSE_RIVAL, rival.rival.label)
        best = best.having(Feature.STRONG_RIVAL) if rival.score >= STRONG else best
    return limited(confidence, {**best.features, **gaps_in(evidence)})


def limited(confidence: float, features: Features) -> tuple[float, tuple[str, ...]]:
    """What these features leave of a confidence, and the doubts that say why."""
    cap = min((feature.value.cap for feature in features), default=weights.CEILING)
    left = min(confidence, cap) - sum(feature.value.cost for feature in features)
    doubts = tuple(feature.value.doubt.format(detail) for feature, detail in features.items() if feature.value.doubt)
    return round(max(left, 0.05), 2), doubts


def gaps_in(evidence: Evidence) -> dict[Feature, str]:
    """What could not be read might have told another story."""
    gaps = {}
    if unreached := sorted({outcome.host for outcome in evidence.unreached}):
        gaps[Feature.UNREACHED] = ", ".join(unreached[:4]) + " and others" * (len(unreached) > 4)
    cut = [f"{each.host}, {each.detail}" for each in evidence.outcomes if each.status == "partial"]
    if cut := cut or [each.gap for each in evidence.comparisons if each.gap and each.is_named]:
        gaps[Feature.PARTLY_READ] = cut[0].rstrip(".")
    return gaps


def supported(score: float, support: float) -> float:
    return max(score, score + (1 - score) * weights.SECOND_WITNESS * support)


def _agree(one: Candidate, other: Candidate) -> bool:
    # One job may have several logs, and each can show the same difference.
    is_again = other.kind in (one.kind, *(each.kind for each in one.witnesses))
    if (is_again and other.kind != "difference") or min(one.score, other.score) < weights.WEAKEST:
        return False
    ours, theirs = one.finding.culprit, other.finding.culprit
    is_same_place = not (ours and theirs) or same_host(ours, theirs)
    if other.kind == "anomaly" and one.score < STRONG and not ours:
        return False  # Among many services, some vague error is always being logged somewhere.
    if one.error_class == other.error_class:
        return is_same_place or other.kind == "difference"
    if other.kind == "difference" and other.tells_more and _explains(other, one):
        return False
    if Feature.DISTANT in one.features:
        return False
    # A trace shows where requests went wrong, and a signature in that service's own log says why.
    return (
        other.says_only_where and one.score >= STRONG and (other.kind == "difference" or bool(ours and is_same_place))
    )


def _merged(one: Candidate, other: Candidate) -> Candidate:
    """A sure signature has the better words for an error, and a difference for what raised none."""
    is_plainer = other.kind == "difference" and not other.says_only_where and other.score > one.score
    is_surer = other.kind == "anomaly" and one.score < min(other.score, STRONG)
    lead, witness = (other, one) if is_plainer or is_surer else (one, other)
    score = supported(max(one.score, other.score), min(one.score, other.score) * (one.kind != other.kind))
    # What another host logged after a run had gone wrong is the harm, and does not show where the fix is needed.
    is_later = lead.began and witness.began and witness.began - lead.began > _CLOCKS_DIFFER
    place = None if is_plainer and is_later and witness.kind == "signature" else witness.finding.culprit
    # That the run failed adds nothing to the lines that say why.
    is_idle = witness.kind == "difference" and lead.kind == "signature" and not _bears_on(witness, lead)
    proof = () if is_idle else (witness.cause,) if witness.cause else witness.finding.citations[:1]
    is_traced = _is_traced(witness)
    own = None if is_traced and place else lead.finding.culprit
    lead = lead.citing((*proof, *lead.finding.citations), keep=2).saying(
        explanation=_explanation(lead, witness),
        chain=_chain(lead, witness),
        culprit=own or (None if lead.is_of_no_host and witness.kind == "difference" and not is_traced else place),
        next_steps=witness.finding.next_steps if witness.who else lead.finding.next_steps,
        chart=lead.finding.chart or witness.finding.chart,
    )
    return replace(lead, strength=lead.strength * score / lead.score, witnesses=(*lead.witnesses, witness))


def _is_traced(candidate: Candidate) -> bool:
    return candidate.cause is not None and Feature.CIRCUMSTANTIAL not in candidate.features


def _explanation(lead: Candidate, witness: Candidate) -> str:
    """An error's signature says nothing of what changed before it, or of where the job stands."""
    if witness.who:
        return f"{witness.who} {lead.finding.explanation}"
    file = dict(witness.finding.values).get("file", "") if witness.kind == "difference" else ""
    if (
        lead.error_class == "data"
        and not witness.cause
        and file not in f"{lead.finding.label} {lead.finding.explanation}"
    ):
        return f"{lead.finding.explanation} The last file that the job named was {file}."
    adds = witness.kind == "difference" and lead.kind == "signature" and _bears_on(witness, lead)
    told = [lead.finding.explanation, *[witness.finding.explanation] * adds]
    is_earlier = witness.cause or (lead.began and witness.began and lead.began - witness.began > _SAME_EPISODE)
    return " ".join(reversed(told) if is_earlier else told)


def _bears_on(witness: Candidate, lead: Candidate) -> bool:
    """A count that is off can exhaust something, but has nothing to do with a missing jar or a password."""
    is_aside = witness.error_class == "data" and lead.error_class in ("config", "auth", "network", "service_down")
    is_aside |= Feature.CIRCUMSTANTIAL in witness.features or (witness.error_class == "data" and witness.score < STRONG)
    return witness.tells_more and (witness.cause is not None or not is_aside)


def _chain(lead: Candidate, witness: Candidate) -> tuple[Link, ...]:
    """What the other saw on a line of its own goes before or after, by its time."""
    ours = lead.finding.chain
    told = {link.citations[0].record.text for link in ours}
    is_news = _bears_on(witness, lead) or witness.kind == "signature"
    theirs = tuple(link for link in witness.finding.chain if is_news and link.citations[0].record.text not in told)
    return (*theirs, *ours) if lead.began and witness.began and witness.began < lead.began else (*ours, *theirs)


def _among(candidate: Candidate, everyone: Sequence[Candidate]) -> Candidate:
    others = [each for each in everyone if each is not candidate]
    if candidate.kind == "anomaly":
        proofs = [each for each in others if each.kind == "signature" and each.score >= STRONG]
        is_aside = proofs and not any(_explains(candidate, each) for each in proofs)
        return candidate.having(Feature.BESIDE_PROOF) if is_aside else candidate
    if any(_explains(each, candidate) for each in others if each.score >= STRONG or each.kind == "anomaly"):
        return candidate.having(Feature.CONSEQUENCE)
    is_guess = Feature.BY_WORDING in candidate.features and not candidate.witnesses
    if is_guess and any(each.kind == "anomaly" and each.score >= weights.WEAKEST for each in others):
        return candidate.having(Feature.BESIDE_MEASURES)
    began, later = candidate.began, [each.began for each in others if each.score >= STRONG and each.began]
    is_first = began and later and all(_CLOCKS_DIFFER < time - began < _SAME_EPISODE for time in later)
    return candidate.having(Feature.FIRST_FAULT) if is_first and candidate.score >= STRONG else candidate


def _explains(cause: Candidate, effect: Candidate) -> bool:
    if cause.score < CREDIBLE * effect.score:
        return False
    is_effect = effect.error_class in LEADS_TO.get(cause.error_class, ())
    if cause.reaches is not None:
        return is_effect and any(same_host(place, each) for place in effect.places for each in cause.reaches)
    began, followed = cause.began, effect.began
    if cause.error_class == "network" and effect.error_class in ("disk", "service_down"):
        # To a host that has lost its network, every server looks dead and every block missing.
        return effect.is_hearsay and began is not None and followed is not None and began < followed
    if cause.kind == "difference":
        # A change to a job can break the job, but not the servers that it calls.
        is_effect = effect.error_class == "code" or (effect.error_class == "data" and _is_traced(cause))
    if is_effect and began and followed:
        return began <= followed + (timedelta() if cause.is_hearsay else _CLOCKS_DIFFER)
    return is_effect and cause.score >= effect.score
