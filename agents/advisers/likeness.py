"""What an incident is recalled by, and how alike two incidents are."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice

from agents.advisers.error_words import (
    SPECIFIC,
    codes_in,
    is_machine_made,
    raised_in,
    reading_of,
    telling_words,
    weight_of,
)
from agents.extractor.excerpts import quote
from agents.models import LogPattern, Report

_MAIN = "!"
_OTHER_ERRORS = 4
_MOST_WORDS = 50
_RECORDS_READ = 20
_TERSE = 3
_LOUD = 0.5
_RELEVANT = 0.5
_MAIN_SHARE = 0.6
_CODE_ALONE = 0.8
_TICKET_CEILING = 0.8
"""A ticket shows a line or two of what happened, so it is never as sure a match as logs are."""


@dataclass(frozen=True)
class Likeness:
    main: frozenset[str] = frozenset()
    """The words of the error that matters most."""
    words: frozenset[str] = frozenset()
    """Those, and the words of the errors around it."""

    @classmethod
    def of_report(cls, report: Report) -> "Likeness":
        """From the evidence alone. The ticket's wording plays no part."""
        records = report.evidence.patterns if report.evidence else ()
        hosts = {host for record in records for host in (record.host, *record.hosts)}
        hosts |= {host.partition(".")[0] for host in hosts}
        citations = report.finding.citations if report.finding else ()
        lines = chain(
            ((each.record, each.quote) for each in citations if each.record.novelty != "usual"),
            ((record, line) for record in records[:_RECORDS_READ] if (line := _news_in(record))),
        )
        errors: list[list[str]] = []
        for record, line in lines:
            if words := telling_words(line, hosts):
                # A bare NullPointerException is like another only if the same code raised it.
                errors.append(words + raised_in(record.text) if len(words) <= _TERSE else words)
        return cls._of_errors([words for words in errors if len(words) > 1 or codes_in(words)])

    @classmethod
    def of_ticket(cls, text: str) -> "Likeness":
        """From the error text that people or alerts put in it."""
        found = []
        for line in text.splitlines():
            if (cause := reading_of(line).cause) or is_machine_made(line):
                found.append((cause.weight if cause else 0, telling_words(quote(line, cause.text if cause else ""))))
        return cls._of_errors([words for _, words in sorted(found, key=lambda each: -each[0]) if words])

    @classmethod
    def of_terms(cls, terms: Sequence[str]) -> "Likeness":
        main = frozenset(term.removeprefix(_MAIN) for term in terms if term.startswith(_MAIN))
        return cls(main, main | {term for term in terms if not term.startswith((_MAIN, "#"))})

    @classmethod
    def _of_errors(cls, errors: list[list[str]]) -> "Likeness":
        distinct = list(dict.fromkeys(map(tuple, errors)))[: 1 + _OTHER_ERRORS]
        words = islice(dict.fromkeys(chain.from_iterable(distinct)), _MOST_WORDS)
        return cls(frozenset(errors[0]), frozenset(words)) if errors else cls()

    @property
    def terms(self) -> tuple[str, ...]:
        if not self.main:
            return ()
        # Every word of an error may be common, while the whole is rare enough to find however old it is.
        wholes = (hashlib.blake2b(" ".join(sorted(each)).encode(), digest_size=6) for each in (self.main, self.words))
        marked = [f"#{whole.hexdigest()}" for whole in wholes] + [_MAIN + word for word in sorted(self.main)]
        return tuple(dict.fromkeys([*marked, *sorted(self.words)]))

    def to_logs(self, other: "Likeness") -> float:
        """From 0 to 1. Each one's main error must show in the other."""
        if not (self.main and other.main) or self._differs_in_code(other):
            return 0
        overlap = 2 * len(self.words & other.words) / (len(self.words) + len(other.words))
        return _MAIN_SHARE * min(self._shown_in(other), other._shown_in(self)) + (1 - _MAIN_SHARE) * overlap

    def to_ticket(self, ticket: "Likeness") -> float:
        """A ticket may quote only part of the error, or wrap it in prose, so one holding the other is enough."""
        if weight_of(self.main & ticket.words) < SPECIFIC or self._differs_in_code(ticket):
            return 0
        # People write "ORA-01555 again" and leave the message out.
        names_the_code = any(weight_of([word]) >= SPECIFIC for word in self.main & ticket.main)
        return _TICKET_CEILING * max(self._shown_in(ticket), ticket._shown_in(self), _CODE_ALONE * names_the_code)

    def _differs_in_code(self, other: "Likeness") -> bool:
        return bool(codes_in(self.main) - other.words and codes_in(other.main) - self.words)

    def _shown_in(self, other: "Likeness") -> float:
        return len(self.main & other.words) / len(self.main)


def _news_in(record: LogPattern) -> str:
    """The line that shows a fault, if the record has one and it bears on this incident."""
    if record.novelty == "usual" or record.recovered or record.relevance < _RELEVANT:
        return ""
    reading = reading_of(record.text)
    if reading.cause:
        return quote(record.text, reading.cause.text)
    return quote(record.text) if reading.alarm >= _LOUD else ""
