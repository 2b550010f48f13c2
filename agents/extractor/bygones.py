"""Errors that a program has left behind it: caught and worked past, or logged by an earlier run."""

import re
from collections.abc import Sequence

from agents.extractor.patterns import Sighting
from agents.signatures.alarm import level_of
from agents.signatures.reading import Reading

_CALM_LEVELS = ("INFO", "DEBUG", "TRACE")
_EXCEPTION = re.compile(rb"[A-Za-z](?:Exception|Error)\b")
_OWN_FAULTS = ("config", "code", "unknown")
_LINES_OF_PROGRESS = 2
_MOST_REPEATS = 9
_BEFORE, _AFTER = 5, 120
"""Seconds around it in which other trouble shows that it was not harmless."""


def was_caught(sighting: Sighting, reading: Reading) -> bool:
    """It is an exception that the program itself thought routine, and the log goes on after it."""
    return (
        sighting.lines_after >= _LINES_OF_PROGRESS
        and sighting.count <= _MOST_REPEATS
        and not reading.milestone
        and (b"Exception" in sighting.example or b"Error" in sighting.example)
        and level_of(sighting.example.decode(errors="replace")) in _CALM_LEVELS
        and _EXCEPTION.search(sighting.example) is not None
    )


def is_worked_past(sighting: Sighting, reading: Reading, is_the_jobs: bool, troubles: Sequence[Sighting]) -> bool:
    """`troubles` are the errors of every host that were not caught.

    A server logs its clients' failures at INFO and carries on, so outside the job's own log only a program's troubles
    with itself count.
    """
    if not was_caught(sighting, reading):
        return False
    if not (is_the_jobs or all(each.signature.error_class in _OWN_FAULTS for each in reading.matches[:1])):
        return False
    first, last = sighting.first, sighting.last
    if first is None or last is None:
        return not troubles
    return not any(
        each.first is None or each.last is None or (each.first <= last + _AFTER and each.last >= first - _BEFORE)
        for each in troubles
    )
