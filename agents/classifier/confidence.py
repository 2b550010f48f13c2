"""Code sets confidence. Each thing that lowers it comes with a sentence that says so."""

from agents.classifier.hypotheses import STRONG, Hypothesis
from agents.models import Evidence

CEILING = 0.95
MEDIUM_CAP = 0.65
_SYMPTOM_CAP = 0.55
_CLOSE_RIVAL = 0.75


def confidence_in(best: Hypothesis, rival: Hypothesis | None) -> tuple[float, list[str]]:
    confidence, doubts = min(CEILING, 0.16 + 0.75 * best.score), []
    signature, record = best.best.match.signature, best.best.record
    if signature.role == "symptom":
        confidence = min(confidence, _SYMPTOM_CAP)
        doubts.append("This is only a symptom, and the class is what it usually means.")
    elif signature.fallback:
        confidence = min(confidence, MEDIUM_CAP)
        doubts.append("No signature knows this message, so the class comes from its wording.")
    elif signature.strength == "hint":
        confidence = min(confidence, MEDIUM_CAP)
        doubts.append("This line is often a side effect of something else.")
    if rival and (closeness := rival.score / best.score) > _CLOSE_RIVAL:
        confidence -= 0.1 + 0.8 * (closeness - _CLOSE_RIVAL)
        confidence = min(confidence, MEDIUM_CAP) if rival.score >= STRONG else confidence
        doubts.append(f"The logs also point to: {rival.best.match.signature.label}.")
    if record.novelty == "usual":
        doubts.append("The same line was logged before this incident too.")
    if record.recovered:
        doubts.append("The job succeeded afterwards.")
    return confidence, doubts


def allow_for_gaps(confidence: float, evidence: Evidence) -> tuple[float, list[str]]:
    """Logs that could not be read might have told another story."""
    doubts = []
    if unreached := sorted({outcome.host for outcome in evidence.unreached}):
        confidence -= min(0.2, 0.05 + 0.05 * len(unreached))
        doubts.append(f"Could not read {', '.join(unreached[:4])}{' and others' if len(unreached) > 4 else ''}.")
    if any(outcome.status == "partial" for outcome in evidence.outcomes):
        confidence -= 0.03
        doubts.append("Some logs were read only in part.")
    return round(max(confidence, 0.05), 2), doubts
