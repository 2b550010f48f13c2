"""Whose CPU, memory or disk left its own normal range, when, and by how much."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median

from agents.common.metric_names import MetricNames, Resource, unit_of
from agents.common.wording import counted
from agents.models import Anomaly, Chart, Series, SpecialistFinding
from agents.specialists.shifts import DEVIATIONS, GRACE_SECONDS, STRONGEST, centre_and_spread, faded, moment
from agents.specialists.wording import strongest

Point = tuple[float, float]

_FEWEST_NORMAL = 4
_LEAST_RISE = {"cpu": 15.0, "memory": 10.0, "disk": 5.0}
"""In points of percentage. A steady series has no spread, and a smaller rise troubles nobody."""
_LEAST_GROWTH = 0.5
_FULL = 90.0
_WITH_NO_LIMIT_KNOWN = 0.55
_ONE_READING = 0.7
_MOST_CHART_POINTS = 240


def examine_resources(
    series: Sequence[Series], healthy: Sequence[Series], names: MetricNames, anchor: float
) -> SpecialistFinding:
    earlier = {(each.entity, each.metric): each.values for each in healthy}
    anomalies: list[Anomaly] = []
    examined = 0
    for each in series:
        before = [value for time, value in zip(each.times, each.values, strict=True) if time <= anchor]
        # The fault is in the later half, if anywhere.
        normal = [*earlier.get((each.entity, each.metric), ()), *before[: (len(before) + 1) // 2]]
        if (resource := names.resource_of(each.metric)) and each.values and len(normal) >= _FEWEST_NORMAL:
            examined += 1
            anomalies += filter(None, [_anomaly(each, resource, normal, anchor)])
    return SpecialistFinding(
        specialist="resource", examined=counted(examined, "metric") if examined else "", anomalies=strongest(anomalies)
    )


def _anomaly(series: Series, resource: Resource, normal: Sequence[float], anchor: float) -> Anomaly | None:
    unit, scale = unit_of(series.metric, resource, max(series.values))
    points = [(time, value * scale) for time, value in zip(series.times, series.values, strict=True)]
    centre, spread = centre_and_spread([value * scale for value in normal])
    ceiling = _ceiling(resource, unit, centre, spread)
    runs = [list(run) for is_high, run in groupby(points, lambda point: point[1] > ceiling) if is_high]
    step = median(later - time for time, later in pairwise(series.times)) if len(points) > 1 else 0

    def strength(run: list[Point]) -> float:
        """A rise that was over before the ticket opened fades as a cause, and so does one that comes often."""
        over_for = max(0.0, min(anchor, series.times[-1]) - run[-1][0]) + max(
            0.0, anchor - series.times[-1] - max(GRACE_SECONDS, 2 * step)
        )
        habit = sum(earlier[-1][0] < run[0][0] for earlier in runs)
        severity = _severity(resource, unit, centre, _level(run)) * (1 if run[1:] else _ONE_READING)
        return STRONGEST * severity * faded(over_for) / (1 + habit / 8)

    run = max((run for run in runs if run[0][0] <= anchor + GRACE_SECONDS), key=strength, default=None)
    if run is None:
        return None
    onset, peak = moment(run[0][0]), max(value for _, value in run)
    ending = f"until {moment(run[-1][0]):%H:%M:%S}" if run[-1] != points[-1] else "and has not come back"
    stride = math.ceil(len(points) / _MOST_CHART_POINTS)
    drawn = sorted({*points[::stride], run[0], max(run, key=lambda point: point[1]), points[-1]})
    return Anomaly(
        kind=resource,
        entity=series.entity,
        strength=strength(run),
        summary=f"{series.metric} on {series.entity} rose from a normal {_amount(centre, unit)} to "
        f"{_amount(peak, unit)}, from {onset:%H:%M:%S} UTC {ending}.",
        source=series.metric,
        onset=onset,
        chart=Chart(
            title=f"{series.metric} on {series.entity}",
            unit=unit,
            points=tuple((moment(time), value) for time, value in drawn),
            onset=onset,
            normal=(max(0.0, centre - 3 * spread), min(ceiling, centre + 3 * spread)),
        ),
    )


def _ceiling(resource: Resource, unit: str, centre: float, spread: float) -> float:
    if unit != "%":
        return centre + max(DEVIATIONS * spread, _LEAST_GROWTH * abs(centre))
    least = _LEAST_RISE[resource]
    # A slow leak widens its own normal range, but is nearly full all the same.
    return min(centre + max(DEVIATIONS * spread, least), max(_FULL, centre + least))


def _level(run: Sequence[Point]) -> float:
    """Near the top of a rise, without resting on one reading of many."""
    return sorted(value for _, value in run)[len(run) * 3 // 4]


def _severity(resource: Resource, unit: str, centre: float, level: float) -> float:
    """CPU hurts as it is contended. Memory and disk hurt only when they are nearly full."""
    if unit != "%":
        return _WITH_NO_LIMIT_KNOWN * (1 - max(centre, 0) / level) if level > 0 else 0
    if resource == "cpu":
        return min(1.0, level / 80)
    return min(1.0, max(0.25, (level - 70) / 25))


def _amount(value: float, unit: str) -> str:
    if unit == "B":
        return f"{value / 1e9:,.1f} GB" if value >= 1e9 else f"{value / 1e6:,.1f} MB"
    return f"{value:,.0f}{unit}" if abs(value) >= 10 else f"{value:.2g}{unit}"
