"""What to say when no candidate is a cause. Calm needs proof too, so without it the answer is `unknown`."""

from collections.abc import Iterator, Sequence

from agents.classifier.candidates import Candidate
from agents.classifier.clues import Clue, Records, cite_deepest
from agents.classifier.naming import name
from agents.classifier.scorer import gaps_in
from agents.classifier.weights import STRONG, Feature
from agents.common.complaints import OF_OUTPUT, OF_TIME
from agents.common.focus import Focus
from agents.common.wording import counted
from agents.extractor.excerpts import quote
from agents.models import Citation, Comparison, Evidence, Finding, LogPattern, NextStep
from agents.signatures.deepest import deepest_error

_LOUD = 0.5
_PROVEN_CALM = 0.86
_ONE_LINE = 0.12


def unexplained_error(records: Records) -> Candidate | None:
    """Something new is wrong, and its cause is not in sight."""
    fresh = [(record, reading) for record, reading in records if record.novelty != "usual" and not record.recovered]
    louds = [record for record, reading in fresh if reading.alarm >= _LOUD or reading.marks("failed")]
    loud = max(louds, key=lambda record: round(record.relevance, 1), default=None)
    for record, reading in fresh:
        is_as_relevant = record.relevance >= (0.9 * loud.relevance if loud else 0.5)
        if reading.matches and (match := reading.matches[0]).signature.role == "symptom" and is_as_relevant:
            signature, naming = match.signature, name([Clue(record, match, match.weight)])
            explanation = f"{naming.say(signature.explanation)} The logs that were read do not show why."
            citation = Citation(record=record, quote=quote(record.text, match.text))
            steps = [step.text for step in naming.steps()]
            return _unknown(f"Only a symptom: {signature.label}", explanation, steps, citation)
    if loud and loud.relevance >= 0.5:
        steps = [f"Read {loud.path} on {loud.host} around this line, then the log of whatever it was calling."]
        explanation = "The logs show this failure, and no signature explains it."
        return _unknown(deepest_error(loud.text) or quote(loud.text, limit=120), explanation, steps, cite_deepest(loud))
    return None


def nothing_found(records: Records, evidence: Evidence, focus: Focus) -> Candidate:
    runs = [each for each in evidence.comparisons if each.is_named]
    if not (evidence.patterns or runs):
        return _nothing_read(evidence)
    last = next((each.last_record for each in runs if each.last_record), None) or _latest(evidence.patterns)
    if evidence.job_ending == "failed":
        steps = ["Read the log of the scheduler or the host that ran the job, or name that host in the thread."]
        explanation = "Nothing in them is new and alarming."
        return _unknown("The job failed, and its logs do not say why", explanation, steps, _cited(last))
    gaps = gaps_in(evidence)
    if Feature.PARTLY_READ in gaps or (gaps and evidence.job_ending != "succeeded"):
        steps = ["Read the rest by hand, or triage again when it can be read."]
        return _unknown("No fault in what could be read", "The cause may be in what was not read.", steps, _cited(last))
    if evidence.job_ending != "succeeded":
        where = f"Read {last.path} on {last.host} from this line on, and then" if last else "Read"
        steps = [f"{where} the scheduler's log, to see how the job ended."]
        explanation = "Nothing is both new and a sign of a fault, but no line shows the job ending well either."
        return _unknown("No fault recognised, and no good ending", explanation, steps, _cited(last))
    return _calm(records, runs, focus)


def _nothing_read(evidence: Evidence) -> Candidate:
    if any(outcome.status != "failed" for outcome in evidence.outcomes):
        steps = ["Check that these are the right logs, and that the job ran at all."]
        return _unknown("No logs in the window", "The sources answered, but held no record for this time.", steps)
    if evidence.outcomes:
        steps = ["Check that the hosts are up and that ARIA may read them, then triage again."]
        return _unknown("Could not read any logs", "ARIA could not look, so this says nothing of the cause.", steps)
    steps = ["Name the host in the ticket or set its configuration item, then triage again."]
    return _unknown("No host to read", "The ticket names no host or service that a source covers.", steps)


def _calm(records: Records, runs: Sequence[Comparison], focus: Focus) -> Candidate:
    endings = [_cited(each.last_record) for each in runs if each.ending == "succeeded"] + [
        Citation(record=record, quote=quote(record.text, reading.milestone.text))
        for record, reading in records
        if reading.milestone and reading.marks("succeeded")
    ]
    compared = next((each for each in runs if each.good_runs), None)
    stumbled = any(
        reading.cause and reading.cause.weight >= STRONG and record.novelty != "usual" and record.relevance >= 0.25
        for record, reading in records
    )
    said = [f"{runs[0].job if runs else 'The job'} finished successfully."]
    said += ["An error was logged on the way, and it got past it."] * stumbled
    if compared:
        said.append(f"Compared {compared.compared} with {counted(compared.good_runs, 'good run')}.")
    elif not stumbled:
        said.append("Its warnings and errors are routine.")
    finding = Finding(
        error_class="none",
        label="No fault found",
        rerun="not_needed",
        explanation=" ".join(said),
        confidence=0,
        citations=tuple(filter(None, endings))[:1],
        next_steps=(NextStep(text="If the output still looks wrong, check the data itself."),),
    )
    return Candidate("absence", finding, _PROVEN_CALM, dict(_doubts_of_calm(compared, stumbled, focus)))


def _doubts_of_calm(compared: Comparison | None, stumbled: bool, focus: Focus) -> Iterator[tuple[Feature, str]]:
    if stumbled:
        yield Feature.STUMBLED, ""
    if compared is None and focus.complaints & (OF_OUTPUT | OF_TIME):
        yield Feature.NOT_COMPARED, ""
    if compared and "wrong" in focus.complaints:
        yield Feature.OF_VALUES, ""
    least = 0 if focus.complaints & OF_OUTPUT else 0.6
    if compared and (differences := [each for each in compared.differences if each.strength >= least]):
        yield Feature.DIFFERS, differences[0].summary


def _unknown(label: str, explanation: str, steps: Sequence[str], citation: Citation | None = None) -> Candidate:
    finding = Finding(
        error_class="unknown",
        label=label,
        explanation=explanation,
        confidence=0,
        citations=(citation,) if citation else (),
        next_steps=tuple(NextStep(text=step) for step in steps),
    )
    return Candidate("absence", finding, _ONE_LINE if citation else 0)


def _latest(records: Sequence[LogPattern]) -> LogPattern | None:
    dated = [(record.first_seen, record) for record in records if record.first_seen]
    return max(dated, key=lambda each: each[0])[1] if dated else next(iter(records), None)


def _cited(record: LogPattern | None) -> Citation | None:
    return Citation(record=record, quote=quote(record.text)) if record else None
