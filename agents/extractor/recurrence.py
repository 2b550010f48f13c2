"""Since when an error has been repeating."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from agents.extractor.periods import HOUR, HOURS_BEFORE

LONGEST_PAUSE = HOURS_BEFORE * HOUR
"""An error that stays away longer, as a nightly one does, has stopped and begun again."""

Stretch = tuple[float, float]


def stretches_of(records: Sequence[int], time_of: Callable[[int], float | None]) -> Iterator[Stretch]:
    """Stretches of time that hold these records, with no long pause inside any. Few times are read."""
    first, last = time_of(records[0]), time_of(records[-1])
    if first is not None and last is not None and 0 <= last - first <= LONGEST_PAUSE:
        yield first, last
    elif middle := len(records) // 2:
        yield from stretches_of(records[:middle], time_of)
        yield from stretches_of(records[middle:], time_of)


def unbroken_since(stretches: Iterable[Stretch], seen: float) -> float:
    """How far back it goes from one sighting."""
    for first, last in sorted(stretches, key=lambda stretch: -stretch[1]):
        if last >= seen - LONGEST_PAUSE:
            seen = min(seen, first)
    return seen
