"""How well the records and the review bear out the model's finding, as features for the scorer."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta

from agents.classifier.anomalies import anomalies_in, record_of
from agents.classifier.candidates import Features
from agents.classifier.no_cause import nothing_found
from agents.classifier.scorer import gaps_in
from agents.classifier.weights import Feature
from agents.common.focus import Focus
from agents.common.windows import WindowRequest
from agents.comparer.review import STRONG_DIFFERENCE
from agents.investigator.budget import NoAnswerError
from agents.investigator.log_search import LogSearch
from agents.models import Evidence, Finding, LogPattern
from agents.models.finding import MEDIUM_CONFIDENCE
from agents.signatures.alarm import alarm_of
from agents.signatures.catalogue import SiteFiles, load_catalogue
from agents.signatures.reading import read_record

_CHANGE = re.compile(
    r"\b(?:shut(?:ting|s)?[ -]?down|stopp(?:ed|ing)|restart|reboot|reload|terminat|decommission|evict|preempt|drain"
    r"|sig(?:term|hup|int|quit)|fail(?:ed)? ?over|switch ?over|promot|demot|paus|suspend|disabl|expired|rotated"
    r"|grant|revok|chmod|chown|alter |drop |truncate |renam|set global|changed|upgrad|deployed|rolled back)",
    re.IGNORECASE,
)
_AGREED = ("upheld", "revised")
_STEADY = 5, timedelta(minutes=10)
"""A line logged this often, over this long, is a pulse and no event."""


def beside_verdict(finding: Finding, first: Finding) -> Features:
    if finding.error_class == "unknown":
        return {Feature.NO_CLASS: ""}
    if finding.error_class == first.error_class:
        return {}
    if first.band == "high":
        return {Feature.CONTRADICTS: ""}
    return {Feature.MODEL_UPHELD if finding.review in _AGREED else Feature.MODEL_ALONE: ""}


async def proof_of_calm(log_search: LogSearch) -> Features:
    """The doubts that code would have of "no fault". Raises `NoAnswerError` where code could not say it at all."""
    evidence, focus = log_search.evidence(), Focus.of(log_search.report, WindowRequest())
    if (features := await log_search.workers.run(_calm, evidence, focus, log_search.site_files)) is not None:
        return features
    lack = "not everything could be read" if gaps_in(evidence) else "no line shows the job ending well"
    raise NoAnswerError(
        f"The model found no fault, but {'the job failed' if evidence.job_ending == 'failed' else lack}."
    )


def _calm(evidence: Evidence, focus: Focus, site_files: SiteFiles) -> Features | None:
    catalogue = load_catalogue(site_files)
    calm = nothing_found([(each, read_record(each.text, catalogue)) for each in evidence.patterns], evidence, focus)
    return calm.features if calm.error_class == "none" else None


def support_of_root(
    finding: Finding, first: Finding, log_search: LogSearch, vouched_for: Collection[str]
) -> Iterator[tuple[Feature, str]]:
    """The first link is as good as its best record. A reviewer who agrees gave those `vouched_for` as proof."""
    root, evidence = [citation.record for citation in finding.chain[0].citations], log_search.evidence()
    proofs = [record_of(each) for each in anomalies_in(evidence) if each.strength >= MEDIUM_CONFIDENCE]
    proofs += [each.record for each in first.citations] if finding.error_class == first.error_class else []
    differences = [
        one for each in evidence.comparisons for one in each.differences if one.strength >= STRONG_DIFFERENCE
    ]
    changes = [record for each in differences for record in (each.tonight, *each.related)]
    changes += [actor.record for actor in evidence.actors]
    fresh = [record for record in root if record.novelty != "usual"]

    def cites(records: Sequence[LogPattern]) -> bool:
        return not {each.id for each in root}.isdisjoint(map(log_search.records.id_of, records))

    if cites(proofs) or any(alarm_of(each.text) and (each.since or each in fresh) for each in root):
        return
    events = [
        each for each in fresh if each.novelty == "surging" or not _is_steady(log_search.records.pattern_of(each))
    ]
    if cites(changes) or any(each.novelty == "surging" or _CHANGE.search(each.text) for each in events):
        if finding.review not in _AGREED:
            yield Feature.UNREVIEWED_CHANGE, ""
    elif not events:
        yield (Feature.STEADY_LINE if fresh else Feature.USUAL_LINE), ""
    elif all(each.id not in vouched_for for each in events):
        yield Feature.QUIET_LINE, ""


def _is_steady(record: LogPattern) -> bool:
    (count, length), first, last = _STEADY, record.first_seen, record.last_seen
    return record.novelty == "unknown" and record.count >= count and bool(first and last and last - first >= length)
