"""The model's answer, and what code makes of it. Nothing in it is taken on trust."""

import re
from collections.abc import Collection, Sequence

from pydantic import BaseModel, Field

from agents.classifier.anomalies import anomalies_in, record_of
from agents.classifier.candidates import Features
from agents.classifier.weights import Feature
from agents.common.host_names import same_host, words_in
from agents.extractor.excerpts import quote
from agents.investigator.budget import NoAnswerError
from agents.investigator.fix_choice import Pick
from agents.investigator.log_search import LogSearch
from agents.models import Anomaly, Citation, ErrorClass, Finding, Link, NextStep, Rerun, Risk, Rival
from agents.prompts.citable import citations_of
from agents.redaction.masking import redact

_URL = re.compile(r"\b(?:https?|ftp|slack|mailto):\S+|\bwww\.\S+", re.IGNORECASE)


class ChainLink(BaseModel):
    claim: str
    record_ids: list[str]


class RivalCause(BaseModel):
    error_class: ErrorClass
    label: str
    record_ids: list[str]


class ProposedStep(BaseModel):
    text: str
    risk: Risk
    command: str | None


class Conclusion(BaseModel):
    error_class: ErrorClass
    label: str
    explanation: str
    culprit: str | None
    chain: list[ChainLink]
    rivals: list[RivalCause]
    to_settle: str = Field(description="What would remove the remaining doubt, or empty.")
    confidence: float = Field(description="From 0 to 1.")
    rerun: Rerun
    next_steps: list[ProposedStep]


class ConclusionWithFix(Conclusion):
    fix: Pick | None = None


def tamed(text: str, limit: int) -> str:
    """The model may have been told by a log line to plant a link, and people would trust it as ARIA's."""
    return _URL.sub("[link removed]", redact(text)).strip()[:limit]


def cite(record_ids: Sequence[str], log_search: LogSearch) -> tuple[Citation, ...]:
    """Code supplies the text, and ids that name nothing are dropped."""
    records = log_search.records
    quotes = {records.id_of(each.record): each.quote for each in reversed(citations_of(log_search.report.finding))}
    cited = (records[key] for key in dict.fromkeys(record_ids) if key in records)
    return tuple(Citation(record=record, quote=quotes.get(record.id) or quote(record.text)) for record in cited)


def checked(answer: Conclusion, log_search: LogSearch, first: Finding) -> Finding:
    """Its confidence is still the model's own. Raises `NoAnswerError` if no link rests on a real record."""
    links = [
        Link(claim=tamed(each.claim, 240), citations=cite(each.record_ids, log_search)[:3]) for each in answer.chain[:6]
    ]
    chain = tuple(link for link in links if link.citations)
    if not chain:
        raise NoAnswerError("The model cited no record that exists.")
    agrees = answer.error_class == first.error_class
    citations = {citation.record.id: citation for link in chain for citation in link.citations}
    rivals = [
        Rival(
            error_class=each.error_class,
            label=tamed(each.label, 80),
            citation=next(iter(cite(each.record_ids, log_search)), None),
        )
        for each in answer.rivals[:3]
        if each.error_class != answer.error_class
    ]
    steps = tuple(_step(step, log_search) for step in answer.next_steps[:5])
    kept = first if agrees else Finding(error_class="unknown", label="", explanation="", confidence=0)
    update = {
        "error_class": answer.error_class,
        "label": tamed(answer.label, 80) or answer.error_class,
        "explanation": tamed(answer.explanation, 600),
        "confidence": min(1.0, max(0.0, answer.confidence)),
        "culprit": _grounded(answer.culprit, log_search),
        "citations": tuple(citations.values())[:3],
        "chain": chain,
        "suspects": first.suspects,
        "chart": next((each.chart for each in _anomalies_cited(citations, log_search) if each.chart), None),
        "rivals": tuple(rivals) or kept.rivals,
        "to_settle": tamed(answer.to_settle, 300),
        "rerun": _rerun(answer, first),
        "next_steps": steps or kept.next_steps,
        "doubts": (),
        "answered_by": "model",
    }
    return kept.model_copy(update=update)


def _anomalies_cited(record_ids: Collection[str], log_search: LogSearch) -> list[Anomaly]:
    return [each for each in anomalies_in(log_search.evidence()) if record_of(each).id in record_ids]


def flaws_of(answer: Conclusion, log_search: LogSearch) -> Features:
    known = log_search.records.keys()
    flaws = {Feature.NO_ROOT: ""} if known.isdisjoint(answer.chain[0].record_ids) else {}
    if invented := len({key for link in answer.chain for key in link.record_ids} - known):
        flaws[Feature.INVENTED] = str(invented)
    return flaws


def _rerun(answer: Conclusion, first: Finding) -> Rerun:
    """The model cannot talk a rerun that code found harmful into one that may be proposed."""
    if answer.error_class == "none":
        return "not_needed"
    return "harmful" if first.rerun == "harmful" else answer.rerun


def _grounded(culprit: str | None, log_search: LogSearch) -> str | None:
    """Only a name that the evidence holds."""
    if not culprit:
        return None
    hosts = [name for each in log_search.evidence().outcomes for name in (each.host, *each.log_hosts)]
    hosts += [record.host for record in log_search.records.values()]
    if host := next((host for host in hosts if same_host(host, culprit)), None):
        return host
    is_named = any(culprit.lower() in words_in(record.text) for record in log_search.records.values())
    return culprit if is_named else None


def _step(step: ProposedStep, log_search: LogSearch) -> NextStep:
    command = redact(step.command or "").strip()
    hosts = [outcome.host for outcome in log_search.evidence().outcomes if outcome.status != "failed"]
    addresses = (re.sub(r"^\w+:/*|[:/?#].*", "", url, count=2) for url in _URL.findall(command))
    # A cut command is a different command, and one that fetches from elsewhere is a planted link.
    if (
        len(command) > 300
        or "@" in "".join(_URL.findall(command))
        or any(address not in hosts for address in addresses)
    ):
        command = ""
    return NextStep(text=tamed(step.text, 300), risk=step.risk, command=command)
