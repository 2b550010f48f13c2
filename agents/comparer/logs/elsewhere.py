"""What other logs show at the moment of a difference, or since the last good run, that would account for it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agents.comparer.differences import EVERY_COMPLAINT
from agents.comparer.logs.events import EVENTS, Event
from agents.comparer.logs.fields import alarm_in
from agents.comparer.logs.log import Log
from agents.comparer.logs.reading import quoted
from agents.comparer.runs import as_datetime
from agents.comparer.wording import day_and_clock
from agents.models import Comparison, Difference, DifferenceKind
from agents.redaction.masking import redact

_MOMENT = 10
_SOON_AFTER = 90
_DAY = 86_400
_SAMPLED = 40
_MOST_LINES = 2_000
_FILE = re.compile(
    r"[\w-]{2,}\.(?:csv|tsv|dat|txt|jsonl?|xml|parquet|avro|orc|gz|zip|tar|xlsx?|ndjson)\b", re.IGNORECASE
)


def with_what_happened(comparison: Comparison, others: Sequence[Log], idle_jobs: Sequence[str]) -> Comparison:
    """`idle_jobs` are the others on its host that did not start either."""
    if comparison.started is None or comparison.last_good is None:
        return comparison
    around, differences = _Around(comparison, others, comparison.last_good.timestamp()), list[Difference]()
    for each in comparison.differences:
        explained = around.explained(each) if each.strength >= 0.5 and each.at else each
        if each.kind == "not_started" and idle_jobs and len(explained.related) == len(each.related):
            summary = f"{each.summary} Nor did {', '.join(idle_jobs[:3])}, so the scheduler itself may be down."
            explained = each.model_copy(update={"summary": summary, "error_class": "service_down"})
        # One event is told once, with the first difference that it explains.
        is_told = explained.related and any(known.related[:1] == explained.related[:1] for known in differences)
        differences.append(each if is_told else explained)
    return comparison.model_copy(update={"differences": tuple(differences)})


class _Around(NamedTuple):
    comparison: Comparison
    logs: Sequence[Log]
    since: float

    def explained(self, difference: Difference) -> Difference:
        at = difference.at.timestamp() if difference.at else 0
        if difference.kind == "ran_twice":
            lines = self._lines(re.escape(self.comparison.job), at - _MOMENT, at + 1)
            launches = [each for each in lines if each[0].host == self.comparison.host]
            difference = self._with_proof(difference, reversed(launches))
        started = self.comparison.started.timestamp() if self.comparison.started else at
        for event in EVENTS:
            needs = event.causes.get(difference.kind)
            if needs is not None and re.search(needs, f"{difference.summary} {difference.subject}", re.IGNORECASE):
                since = started - 1 if event.is_during else self.since - _DAY * (difference.kind == "ran_twice")
                until = at + (_DAY if event.is_during and difference.kind == "stopped" else _MOMENT)
                for log, line in self._news(event.words, since, until):
                    if self._bears_on(difference, event, log, line):
                        return self._caused_by(difference, event, log, line)
        if difference.kind == "stopped":
            return self._with_proof(difference, self._news("", at - 1, at + _SOON_AFTER, is_loud=True))
        return self._with_supplier(difference, at) if difference.kind == "measure" else difference

    def _bears_on(self, difference: Difference, event: Event, log: Log, line: int) -> bool:
        if event.needs == "same_host":
            return log.host == self.comparison.host
        names = set(re.findall(r"[a-z]\w*[_.]\w+", log.message(line).lower()))
        ours = re.findall(r"[a-z]\w*", difference.tonight.text.lower()) if difference.kind == "failed" else ()
        return event.needs != "shared_name" or not names.isdisjoint(ours or self.comparison.mentions)

    def _caused_by(self, difference: Difference, event: Event, log: Log, line: int) -> Difference:
        said = re.sub(r"\s*\|\s*", " ", redact(log.message(line)))
        told = f"On {day_and_clock(log.time(line) or 0)} UTC, {log.host} logged {quoted(said)}."
        names = {"host": log.host, "job": self.comparison.job, "harm": _HARMS.get(difference.kind, "")}
        update: dict[str, object] = {
            "summary": f"{difference.summary} {told}",
            "related": (log.proof(line).record, *difference.related),
            "error_class": event.error_class,
        }
        if difference.kind == "failed":
            update |= {"summary": told, "at": as_datetime(log.time(line))}
        if event.label:
            update |= {
                "label": event.label.format(**names),
                "culprit": log.host,
                "is_effect": event.is_guess,
                "accounts_for": EVERY_COMPLAINT if difference.kind != "slow" else difference.accounts_for,
                "strength": max(difference.strength, 0.9),
                "next_steps": (event.next_step.format(**names),),
            }
        return difference.model_copy(update=update)

    def _with_supplier(self, difference: Difference, at: float) -> Difference:
        """Another host that had just handled the same file, or the same odd number, supplied it."""
        text, size = difference.tonight.text, dict(difference.values).get("tonight", "").replace(",", "")
        names = [*map(re.escape, _FILE.findall(text)), *[rf"(?<![\w.:]){size}(?![\w.:])"] * (len(size) > 3)]
        names += [rf"(?<![\w.:]){size} {re.escape(difference.subject)}"] * (f"{size} {difference.subject}" in text)
        lines = self._lines("|".join(names), self.since, at + 1) if names else iter(())
        found = [(log, line) for log, line in lines if log.host != self.comparison.host]
        if not found:
            return difference
        said = {line: line[0].message(line[1]) for line in found}
        found.sort(key=lambda line: (-alarm_in(said[line]), not re.search(rf"\b{size}\b", said[line])))
        host = found[0][0].host
        steps = (f"Check the input on {host}, and have it supplied again whole.", *difference.next_steps[1:])
        update = {"culprit": host, "summary": f"{difference.summary} That came from {host}.", "next_steps": steps}
        return self._with_proof(difference.model_copy(update=update), iter(found))

    def _with_proof(self, difference: Difference, lines: Iterator[tuple[Log, int]]) -> Difference:
        found = next(lines, None)
        return difference.model_copy(update={"related": (found[0].proof(found[1]).record,)}) if found else difference

    def _lines(self, words: str, start: float, end: float) -> Iterator[tuple[Log, int]]:
        pattern = re.compile(words)
        for log in self.logs:
            for line in range(len(log.text) - 1, max(-1, len(log.text) - _MOST_LINES), -1):
                if pattern.search(log.raw(line).decode(errors="replace")) and start <= (log.time(line) or 0) <= end:
                    yield log, line

    def _news(self, words: str, start: float, end: float, is_loud: bool = False) -> Iterator[tuple[Log, int]]:
        """Lines of a kind that is no routine there, the earliest first. The hosts that the job names come first."""
        pattern, found = re.compile(words, re.IGNORECASE), []
        for order, log in enumerate(self.logs):
            for character, line in log.lines.items():
                if pattern.search(line.message) and not (is_loud and not alarm_in(f"{line.words[0]} {line.message}")):
                    times = {at: log.time(at) or 0 for at in log.places(character, 0, len(log.text), _SAMPLED)}
                    days = {time // _DAY for time in times.values() if time < start}
                    if (
                        len(days) < 2
                        and (first := next((at for at, time in times.items() if start < time <= end), None)) is not None
                    ):
                        found.append((log.host.lower() not in self.comparison.mentions, times[first], order, first))
        return ((self.logs[order], line) for *_, order, line in sorted(found))


_HARMS: dict[DifferenceKind, str] = {
    "slow": "was slow",
    "stopped": "is stuck",
    "failed": "failed",
    "measure": "missed the cache",
    "new_line": "missed the cache",
    "missing_line": "skipped work",
}
