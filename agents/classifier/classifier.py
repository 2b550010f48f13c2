"""Names the root cause from ranked evidence, with no model."""

from collections.abc import Sequence

from agents.classifier.confidence import MEDIUM_CAP, allow_for_gaps, confidence_in
from agents.classifier.culprit import hosts_at_fault
from agents.classifier.hypotheses import PERSISTENT, STRONG, Hypothesis, weigh
from agents.classifier.signals import settle
from agents.common.focus import Focus
from agents.common.host_names import UNNAMED_HOST
from agents.extractor.excerpts import quote
from agents.models import Citation, Evidence, Finding, LogPattern, NextStep, Rival
from agents.signatures.catalogue import SiteFiles, load_catalogue
from agents.signatures.reading import Reading, pulled_values, read_record

Records = Sequence[tuple[LogPattern, Reading]]

_WEAKEST_CAUSE = 0.24
_LOUD = 0.5
_SICK_PLATFORM = ("disk", "service_down", "network", "oom", "cpu")


def classify(evidence: Evidence, focus: Focus, site_files: SiteFiles = ()) -> Finding:
    catalogue = load_catalogue(site_files)
    records = [(pattern, read_record(pattern.text, catalogue)) for pattern in evidence.patterns]
    unexplained = _unexplained(records, evidence)
    hypotheses = [each for each in weigh(records) if _is_live(each, evidence, focus, unexplained)]
    if hypotheses:
        finding = _cause_found(hypotheses, records, evidence, focus.reporter)
    else:
        finding = unexplained or _healthy(records, evidence, focus)
    confidence, doubts = allow_for_gaps(finding.confidence, evidence)
    return settle(finding.model_copy(update={"confidence": confidence, "doubts": (*finding.doubts, *doubts)}), evidence)


def _is_live(hypothesis: Hypothesis, evidence: Evidence, focus: Focus, unexplained: Finding | None) -> bool:
    best = hypothesis.best
    if best.record.novelty == "usual":
        # What was there before is blamed only when it is beyond doubt a fault, and nothing new competes with it.
        is_fault = best.match.signature.strength == "certain" and not best.record.recovered
        return is_fault and focus.says_failed and unexplained is None
    if best.record.recovered and (evidence.job_ending == "succeeded" or best.match.weight < STRONG):
        return evidence.job_ending == "succeeded" and _outlasts_the_job(hypothesis)
    return hypothesis.score >= _WEAKEST_CAUSE


def _outlasts_the_job(hypothesis: Hypothesis) -> bool:
    """A job that got past its own error or a blip is healthy, but a sick platform is sick though one job survives."""
    best = hypothesis.best
    if hypothesis.error_class not in _SICK_PLATFORM or best.record.relevance < 0.45:
        return False
    is_proof = best.match.weight >= STRONG and hypothesis.error_class != "network"
    return is_proof or best.record.count >= PERSISTENT * (1 if best.match.weight >= STRONG else 2)


def _cause_found(hypotheses: list[Hypothesis], records: Records, evidence: Evidence, reporter: str) -> Finding:
    best, *rivals = hypotheses
    signature = best.best.match.signature
    confidence, doubts = confidence_in(best, rivals[0] if rivals else None)
    at_fault = hosts_at_fault(best, evidence, reporter)
    culprit = at_fault[0] if len(at_fault) == 1 and at_fault != [UNNAMED_HOST] else None
    spread = f" It shows on {len(at_fault)} hosts: {', '.join(at_fault[:5])}." if len(at_fault) > 1 else ""
    values: dict[str, str] = {}
    for clue in (clue for clue in best.clues if clue.record is best.best.record or clue.match.signature is signature):
        for name, value in pulled_values(clue.match, clue.record.text).items():
            if value not in values.values():
                values.setdefault(name, value)
    return Finding(
        error_class=best.error_class,
        label=signature.label,
        explanation=signature.explanation + spread,
        confidence=confidence,
        culprit=culprit,
        citations=_distinct_citations(best, culprit),
        symptom=_loudest_symptom(records, best, reporter),
        values=tuple(values.items()),
        rerun=signature.rerun,
        owner=signature.owner,
        next_steps=tuple(NextStep(text=step) for step in signature.next_steps),
        warning=signature.warning,
        rivals=tuple(
            Rival(error_class=rival.error_class, label=rival.best.match.signature.label, citation=rival.best.citation)
            for rival in rivals[:2]
        ),
        doubts=tuple(doubts),
    )


def _distinct_citations(hypothesis: Hypothesis, culprit: str | None) -> tuple[Citation, ...]:
    """Up to three, each adding other words or another host. The culprit's own word comes before hearsay."""
    at_source = [clue for clue in hypothesis.main_clues if clue.record.host == culprit]
    citations: dict[str, Citation] = {}
    seen = set()
    for clue in (*at_source[:1], *hypothesis.clues):
        angle = (clue.match.text.lower(), clue.record.host)
        if clue.record.id not in citations and angle not in seen and clue.weight >= 0.5 * hypothesis.best.weight:
            citations[clue.record.id] = clue.citation
        seen.add(angle)
    return tuple(citations.values())[:3]


def _loudest_symptom(records: Records, cause: Hypothesis, reporter: str) -> Citation | None:
    """What on-call will have seen first: on the ticket's own host, the loudest."""
    telling = {clue.record.id for clue in cause.clues}
    symptoms = [
        (record, reading.matches[0])
        for record, reading in records
        if reading.matches
        and reading.matches[0].signature.role == "symptom"
        and record.id not in telling
        and record.novelty != "usual"
        and record.recovered == cause.best.record.recovered
        and not (record.last_seen and cause.began and record.last_seen < cause.began)
    ]
    if not symptoms:
        return None
    record, match = max(
        symptoms,
        key=lambda symptom: (symptom[0].host == reporter, symptom[0].level in ("ERROR", "FATAL"), symptom[0].count),
    )
    return Citation(record=record, quote=quote(record.text, match.text))


def _unexplained(records: Records, evidence: Evidence) -> Finding | None:
    """Something is wrong, or nothing could be read, and the cause is not in sight."""
    fresh = [(record, reading) for record, reading in records if record.novelty != "usual" and not record.recovered]
    louds = [record for record, reading in fresh if reading.alarm >= _LOUD or reading.marks("failed")]
    loud = max(louds, key=lambda record: round(record.relevance, 1), default=None)
    for record, reading in fresh:
        is_as_relevant = record.relevance >= (0.9 * loud.relevance if loud else 0.5)
        if reading.matches and (match := reading.matches[0]).signature.role == "symptom" and is_as_relevant:
            signature = match.signature
            explanation = f"{signature.explanation} The logs that were read do not show why."
            citation = Citation(record=record, quote=quote(record.text, match.text))
            return _unknown(f"Only a symptom: {signature.label}", explanation, signature.next_steps, citation)
    if loud and loud.relevance >= 0.5:
        steps = [f"Read {loud.path} on {loud.host} around this line, then the log of whatever it was calling."]
        explanation = "The logs show a failure that no signature or general rule explains."
        return _unknown("Unrecognised error", explanation, steps, Citation(record=loud, quote=quote(loud.text)))
    if not evidence.patterns:
        looked = any(outcome.status != "failed" for outcome in evidence.outcomes)
        if looked:
            steps = ["Check that these are the right logs, and that their time zone is set."]
            return _unknown("No logs in the window", "The sources answered, but held no record for this time.", steps)
        if evidence.outcomes:
            steps = ["Check that the hosts are up and that ARIA may read them, then triage again."]
            return _unknown("Could not read any logs", "ARIA could not look, so this says nothing of the cause.", steps)
        steps = ["Name the host in the ticket or set its configuration item, then triage again."]
        return _unknown("No host to read", "The ticket names no host or service that a source covers.", steps)
    return None


def _unknown(label: str, explanation: str, steps: Sequence[str], citation: Citation | None = None) -> Finding:
    return Finding(
        error_class="unknown",
        label=label,
        explanation=explanation,
        confidence=0.25 if citation else 0.1,
        citations=(citation,) if citation else (),
        next_steps=tuple(NextStep(text=step) for step in steps),
    )


def _healthy(records: Records, evidence: Evidence, focus: Focus) -> Finding:
    if evidence.job_ending == "failed":
        steps = ["Read the log of the scheduler or the host that ran the job, or name that host in the thread."]
        return _unknown("The job failed, and its logs do not say why", "Nothing in them is new and alarming.", steps)
    if evidence.unreached and evidence.job_ending != "succeeded":
        steps = [f"Read the logs of {evidence.unreached[0].host} by hand, or triage again when it can be reached."]
        return _unknown("No fault in what could be read", "The cause may be in the logs that were not reached.", steps)
    if evidence.job_ending != "succeeded" and not any(record.first_seen or record.level for record, _ in records):
        steps = ["Give ARIA the log around this text, with its times and levels."]
        return _unknown("Nothing recognised", "This text shows no known fault, and no sign of health either.", steps)
    successes = [
        Citation(record=record, quote=quote(record.text, reading.milestone.text))
        for record, reading in records
        if reading.milestone and reading.marks("succeeded")
    ]
    succeeded = evidence.job_ending == "succeeded"
    stumbled = any(reading.cause and reading.cause.weight >= STRONG for _, reading in records)
    if succeeded:
        explanation = "The job finished successfully. " + (
            "It met an error on the way and got past it." if stumbled else "Its warnings and errors are routine."
        )
        step = "If the output looks wrong, check the data itself: the logs show no failure."
    else:
        explanation = "Nothing in these logs is both new and a sign of a fault."
        step = "If the problem is real, it is in another log or at another time: name the host, or look further back."
    return Finding(
        error_class="none",
        label="No fault found",
        explanation=explanation,
        confidence=(MEDIUM_CAP if stumbled else 0.8) if succeeded else 0.4 if focus.says_failed else 0.55,
        citations=tuple(successes[:1]) if succeeded else (),
        next_steps=(NextStep(text=step),),
        doubts=() if succeeded else ("No line shows the job finishing.",),
    )
