"""The way from the cause to what the ticket saw, each step with its line."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from agents.classifier.clues import Records
from agents.classifier.weights import LEADS_TO
from agents.extractor.excerpts import quote
from agents.models import Citation, Finding, Link, LogPattern
from agents.signatures.reading import Match

_CLOCKS_DIFFER = timedelta(seconds=1)
_MOST_LINKS = 5
_MOST_EFFECTS = 2


def chain_of(finding: Finding, records: Records, reporter: str) -> tuple[Link, ...]:
    """The candidate's own links, then what followed on the ticket's host. One step alone is no chain."""
    links = list(finding.chain)
    if began := next(filter(None, map(_time, reversed(links))), None):
        told = {citation.record.id for link in links for citation in link.citations}
        hosts = {reporter} if reporter else {citation.record.host for citation in finding.citations}
        later = [
            (record, reading)
            for record, reading in sorted(records, key=lambda each: each[0].first_seen or began)
            if record.first_seen and record.first_seen >= began - _CLOCKS_DIFFER and record.host in hosts
            if record.id not in told and not record.recovered and record.relevance >= 0.75
        ]
        endings = [(each, it.milestone) for each, it in later if it.milestone and it.marks("failed")][:1]
        last = endings[0][0].first_seen if endings else None
        harm = [(each, it) for each, it in later if not (last and each.first_seen and each.first_seen > last)]
        links += list(_effects(finding, harm, records))[: min(_MOST_EFFECTS, max(0, _MOST_LINKS - len(links) - 1))]
        links += [_link(match.signature.label, record, match) for record, match in endings]
    return tuple(links[:_MOST_LINKS]) if links[1:] else ()


def _effects(finding: Finding, later: Records, records: Records) -> Iterator[Link]:
    proofs = {link.citations[0].record.id: link.citations[0].record.host for link in finding.chain}
    said = {it.matches[0].signature.id for each, it in records if each.id in proofs and it.matches}
    is_passed_on = False
    for record, reading in later:
        if not reading.matches or record.novelty == "usual" or reading.marks("failed"):
            continue
        match, signature = reading.matches[0], reading.matches[0].signature
        if signature.role == "cause" and signature.error_class == finding.error_class and signature.id in said:
            if not is_passed_on and record.host not in proofs.values():
                is_passed_on = True
                yield _link(f"The error reached {record.host}", record, match)
        elif signature.id not in said and not signature.fallback:
            follows = signature.error_class in (finding.error_class, *LEADS_TO.get(finding.error_class, ()))
            if follows or signature.role == "symptom":
                said.add(signature.id)
                yield _link(signature.label, record, match)


def _link(claim: str, record: LogPattern, match: Match) -> Link:
    return Link(claim=claim, citations=(Citation(record=record, quote=quote(record.text, match.text)),))


def _time(link: Link) -> datetime | None:
    return link.citations[0].record.first_seen
