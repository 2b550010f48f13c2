"""What is normal for a number, given jitter, growth and the week's rhythm."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

_DAY = 86_400
_SAME_HOUR = 1_500
_JITTER = 1.2
_ALIKE = 1.4
_SLIGHT = 0.12
_SCATTERED = 8
"""Values that span more than this ratio have no level to leave."""
_SLOWER = 2.5
_SHORTEST_DELAY = 3.0

Sample = tuple[float | None, float]
"""When a good run started, and its value."""


class Departure(NamedTuple):
    usual: float
    is_constant: bool
    strength: float


def departure(value: float, start: float | None, samples: Sequence[Sample]) -> Departure | None:
    """How a count or a size left its range, if it did. The samples come oldest first."""
    every = [each for _, each in samples]
    if not every or value in every[-1:] or _continues(value, every):
        return None
    if len(set(every)) == 1 and len(every) > 1:
        change = abs(value - every[0]) / max(abs(value), abs(every[0]))
        # A few runs can agree on a small count by chance.
        is_slight = (
            change < _SLIGHT or value == every[0] + 1 > 3 or (0 < value < 10 and every[0] < 10 and len(every) < 3)
        )
        strength = 0.4 if is_slight else min(0.95, 0.45 + change + 0.04 * len(every))
        return Departure(every[0], True, strength) if change > 0.02 else None
    levels = _levels(start, samples)
    beyond = min(_beyond(value, level) for level in levels)
    if beyond <= 1:
        return None
    strength = min(0.95, 0.6 + 0.5 * math.log(beyond))
    return Departure(median(levels[0]), False, strength * (0.75 if len(every) == 1 else 1))


def delay(seconds: float, usual: Sequence[float]) -> Departure | None:
    """How a duration overran, if it did. Timings jitter far more than counts."""
    if not usual or min(usual) < 0:  # Lines out of order.
        return None
    slowest, fastest = max(usual), min(usual)
    limit = max(_SLOWER * median(usual), slowest + 2 * (slowest - fastest), slowest + _SHORTEST_DELAY)
    if seconds <= limit:
        return None
    return Departure(median(usual), False, min(0.95, 0.6 + 0.25 * math.log(seconds / limit)))


def _continues(value: float, every: Sequence[float]) -> bool:
    """A counter or a running total goes on rising by about as much as before."""
    rises = [later - earlier for earlier, later in pairwise(every)]
    return len(rises) > 1 and min(rises) > 0 and 0 < value - every[-1] <= 3 * max(rises)


def _levels(start: float | None, samples: Sequence[Sample]) -> list[list[float]]:
    """A quiet Sunday does not excuse a quiet Tuesday, once the same day or hour of an earlier cycle is known."""
    every = [value for _, value in samples]
    for cycle in (7 * _DAY, _DAY):
        twins = [value for time, value in samples if start and time and _is_in_phase(start - time, cycle)]
        if twins and len(twins) < len(every):
            middle = sorted(every)[len(every) // 2]
            return [[each for each in every if _ratio(each, level) <= _ALIKE] for level in (twins[-1], middle)]
    return [every]


def _is_in_phase(gap: float, cycle: float) -> bool:
    return gap > _SAME_HOUR and abs(gap - cycle * round(gap / cycle)) <= _SAME_HOUR


def _beyond(value: float, level: Sequence[float]) -> float:
    """Above 1 when the value lies outside this level's range and its margin."""
    low, high = min(level), max(level)
    if low <= value <= high:
        return 0
    edge = low if value < low else high
    is_count = all(float(each).is_integer() for each in (value, *level))
    # Small counts scatter by their square root.
    if is_count and abs(value - edge) <= 3 * math.sqrt(abs(edge)) and (value or edge < 3):
        return 0
    spread = _ratio(low, high)
    margin = _SCATTERED if spread > _SCATTERED else max(_JITTER + 0.3 / len(level), min(spread, 1.6))
    return _ratio(value, edge) / margin


def _ratio(one: float, other: float) -> float:
    small, large = sorted((abs(one), abs(other)))
    return large / max(small, large / 1000) if large else 1
