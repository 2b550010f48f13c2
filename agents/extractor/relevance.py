"""How well a record's time, newness and file fit the incident, whatever its words."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from posixpath import dirname

from agents.common.focus import Focus
from agents.extractor.bygones import is_worked_past, was_caught
from agents.extractor.patterns import Place, Sighting
from agents.extractor.rotation import log_of
from agents.models import Novelty
from agents.signatures.reading import Reading

_NOVELTY = {"new": 1.0, "unknown": 1.0, "surging": 0.9, "usual": 0.3}
_OTHER_JOB = 0.7
_RECOVERED = 0.75
_OUTAGE_OVER = 0.25
_AFTER_THE_TICKET = 0.85
_LEAST_CLOSENESS = 0.65
_LOUD = 0.5
_SHUTDOWN_SECONDS = 30
"""A job's processes go on logging errors this long after it has succeeded."""
_TICKET_LAG_SECONDS = 600
_CLOCK_SECONDS = 5


@dataclass(frozen=True, slots=True)
class Seen:
    """One pattern in one file, with what the signatures make of it."""

    pattern_id: str
    place: Place
    sighting: Sighting
    reading: Reading

    @property
    def last(self) -> float:
        return self.sighting.last or 0.0

    @property
    def log(self) -> Place:
        return log_of(*self.place)

    def marks(self, role: str) -> bool:
        return self.reading.marks(role)


class Relevance:
    def __init__(self, seen: Sequence[Seen], focus: Focus, anchor: float, run_files: set[Place]) -> None:
        seen = [each for each in seen if not each.sighting.is_of_earlier_run]
        self._anchor = anchor
        self._names = focus.job_names
        self._hinted_paths = focus.hinted_paths
        self._run_files = run_files
        self._job_files = set(filter(self.is_job_file, {each.place for each in seen})) | run_files
        self._job_folders = {(host, dirname(path)) for host, path in self._job_files}
        milestones = sorted(
            (each for each in seen if each.reading.milestone), key=lambda each: (each.last, each.marks("failed"))
        )
        self._last_success = {each.log: each.last for each in milestones if each.marks("succeeded")}
        self._restarts: defaultdict[Place, list[float]] = defaultdict(list)
        for each in (each for each in milestones if each.marks("restored")):
            self._restarts[each.log] += [each.sighting.first or 0, each.last]

        self._down_since = self._stops_in_force(seen)

        ends = [each for each in milestones if not each.marks("restored")]
        own = [end for end in ends if self._is_the_jobs(end)]
        # With no sign of which job is ours, a failure here or in the ticket is enough to doubt any success.
        failures = [end for end in ends if end.marks("failed")]
        self.job_end = next(reversed(own or failures or ([] if focus.says_failed else ends)), None)
        self._is_own_end = bool(own)
        since = max((end.last for end in own if end.marks("succeeded")), default=0)
        troubles = (each for each in seen if each.place in self._job_files and _is_trouble(each.reading))
        times = (time for each in troubles for time in (each.sighting.first, each.sighting.last))
        self._troubles = sorted(time for time in times if time and time > since)
        """When the ticket's own job logged errors, since it last succeeded."""
        self._uncaught = [
            each.sighting for each in seen if _is_trouble(each.reading) and not was_caught(each.sighting, each.reading)
        ]

    def is_recovered(self, seen: Seen) -> bool:
        if self._is_bygone(seen):
            return True
        if (last := seen.sighting.last) is None:
            return False
        if (end := self.job_end) and end.marks("succeeded"):
            is_shutdown_noise = last >= end.last - _SHUTDOWN_SECONDS and seen.reading.cause is None
            is_covered = self._is_own_end or end.log == seen.log or is_shutdown_noise
            if is_covered and last <= end.last + _SHUTDOWN_SECONDS:
                return True
        return last < self._last_success.get(seen.log, -math.inf)

    def of(self, seen: Seen, novelty: Novelty) -> float:
        if self._is_bygone(seen):
            return 0.0
        relevance = _NOVELTY[novelty] * (1.0 if self._is_last_word(seen) else self._closeness(seen.sighting))
        if seen.place not in self._job_files and (seen.place[0], dirname(seen.place[1])) in self._job_folders:
            relevance *= _OTHER_JOB
        if self._is_outage_over(seen):
            return relevance * _OUTAGE_OVER
        return relevance * (_RECOVERED if self.is_recovered(seen) else 1)

    def is_job_file(self, place: Place) -> bool:
        path = place[1]
        # A source may give a path below its own root, where a runbook gives the whole of it.
        tails = ("/".join(hint.split("/")[-path.count("/") - 1 :]) for hint in self._hinted_paths)
        return place in self._run_files or self._names_the_job(path) or any(fnmatch(path, tail) for tail in tails)

    def _is_bygone(self, seen: Seen) -> bool:
        if seen.sighting.is_of_earlier_run:
            return True
        is_the_jobs = seen.place in self._job_files or seen.log in self._last_success
        return seen.place not in self._run_files and is_worked_past(
            seen.sighting, seen.reading, is_the_jobs, self._uncaught
        )

    def _names_the_job(self, text: str) -> bool:
        lowered = text.lower()
        return any(name in lowered for name in self._names)

    def _is_the_jobs(self, seen: Seen) -> bool:
        return seen.place in self._job_files or self._names_the_job(seen.sighting.example.decode(errors="replace"))

    def _is_outage_over(self, seen: Seen) -> bool:
        """An earlier planned stop reads exactly like a real one, but the service was back before anything failed."""
        cause, stopped = seen.reading.cause, seen.sighting.last
        if stopped is None or (cause and cause.signature.error_class != "service_down"):
            return False
        back = min((time for time in self._restarts.get(seen.log, ()) if time >= stopped), default=None)
        if back is None or not seen.reading.matches:
            return False
        if self._troubles or (self._is_own_end and self.job_end and self.job_end.marks("succeeded")):
            return not any(stopped - _CLOCK_SECONDS <= time <= back + _CLOCK_SECONDS for time in self._troubles)
        return back < self._anchor - _TICKET_LAG_SECONDS

    def _stops_in_force(self, seen: Sequence[Seen]) -> dict[Place, float]:
        """The logs that end with their server's stop, and when that was."""
        ends: dict[Place, float] = {}
        for each in seen:
            ends[each.log] = max(each.last, ends.get(each.log, 0))
        causes = ((each, each.reading.cause.signature) for each in seen if each.reading.cause)
        stops = (each for each, cause in causes if cause.error_class == "service_down" and not cause.remote)
        return {
            each.log: each.last
            for each in stops
            if ends[each.log] - each.last <= _SHUTDOWN_SECONDS
            and max(self._restarts.get(each.log) or [0]) < each.last <= self._anchor
        }

    def _is_last_word(self, seen: Seen) -> bool:
        """A server that stopped and never came back is still down, however long ago it said so."""
        return seen.last >= self._down_since.get(seen.log, math.inf) - _SHUTDOWN_SECONDS

    def _closeness(self, sighting: Sighting) -> float:
        if sighting.first is None or sighting.last is None:
            return 1.0
        if sighting.first > self._anchor + 120:
            return _AFTER_THE_TICKET
        failed_at = min(self._troubles[0], self._anchor) if self._troubles else self._anchor
        grace = 120 if self._troubles else _TICKET_LAG_SECONDS
        quiet = failed_at - sighting.last
        return 1.0 if quiet <= grace else max(_LEAST_CLOSENESS, 1 - 0.08 * math.log2(quiet / grace))


def _is_trouble(reading: Reading) -> bool:
    return reading.marks("failed") or reading.alarm >= _LOUD or reading.cause is not None
