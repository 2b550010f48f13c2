"""What is out of the ordinary in a log between two times: a rare line, a changed setting or a surge."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from agents.comparer.logs.events import MAY_BE_AN_EVENT, OF_DEPLOYMENTS
from agents.comparer.logs.fields import is_release, numbers_in, settings_in
from agents.comparer.logs.log import NOISE, Log
from agents.comparer.runs import Proof, Setting
from agents.redaction.masking import redact

_MOST_WORDINGS = 60
_ONE_OCCASION = 600
_SAMPLED = 6
_MOST_PLACES = 40
_SURGE = 10
_SMALLEST_SURGE = 200
_ACCOUNT = re.compile(r"\b\w[\w.-]*@\w[\w.-]*")
_STARTED = re.compile(r"(?i)\bstart(?!ing shutdown)|\bready\b|listening|booting|initiali[sz]ed")
_FAILED_START = re.compile(r"(?i)invalid|could ?n[o']t|cannot|failed to|errors")
_CHANGED_FILE = re.compile(r"([\w-]+\.(?:sql|py|sh|rb|pl|js|ya?ml|json|conf|cfg|ini|toml|env|properties))\b")


class Change(NamedTuple):
    before: Setting
    now: Setting

    @property
    def is_release(self) -> bool:
        return is_release(self.now.name, self.now.value)


class Happening(NamedTuple):
    log: Log
    line: int
    is_rare: bool
    """The log has said the like once before at most, or on fewer than half of its days."""
    is_new: bool
    """It never has, though it goes further back."""
    changes: tuple[Change, ...] = ()
    is_surge: bool = False

    @property
    def time(self) -> float:
        return self.log.time(self.line) or 0

    @property
    def proof(self) -> Proof:
        return self.log.proof(self.line)

    @property
    def message(self) -> str:
        return self.log.message(self.line)

    @property
    def account(self) -> str:
        """A database's log may say who it is only in the line that opens the record."""
        opening = redact(self.log.record(self.line).text.partition("\n")[0])
        hit = None if _ACCOUNT.search(self.message) else _ACCOUNT.search(opening)
        return hit[0] if hit else ""

    @property
    def is_removal(self) -> bool:
        """Of a line, in a deployment's diff."""
        is_a_diff = re.search(OF_DEPLOYMENTS, self.log.name)
        return bool(is_a_diff and re.search(rb"(?:^|\d[Z\]]? +)-(?!-)", self.log.raw(self.line)[:45]))

    @property
    def file(self) -> str:
        """The one that a deployment's diff had last named."""
        lines = (self.log.message(at) for at in range(self.line, max(-1, self.line - 40), -1))
        named = (hit[1] for line in lines if not line.startswith("+ ") and (hit := _CHANGED_FILE.search(line)))
        return next(named, "a file")

    @property
    def is_last_word(self) -> bool:
        """No start was tried after it, and the log soon ends."""
        later = range(self.line + 1, len(self.log.text))
        has_ended = len(later) < 30 and (self.log.time(len(self.log.text) - 1) or 0) - self.time < _ONE_OCCASION
        return has_ended and not any(
            _STARTED.search(self.log.message(at)) or _FAILED_START.search(self.log.message(at)) for at in later
        )


class Stretch:
    """A log's lines after `since`, and up to `until`."""

    def __init__(self, log: Log, since: float, until: float) -> None:
        self.log = log
        lines = range(len(log.text))
        self.start, self.end = (bisect(lines, time, key=lambda at: log.time(at) or 0) for time in (since, until))

    @cached_property
    def happenings(self) -> list[Happening]:
        log, found = self.log, []
        days = ((log.time(self.start - 1) or 0) - (log.time(0) or 0)) / 86_400 if self.start else 0
        wordings = list(dict.fromkeys(log.text[self.start : self.end].replace(NOISE, "")))
        # Of a log that is always saying something else, only the last wordings and the known events are looked at.
        known = [it for it in wordings[:-_MOST_WORDINGS] if MAY_BE_AN_EVENT.search(log.lines[it].message.lower())]
        for character in (*known[-_MOST_WORDINGS:], *wordings[-_MOST_WORDINGS:]):
            first, last = log.text.index(character, self.start), log.text.rindex(character, 0, self.end)
            earlier = [log.time(at) or 0 for at in log.places(character, 0, self.start, _MOST_PLACES)]
            occasions = 1 + sum(later - time > _ONE_OCCASION for time, later in pairwise(earlier))
            is_rare = len(earlier) < _MOST_PLACES and occasions <= max(1, days / 2)
            changes, is_surge = tuple(self._changes(last)), self._is_surge(last)
            if is_rare or changes or is_surge:
                line = last if changes or is_surge else first
                found.append(Happening(log, line, is_rare, self.start > 0 and not earlier, changes, is_surge))
        return found

    def _changes(self, at: int) -> Iterator[Change]:
        """Against the same line before the stretch, where it had held steady."""
        log, line = self.log, self.log.lines[self.log.text[at]]
        if not (now := settings_in(log.message(at))):
            return
        alike = log.by_outline[line.outline]
        earlier = sorted(place for key in alike for place in log.places(key, 0, self.start, _SAMPLED))[-_SAMPLED:]
        if not earlier or settings_in(log.message(earlier[-1])) == now:
            return
        for name, value in now.items():
            values = [settings_in(log.message(place)).get(name) for place in earlier]
            is_steady = len(set(values[-3:])) == 1 or is_release(name, value)
            # One earlier value shows no habit, unless the line is a start-up's.
            is_known = len(values) > 1 or _STARTED.search(line.message)
            if is_known and is_steady and (old := values[-1]) and value not in values:
                yield Change(Setting(name, old, log.proof(earlier[-1])), Setting(name, value, log.proof(at)))

    def _is_surge(self, at: int) -> bool:
        counts = (each for each in numbers_in(self.log.message(at)) if each.is_count and each.value >= _SMALLEST_SURGE)
        return any(0 < _SURGE * self._largest.get(each.name, 0) <= each.value for each in counts)

    @cached_property
    def _largest(self) -> dict[str, float]:
        largest: dict[str, float] = {}
        for at in range(max(0, self.start - 150), self.start):
            for each in numbers_in(self.log.message(at)):
                largest[each.name] = max(each.value, largest.get(each.name, 0))
        return largest
