"""Decides the verdict: each kind of evidence offers candidates, and the scorer ranks them. It needs no model."""

from collections.abc import Sequence
from dataclasses import replace

from agents.classifier.candidates import Candidate
from agents.classifier.chains import chain_of
from agents.classifier.from_anomalies import anomaly_candidates
from agents.classifier.from_comparisons import difference_candidates
from agents.classifier.from_likeness import guessed_candidate
from agents.classifier.from_signatures import signature_candidates
from agents.classifier.no_cause import nothing_found, unexplained_error
from agents.classifier.scorer import confidence_in, rank
from agents.classifier.weights import GUESS, WEAKEST, Feature
from agents.common.focus import Focus
from agents.common.host_names import same_host
from agents.models import Evidence, Finding, Rerun, Suspect
from agents.signatures.catalogue import SiteFiles, load_catalogue
from agents.signatures.reading import read_record

_MOST_RIVALS = 2
_MOST_SUSPECTS = 5


def classify(evidence: Evidence, focus: Focus, site_files: SiteFiles = ()) -> Finding:
    catalogue = load_catalogue(site_files)
    # A ticket that names only a job was raised for the host that runs it.
    runners = (each.host for each in evidence.comparisons if each.is_named and each.reader == "logs")
    focus = replace(focus, reporter=focus.reporter or next(runners, ""))
    records = [(pattern, read_record(pattern.text, catalogue)) for pattern in evidence.patterns]
    unexplained = unexplained_error(records)
    ranked = rank(
        [
            *signature_candidates(records, evidence, focus, catalogue, has_news=unexplained is not None),
            *difference_candidates(evidence, focus, catalogue),
            *anomaly_candidates(evidence),
        ]
    )
    causes = [each for each in ranked if each.score >= WEAKEST or Feature.USUAL in each.features]
    otherwise = unexplained or nothing_found(records, evidence, focus)
    # Some metric is always off, so an anomaly must outweigh the job's good ending.
    if otherwise.error_class == "none":
        causes = [each for each in causes if each.kind != "anomaly" or each.score > otherwise.score]
    if otherwise.error_class == "unknown" and all(map(_is_vague, causes)):
        guessed = guessed_candidate(records, catalogue)
        if guessed and all(each.score < guessed.score for each in causes):
            causes = [guessed]
    # What shows only that something differed yields to whatever says why.
    best, *others = sorted(causes, key=lambda each: each.error_class == "unknown") or [otherwise]
    rivals = [each for each in others if not each.follows and each.error_class != "unknown"][:_MOST_RIVALS]
    confidence, doubts = confidence_in(best, next(iter(rivals), None), evidence)
    effect = next((each for each in others if Feature.CONSEQUENCE in each.features), None)
    update = {
        "confidence": confidence,
        "doubts": doubts,
        "rivals": tuple(each.rival for each in rivals),
        "symptom": best.finding.symptom or (effect.rival.citation if effect and best.kind != "signature" else None),
        "chain": chain_of(best.finding, records, focus.reporter),
        "suspects": _suspects(best, ranked),
        "rerun": _rerun(best, evidence, focus),
    }
    return best.finding.model_copy(update=update)


def _rerun(best: Candidate, evidence: Evidence, focus: Focus) -> Rerun:
    """A second copy beside one that is still running would wait as well, or write everything twice."""
    is_unfinished = any(each.is_named and each.ending == "unfinished" for each in evidence.comparisons)
    is_running = is_unfinished and "running" in focus.complaints and "failed" not in focus.complaints
    return "harmful" if is_running else best.finding.rerun


def _is_vague(candidate: Candidate) -> bool:
    return Feature.BY_WORDING in candidate.features and candidate.score < sum(GUESS)


def _suspects(best: Candidate, ranked: Sequence[Candidate]) -> tuple[Suspect, ...]:
    """Each name once, by the strongest evidence against it, and the verdict's own first."""
    everyone = [one for each in (best, *ranked) for one in (each, *each.witnesses)]
    suspects: list[Suspect] = []
    for each in everyone if any(each.kind == "anomaly" for each in everyone) else ():
        if (name := each.finding.culprit) and not any(same_host(name, known.name) for known in suspects):
            follows, score = "" if same_host(each.follows, name) else each.follows, round(min(each.score, 1), 2)
            suspects.append(
                Suspect(
                    name=name, error_class=each.error_class, score=score, reason=each.finding.label, follows=follows
                )
            )
    return tuple(suspects[:_MOST_SUSPECTS])
