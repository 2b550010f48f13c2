"""Counts the days in a log whose stamps have no date."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from agents.extractor.periods import DAY, JITTER_SECONDS

_THREAD_SECONDS = 5.0
_STAYS_BACK = 3
_SAME_TIME_OF_DAY = 300.0


class Tick(NamedTuple):
    line: int
    seconds: float
    """Since midnight."""
    shape: str


def day_numbers(ticks: Sequence[Tick]) -> list[int]:
    """From 0. A day begins where the clock runs backwards, or where a daily job starts again at its usual time."""
    steps = [0] * len(ticks)
    for index, (earlier, later) in enumerate(pairwise(ticks), 1):
        if later.seconds < earlier.seconds - _THREAD_SECONDS:
            steps[index] = int(_is_a_new_day(ticks, index))
        elif later.seconds > earlier.seconds + DAY - JITTER_SECONDS:
            steps[index] = -1  # a late line from before midnight
    for index in _daily_starts(ticks, steps):
        steps[index] = 1
    return list(accumulate(steps))


def _is_a_new_day(ticks: Sequence[Tick], index: int) -> bool:
    """After a line that was merely written late, the clock is back where it was at once."""
    reached = ticks[index - 1].seconds
    following = ticks[index : index + _STAYS_BACK]
    if (
        reached - ticks[index].seconds > JITTER_SECONDS
        or ticks[index].shape == ticks[0].shape != ticks[index - 1].shape
    ):
        return True
    return len(following) == _STAYS_BACK and all(tick.seconds < reached - _THREAD_SECONDS for tick in following)


def _daily_starts(ticks: Sequence[Tick], steps: Sequence[int]) -> list[int]:
    """Tonight's run may start a little later than last night's ended, and then the clock shows nothing."""
    day_starts = [0, *(index for index, step in enumerate(steps) if step > 0)]
    opening = ticks[0].shape
    if len(day_starts) == 1 or any(ticks[index].shape != opening for index in day_starts):
        return []
    starts = [index for index, tick in enumerate(ticks) if tick.shape == opening]
    each_day = [sum(low <= index < high for index in starts) for low, high in pairwise([*day_starts, len(ticks)])]
    if min(each_day) > 1 or max(each_day) > 8:
        return []
    usual = ticks[0].seconds
    return [index for index in starts[1:] if abs(ticks[index].seconds - usual) < _SAME_TIME_OF_DAY]
