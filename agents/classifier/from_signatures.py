"""A candidate for each class that the signatures speak for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from agents.classifier.candidates import Candidate
from agents.classifier.clues import PERSISTENT, Clue, Records, clues_by_class, main_clues
from agents.classifier.restarts import failed_start
from agents.classifier.telling import told
from agents.classifier.weights import FURTHER_SIGNATURES, STRONG, Feature
from agents.common.focus import Focus
from agents.extractor.excerpts import quote
from agents.models import Citation, Evidence, LogPattern
from agents.signatures.catalogue import Catalogue

_HIGH = 0.72
_SICK_PLATFORM = ("disk", "service_down", "network", "oom", "cpu")


def signature_candidates(
    records: Records, evidence: Evidence, focus: Focus, catalogue: Catalogue, has_news: bool
) -> Iterator[Candidate]:
    """`has_news` says that some new error goes unexplained."""
    groups = [clues for clues in clues_by_class(records) if _is_live(clues[0], evidence, focus, has_news)]
    start = failed_start(groups, records)
    for clues in groups:
        main = main_clues(clues)
        candidate = told(clues, records, evidence, focus.reporter, catalogue, start)
        yield replace(
            candidate.saying(symptom=_loudest_symptom(records, clues, focus.reporter)),
            strength=_strength(clues),
            features={**dict.fromkeys(_features(clues, evidence, focus), ""), **candidate.features},
            began=min((clue.record.first_seen for clue in main if clue.record.first_seen), default=None),
            is_hearsay=all(clue.match.signature.remote for clue in main),
        )


def _strength(clues: Sequence[Clue]) -> float:
    """Two signatures on one record have read the same error, so only other records add to it."""
    witnesses: list[Clue] = []
    for clue in clues:
        if not any(each.record is clue.record or each.match.signature is clue.match.signature for each in witnesses):
            witnesses.append(clue)
    best, *others = (clue.weight for clue in witnesses)
    return best + sum(share * weight for share, weight in zip(FURTHER_SIGNATURES, others, strict=False))


def _features(clues: Sequence[Clue], evidence: Evidence, focus: Focus) -> Iterator[Feature]:
    signature, record = clues[0].match.signature, clues[0].record
    if signature.role == "symptom":
        yield Feature.SYMPTOM
    elif signature.fallback:
        yield Feature.BY_WORDING
    elif signature.strength == "hint":
        yield Feature.HINT
    elif signature.strength == "plausible" and _strength(clues) < _HIGH:
        yield Feature.ARGUABLE
    if record.novelty == "usual":
        yield Feature.USUAL
    if record.recovered:
        yield Feature.RECOVERED
    if _is_distant(record, evidence, focus):
        yield Feature.DISTANT


def _is_distant(record: LogPattern, evidence: Evidence, focus: Focus) -> bool:
    start, end = focus.usual_window.start, focus.usual_window.end
    if not (start and end and record.first_seen and record.last_seen):
        return False
    start = min([start, *(each.started for each in evidence.comparisons if each.is_named and each.started)])
    return record.last_seen < start or record.first_seen > end


def _is_live(best: Clue, evidence: Evidence, focus: Focus, has_news: bool) -> bool:
    if best.record.novelty == "usual":
        # What was there before is blamed only when it is beyond doubt a fault, and nothing new competes with it.
        is_fault = best.match.signature.strength == "certain" and not best.record.recovered
        return is_fault and (best.record.since is not None or (focus.says_failed and not has_news))
    if best.record.recovered and (evidence.job_ending == "succeeded" or best.match.weight < STRONG):
        return evidence.job_ending == "succeeded" and _outlasts_the_job(best)
    return True


def _outlasts_the_job(best: Clue) -> bool:
    """A job that got past its own error or a blip is healthy, but a sick platform is sick though one job survives."""
    error_class = best.match.signature.error_class
    if error_class not in _SICK_PLATFORM or best.record.relevance < 0.45:
        return False
    is_proof = best.match.weight >= STRONG and error_class != "network"
    return is_proof or best.record.count >= PERSISTENT * (1 if best.match.weight >= STRONG else 2)


def _loudest_symptom(records: Records, clues: Sequence[Clue], reporter: str) -> Citation | None:
    """What on-call will have seen first: on the ticket's own host, the loudest."""
    telling = {clue.record.id for clue in clues}
    began = min((clue.record.first_seen for clue in main_clues(clues) if clue.record.first_seen), default=None)
    symptoms = [
        (record, reading.matches[0])
        for record, reading in records
        if reading.matches
        and reading.matches[0].signature.role == "symptom"
        and record.id not in telling
        and record.novelty != "usual"
        and record.recovered == clues[0].record.recovered
        and not (record.last_seen and began and record.last_seen < began)
    ]
    if not symptoms:
        return None
    record, match = max(
        symptoms,
        key=lambda symptom: (symptom[0].host == reporter, symptom[0].level in ("ERROR", "FATAL"), symptom[0].count),
    )
    return Citation(record=record, quote=quote(record.text, match.text))
