"""What other logs show at the moment of a difference, or since the last good run, that would account for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile

from agents.comparer.logs.blaming import caused_by, with_mention
from agents.comparer.logs.events import ENOUGH, OF_DEPLOYMENTS, WORTH_TELLING
from agents.comparer.logs.fields import alarm_in
from agents.comparer.logs.happenings import Stretch
from agents.comparer.logs.job import JobLog
from agents.comparer.logs.log import Log
from agents.comparer.logs.possible_causes import PossibleCause, Weighing
from agents.comparer.logs.reading import quoted
from agents.comparer.logs.suppliers import with_supplier
from agents.models import Comparison, Complaint, Difference
from agents.signatures.catalogue import Catalogue
from agents.signatures.reading import read_record

_MOMENT = 10
_SOON_AFTER = 90
_HOUR, _DAY = 3_600, 86_400
_STRONG, _COINCIDENCE = 0.7, 0.4
_RUNS_UNNOTICED = 2
_MOST_OF_A_RELEASE = 200
_IN_A_RELEASE = re.compile(r"\+(?!\+) *\S.{6}"), re.compile(r"[0-9a-f]{7,40} \S")


@dataclass
class Elsewhere:
    comparison: Comparison
    job: JobLog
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
        tried = [(each, self._explained(each)) for each in strong[:3] if self.logs and strong[0].kind != "setting"]
        if told := [(each, new) for each, new in tried if new is not each]:
            each, new = min(told, key=lambda pair: (not pair[1].is_traced, not pair[1].culprit))
            differences[differences.index(each)] = new
        differences = [
            self._with_contents(each) if each.kind == "setting" and each.error_class == "code" and each.values else each
            for each in differences
        ]
        if idle_jobs and differences and differences[0].kind == "not_started" and not differences[0].is_traced:
            summary = f"{differences[0].summary} Nor did {', '.join(idle_jobs[:3])}, so the scheduler may be down."
            differences[0] = differences[0].model_copy(update={"summary": summary, "error_class": "service_down"})
        return self.comparison.model_copy(update={"differences": _reasons_first(differences)})

    def unseen(self, until: float) -> Comparison:
        """The run was like the good ones, but something that it reads or writes was changed."""
        ours, is_wrong = self.comparison, "wrong" in self.complaints
        if not (self.logs and ours.last_record and ours.last_good):
            return ours
        summary = f"The log of {ours.job} shows nothing unusual."
        quiet = Difference(
            kind="measure", subject="", label="", summary=summary, tonight=ours.last_record, at=ours.ended
        )
        # Nothing shows when the trouble began, and wrong values are often noticed some runs later.
        since = self._since - _RUNS_UNNOTICED * ((ours.started or ours.last_good).timestamp() - self._since) * is_wrong
        causes = Weighing(quiet, self.job.words, until, ours.good_runs).causes(
            [Stretch(it, since, until) for it in self.logs]
        )
        for each in (each for each in causes if each.weight >= ENOUGH):
            is_ours = each.event and not each.is_routine and self.job.words.is_named_in(each.happening.message)
            if is_ours or (is_wrong and not (each.change and each.change.is_release)):
                found = caused_by(quiet, each, ours.job, self.catalogue, "may be wrong")
                found = found.model_copy(update={"is_circumstantial": True})
                return ours.model_copy(update={"differences": (found, *ours.differences)})
        return ours

    def _is_known(self, difference: Difference) -> bool:
        return read_record(difference.tonight.text, self.catalogue).cause is not None

    def _with_contents(self, release: Difference) -> Difference:
        """What a deployment's log says was in it: its first changed line, or else its commit."""
        version, at = release.values[0][1].rpartition(" ")[2], release.at.timestamp() if release.at else 0
        for each in (Stretch(log, self._since, at) for log in self.logs):
            lines = [each.log.proof(line) for line in range(each.start, each.end)[-_MOST_OF_A_RELEASE:]]
            if not re.search(OF_DEPLOYMENTS, each.log.name):
                lines = list(dropwhile(lambda it: version not in it.text, lines))
            said = [(each.log.message(it.line), it) for it in lines]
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
        causes = Weighing(difference, self.job.words, started, self.comparison.good_runs).causes(stretches)
        supplied = with_supplier(difference, self.job.words, self.logs, since)
        # Deployments are many, so whatever else accounts for it comes first.
        blamed = sorted((each for each in causes if each.weight >= ENOUGH), key=lambda each: each.is_routine)
        if blamed and not (blamed[0].is_routine and supplied.culprit not in ("", blamed[0].happening.log.host)):
            caused = caused_by(difference, blamed[0], self.comparison.job, self.catalogue)
            second = next((each for each in blamed[1:] if _adds_to(blamed[0], each)), None)
            return with_mention(caused, second) if second else caused
        if causes and causes[0].weight >= WORTH_TELLING:
            return with_mention(supplied, causes[0])
        return self._with_last_alarm(difference, at) if difference.kind == "stopped" else supplied

    def _with_launch(self, difference: Difference, at: float) -> Difference:
        """A scheduler's line, or a server's, that names the job as the second run begins."""
        nearest_first = sorted(self.logs, key=lambda log: log.host != (difference.culprit or self.comparison.host))
        for each in (Stretch(log, at - _MOMENT, at + 1) for log in nearest_first):
            lines = (each.log.proof(line) for line in range(each.start, each.end))
            ours = (it for it in lines if self.comparison.job in it.text or self.job.words.is_named_in(it.text))
            if (launch := next(ours, None)) and launch.path != difference.tonight.path:
                return difference.model_copy(update={"related": (launch.record, *difference.related)})
        return difference

    def _with_last_alarm(self, difference: Difference, at: float) -> Difference:
        happenings = (each for log in self.logs for each in Stretch(log, at - 1, at + _SOON_AFTER).happenings)
        loud = (each.proof for each in happenings if each.is_rare)
        proof = next((each for each in loud if alarm_in(each.text)), None)
        return difference.model_copy(update={"related": (proof.record,)}) if proof else difference


def _adds_to(first: PossibleCause, other: PossibleCause) -> bool:
    """It is another change that fits as well, or it took the lock that the first waits for."""
    if not (first.event and other.event and first.event.error_class == other.event.error_class):
        return False
    if first.event.error_class == "db_lock":
        return other.event is not first.event
    return first.event.error_class != "service_down" and other.weight == first.weight


def _reasons_first(differences: Sequence[Difference]) -> tuple[Difference, ...]:
    """What was traced elsewhere came before the run. Beside a better reason, a release is only a coincidence."""
    sure = (each for each in differences if each.strength >= _STRONG and not each.is_circumstantial)
    has_reason = any(each.kind in ("setting", "repeated") or each.subject == "date" for each in sure) or any(
        each.is_traced or each.culprit for each in differences
    )
    releases = [each for each in differences if each.is_circumstantial and not each.is_traced]
    rest = sorted((each for each in differences if each not in releases), key=lambda each: not each.is_traced)
    if has_reason:
        return (*rest, *(each.model_copy(update={"strength": _COINCIDENCE}) for each in releases))
    return (*releases, *rest)
