"""What other logs show at the moment of a difference, or since the last good run, that would account for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile

from agents.comparer.differences import EVERY_COMPLAINT, shown, went
from agents.comparer.logs.events import ENOUGH, SURE, WORTH_TELLING
from agents.comparer.logs.fields import alarm_in, numbers_in
from agents.comparer.logs.happenings import Stretch
from agents.comparer.logs.log import Log
from agents.comparer.logs.names import is_server, names_of
from agents.comparer.logs.reading import plain, quoted
from agents.comparer.logs.suspects import Suspect, Weighing
from agents.comparer.logs.ties import JobWords, files_in
from agents.comparer.runs import as_datetime
from agents.comparer.wording import clock, day_and_clock
from agents.models import Comparison, Complaint, Difference, DifferenceKind, LogPattern
from agents.redaction.masking import redact
from agents.signatures.catalogue import Catalogue
from agents.signatures.reading import read_record

_MOMENT = 10
_SOON_AFTER = 90
_HOUR, _DAY = 3_600, 86_400
_CUT_OFF = 1.1
_STRONG, _COINCIDENCE = 0.7, 0.4
_LONGEST_LINE = 150
_OF_ANY_SERVER = ("error", "general", "messages", "syslog", "server", "daemon")
_RUNS_UNNOTICED = 2
_MOST_OF_A_RELEASE = 200
_IN_A_RELEASE = re.compile(r"\+(?!\+) *\S.{6}"), re.compile(r"[0-9a-f]{7,40} \S")
_HARMS: dict[DifferenceKind, str] = {
    "slow": "was slow",
    "stopped": "is stuck",
    "failed": "failed",
    "measure": "handled more than usual",
    "not_started": "did not run",
    "repeated": "read the same input again",
    "missing_line": "skipped work",
}


@dataclass
class Elsewhere:
    comparison: Comparison
    words: JobWords
    logs: Sequence[Log]
    catalogue: Catalogue
    complaints: frozenset[Complaint]

    def explained(self, idle_jobs: Sequence[str]) -> Comparison:
        """`idle_jobs` are the others on its host that did not start either."""
        if self.comparison.started is None or self.comparison.last_good is None:
            return self.comparison
        differences = list(self.comparison.differences)
        # The first difference is the one to explain, but for a release, which as often as not is a coincidence.
        strong = [each for each in differences if each.strength >= 0.5 and each.at and not each.is_circumstantial]
        strong = [each for each in strong if not self.complaints.isdisjoint(each.accounts_for)] or strong
        # An error that the job worked past accounts for what it then left out.
        strong = [each for each in strong if each.kind == "new_line" and self._is_known(each)] or strong
        tried = [(each, self._explained(each)) for each in strong[:3] if strong[0].kind != "setting"]
        if told := [(each, new) for each, new in tried if new is not each]:
            each, new = min(told, key=lambda pair: (not pair[1].cause, not pair[1].culprit))
            differences[differences.index(each)] = new
        differences = [
            self._with_contents(each) if each.is_circumstantial and not each.cause else each for each in differences
        ]
        if idle_jobs and differences and differences[0].kind == "not_started" and not differences[0].cause:
            summary = f"{differences[0].summary} Nor did {', '.join(idle_jobs[:3])}, so the scheduler may be down."
            differences[0] = differences[0].model_copy(update={"summary": summary, "error_class": "service_down"})
        return self.comparison.model_copy(update={"differences": _reasons_first(differences)})

    def unseen(self, until: float) -> Comparison:
        """The run was like the good ones, but something that it reads or writes was changed."""
        ours, is_wrong = self.comparison, "wrong" in self.complaints
        if not (ours.last_record and ours.last_good):
            return ours
        summary = f"The log of {ours.job} shows nothing unusual."
        quiet = Difference(
            kind="measure", subject="", label="", summary=summary, tonight=ours.last_record, at=ours.ended
        )
        # Nothing shows when the trouble began, and wrong values are often noticed some runs later.
        since = self._since - _RUNS_UNNOTICED * ((ours.started or ours.last_good).timestamp() - self._since) * is_wrong
        suspects = Weighing(quiet, self.words, until, ours.good_runs).suspects(
            [Stretch(it, since, until) for it in self.logs]
        )
        for each in (each for each in suspects if each.weight >= ENOUGH):
            is_ours = each.event and not each.is_routine and self.words.is_named_in(each.happening.message)
            if is_ours or (is_wrong and not (each.change and each.change.is_release)):
                found = self._caused_by(quiet, each, "may be wrong").model_copy(update={"is_circumstantial": True})
                return ours.model_copy(update={"differences": (found, *ours.differences)})
        return ours

    def _is_known(self, difference: Difference) -> bool:
        return read_record(difference.tonight.text, self.catalogue).cause is not None

    def _with_contents(self, release: Difference) -> Difference:
        """What a deployment's log says was in it: its first changed line, or else its commit."""
        version, at = release.values[0][1].rpartition(" ")[2], release.at.timestamp() if release.at else 0
        for each in (Stretch(log, self._since, at) for log in self.logs):
            lines = [each.log.proof(line) for line in range(each.start, each.end)[-_MOST_OF_A_RELEASE:]]
            said = [(each.log.message(it.line), it) for it in dropwhile(lambda it: version not in it.text, lines)]
            if found := next((it for shape in _IN_A_RELEASE for it in said if shape.match(it[0])), None):
                summary = f"{release.summary} That release has {quoted(found[0])}."
                return release.model_copy(update={"summary": summary, "related": (found[1].record,)})
        return release

    @cached_property
    def _since(self) -> float:
        return self.comparison.last_good.timestamp() if self.comparison.last_good else 0

    def _explained(self, difference: Difference) -> Difference:
        at = difference.at.timestamp() if difference.at else 0
        since = self._since - _DAY * (difference.kind == "ran_twice")
        until = at + (_HOUR if difference.kind == "stopped" else _MOMENT)
        if difference.kind == "ran_twice":
            difference = self._with_launch(difference, at)
        stretches = [Stretch(log, since, until) for log in self.logs]
        started = self.comparison.started.timestamp() if self.comparison.started else at
        suspects = Weighing(difference, self.words, started, self.comparison.good_runs).suspects(stretches)
        supplied = self._with_supplier(difference, stretches, at)
        # Deployments are many, so whatever else accounts for it comes first.
        blamed = sorted((each for each in suspects if each.weight >= ENOUGH), key=lambda each: each.is_routine)
        if blamed and not (blamed[0].is_routine and supplied.culprit not in ("", blamed[0].happening.log.host)):
            return self._caused_by(difference, blamed[0], _harm(difference))
        if suspects and suspects[0].weight >= WORTH_TELLING:
            told = {"summary": f"{supplied.summary} {_told(suspects[0])}"}
            return supplied.model_copy(update=told | {"related": (_record(suspects[0]), *supplied.related)})
        return self._with_last_alarm(difference, at) if difference.kind == "stopped" else supplied

    def _caused_by(self, difference: Difference, suspect: Suspect, harm: str) -> Difference:
        event, log, record = suspect.event, suspect.happening.log, _record(suspect)
        names = {"host": log.host, "job": self.comparison.job, "harm": harm, "log": _name_of(log)}
        names["file"] = redact(suspect.happening.file)
        told = [difference.summary, _told(suspect)]
        update: dict[str, object] = {
            "summary": " ".join(told[1:] if difference.kind == "failed" else told),
            "related": (record, *difference.related),
            "cause": record.id,
            "culprit": log.host,
            "is_circumstantial": (suspect.weight < SURE and not (event and event.weight >= ENOUGH))
            or suspect.is_routine,
        }
        if difference.kind == "failed":
            update["at"] = as_datetime(suspect.happening.time)
        if event:
            label, step = event.label.format(**names), event.next_step.format(**names)
            update |= {"error_class": event.error_class, "is_effect": event.is_guess}
        elif change := suspect.change:
            name, old = change.now.name, shown(change.before)
            label = f"{name} {went(*change)} on {log.host}, and {names['job']} {harm}"
            step = f"Ask who changed {name} on {log.host}; if it was not meant, set it back to {old}."
            update |= {"is_effect": False} | ({} if change.is_release else {"error_class": "config"})
        else:
            label = f"{names['job']} {harm} after {log.host} logged: {plain(suspect.happening.message)}"
            step = f"Read {record.path} on {log.host} around that line, and mend what it reports."
            if cause := read_record(record.text, self.catalogue).cause:
                update |= {"error_class": cause.signature.error_class, "is_effect": False}
        if label:
            update |= {
                "label": label.replace("the server", "The server", label.startswith("the server")),
                "accounts_for": EVERY_COMPLAINT if difference.kind != "slow" else difference.accounts_for,
                "strength": max(difference.strength, 0.9),
                "next_steps": (step, f"Then rerun {names['job']}.")[: 1 if event else 2],
            }
        return difference.model_copy(update=update)

    def _with_supplier(self, difference: Difference, stretches: Sequence[Stretch], at: float) -> Difference:
        """Another host that handled the same file, or the same odd number, supplied it."""
        if difference.kind not in ("measure", "repeated"):
            return difference
        size = dict(difference.values).get("tonight", "").replace(",", "")
        files = files_in(text := difference.tonight.text) or (self.words.files if len(self.words.files) <= 2 else set())
        names = [*map(re.escape, files), *[rf"(?<![\w.:]){size}(?![\w.:])"] * (len(size) > 3)]
        names += [rf"(?<![\w.:]){size} {re.escape(difference.subject)}"] * (f"{size} {difference.subject}" in text)
        pattern, found = re.compile("|".join(names) or "(?!)"), list[tuple[Log, int]]()
        for each in (each for each in stretches if each.log.host != self.comparison.host):
            # What is stale was supplied before the last run.
            lines = range(0 if difference.kind == "repeated" else each.start, Stretch(each.log, at, at + _HOUR).end)
            lines = lines[-2_000:][::-1]
            found += [(each.log, line) for line in lines if pattern.search(each.log.message(line))]

        def rank(place: tuple[Log, int]) -> tuple[float, bool, bool, bool]:
            log, message = place[0], place[0].message(place[1])
            is_reading = abs((log.time(place[1]) or 0) - at) < _MOMENT or bool(re.search(r"\b(?:GET|RETR) ", message))
            return -alarm_in(message), is_reading, is_server(log.name), not re.search(rf"\b{size}\b", message)

        if not found:
            return difference
        log, line = min(found, key=rank)
        time, said = log.time(line) or 0, quoted(log.message(line))
        told = f"That came from {log.host}, which logged {said}."
        sent = (each.value for each in numbers_in(log.message(line)) if each.name == difference.subject)
        if size.isdigit() and len(size) > 2 and next(sent, 0) > _CUT_OFF * int(size):
            told = f"The input was cut off on its way, since {log.host} logged {said}."
        if time > at + _MOMENT:
            told = f"It read too early, while the input was incomplete: {log.host} logged {said} at {clock(time)} UTC."
        update = {
            "culprit": log.host,
            "summary": f"{difference.summary} {told}",
            "related": (log.proof(line).record,),
            "next_steps": (f"Check the input on {log.host}, and have it supplied again.", *difference.next_steps[1:]),
        }
        return difference.model_copy(update=update)

    def _with_launch(self, difference: Difference, at: float) -> Difference:
        """A scheduler's line, or a server's, that names the job as the second run begins."""
        nearest_first = sorted(self.logs, key=lambda log: log.host != (difference.culprit or self.comparison.host))
        for each in (Stretch(log, at - _MOMENT, at + 1) for log in nearest_first):
            lines = (each.log.proof(line) for line in range(each.start, each.end))
            ours = (it for it in lines if self.comparison.job in it.text or self.words.is_named_in(it.text))
            if (launch := next(ours, None)) and launch.path != difference.tonight.path:
                return difference.model_copy(update={"related": (launch.record, *difference.related)})
        return difference

    def _with_last_alarm(self, difference: Difference, at: float) -> Difference:
        happenings = (each for log in self.logs for each in Stretch(log, at - 1, at + _SOON_AFTER).happenings)
        loud = (each.log.proof(each.line) for each in happenings if each.is_rare)
        proof = next((each for each in loud if alarm_in(each.text)), None)
        return difference.model_copy(update={"related": (proof.record,)}) if proof else difference


def _reasons_first(differences: Sequence[Difference]) -> tuple[Difference, ...]:
    """What was traced elsewhere came before the run. Beside a better reason, a release is only a coincidence."""
    sure = (each for each in differences if each.strength >= _STRONG and not each.is_circumstantial)
    has_reason = any(each.kind in ("setting", "repeated") or each.subject == "date" for each in sure) or any(
        each.cause or each.culprit for each in differences
    )
    releases = [each for each in differences if each.is_circumstantial and not each.cause]
    rest = sorted((each for each in differences if each not in releases), key=lambda each: not each.cause)
    if has_reason:
        return (*rest, *(each.model_copy(update={"strength": _COINCIDENCE}) for each in releases))
    return (*releases, *rest)


def _harm(difference: Difference) -> str:
    is_short = difference.kind == "measure" and "too_few" in difference.accounts_for
    return "came up short" if is_short else _HARMS.get(difference.kind, "went differently")


def _record(suspect: Suspect) -> LogPattern:
    return suspect.happening.log.proof(suspect.happening.line).record


def _name_of(log: Log) -> str:
    return redact(next((each for each in names_of(log.name) if each not in _OF_ANY_SERVER), "the server"))


def _told(suspect: Suspect) -> str:
    happening, when = suspect.happening, f"On {day_and_clock(suspect.happening.time)} UTC"
    if change := suspect.change:
        where = "" if (log := _name_of(happening.log)) == change.now.name else f" in {log}"
        return f"{when}, {change.now.name} {went(*change)}{where} on {happening.log.host}."
    said = re.sub(r"\s*\|\s*", " ", redact(happening.message))
    by = f", from {redact(account)}" if (account := happening.account) else ""
    who = happening.log.host if is_server(happening.log.name) else f"{_name_of(happening.log)} on {happening.log.host}"
    return f"{when}, {who} logged {quoted(said, longest=_LONGEST_LINE)}{by}."
