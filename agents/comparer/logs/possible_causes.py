"""Weighs each happening elsewhere as the cause of one difference: by what it is, and by what ties it to the job."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from agents.comparer.logs.endings import LOUD
from agents.comparer.logs.events import ENOUGH, EVENTS, SURE, WORTH_TELLING, Event
from agents.comparer.logs.fields import alarm_in
from agents.comparer.logs.happenings import Change, Happening, Stretch
from agents.comparer.logs.names import is_server
from agents.comparer.logs.ties import JobWords, stems_in
from agents.models import Difference

_SAME_MOMENT = 5
_TIMED_OUT = re.compile(r"(?i)statement.time|max_execution_time|query timed? ?out|time limit|read timed? ?out")
_RUNS_OUT = re.compile(
    r"(?i)no space|out of (?:disk|space)|disk (?:quota|full)|is full|ENOSPC|maxmemory"
    r"|too many (?:conn|client|req)|slots are"
)


class PossibleCause(NamedTuple):
    weight: float
    happening: Happening
    event: Event | None = None
    change: Change | None = None

    @property
    def is_sure(self) -> bool:
        return not self.is_routine and (self.weight >= SURE or (self.event is not None and self.event.weight >= ENOUGH))

    @property
    def is_routine(self) -> bool:
        return self.event.is_routine if self.event else self.change is not None and self.change.is_release


@dataclass
class Weighing:
    difference: Difference
    words: JobWords
    started: float
    good_runs: int

    def causes(self, stretches: Sequence[Stretch]) -> list[PossibleCause]:
        """The weightiest first, and of equals the earliest."""
        suppliers = [each for each in stretches if self._supplies(each)]
        hosts = {each.log.host for each in suppliers} - {self.words.host}
        found = [it for each in stretches for it in self._of(each, each in suppliers, each.log.host in hosts)]
        return sorted(found, key=lambda each: (-each.weight, each.happening.time, each.happening.line))

    def _supplies(self, stretch: Stretch) -> bool:
        host = stretch.log.host
        is_source = self.difference.kind != "failed" and host != self.words.host and host in self._said
        return is_source or self.words.shares_a_file(stretch.log, stretch.end)

    def _of(self, stretch: Stretch, supplies: bool, is_on_a_supplier: bool) -> Iterator[PossibleCause]:
        log, words = stretch.log, self.words
        place = self._place(stretch, supplies, is_on_a_supplier)
        for happening in (each for each in stretch.happenings if not each.is_removal):
            if event := self._event(happening):
                if event.needs == "name" and not words.is_named_in(happening.message):
                    continue
                said = f"{happening.message} {happening.file}" if event.is_routine else happening.message
                tie = min(place, 1.5) + self._tie(said) + 0.5 * (log.host == words.host)
                tie += 0.5 * bool(alarm_in(happening.proof.text))
                yield PossibleCause(min(event.weight + tie, SURE if event.is_guess else math.inf), happening, event)
            elif self.good_runs > 1 and self.difference.kind not in ("not_started", "ran_twice"):
                weight = max(place, self._is_exhausted) + self._has_the_number(happening)
                yield from (
                    PossibleCause(weight + self._of_change(it), happening, change=it) for it in happening.changes
                )
                # What comes during the run is as likely its effect, and most often its own error again.
                if happening.time < self.started - 1 and log.is_stamped(happening.line):
                    yield PossibleCause(self._of_line(happening, place, supplies), happening)

    def _place(self, stretch: Stretch, supplies: bool, is_on_a_supplier: bool) -> float:
        """How closely the log as a whole is tied to the job."""
        if supplies or any(map(self._is_at_the_moment, stretch.happenings)):
            return 2 - 0.1 * is_server(stretch.log.name)  # A server only carries what a job gave it.
        return 1.5 if is_on_a_supplier else float(self.words.names_host(stretch.log.host))

    def _is_at_the_moment(self, happening: Happening) -> bool:
        is_near = abs(happening.time - self._at) <= _SAME_MOMENT
        return bool(is_near and happening.is_new and alarm_in(happening.proof.text))

    def _event(self, happening: Happening) -> Event | None:
        log = happening.log
        is_near = log.host == self.words.host or self.words.job in happening.message
        holds = {
            "": True,
            "name": True,
            "at_the_end": is_near and happening.time >= self._at - 1,
            "during": happening.time >= self.started - 1,
            "near": is_near,
            "same_host": log.host == self.words.host,
        }
        for event in EVENTS if happening.is_rare else ():
            wanted = event.causes.get(self.difference.kind, event.causes.get("slow") if self._is_timed_out else None)
            if (
                wanted is not None
                and re.search(event.words, happening.message, re.IGNORECASE)
                and re.search(wanted, f"{self._said} {log.name}", re.IGNORECASE)
                and (happening.is_last_word if event.needs == "last_word" else holds[event.needs])
            ):
                return event
        return None

    def _of_line(self, happening: Happening, place: float, supplies: bool) -> float:
        """One that is no known event. Only a supplier's is blamed, since servers say many things for the first time."""
        difference, tie = self.difference, max(place, self._tie(happening.message)) + 0.1 * place
        if happening.is_surge and self._is_exhausted:
            return ENOUGH + tie
        if happening.is_surge and "slow" in difference.accounts_for and difference.kind != "failed":
            return 1.5 + tie
        if not happening.is_new or self._stems >= stems_in(happening.message):
            return 0
        alarm = alarm_in(happening.proof.text)
        if (supplies and (alarm or not is_server(happening.log.name))) or (place and self._has_the_number(happening)):
            return (2.5 if alarm >= LOUD else 1.5) + tie
        return min(1.5 + tie, WORTH_TELLING + 0.1 * tie) if alarm else 0

    def _of_change(self, change: Change) -> float:
        if change.is_release:
            return 1.5
        stems = stems_in(change.now.name)
        return 2 + len(stems & self._stems) + 0.5 * len(stems & self.words.stems)

    def _has_the_number(self, happening: Happening) -> float:
        is_echoed = len(self._number) > 1 and re.search(rf"(?<![\w.:]){self._number}(?![\w.:])", happening.message)
        return 2 if is_echoed else 0

    def _tie(self, message: str) -> float:
        stems = stems_in(message)
        shared = len(stems & self._stems) + 0.5 * len((stems - self._stems) & self.words.stems)
        return min(2 * self.words.is_named_in(message) + min(shared, 2), 3)

    @cached_property
    def _at(self) -> float:
        return self.difference.at.timestamp() if self.difference.at else 0

    @cached_property
    def _is_timed_out(self) -> bool:
        """What slows a job down fails it, where it has a time limit."""
        return self.difference.kind == "failed" and _TIMED_OUT.search(self.difference.tonight.text) is not None

    @cached_property
    def _is_exhausted(self) -> bool:
        """What ran out is shared, so any neighbour may have taken it."""
        return self.difference.kind in ("failed", "new_line") and _RUNS_OUT.search(self.words.text) is not None

    @cached_property
    def _said(self) -> str:
        return f"{self.difference.summary} {self.difference.subject} {self.difference.tonight.text}"

    @cached_property
    def _stems(self) -> set[str]:
        return stems_in(f"{self.difference.tonight.text} {self.difference.subject}")

    @cached_property
    def _number(self) -> str:
        return dict(self.difference.values).get("tonight", "").replace(",", "")
