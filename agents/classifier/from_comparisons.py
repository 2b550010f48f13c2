"""A candidate for each run that differs from its good ones: the earliest difference that accounts for the ticket."""

from collections.abc import Iterator, Sequence

from agents.classifier.candidates import Candidate
from agents.classifier.clues import Clue
from agents.classifier.naming import name
from agents.classifier.weights import CLOSE, Feature
from agents.common.focus import Focus
from agents.common.host_names import UNNAMED_HOST
from agents.comparer.review import tells_of_its_failure
from agents.extractor.excerpts import quote
from agents.models import Citation, Comparison, Difference, Evidence, Finding, Link, LogPattern, NextStep
from agents.signatures.catalogue import Catalogue
from agents.signatures.reading import Match, read_record

_OF_HARM = ("measure", "repeated", "not_started")
_OF_A_PLATFORM = ("service_down", "disk", "oom", "network", "quota")


def difference_candidates(evidence: Evidence, focus: Focus, catalogue: Catalogue) -> Iterator[Candidate]:
    for given in evidence.comparisons:
        comparison = _with_logged_error(given, evidence, catalogue)
        offered = [_candidate(each, comparison, focus, catalogue) for each in comparison.differences]
        if not offered:
            continue
        best = max(each.score for each in offered if each.error_class != "unknown" or _has_no_class(offered))
        lead = next(at for at, each in enumerate(offered) if _may_lead(each, offered) and each.score >= CLOSE * best)
        effects = [
            difference
            for difference, each in zip(comparison.differences[lead + 1 :], offered[lead + 1 :], strict=True)
            if Feature.UNACCOUNTED not in each.features and difference.strength >= 0.6
        ]
        # What was left out says which part of a short count is missing.
        gaps = [each for each in comparison.differences[:lead] if each.kind == "missing_line" and each.strength >= 0.7]
        yield _with_effects(offered[lead], gaps or effects)


def _with_logged_error(comparison: Comparison, evidence: Evidence, catalogue: Catalogue) -> Comparison:
    """An event may tell only that the origin failed, and its log why."""
    if not (logged := [each for each in evidence.patterns if tells_of_its_failure(each, comparison)]):
        return comparison

    def weight(record: LogPattern) -> float:
        matches = read_record(record.text, catalogue).matches
        return max((each.weight for each in matches if each.signature.error_class != "unknown"), default=0)

    failure, *rest = comparison.differences
    best = max((each for each in logged if each.novelty != "usual"), key=weight, default=None)
    if failure.error_class != "unknown" or weight(failure.tonight) or not (best and weight(best)):
        return comparison
    update = {"tonight": best, "related": (failure.tonight,)}
    return comparison.model_copy(update={"differences": (failure.model_copy(update=update), *rest)})


def _has_no_class(offered: Sequence[Candidate]) -> bool:
    strongest = max(each.score for each in offered)
    return all(each.error_class == "unknown" or each.score < 0.5 * strongest for each in offered)


def _may_lead(candidate: Candidate, offered: Sequence[Candidate]) -> bool:
    return candidate.error_class != "unknown" or _has_no_class(offered)


def _candidate(difference: Difference, comparison: Comparison, focus: Focus, catalogue: Catalogue) -> Candidate:
    culprit = difference.culprit or comparison.host
    finding = Finding(
        error_class=difference.error_class,
        label=difference.label,
        explanation=difference.summary,
        confidence=0,
        culprit=None if culprit in ("", UNNAMED_HOST) else culprit,
        citations=tuple(map(_cited, (difference.tonight, *difference.related[:2]))),
        values=difference.values,
        chain=(_link(difference),),
        rerun=difference.rerun,
        next_steps=tuple(NextStep(text=step) for step in difference.next_steps),
    )
    is_explained = difference.is_traced and bool(difference.related)
    is_loud = difference.kind in ("failed", "new_line")
    candidate = Candidate(
        "difference",
        finding,
        difference.strength,
        dict(_features(difference, comparison, focus)),
        began=difference.at,
        tells_more=not is_loud or is_explained,
        says_only_where=_yields_to_an_error(difference, comparison),
        cause=_cited(difference.related[0]) if is_explained else None,
    )
    matches = read_record(difference.tonight.text, catalogue).matches if is_loud and not is_explained else ()
    match = next((each for each in matches if each.signature.error_class != "unknown"), None)
    return _with_reason(candidate, difference, match) if match else candidate


def _yields_to_an_error(difference: Difference, comparison: Comparison) -> bool:
    """In a run that broke off, a known error says why, unless it quotes the very setting that changed."""
    if comparison.reader != "logs" or comparison.ending == "succeeded":
        return False
    if difference.culprit:
        return difference.kind == "failed" and difference.error_class not in _OF_A_PLATFORM
    errors = " ".join(each.tonight.text for each in comparison.differences if each.kind == "failed")
    names = (difference.subject, *(value.rpartition("→ ")[2] for _, value in difference.values))
    return difference.kind != "setting" or not any(len(name) > 3 and name in errors for name in names)


def _features(difference: Difference, comparison: Comparison, focus: Focus) -> Iterator[tuple[Feature, str]]:
    if not focus.complaints:
        yield Feature.NO_COMPLAINT, ""
    elif focus.complaints.isdisjoint(difference.accounts_for):
        yield Feature.UNACCOUNTED, ""
    if difference.is_effect:
        yield Feature.EFFECT, ""
    elif comparison.reader == "logs" and difference.kind in _OF_HARM and not difference.is_traced:
        yield Feature.UNTRACED, ""
    if difference.is_circumstantial:
        yield Feature.CIRCUMSTANTIAL, ""
    if not comparison.is_named:
        yield Feature.UNNAMED_JOB, comparison.job
    if comparison.good_runs == 1 and difference.kind != "failed":
        yield Feature.ONE_GOOD_RUN, ""


def _with_reason(candidate: Candidate, difference: Difference, match: Match) -> Candidate:
    signature, record = match.signature, difference.tonight
    is_guess = signature.fallback or signature.role == "symptom" or signature.strength == "hint"
    naming = name([Clue(record, match, match.weight)])
    # The summary quotes the error's own words, so the headline need not.
    is_quoted = naming.label == f"{signature.label}: {naming.words}" and naming.words in difference.summary
    candidate = candidate.saying(
        error_class=signature.error_class,
        label=difference.label if is_guess else f"{difference.label}: {signature.label if is_quoted else naming.label}",
        explanation=difference.summary if is_guess else f"{difference.summary} {naming.say(signature.explanation)}",
        citations=(Citation(record=record, quote=quote(record.text, match.text)), *candidate.finding.citations[1:]),
        next_steps=(*naming.steps(), *candidate.finding.next_steps)[:4],
        values=tuple((naming.values | dict(difference.values)).items()),
        rerun=signature.rerun,
        owner=signature.owner,
        warning=signature.warning,
    )
    return candidate.having(Feature.BY_WORDING) if is_guess else candidate


def _with_effects(lead: Candidate, effects: Sequence[Difference]) -> Candidate:
    """The first thing that followed and the last, which is usually what the ticket saw."""
    told = [*effects[:-1][:1], *effects[-1:]]
    told = [each for each in told if each is told[-1] or each.kind not in (told[-1].kind, "missing_line")]
    explanation = " ".join(dict.fromkeys([lead.finding.explanation, *(each.summary for each in told)]))
    chain = (*lead.finding.chain, *map(_link, told))
    return lead.saying(explanation=explanation, chain=chain).citing(_cited(each.tonight) for each in told)


def _link(difference: Difference) -> Link:
    return Link(claim=difference.label, citations=(_cited(difference.tonight),))


def _cited(record: LogPattern) -> Citation:
    return Citation(record=record, quote=quote(record.text))
