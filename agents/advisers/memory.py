"""Have we seen this before? What people confirmed and what fixes did is recalled by evidence alone."""

from datetime import UTC, datetime

from agents.advisers.error_words import reading_of
from agents.advisers.likeness import Likeness
from agents.classifier.scorer import limited
from agents.classifier.weights import Feature
from agents.common.ticket_hosts import ticket_hosts
from agents.models import ErrorClass, Finding, Incident, Memory, Precedent, Remedy, Report, Rival
from agents.ports import Memories
from agents.redaction.masking import redact

_ALIKE = 0.6
_VERY_ALIKE = 0.85
_MOST_PRECEDENTS = 3
_LONGEST_LABEL = 300
_TICKET_TEXT_READ = 8_000
_UNDATED = datetime.min.replace(tzinfo=UTC)


def memory_of(report: Report) -> Memory:
    """For an approved verdict."""
    incident, finding = report.incident, report.finding
    return Memory(
        incident_number=incident.number,
        title=incident.short_description,
        error_class=finding.error_class if finding else "unknown",
        label=finding.label if finding else "",
        culprit=finding.culprit if finding else None,
        hosts=ticket_hosts(report),
        fix="" if incident.is_open else incident.close_notes,
        # Approving a corrected verdict renews the correction, which newer memories would otherwise crowd out.
        mistaken_for=finding.corrects if finding else None,
        terms=Likeness.of_report(report).terms,
        url=incident.url,
        happened_at=incident.opened_at,
    )


def corrected(report: Report, error_class: ErrorClass, said: str) -> Memory:
    """For a rejected verdict, with the real cause in a person's words."""
    rejected = memory_of(report)
    return rejected.model_copy(
        update={
            "origin": "corrected",
            "error_class": error_class,
            "label": " ".join(redact(said).split())[:_LONGEST_LABEL],
            "culprit": None,
            "mistaken_for": rejected.mistaken_for or rejected.error_class,
        }
    )


def remedied(report: Report, remedy: Remedy) -> Memory:
    """For a fix's result. Nobody has confirmed the verdict by that."""
    return memory_of(report).model_copy(update={"origin": "remedied", "remedy": remedy, "mistaken_for": None})


def imported(incident: Incident) -> Memory | None:
    """For a redacted ticket. None unless it was resolved, and holds a fix or an error."""
    if incident.is_open or incident.state.casefold().startswith("cancel"):
        return None
    text = f"{incident.text[:_TICKET_TEXT_READ]}\n{incident.close_notes[:_TICKET_TEXT_READ]}"
    terms, cause = Likeness.of_ticket(text).terms, reading_of(text).cause
    if not (terms or incident.close_notes.strip()):
        return None
    return Memory(
        incident_number=incident.number,
        title=incident.short_description,
        error_class=cause.signature.error_class if cause else "unknown",
        label=cause.signature.label if cause else "",
        hosts=(incident.ci,) if incident.ci else (),
        fix=incident.close_notes,
        origin="imported",
        terms=terms,
        url=incident.url,
        happened_at=incident.opened_at,
    )


async def precedents(report: Report, memories: Memories) -> tuple[Precedent, ...]:
    """The most alike first. They include whichever decisions `with_correction` must see."""
    likeness = Likeness.of_report(report)
    if not (terms := likeness.terms):
        return ()
    recalled = (memory for memory in await memories.recall(terms) if memory.incident_number != report.incident.number)
    weighed = (Precedent(memory=memory, similarity=_similarity(likeness, memory)) for memory in recalled)
    alike = sorted((each for each in weighed if each.similarity >= _ALIKE), key=_usefulness, reverse=True)
    deciding = []
    if finding := report.finding:
        deciding = _deciding(finding.corrects or finding.error_class, tuple(alike))
    chosen = [*deciding, *(each for each in alike if each not in deciding)][:_MOST_PRECEDENTS]
    return tuple(each for each in alike if each in chosen)


def with_correction(finding: Finding, precedents: tuple[Precedent, ...]) -> Finding:
    """The finding itself, unless a person corrected this very mistake and nobody has said otherwise since."""
    deciding = _deciding(finding.error_class, precedents)
    if len(deciding) != 1 or finding.corrects:
        return finding
    memory = deciding[0].memory
    label = memory.label or f"Corrected to {memory.error_class.replace('_', ' ')}"
    confidence, doubts = limited(1, {Feature.PRECEDENT: memory.incident_number})
    overruled = Rival(
        error_class=finding.error_class, label=finding.label, citation=next(iter(finding.citations), None)
    )
    return Finding(
        error_class=memory.error_class,
        label=label,
        explanation=f'The logs read as "{finding.label}", but on a like incident a person found another cause.',
        confidence=confidence,
        citations=finding.citations,
        corrects=finding.error_class,
        rivals=(overruled, *(rival for rival in finding.rivals if rival.error_class != memory.error_class))[:2],
        doubts=doubts,
    )


def _deciding(mistake: ErrorClass, precedents: tuple[Precedent, ...]) -> list[Precedent]:
    """The latest correction of this mistake, if any, and then the latest decision since that says otherwise, if any."""
    by_people = (each for each in precedents if each.memory.origin in ("approved", "corrected"))
    decided = [each for each in by_people if each.similarity >= _VERY_ALIKE]
    corrections = [each for each in decided if each.memory.mistaken_for == mistake and _says_something(each.memory)]
    if not (correction := max(corrections, key=_when, default=None)):
        return []
    later = (each for each in decided if _when(each) > _when(correction))
    contrary = [each for each in later if each.memory.error_class != correction.memory.error_class]
    return [correction, *sorted(contrary, key=_when)[-1:]]


def _says_something(correction: Memory) -> bool:
    return bool(correction.label) or correction.error_class not in ("unknown", correction.mistaken_for)


def _similarity(likeness: Likeness, memory: Memory) -> float:
    compare = likeness.to_ticket if memory.origin == "imported" else likeness.to_logs
    return round(compare(Likeness.of_terms(memory.terms)), 3)


def _usefulness(precedent: Precedent) -> tuple[float, bool, datetime]:
    """Of those about as alike, one with a fix is worth more to on-call."""
    return round(precedent.similarity, 1), bool(precedent.memory.fix or precedent.memory.remedy), _when(precedent)


def _when(precedent: Precedent) -> datetime:
    return precedent.memory.happened_at or _UNDATED
