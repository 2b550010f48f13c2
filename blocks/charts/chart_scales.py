"""A chart's arithmetic: what to plot, where the ticks go, and how numbers read."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from agents.models import Chart

Point = tuple[float, float]

_LARGEST = 1e300
"""Beyond it, the difference of two values may overflow."""
_PREFIXES = ("", "k", "M", "G", "T", "P")
_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
_TIME_STEPS = (
    1,
    2,
    5,
    10,
    15,
    30,
    *(_MINUTE * n for n in (1, 2, 5, 10, 15, 30)),
    *(_HOUR * n for n in (1, 2, 3, 6, 12)),
)
_STEPS_IN_A_GAP = 2.5


def plottable(chart: Chart) -> Chart:
    """In order of time, and without NaN or the infinities, which JSON cannot hold either."""
    points = tuple(sorted(point for point in chart.points if abs(point[1]) <= _LARGEST))
    has_normal = chart.normal and all(abs(end) <= _LARGEST for end in chart.normal)
    normal = (min(chart.normal), max(chart.normal)) if chart.normal and has_normal else None
    return chart.model_copy(update={"points": points, "normal": normal})


def around(onset: float, points: Sequence[Point]) -> Sequence[Point]:
    """Without whatever lies beyond a gap that would take most of the width, such as yesterday's baseline."""
    while len(points) > 2:
        cut = max(range(1, len(points)), key=lambda index: points[index][0] - points[index - 1][0])
        before, after = points[cut - 1][0], points[cut][0]
        kept = points[cut:] if onset > (before + after) / 2 else points[:cut]
        if after - before < 0.75 * (points[-1][0] - points[0][0]) or len(kept) < 2:
            break
        points = kept
    return points


def stretches(points: Sequence[Point]) -> list[list[Point]]:
    """Split at the gaps, since a line across one would show readings that nobody took."""
    usual = median([step for a, b in pairwise(points) if (step := b[0] - a[0])] or [0])
    found = [[points[0]]]
    for earlier, point in pairwise(points):
        if point[0] - earlier[0] > _STEPS_IN_A_GAP * usual:
            found.append([])
        found[-1].append(point)
    return found


def value_ticks(values: Sequence[float]) -> list[float]:
    """Round numbers that enclose the values and zero, so that a small change looks small."""
    low, high = min(0, *values), max(0, *values)
    rough = (high - low if high - low > 1 / _LARGEST else 1) / 5
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * times for times in (1, 2, 2.5, 5, 10, 20) if power * times >= rough)
    first = math.floor(low / step)
    return [step * number for number in range(first, max(math.ceil(high / step), first + 1) + 1)]


def time_ticks(start: float, end: float) -> tuple[list[int], str]:
    """And the format that tells them apart."""
    rough = (end - start) / (5 if end - start <= 15 * _HOUR else 3)  # A label with a date is wider.
    step = next((each for each in _TIME_STEPS if each >= rough), _DAY * math.ceil(rough / _DAY))
    style = "%H:%M:%S" if step < _MINUTE else "%H:%M" if step < 6 * _HOUR else "%d %b %H:%M" if step < _DAY else "%d %b"
    return list(range(math.ceil(start / step) * step, math.floor(end) + 1, step)), style


def amount(value: float, unit: str = "") -> str:
    """To three figures, such as 1.25 GB, 12.5k or 98%."""
    rounded = float(f"{value:.3g}") + 0.0
    thousands = int(math.log10(abs(rounded)) // 3) if abs(rounded) >= 1000 else 0
    if thousands >= len(_PREFIXES):
        return f"{rounded:.3g} {unit}".strip()
    number, prefix = f"{rounded / 1000**thousands:g}", _PREFIXES[thousands]
    if unit in ("B", "bytes"):
        return f"{number} {prefix}B"
    return f"{number}{prefix}{'' if unit == '%' else ' '}{unit}".strip()
