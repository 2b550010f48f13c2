"""A guess at the class of an error that no signature knows."""

from agents.classifier.candidates import Candidate
from agents.classifier.clues import Records, cite_deepest
from agents.classifier.weights import GUESS, Feature
from agents.models import Finding, LogPattern, NextStep
from agents.signatures.catalogue import Catalogue
from agents.signatures.deepest import deepest_error
from agents.signatures.likeness import guess
from agents.signatures.reading import Reading

_ALARMING = 0.4
_MOST_ERRORS = 6


def guessed_candidate(records: Records, catalogue: Catalogue) -> Candidate | None:
    # Pasted output has no levels to sound an alarm with, and was pasted because it is wrong.
    is_pasted = not any(record.level or record.first_seen for record, _ in records)
    suspects = [
        (record, reading)
        for record, reading in records
        if record.novelty != "usual" and not record.recovered and record.relevance >= 0.5
        if reading.alarm >= _ALARMING or (is_pasted and not reading.milestone)
    ]
    guesses = []
    for record, reading in suspects[:_MOST_ERRORS]:
        error = deepest_error(record.text)
        if error and not _is_only_a_symptom(error, reading) and (found := guess(error, catalogue)):
            guesses.append((found.lead + reading.alarm, record, error, found))
    if not guesses:
        return None
    guesses.sort(key=lambda each: -each[0])
    _, record, error, found = guesses[0]
    finding = Finding(
        error_class=found.card.error_class,
        label=error,
        explanation=f"No signature knows this error. It reads most like these: {found.card.label.lower()}.",
        confidence=0,
        citations=tuple(cite_deepest(each[1]) for each in guesses[:3]),
        next_steps=tuple(NextStep(text=step) for step in (_read_around(record), *found.card.next_steps)),
    )
    least, more = GUESS
    return Candidate("signature", finding, least + more * found.lead, {Feature.GUESS: ""}, began=record.first_seen)


def _is_only_a_symptom(error: str, reading: Reading) -> bool:
    """A known symptom is known to say nothing of its cause, unless it goes on to quote one."""
    said = [match.text for match in reading.matches if match.signature.role == "symptom"]
    said += [reading.milestone.text] if reading.milestone else []
    return any(error in text or (text in error and ": " not in error.partition(text)[2]) for text in said)


def _read_around(record: LogPattern) -> str:
    return f"Read {record.path} on {record.host} around this line."
