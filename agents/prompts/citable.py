"""Every record that the model may cite. A line keeps one id, whichever agent or tool came upon it."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping

from agents.classifier.anomalies import anomalies_in, record_of
from agents.extractor.templates import CUT_MARK, pattern_id
from agents.models import Citation, Comparison, Evidence, Finding, LogPattern, Novelty, Report


class CitableRecords(Mapping[str, LogPattern]):
    def __init__(self, report: Report) -> None:
        self._records: dict[str, LogPattern] = {}
        self._evidence = evidence = report.evidence or Evidence()
        self.add_all(evidence.patterns)
        self.add_all(map(record_of, anomalies_in(evidence)))
        self.add_all(record for each in evidence.comparisons for record in records_of(each))
        self.add_all(actor.record for actor in evidence.actors)
        self.add_all(citation.record for citation in citations_of(report.finding))

    def __getitem__(self, key: str) -> LogPattern:
        return self._records[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)

    def id_of(self, record: LogPattern) -> str:
        if known := next((each for each in self._records.values() if _is_same_line(each, record)), None):
            return known.id
        if record.id not in self._records:
            return record.id
        # That id names a pattern, and this is another of its lines.
        place = repr((record.host, record.path, record.first_seen, record.text))
        return hashlib.blake2b(place.encode(errors="replace"), digest_size=5).hexdigest()

    def add(self, record: LogPattern) -> LogPattern:
        """Gives it back under its lasting id. Of a line seen twice, the fuller text is kept."""
        key = self.id_of(record)
        novelty = self._history_of(key, record) if record.novelty == "unknown" else record.novelty
        record = record.model_copy(update={"id": key, "novelty": novelty})
        if len(record.text) > len((kept := self._records.setdefault(key, record)).text):
            self._records[key] = kept.model_copy(update={"text": record.text})
        return record

    def add_all(self, records: Iterable[LogPattern]) -> list[LogPattern]:
        return list({added.id: added for added in map(self.add, records)}.values())

    def pattern_of(self, record: LogPattern) -> LogPattern:
        """The ranked record that counts this line among its own, or else the line itself."""
        evidence = self._evidence
        return evidence.pattern(record.id) or evidence.pattern(_pattern_id(record)) or record

    def _history_of(self, key: str, record: LogPattern) -> Novelty:
        """Only the first reading had a baseline, and it judged only its own window."""
        if known := self._records.get(key):
            return known.novelty
        novelty = "usual" if _pattern_id(record) in self._evidence.usual_ids else self.pattern_of(record).novelty
        start, seen = self._evidence.window.start, record.first_seen
        return "unknown" if novelty != "usual" and start and seen and seen < start else novelty


def _pattern_id(record: LogPattern) -> str:
    return pattern_id(record.text.encode(errors="replace"))


def records_of(comparison: Comparison) -> list[LogPattern]:
    proofs = (record for each in comparison.differences for record in (each.tonight, each.before, *each.related))
    return [record for record in (*proofs, comparison.last_record) if record]


def citations_of(finding: Finding | None) -> list[Citation]:
    if finding is None:
        return []
    chained = (citation for link in finding.chain for citation in link.citations)
    cited = (*finding.citations, *chained, finding.symptom, *(rival.citation for rival in finding.rivals))
    return [citation for citation in cited if citation]


def _is_same_line(one: LogPattern, other: LogPattern) -> bool:
    """Either may be an excerpt, or only the first line of the other."""
    if (one.host, one.path, one.first_seen) != (other.host, other.path, other.first_seen):
        return False
    short, long = sorted((one.text.strip(), other.text.strip()), key=len)
    if short == long or long.startswith(f"{short}\n"):
        return True
    if CUT_MARK not in short:
        return False
    ours, theirs = ([piece.strip() for piece in text.split(CUT_MARK)] for text in (short, long))
    starts_alike = ours[0].startswith(theirs[0]) or theirs[0].startswith(ours[0])
    return starts_alike and (ours[-1].endswith(theirs[-1]) or theirs[-1].endswith(ours[-1]))
